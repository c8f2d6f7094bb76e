#pragma once

#include "physics/collision/contacts/patches.hpp"
#include "physics/collision/convex/parts.hpp"

namespace fulcrum::inline geometry {

/// Adds the contacts of a convex solid with a mesh or height field. `surface_role` says which of
/// the two is `a`. Returns a lower bound on their distance.
float collide_surface(const Part& surface, Role surface_role, const Part& solid,
                      const Approach& approach, CollisionCache& cache, Patches& patches);

}  // namespace fulcrum::inline geometry
