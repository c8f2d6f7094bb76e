#include "client-sample/sdk/core/prediction/static_bodies.hpp"

#include <algorithm>
#include <utility>

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

constexpr double margin = 2;  // m beyond a body's path, for what it gains in speed
constexpr double slack =
    8;  // m that the moving bodies can travel before the level is looked at again
constexpr double most_script_reach = 4096;  // m
/// Every rollback copies them, so scripts see less far where there are more.
constexpr std::ptrdiff_t most_for_scripts = 2048;

}  // namespace

void StaticBodies::Region::add(const DVec3& centre, double radius) {
    for (int axis = 0; axis < 3; ++axis) {
        min[axis] = std::min(min[axis], centre[axis] - radius);
        max[axis] = std::max(max[axis], centre[axis] + radius);
    }
}

bool StaticBodies::Region::contains(const Region& other) const {
    return min.x <= other.min.x && min.y <= other.min.y && min.z <= other.min.z &&
           max.x >= other.max.x && max.y >= other.max.y && max.z >= other.max.z;
}

bool StaticBodies::Region::meets(const DefinitionStore::Body& body) const {
    const DVec3& centre = body.def.position;
    DVec3 gap;
    for (int axis = 0; axis < 3; ++axis) {
        gap[axis] = std::max({min[axis] - centre[axis], centre[axis] - max[axis], 0.0});
    }
    return length(gap) < body.reach;
}

StaticBodies::Region StaticBodies::reach_of(const Simulation& simulation, float lead) const {
    Region region;
    for (const SimulatedBody& body : simulation.bodies) {
        if (body.is_provisional()) continue;
        const DefinitionStore::Body& definition = *definitions_.body(body.id);
        if (definition.def.type != BodyType::dynamic) continue;
        // Twice its size, since wheels and feet feel beyond the shape.
        const BodyState state = simulation.world.state(body.local).value();
        region.add(state.position, 2 * definition.reach + length(state.velocity) * lead + margin);
    }
    return region;
}

StaticBodies::Region StaticBodies::with_scripts(Region needed, const Simulation& simulation,
                                                double reach) {
    for (const SimulatedScript& script : simulation.scripts) {
        if (const SimulatedBody* body = simulation.find(script.given->body))
            needed.add(simulation.pose_of(*body).position, reach);
    }
    return needed;
}

void StaticBodies::cover(const Region& needed, const Simulation& simulation) {
    const auto is_covered = [&](const auto& entry) { return covered_.meets(entry.second); };
    for (script_reach_ = has_scripts_ ? most_script_reach : 0;; script_reach_ /= 2) {
        const Region wanted = with_scripts(needed, simulation, script_reach_);
        covered_ = {wanted.min - DVec3{slack, slack, slack},
                    wanted.max + DVec3{slack, slack, slack}};
        if (script_reach_ < margin ||
            std::ranges::count_if(definitions_.statics(), is_covered) <= most_for_scripts) {
            return;
        }
    }
}

bool StaticBodies::find_anchors(const Simulation& simulation) {
    std::set<BodyId> anchors;
    for (const SimulatedBody& body : simulation.bodies) {
        definitions_.for_each_joint(body.id, [&](JointId, const DefinitionStore::Joint& joint) {
            const BodyId other = joint.def.a == body.id ? joint.def.b : joint.def.a;
            if (other != BodyId{} && definitions_.statics().contains(other.index))
                anchors.insert(other);
        });
    }
    return std::exchange(anchors_, anchors) != anchors;
}

bool StaticBodies::find_parked(const Simulation& simulation) {
    std::map<BodyId, std::uint64_t> parked;
    for (const std::uint32_t index : definitions_.kinematics()) {
        if (!has_scripts_ || std::ssize(parked) == most_for_scripts) break;
        const ClientBody* body = replica_.find(definitions_.body(index)->id);
        if (body && body->latest.asleep && !body->ride && !simulation.find(body->id)) {
            parked[body->id] = body->latest_tick;
        }
    }
    return std::exchange(parked_, parked) != parked;
}

bool StaticBodies::update(Simulation& simulation, float lead) {
    const Region needed = reach_of(simulation, lead);
    const std::uint64_t revision =
        std::exchange(statics_revision_, definitions_.statics_revision());
    const bool had_scripts = std::exchange(has_scripts_, !simulation.scripts.empty());
    const bool same_anchors = !find_anchors(simulation), same_parked = !find_parked(simulation);
    if (revision == statics_revision_ && had_scripts == has_scripts_ && same_anchors &&
        same_parked && !awaits_shapes_ &&
        covered_.contains(with_scripts(needed, simulation, script_reach_))) {
        return false;
    }
    cover(needed, simulation);
    is_complete_ = true;
    awaits_shapes_ = false;

    bool changed = false;
    for (const auto& [index, definition] : definitions_.statics()) {
        const bool acts = has_scripts_ || !definition.def.sensor || definition.def.is_zone();
        const bool is_near = acts && covered_.meets(definition);
        if (!is_near && !anchors_.contains(definition.id)) continue;
        changed |= add_static(simulation.world, definition);
        if (statics_.contains(definition.id)) continue;
        awaits_shapes_ = true;
        if (needed.meets(definition)) is_complete_ = false;
    }
    for (const auto& [id, tick] : parked_) {
        DefinitionStore::Body parked = *definitions_.body(id);
        const BodyState& state = replica_.find(id)->latest;
        parked.def.position = state.position, parked.def.rotation = state.rotation;
        parked.def.velocity = parked.def.angular_velocity = {};
        parked.def.asleep = true;
        parked.revision += tick;  // Each of the two only grows.
        changed |= add_static(simulation.world, parked);
        awaits_shapes_ |= !statics_.contains(id);
    }
    return destroy_unwanted(statics_,
                            [&](BodyId id) { return simulation.world.destroy_body(id); }) ||
           changed;
}

bool StaticBodies::add_static(World& world, const DefinitionStore::Body& definition) {
    const auto old = statics_.find(definition.id);
    const bool had_one = old != statics_.end();
    if (had_one) {
        old->second.wanted = true;
        if (old->second.revision == definition.revision) return false;
        (void)world.destroy_body(old->second.local);
        statics_.erase(old);
    }
    const ClientBody* body = replica_.find(definition.id);
    if (!body || !body->shape || statics_.size() == max_static_bodies) return had_one;
    BodyDef def = definition.def;
    def.shape = *body->shape;
    const Result<BodyId> made = world.create_body(def);
    statics_[definition.id] = {made ? made.value() : BodyId{}, definition.revision, true};
    if (made) {
        server_ids_.resize(std::max<std::size_t>(server_ids_.size(), made->index + 1));
        server_ids_[made->index] = definition.id;
    }
    return true;
}

BodyId StaticBodies::server_id(BodyId local) const {
    if (local.index >= server_ids_.size()) return {};
    return local_id(server_ids_[local.index]) == local ? server_ids_[local.index] : BodyId{};
}

std::optional<BodyId> StaticBodies::local_id(BodyId id) const {
    const auto found = statics_.find(id);
    if (found == statics_.end() || found->second.local == BodyId{}) return std::nullopt;
    return found->second.local;
}

}  // namespace fulcrum::client
