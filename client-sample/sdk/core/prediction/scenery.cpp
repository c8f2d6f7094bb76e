#include "client-sample/sdk/core/prediction/scenery.hpp"

#include <algorithm>
#include <utility>

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

constexpr double margin = 2;  // m beyond a body's path, for what it gains in speed
constexpr double slack = 8;   // m that the actors can travel before the level is looked at again

/// Destroys the copies that are no longer wanted, and readies the rest for the next count.
template <class Map, class Destroy>
bool sweep(Map& copies, Destroy destroy) {
    const std::size_t before = copies.size();
    for (auto next = copies.begin(); next != copies.end();) {
        if (std::exchange(next->second.wanted, false)) {
            ++next;
        } else {
            (void)destroy(next->second.local);
            next = copies.erase(next);
        }
    }
    return copies.size() != before;
}

}  // namespace

void Scenery::Region::add(const DVec3& centre, double radius) {
    for (int axis = 0; axis < 3; ++axis) {
        min[axis] = std::min(min[axis], centre[axis] - radius);
        max[axis] = std::max(max[axis], centre[axis] + radius);
    }
}

bool Scenery::Region::contains(const Region& other) const {
    return min.x <= other.min.x && min.y <= other.min.y && min.z <= other.min.z &&
           max.x >= other.max.x && max.y >= other.max.y && max.z >= other.max.z;
}

bool Scenery::Region::meets(const Blueprints::Body& body) const {
    const DVec3& centre = body.def.position;
    DVec3 gap;
    for (int axis = 0; axis < 3; ++axis) {
        gap[axis] = std::max({min[axis] - centre[axis], centre[axis] - max[axis], 0.0});
    }
    return length(gap) < body.reach;
}

bool Scenery::update(Simulation& simulation, float lead) {
    const bool statics_changed = update_statics(simulation, reach_of(simulation, lead));
    return update_joints(simulation) || statics_changed;
}

Scenery::Region Scenery::reach_of(const Simulation& simulation, float lead) const {
    Region region;
    for (const Actor& actor : simulation.actors) {
        const Blueprints::Body& blueprint = *blueprints_.body(actor.id);
        if (blueprint.def.type != BodyType::dynamic) continue;
        // Twice its size, since wheels and feet feel beyond the shape.
        const BodyState state = simulation.world.state(actor.local).value();
        region.add(state.position, 2 * blueprint.reach + length(state.velocity) * lead + margin);
    }
    return region;
}

bool Scenery::find_anchors(const Simulation& simulation) {
    std::set<BodyId> anchors;
    for (const Actor& actor : simulation.actors) {
        blueprints_.for_each_joint(actor.id, [&](JointId, const Blueprints::Joint& joint) {
            const BodyId other = joint.def.a == actor.id ? joint.def.b : joint.def.a;
            if (other != BodyId{} && blueprints_.statics().contains(other.index))
                anchors.insert(other);
        });
    }
    return std::exchange(anchors_, anchors) != anchors;
}

bool Scenery::update_statics(Simulation& simulation, const Region& needed) {
    const std::uint64_t revision = std::exchange(statics_revision_, blueprints_.statics_revision());
    const bool same_anchors = !find_anchors(simulation);
    if (revision == statics_revision_ && same_anchors && covered_.contains(needed) &&
        !awaits_shapes_)
        return false;
    covered_ = {needed.min - DVec3{slack, slack, slack}, needed.max + DVec3{slack, slack, slack}};
    is_complete_ = true;
    awaits_shapes_ = false;

    bool changed = false;
    for (const auto& [index, blueprint] : blueprints_.statics()) {
        const bool is_near = !blueprint.def.sensor && covered_.meets(blueprint);
        if (!is_near && !anchors_.contains(blueprint.id)) continue;
        changed |= add_static(simulation.world, blueprint);
        if (statics_.contains(blueprint.id)) continue;
        awaits_shapes_ = true;
        if (needed.meets(blueprint)) is_complete_ = false;
    }
    return sweep(statics_, [&](BodyId id) { return simulation.world.destroy_body(id); }) || changed;
}

bool Scenery::add_static(World& world, const Blueprints::Body& blueprint) {
    const auto old = statics_.find(blueprint.id);
    const bool had_one = old != statics_.end();
    if (had_one) {
        old->second.wanted = true;
        if (old->second.revision == blueprint.revision) return false;
        (void)world.destroy_body(old->second.local);
        statics_.erase(old);
    }
    const ClientBody* body = replica_.find(blueprint.id);
    if (!body || !body->shape || statics_.size() == max_scenery) return had_one;
    BodyDef def = blueprint.def;
    def.shape = *body->shape;
    const Result<BodyId> made = world.create_body(def);
    statics_[blueprint.id] = {made ? made.value() : BodyId{}, blueprint.revision, true};
    return true;
}

bool Scenery::update_joints(Simulation& simulation) {
    World& world = simulation.world;
    bool changed = false;
    const auto add = [&](JointId id, const Blueprints::Joint& blueprint) {
        const std::optional<BodyId> a = local_id(simulation, blueprint.def.a);
        const std::optional<BodyId> b = local_id(simulation, blueprint.def.b);
        if (!a || !b || (joints_.size() == max_simulated_joints && !joints_.contains(id))) return;
        Copy<JointId>& copy = joints_[id];
        copy.wanted = true;
        // It may have broken here and not at the server, or gone with a body that was made anew.
        const std::optional<JointDef> held = world.joint_def(copy.local);
        if (held && copy.revision == blueprint.revision) return;
        JointDef def = blueprint.def;
        def.a = *a, def.b = *b;
        copy.revision = blueprint.revision;
        changed = true;
        if (held && world.redefine_joint(copy.local, def)) return;
        (void)world.destroy_joint(copy.local);
        const Result<JointId> made = world.create_joint(def);
        copy.local = made ? made.value() : JointId{};
    };
    for (const Actor& actor : simulation.actors) blueprints_.for_each_joint(actor.id, add);
    return sweep(joints_, [&](JointId id) { return world.destroy_joint(id); }) || changed;
}

std::optional<BodyId> Scenery::local_id(const Simulation& simulation, BodyId id) const {
    if (id == BodyId{}) return id;
    if (const Actor* actor = simulation.find(id)) return actor->local;
    const auto found = statics_.find(id);
    if (found == statics_.end() || found->second.local == BodyId{}) return std::nullopt;
    return found->second.local;
}

}  // namespace fulcrum::client
