#include <utility>

#include <fulcrum/physics/validation.hpp>

#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

void World::put_to_sleep(BodyId id) {
    State& state = impl_->state;
    if (!state.contains(id)) return;
    std::vector<Index> island;
    const auto take = [&](Index body) {
        if (!state.activities[body].awake) return;
        physics::put_to_sleep(state, body);
        touch(state, body);
        if (state.is_dynamic(body)) island.push_back(body);
    };
    const auto spread_to = [&](Index body) {
        if (state.is_dynamic(body)) take(body);
    };
    take(id.index);
    while (!island.empty()) {
        const Index body = island.back();
        island.pop_back();
        state.for_each_pair(body, [&](Index pair) {
            if (state.pairs[pair].first_contact != none) spread_to(state.pairs[pair].other(body));
        });
        state.for_each_joint(body,
                             [&](Index joint) { spread_to(state.joints[joint].other(body)); });
    }
}

std::uint8_t World::last_substeps(BodyId id) const {
    const State& state = impl_->state;
    const Plan& plan = impl_->scratch.plan;
    if (!state.contains(id) || !state.activities[id.index].awake ||
        id.index >= plan.island_of.size()) {
        return 0;
    }
    const Index island = plan.island_of[id.index];
    if (island >= plan.islands.size()) return 0;
    return plan.islands[island].substeps |
           (state.activities[id.index].direct ? solved_directly : 0);
}

bool World::set_min_substeps(BodyId id, std::uint8_t count) {
    State& state = impl_->state;
    return state.contains(id) &&
           std::exchange(state.activities[id.index].min_substeps, count) != count;
}

Pose World::principal_pose(BodyId id) const {
    const Motion& motion = impl_->state.motions[id.index];
    return {motion.position, motion.rotation};
}

Status World::set_principal_pose(BodyId id, const Pose& pose) {
    State& state = impl_->state;
    if (!state.contains(id)) return no_such_body();
    if (Status status = check(pose); !status) return status;
    const Motion placed{.rotation = tidy_rotation(pose.rotation), .position = pose.position};
    Status moved = teleport(id, shape_pose(state.collidables[id.index], placed));
    if (!moved) return moved;
    state.motions[id.index].position = placed.position;
    state.motions[id.index].rotation = placed.rotation;
    return {};
}

void World::bodies_near(BodyId id, Vec3 travel, float margin, std::uint32_t mask,
                        std::vector<BodyId>& out) const {
    const State& state = impl_->state;
    if (!state.contains(id)) return;
    const auto found = [&](Index body) {
        const Collidable& other = state.collidables[body];
        if (body != id.index && other.type != BodyType::static_ &&
            (other.reach.layers & mask) != 0) {
            out.push_back(state.id_of(body));
        }
    };
    const Aabb box = bounds::grown(state.proxies[id.index].box, margin);
    for (const BoxTree* tree : {&state.obstacles, &state.movers}) {
        travel == Vec3{} ? tree->search(box, found) : tree->search_along(box, travel, 1.0f, found);
    }
}

}  // namespace fulcrum
