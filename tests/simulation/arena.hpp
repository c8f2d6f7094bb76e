#pragma once

#include <fulcrum/scene/scene.hpp>

#include "tests/simulation/dice.hpp"

namespace fulcrum::simulation {

/// Far from everything, and no one's. Every client tries to push it.
inline constexpr DVec3 monument_position{0, 500, 0};

/// A walled yard with crates and a chain, and settings drawn by lot. Ten times a second its rules
/// send the next `count` and meddle with the bodies, until they get the message `calm`. They answer
/// each `note` with an `echo`. They emit a `goal` now and then, and for each `award`.
Scene make_arena(Dice& dice);

}  // namespace fulcrum::simulation
