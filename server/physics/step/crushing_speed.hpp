// Whether a heavy body is driving a light one against something that will not give. A light body
// that is free to go is only shoved aside, which iteration gets right.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// m/s at which `heavy` closes on whatever is behind the light bodies that it touches; 0 if they
/// all have room.
float crushing_speed(const State& state, Index heavy);

}  // namespace fulcrum::physics
