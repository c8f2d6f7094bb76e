#include <algorithm>

#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

std::vector<JointDef> World::joints_of(BodyId id) const {
    const State& state = impl_->state;
    std::vector<JointDef> defs;
    if (!state.contains(id)) return defs;
    state.for_each_joint(id.index, [&](Index joint) {
        defs.push_back(joint_def({joint, state.joints[joint].generation}).value());
    });
    return defs;
}

Vec3 World::surface_velocity(BodyId id) const {
    return physics::surface_velocity(impl_->state, id.index);
}

float World::friction_between(BodyId a, BodyId b) const {
    const State& state = impl_->state;
    const Index pair = find_pair(state, a.index, b.index);
    float friction = 0;
    if (pair == none) return friction;
    state.for_each_contact(pair, [&](Index contact) {
        friction = std::max(friction, state.contacts[contact].friction);
    });
    return friction;
}

}  // namespace fulcrum
