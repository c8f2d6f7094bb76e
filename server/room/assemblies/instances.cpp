// The bodies of one prefab, as a whole.
#include <algorithm>

#include <fulcrum/base/text.hpp>
#include <fulcrum/model/ragdoll.hpp>
#include <fulcrum/physics/validation.hpp>
#include <fulcrum/scene/placing.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

/// N m/rad for each kg. A leg buckles below about g times its length, and this is thrice that.
constexpr float standing_stiffness = 30;
/// s: damping over stiffness, which is about how long a limb takes to reach its angle.
constexpr float settling_time = 0.1f;

template <class Id, class Defs, class Exists>
std::vector<Part<Id>> named_parts(const std::vector<Id>& ids, const Defs& defs, Exists exists) {
    std::vector<Part<Id>> parts;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (!exists(ids[i])) continue;
        parts.push_back({i < defs.size() ? defs[i].name : std::string_view(), ids[i]});
    }
    return parts;
}

const Assembly& prefab_of(const Room& room, const Instance& instance) {
    static const Assembly none;
    const Result<const Assembly*> prefab = find_prefab(room.scene(), instance.prefab);
    return prefab ? *prefab.value() : none;
}

std::optional<std::string_view> name_of_prefab(const Scene& scene, const Assembly& assembly) {
    for (const auto& [name, prefab] : scene.prefabs) {
        if (&prefab == &assembly) return name;
    }
    if (find_prefab(scene, ragdoll_prefab).value() == &assembly) return ragdoll_prefab;
    return {};
}

template <class Id>
std::vector<Id> slice_of(const std::vector<Id>& all, std::size_t first, std::size_t count) {
    const auto rest = std::span(all).subspan(std::min(first, all.size()));
    return {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(std::min(count, rest.size()))};
}

Status check_target(const Pose& pose) {
    const float size = dot(pose.rotation, pose.rotation);
    if (!(size > 0) || !std::isfinite(size)) return Error{"rotation", "must be finite, and not 0"};
    return physics::check_vector("position", pose.position, physics::max_coordinate);
}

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

/// All but `body` itself. Nothing is moved unless all can be.
Status move_other_parts(Room& room, BodyId body, const Pose& pose) {
    if (Status valid = check_target(pose); !valid) return valid;
    const Shift shift{pose_in(room.world(), body), pose};
    std::vector<std::pair<BodyId, Pose>> moves;
    for (const auto& part : parts_of(room, body)) {
        if (part.id == body) continue;
        moves.emplace_back(part.id, shift(pose_in(room.world(), part.id)));
        if (Status valid = check_target(moves.back().second); !valid) return valid;
    }
    for (const auto& [part, target] : moves) (void)put_at_rest(room, part, target);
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

/// False for a kind that has no angles to hold.
bool set_springs(JointKind& kind, Vec3 angles, float stiffness) {
    const auto spring = [&](float target) {
        return Spring{stiffness, stiffness * settling_time, target};
    };
    if (auto* hinge = std::get_if<HingeJoint>(&kind)) {
        hinge->angle.spring = spring(angles.x);
    } else if (auto* ball = std::get_if<BallJoint>(&kind)) {
        ball->twist.spring = spring(angles.x);
        ball->swing.spring = spring(0);
    } else if (auto* six = std::get_if<SixAxisJoint>(&kind)) {
        for (int axis = 0; JointAxis & each : six->angular) each.spring = spring(angles[axis++]);
    } else {
        return false;
    }
    return true;
}

Status check_angles(const Room& room, BodyId body, const JointAngles& angles) {
    const std::vector<Part<JointId>> joints = joints_of_parts(room, body);
    const Instance* instance = Access::state(room).assemblies.instance_of(body);
    if (!instance) return Error{"body", "is not part of a prefab with several bodies"};
    std::vector<std::string_view> names;
    for (const SceneJoint& joint : prefab_of(room, *instance).joints)
        names.emplace_back(joint.name);
    for (const auto& [name, target] : angles) {
        if (std::ranges::count(names, name) == 0) {
            return Error{"pose", "has no joint " + in_quotes(name) + did_you_mean(name, names)};
        }
        if (!(length(target) <= 1e6f)) return Error{"pose." + name, "must be finite"};
        const auto joint = std::ranges::find(joints, name, &Part<JointId>::name);
        if (joint == joints.end()) continue;
        JointKind kind = room.world().joint_def(joint->id).value().kind;
        if (!set_springs(kind, target, 0)) return Error{"pose." + name, "has no angle to hold"};
        if (!std::holds_alternative<SixAxisJoint>(kind) && (target.y != 0 || target.z != 0)) {
            return Error{"pose." + name, "has only one angle to hold"};
        }
    }
    return {};
}

}  // namespace

