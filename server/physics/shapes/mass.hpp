#pragma once

#include <span>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::inline geometry {

/// The faces must close. The volume is negative if they are wound the wrong way.
ShapeMass polyhedron_mass(const HullDef& def);
ShapeMass combined_mass(std::span<const Collider> children);

}  // namespace fulcrum::inline geometry
