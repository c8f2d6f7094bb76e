// The convex pieces that every shape is broken into for collision.
#pragma once

#include <cstdint>

#include "physics/shapes/hull_data.hpp"
#include "physics/shapes/surface_data.hpp"

namespace fulcrum::inline geometry {

enum class Kind : std::uint8_t { sphere, capsule, box, hull, cylinder, triangle, plane };

/// A core, placed by `origin + basis * x`, and rounded by `radius`. A sphere's core is a point and
/// a capsule's is a segment.
struct Convex {
    /// Its axes. A triangle has its three corners here, and a plane only its normal, as `y`.
    Mat3 basis;
    Vec3 origin;       ///< m; the centre of a solid
    Vec3 half;         ///< m, the half extents of a box, or of a capsule's or cylinder's core
    float radius = 0;  ///< m
    float inner = 0;   ///< m, half its thickness, which sets the scale of tolerances
    float reach = 0;   ///< m; no point is farther than this from the origin
    Kind kind = Kind::sphere;
    const physics::HullData* hull = nullptr;
};

/// Whether it is one convex piece, as all are but meshes, height fields and compounds.
inline bool is_convex(const Shape& shape) {
    return !std::holds_alternative<Mesh>(shape) && !std::holds_alternative<HeightField>(shape) &&
           !std::holds_alternative<Compound>(shape);
}

inline bool rolls(const Convex& piece) {
    return piece.kind == Kind::capsule || piece.kind == Kind::cylinder;
}

Convex make_convex(const Shape& shape, Vec3 position, Quat rotation);

/// Measures the corners from `origin`, which should be near whatever the triangle is to meet.
inline Convex make_convex(const Triangle& triangle, Vec3 origin) {
    const Mat3 corners{triangle[0] - origin, triangle[1] - origin, triangle[2] - origin};
    const float reach =
        greatest({rough_length(corners.x), rough_length(corners.y), rough_length(corners.z)});
    return {
        .basis = corners, .origin = origin, .inner = reach, .reach = reach, .kind = Kind::triangle};
}

inline Vec3 triangle_normal(const Mat3& corners) {
    return direction_or(cross(corners.y - corners.x, corners.z - corners.x), {0, 1, 0});
}

/// A point of a core, measured from its origin.
struct Support {
    Vec3 point;
    std::uint32_t index = 0;
    std::uint32_t padding = 0;  ///< Returned in registers, the struct would stall on its way there.
};

/// Bits 0, 1 and 2 of `index` choose the positive side in x, y and z.
inline Vec3 box_corner(Vec3 half, std::uint32_t index) {
    const auto side = [&](int axis) { return static_cast<float>((index >> axis & 1) * 2) - 1; };
    return {half.x * side(0), half.y * side(1), half.z * side(2)};
}

/// Of a core that has vertices, which a cylinder has not.
inline Vec3 core_vertex(const Convex& piece, std::uint32_t index) {
    switch (piece.kind) {
        case Kind::hull: return piece.basis * piece.hull->vertex(index);
        case Kind::triangle: return piece.basis[static_cast<int>(index)];
        default: return piece.basis * box_corner(piece.half, index);
    }
}

/// The point of a cylinder's rim that lies farthest along `direction`, less its height.
inline Vec3 rim_point(const Convex& cylinder, Vec3 direction) {
    const Vec3 across{dot(cylinder.basis.x, direction), 0, dot(cylinder.basis.z, direction)};
    return cylinder.basis * (direction_or(across, {1, 0, 0}) * cylinder.half.x);
}

/// The point of the core that lies farthest along `direction`. A plane gives its origin.
inline Support support(const Convex& piece, Vec3 direction) {
    const auto above = [](float height, std::uint32_t bit) { return height > 0 ? bit : 0; };
    switch (piece.kind) {
        case Kind::hull: {
            const std::uint32_t index = piece.hull->farthest(unrotate(piece.basis, direction));
            return {piece.basis * piece.hull->vertex(index), index};
        }
        case Kind::box: {
            const Vec3 d = unrotate(piece.basis, direction);
            const std::uint32_t index = above(d.x, 1) | above(d.y, 2) | above(d.z, 4);
            return {piece.basis * box_corner(piece.half, index), index};
        }
        case Kind::capsule:
        case Kind::cylinder: {
            const std::uint32_t index = above(dot(piece.basis.y, direction), 2);
            const Vec3 end = piece.basis.y * box_corner(piece.half, index).y;
            return {piece.kind == Kind::capsule ? end : end + rim_point(piece, direction), index};
        }
        case Kind::triangle: {
            const int index = greatest_axis(unrotate(piece.basis, direction));
            return {piece.basis[index], static_cast<std::uint32_t>(index)};
        }
        default: return {};
    }
}

/// How far the surface reaches from the origin along the unit vector `direction`.
inline float extent_along(const Convex& piece, Vec3 direction) {
    const Vec3 local = unrotate(piece.basis, direction);
    if (piece.kind <= Kind::box) return dot(absolute(local), piece.half) + piece.radius;
    if (piece.kind == Kind::hull) return piece.hull->extent(local);
    if (piece.kind == Kind::triangle) return greatest(local);
    return dot(support(piece, direction).point, direction);
}

/// Of a solid, measured from its origin.
inline Aabb bounds_of(const Convex& solid) {
    if (solid.kind == Kind::hull) return solid.hull->bounds(solid.basis);
    const Vec3 half = absolute(solid.basis) * solid.half + splat(solid.radius);
    return {-half, half};
}

/// Whether `piece` is a box that is large enough for rounding to spoil its contact with `other`.
inline bool dwarfs(const Convex& piece, const Convex& other) {
    return piece.kind == Kind::box && piece.reach > 16 * other.reach;
}

/// The part of a box that matters to anything within `reach` of `centre`: distances and depths are
/// the same to it as to the whole.
Convex trimmed(const Convex& box, Vec3 centre, float reach);

/// m; pieces that are nearer than this are touching.
inline float touching_distance(const Convex& a, const Convex& b) {
    return clamped(0.05f * lesser(a.inner, b.inner), 1e-4f, 1e-3f);
}

}  // namespace fulcrum::inline geometry
