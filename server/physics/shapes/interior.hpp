// What fluids, wind and gravity zones ask of a shape. All is in the shape's own frame.
#pragma once

#include <vector>

#include "physics/shapes/portions.hpp"

namespace fulcrum::physics {

/// How far a convex solid reaches along a unit vector.
double reach_along(const Shape& solid, const DVec3& direction);
/// Appends half-spaces that have just a convex shape in common. A curved face is given by tangent
/// planes, one of which is the nearest to `point`.
void list_half_spaces(const Shape& convex, const DVec3& point, std::vector<HalfSpace>& out);
/// Whether the point is in a collider that a `visitor` can meet. `own` is the body's filter.
bool holds_point(const Shape& shape, Filter own, const DVec3& point, Filter visitor);
/// Appends the children whose boxes are within `radius` of the point, in no order.
void list_children_near(const Compound& compound, Vec3 point, float radius,
                        std::vector<std::uint32_t>& out);
/// m^2: half the integral of n n^T over a convex solid's surface. Along a box's axis it gives the
/// area of that face.
Mat3 facing_area(const Shape& solid);

}  // namespace fulcrum::physics
