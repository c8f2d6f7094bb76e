// Putting several bodies somewhere else together.
#include <algorithm>
#include <cmath>
#include <set>

#include <fulcrum/physics/validation.hpp>
#include <fulcrum/scene/placing.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

/// How many of its own heights a vehicle is lifted by, at most, while others stand in its place.
constexpr int most_lifts = 4;

Pose pose_in(const World& world, BodyId body) {
    const BodyState state = world.state(body).value();
    return {state.position, state.rotation};
}

/// Carries poses along as a body goes from one to another.
struct Shift {
    Pose from, to;

    Pose operator()(const Pose& pose) const {
        const Quat turn = normalize(normalize(to.rotation) * conjugate(from.rotation));
        return scene::transformed({to.position, turn},
                                  {pose.position - from.position, pose.rotation});
    }
};

Status put_at_rest(Room& room, BodyId body, const Pose& pose) {
    Result<Made> done = room.apply(command::Teleport{body, pose});
    if (done && room.world().body_def(body).value().type != BodyType::static_) {
        done = room.apply(command::SetVelocity{body, Vec3{}, Vec3{}});
    }
    return done ? Status() : done.error();
}

/// Moves `others` as they would go with `body` to `pose`. Nothing is moved unless all can be.
Status carry_along(Room& room, const std::vector<BodyId>& others, BodyId body, const Pose& pose) {
    if (Status valid = check_target(pose); !valid) return valid;
    const Shift shift{pose_in(room.world(), body), pose};
    std::vector<std::pair<BodyId, Pose>> moves;
    for (const BodyId other : others) {
        if (other == body) continue;
        moves.emplace_back(other, shift(pose_in(room.world(), other)));
        if (Status valid = check_target(moves.back().second); !valid) return valid;
    }
    for (const auto& [other, target] : moves) (void)put_at_rest(room, other, target);
    return {};
}

/// `home`, or above it if another dynamic body is there now.
Pose clear_of_others(const World& world, const std::vector<BodyId>& group, BodyId vehicle,
                     Pose home) {
    const BodyDef def = world.body_def(vehicle).value();
    const Aabb bounds = shape_bounds(def.shape);
    const DVec3 lift = widen(rotate(home.rotation, Vec3{0, bounds.max.y - bounds.min.y, 0}));
    const auto is_dynamic = [&](BodyId other) {
        return world.body_def(other).value().type == BodyType::dynamic;
    };
    for (int lifts = 0; lifts < most_lifts; ++lifts, home.position += lift) {
        const std::vector<BodyId> found = world.overlap(def.shape, home, {def.filter.mask, group});
        if (std::ranges::none_of(found, is_dynamic)) break;
    }
    return home;
}

}  // namespace

Status check_target(const Pose& pose) {
    const float size = dot(pose.rotation, pose.rotation);
    if (!(size > 0) || !std::isfinite(size)) return Error{"rotation", "must be finite, and not 0"};
    return physics::check_vector("position", pose.position, physics::max_coordinate);
}

std::vector<BodyId> with_joined(const World& world, BodyId body) {
    std::vector<BodyId> found{body};
    std::set<BodyId> seen{body, BodyId{}};
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const JointDef& joint : world.joints_of(found[next])) {
            const BodyId other = joint.a == found[next] ? joint.b : joint.a;
            if (seen.insert(other).second && world.body_def(other)->type == BodyType::dynamic) {
                found.push_back(other);
            }
        }
    }
    return found;
}

Status move_other_parts(Room& room, BodyId body, const Pose& pose) {
    std::vector<BodyId> parts;
    for (const auto& part : parts_of(room, body)) parts.push_back(part.id);
    if (Status moved = carry_along(room, parts, body, pose); !moved) return moved;
    const Shift shift{pose_in(room.world(), body), pose};
    for (const auto& joint : joints_of_parts(room, body)) {
        JointDef def = room.world().joint_def(joint.id).value();
        auto* pulley = std::get_if<PulleyJoint>(&def.kind);
        if (def.a != BodyId{} && !pulley) continue;
        if (def.a == BodyId{}) def.frame_a = shift(def.frame_a);
        if (pulley) {
            pulley->wheel_a = shift({pulley->wheel_a}).position;
            pulley->wheel_b = shift({pulley->wheel_b}).position;
        }
        (void)room.apply(command::RedefineJoint{joint.id, def});
    }
    return {};
}

Status move_joined_parts(Room& room, BodyId body, const Pose& pose) {
    const Assemblies& all = Access::state(room).assemblies;
    const Instance* instance = all.instance_of(body);
    if (!instance) return {};
    std::vector<BodyId> parts = with_joined(room.world(), body);
    std::erase_if(parts, [&](BodyId part) { return all.instance_of(part) != instance; });
    return carry_along(room, parts, body, pose);
}

Status teleport_assembly(Room& room, BodyId body, const Pose& pose) {
    if (!room.body(body)) return Error{"body", "does not exist"};
    // The rest of a character's ragdoll follows its first body by itself.
    const BodyId first = parts_of(room, body).front().id;
    const bool follows = is_ragdolled(room, first);
    if (Status valid = follows ? check_target(pose) : move_other_parts(room, body, pose); !valid) {
        return valid;
    }
    if (!follows) return put_at_rest(room, body, pose);
    const Shift shift{pose_in(room.world(), body), pose};
    return put_at_rest(room, first, shift(pose_in(room.world(), first)));
}

bool send_home(Room& room, BodyId body) {
    const std::map<BodyId, Pose>& homes = Access::state(room).assemblies.homes;
    if (homes.empty()) return false;
    const std::vector<BodyId> group = with_joined(room.world(), body);
    for (const BodyId vehicle : group) {
        const Pose* home = find_in(homes, vehicle);
        if (!home || !room.control(vehicle) || room.body(vehicle)->made_for != no_player ||
            home->position.y < room.scene().kill_plane) {
            continue;
        }
        const Pose pose = clear_of_others(room.world(), group, vehicle, *home);
        return carry_along(room, group, vehicle, pose) && put_at_rest(room, vehicle, pose);
    }
    return false;
}

}  // namespace fulcrum::room
