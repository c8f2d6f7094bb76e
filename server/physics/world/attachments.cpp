#include "physics/world/attachments.hpp"

#include <algorithm>

#include "physics/world/impl.hpp"

namespace fulcrum::physics {

std::vector<JointDef> joints_of(const World& world, BodyId id) {
    const State& state = Access::state(world);
    std::vector<JointDef> defs;
    if (!state.contains(id)) return defs;
    state.for_each_joint(id.index, [&](Index joint) {
        defs.push_back(world.joint_def({joint, state.joints[joint].generation}).value());
    });
    return defs;
}

float friction_between(const World& world, BodyId a, BodyId b) {
    const State& state = Access::state(world);
    const Index pair = find_pair(state, a.index, b.index);
    float friction = 0;
    if (pair == none) return friction;
    state.for_each_contact(pair, [&](Index contact) {
        friction = std::max(friction, state.contacts[contact].friction);
    });
    return friction;
}

}  // namespace fulcrum::physics