void note_instances(Room& room, const Assembly& assembly, const Spawned& ids) {
    if (assembly.bodies.size() < 2 && assembly.joints.empty()) return;
    Assemblies& all = Access::state(room).assemblies;
    const auto exists = [&](BodyId body) { return room.body(body) != nullptr; };
    if (const auto name = name_of_prefab(room.scene(), assembly)) {
        return all.add({std::string(*name), ids}, exists);
    }
    for (const auto& [name, first_body, first_joint] : assembly.instances) {
        Instance instance{name};
        const Assembly& prefab = prefab_of(room, instance);
        instance.ids = {slice_of(ids.bodies, first_body, prefab.bodies.size()),
                        slice_of(ids.joints, first_joint, prefab.joints.size())};
        all.add(std::move(instance), exists);
    }
}

std::vector<Part<BodyId>> parts_of(const Room& room, BodyId body) {
    if (!room.body(body)) return {};
    const Instance* instance = Access::state(room).assemblies.instance_of(body);
    if (!instance) return {{{}, body}};
    return named_parts(instance->ids.bodies, prefab_of(room, *instance).bodies,
                       [&](BodyId id) { return room.body(id) != nullptr; });
}

std::vector<Part<JointId>> joints_of_parts(const Room& room, BodyId body) {
    const Instance* instance = Access::state(room).assemblies.instance_of(body);
    if (!instance) return {};
    return named_parts(instance->ids.joints, prefab_of(room, *instance).joints,
                       [&](JointId id) { return room.world().joint_def(id).has_value(); });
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

Status remove_assembly(Room& room, BodyId body) {
    if (!room.body(body)) return Error{"body", "does not exist"};
    for (const auto& part : parts_of(room, body)) {
        if (room.body(part.id)) (void)room.apply(command::Remove{part.id});
    }
    return {};
}

Status hold_pose(Room& room, BodyId body, const JointAngles& angles,
                 std::optional<float> stiffness) {
    if (Status valid = check_angles(room, body, angles); !valid) return valid;
    float mass = 0;
    for (const auto& part : parts_of(room, body))
        mass += room.world().body_def(part.id).value().mass;
    const float strength = stiffness.value_or(standing_stiffness * mass);
    if (!(strength >= 0 && strength <= 1e15f)) return Error{"stiffness", "must be from 0 to 1e15"};
    for (const auto& [name, id] : joints_of_parts(room, body)) {
        JointDef def = room.world().joint_def(id).value();
        const auto given = angles.find(name);
        if (!set_springs(def.kind, given == angles.end() ? Vec3{} : given->second, strength)) {
            continue;
        }
        const Result<Made> done = room.apply(command::RedefineJoint{id, def});
        if (!done) return done.error();
    }
    return {};
}

void prepare_for(Room& room, const Command& command) {
    const Assemblies& all = Access::state(room).assemblies;
    if (all.riders.empty() && all.instances.empty()) return;
    if (const auto* teleport = std::get_if<command::Teleport>(&command)) {
        if (!check_target(teleport->pose)) return;
        unseat(room, teleport->body);
        if (is_ragdolled(room, teleport->body)) {
            (void)move_other_parts(room, teleport->body, teleport->pose);
        }
    } else if (const auto* removal = std::get_if<command::Remove>(&command)) {
        unseat(room, removal->body);
        for (const BodyId rider : riders_of(room, removal->body)) throw_off(room, rider, false);
        if (!is_ragdolled(room, removal->body)) return;
        for (const auto& part : parts_of(room, removal->body)) {
            if (part.id != removal->body) (void)room.apply(command::Remove{part.id});
        }
    }
}

bool send_home(Room& room, BodyId body) {
    for (const auto& part : parts_of(room, body)) {
        const Pose* home = find_in(Access::state(room).assemblies.homes, part.id);
        if (home && room.control(part.id) && room.body(part.id)->made_for == no_player) {
            return static_cast<bool>(teleport_assembly(room, part.id, Pose(*home)));
        }
    }
    return false;
}

}  // namespace fulcrum::room
