#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::physics {

/// Stops a body and puts it to sleep, with all that it touches or is joined to. It is for a world
/// that follows another, in which they have fallen asleep by themselves.
void lull(World& world, BodyId id);

}  // namespace fulcrum::physics
