#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::physics {

/// Stops a body and puts it to sleep, with all that it touches or is joined to. It is for a world
/// that follows another, in which they have fallen asleep by themselves, and for a body that a
/// controller holds up, whose forces would keep it awake for ever.
void lull(World& world, BodyId id);

/// Whether `lull` would concern this body only, and be allowed: it may sleep, touches only static
/// bodies, has no joint, and has not been changed since the last step.
[[nodiscard]] bool may_lull_alone(const World& world, BodyId id);

}  // namespace fulcrum::physics
