// What one body is attached to, found without a walk over the world.
#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::physics {

/// Newest first.
[[nodiscard]] std::vector<JointDef> joints_of(const World& world, BodyId id);
/// The greatest coefficient among the contacts of two living bodies, or 0 if they have none.
[[nodiscard]] float friction_between(const World& world, BodyId a, BodyId b);

}  // namespace fulcrum::physics
