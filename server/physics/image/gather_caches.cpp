#include <algorithm>

#include "physics/image/caches.hpp"

namespace fulcrum::physics {
namespace {

Caches::OfJoint of_joint(const State& state, Index index) {
    const JointRows& rows = state.joint_rows[index];
    Caches::OfJoint joint{.force = rows.force, .torque = rows.torque};
    for (int axis = 0; axis < joint_axes; ++axis) joint.lock_forces[axis] = rows.axes[axis].force;
    if (rows.driven_axes == 0) return joint;
    for (const JointDrive& drive : state.joint_drives[index]) {
        joint.drive_forces.insert(
            joint.drive_forces.end(),
            {drive.lower_force, drive.upper_force, drive.motor_force, drive.spring_force});
    }
    return joint;
}

Caches::OfPair of_pair(const State& state, Index index) {
    const Pair& pair = state.pairs[index];
    Caches::OfPair kept{index, pair.bodies[0], pair.bodies[1], pair.cache, pair.reported};
    state.for_each_contact(index, [&](Index slot) {
        kept.contacts.push_back({slot, state.contact_nodes[slot], state.contacts[slot]});
        if (slot < state.surface_effects.size())
            kept.contacts.back().rolling_torque = state.surface_effects[slot].rolling_torque;
        // What a single point does not use is left over from whichever thread made it.
        Contact& contact = kept.contacts.back().contact;
        if (state.contact_nodes[slot].count == 1) {
            contact.x = contact.y = contact.separation = contact.normal_force = {};
        }
    });
    std::reverse(kept.contacts.begin(), kept.contacts.end());
    return kept;
}

}  // namespace

Caches gather_caches(const State& state) {
    Caches caches{.free_bodies = state.free_bodies,
                  .free_joints = state.free_joints,
                  .free_pairs = state.free_pairs,
                  .free_contacts = state.free_contacts,
                  .touched = state.touched,
                  .pushes = state.pushes,
                  .kinematic_moves = state.kinematic_moves,
                  .stances = state.stances,
                  .coming_stances = state.coming_stances,
                  .unsorted_contacts = state.unsorted_contacts,
                  .lagging_bodies = state.lagging_bodies,
                  .events = state.events,
                  .coming_events = state.coming_events,
                  .changed = state.changed};
    for (Index body = 0; body < state.bodies.size(); ++body) {
        if (!state.bodies[body].alive) continue;
        caches.bodies.push_back({state.motions[body], state.activities[body], state.forecasts[body],
                                 state.proxies[body]});
    }
    for (Index joint = 0; joint < state.joints.size(); ++joint) {
        if (state.joints[joint].alive) caches.joints.push_back(of_joint(state, joint));
    }
    const auto in_use = [](const Pair& pair) { return pair.bodies[0] != none; };
    for (const Index pair : oldest_first(state.pairs, in_use)) {
        caches.pairs.push_back(of_pair(state, pair));
    }
    for (const std::vector<ActivePair>* list : {&state.active, &state.watching}) {
        for (const ActivePair& pair : *list) caches.active.push_back({pair.pair, pair.slack});
    }
    for (const AwakeContact& awake_contact : state.awake_contacts)
        caches.awake_contacts.push_back({awake_contact.contact, awake_contact.colour});
    return caches;
}

}  // namespace fulcrum::physics
