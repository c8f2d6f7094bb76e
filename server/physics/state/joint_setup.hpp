// From a joint's definition to the six rows that the solver knows.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// Keeps all but the bodies, which never change, and the angle, which the rows follow.
void keep_joint_def(State& state, Index index, const JointDef& def);
JointDef read_joint_def(const State& state, Index index);
/// Works the rows out again from the definition and the bodies' frames, keeping the forces.
void write_joint_rows(State& state, Index index);
/// Also wakes its bodies.
void remove_joint(State& state, Index index);

}  // namespace fulcrum::physics
