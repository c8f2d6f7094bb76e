// From a joint's definition to the six rows that the solver knows.
#pragma once

#include "physics/world/state.hpp"

namespace fulcrum::physics {

/// Works the rows out again from the definition and the bodies' frames, keeping the forces.
void write_joint_rows(State& state, Index index);
/// Also wakes its bodies.
void remove_joint(State& state, Index index);

}  // namespace fulcrum::physics
