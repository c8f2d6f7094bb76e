// Between a body's definition and its records.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// Writes all that follows from a checked definition, and nothing of the body's place in the graph.
void write_body(State& state, Index index, const BodyDef& def);
BodyDef read_body(const State& state, Index index);
/// Stops a body that was to be carried somewhere in the next step, and returns that target.
std::optional<Pose> cancel_kinematic_move(State& state, BodyId id);
/// The centre of mass and principal axes of a shape at `pose`, at rest.
Motion motion_at(const Collidable& collidable, const Pose& pose);
/// In world axes, for principal axes at `rotation`, with the locks allowed for.
Matrix3<double> inverse_inertia(const Dynamics& dynamics, Quat rotation);

/// `v`, without its parts along locked axes.
inline Vec3 unlocked(Vec3 v, AxisLocks locks) {
    return {locks.x ? 0 : v.x, locks.y ? 0 : v.y, locks.z ? 0 : v.z};
}

}  // namespace fulcrum::physics
