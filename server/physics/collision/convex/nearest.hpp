// Nearest points of segments and triangles.
#pragma once

#include <array>

#include "physics/shapes/bounds.hpp"

namespace fulcrum::inline geometry {

/// The point of a segment or triangle that is nearest to the origin.
struct Nearest {
    Vec3 point;
    Vec3 weights;  ///< Of the corners; exactly 0 for those that take no part.
};

inline Nearest nearest_on_segment(Vec3 a, Vec3 b) {
    const Vec3 edge = b - a;
    const float along = -dot(a, edge), squared = length_squared(edge);
    if (along <= 0) return {a, {1, 0, 0}};
    if (along >= squared) return {b, {0, 1, 0}};
    const float inverse = 1 / squared, t = along * inverse;
    const Vec3 point = a + edge * t;
    // Projecting again keeps a very near point's direction square to the edge.
    return {point - edge * (dot(point, edge) * inverse), {1 - t, t, 0}};
}

/// The weights, not yet divided by their sum, of the origin as seen along the triangle's `normal`.
inline Vec3 corner_shares(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    return {dot(normal, cross(b, c - b)), dot(normal, cross(c, a - c)),
            dot(normal, cross(a, b - a))};
}

inline Nearest nearest_on_triangle(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a), shares = corner_shares(a, b, c, normal);
    const float squared = length_squared(normal);
    if (least(shares) > 0 && squared > 1e-36f) {
        return {normal * (dot(normal, a) / squared),
                shares * (1 / (shares.x + shares.y + shares.z))};
    }
    Nearest best{a, {1, 0, 0}};
    float shortest = far_away;
    const auto consider = [&](Vec3 point, Vec3 weights) {
        if (length_squared(point) >= shortest) return;
        shortest = length_squared(point);
        best = {point, weights};
    };
    if (shares.z <= 0) {
        const auto [point, w] = nearest_on_segment(a, b);
        consider(point, w);
    }
    if (shares.x <= 0) {
        const auto [point, w] = nearest_on_segment(b, c);
        consider(point, {0, w.x, w.y});
    }
    if (shares.y <= 0) {
        const auto [point, w] = nearest_on_segment(c, a);
        consider(point, {w.y, 0, w.x});
    }
    return best;
}

/// The points `centre + s * axis`, for s within `half` of 0. The axis has length 1.
struct Segment {
    Vec3 centre, axis;
    float half = 0;
};

/// The points of `a` and of `b` that are nearest to each other.
inline std::array<Vec3, 2> nearest_between(const Segment& a, const Segment& b) {
    const Vec3 offset = b.centre - a.centre, square = cross(a.axis, b.axis);
    const float cos = dot(a.axis, b.axis), sin_squared = length_squared(square);
    const float on_a = dot(offset, a.axis), on_b = dot(offset, b.axis);
    // Start from the lines' nearest point, and let each segment in turn answer the other.
    float s = sin_squared > 1e-10f ? dot(cross(offset, b.axis), square) / sin_squared : on_a;
    const float t = clamped(clamped(s, -a.half, a.half) * cos - on_b, -b.half, b.half);
    s = clamped(t * cos + on_a, -a.half, a.half);
    return {a.centre + a.axis * s, b.centre + b.axis * t};
}

}  // namespace fulcrum::inline geometry
