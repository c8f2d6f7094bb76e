// Facts about a shape that the world needs when a body is made.
#pragma once

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::physics {

struct ShapeExtent {
    /// m; half the thickness of the thinnest convex piece. Infinite if there is no such piece.
    float inner_radius = 0;
    /// m; how far the farthest point is from the pivot.
    float outer_radius = 0;
    /// m; how far the surface can advance per radian of turn about the pivot. It is 0 for a sphere
    /// about its centre, and the half height for a capsule.
    float turn_radius = 0;
};

ShapeExtent shape_extent(const Shape& shape, Vec3 pivot);
/// Whether it is convex, or a compound of convex pieces, as a dynamic body's shape must be.
bool is_solid(const Shape& shape);
/// Whether it is a plane, or a compound with one, which only a static body can have.
bool has_plane(const Shape& shape);
/// Whether it is a mesh or a height field, or a compound with one.
bool has_triangles(const Shape& shape);
/// Every layer and every mask bit that any collider of the shape has.
Filter combined_filter(const Shape& shape, Filter body);

}  // namespace fulcrum::physics
