// The signed distance between two convex pieces.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "physics/collision/convex/convex.hpp"
#include "physics/collision/narrow_phase.hpp"

namespace fulcrum::inline geometry {

using physics::CollisionCache;

/// In a cache's last word, in place of a count of vertices, it says that the rest is a normal.
inline constexpr std::uint32_t holds_normal = 4;

inline bool holds_simplex(const CollisionCache& cache) {
    return cache.words[3] != 0 && cache.words[3] < holds_normal;
}

inline CollisionCache cache_of_normal(Vec3 normal) {
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    return {{bits(normal.x), bits(normal.y), bits(normal.z), holds_normal}};
}

/// Overlaps up to this share of the thinner piece's inner radius have only one likely way out.
inline constexpr float shallow_share = 0.25f;

struct Gap {
    Vec3 normal;         ///< From `a` to `b`.
    float distance = 0;  ///< m, along the normal; negative in overlap
    Vec3 point;          ///< m, midway between the surfaces
    /// A vertex of each core's nearest feature.
    std::uint32_t vertex_a = 0, vertex_b = 0;
    /// If `a` is a triangle, a bit for each corner of its nearest feature.
    std::uint32_t corners_a = 0;
};

/// Which of a query's two shapes something is.
enum class Role : std::uint8_t { a, b };

/// Stops once it knows the distance to be above `limit`. Then only the normal and the distance
/// along it are set, and the true distance is at least that.
Gap measure(const Convex& a, const Convex& b, float limit, CollisionCache& cache);

/// Of a sphere from a box. Its normal is that of a face if `on_face`.
struct BoxGap {
    Vec3 normal;
    float distance = 0;
    bool on_face = false;
};

/// In the box's frame, from the box to the point.
inline BoxGap measure_from_box(Vec3 half, Vec3 point) {
    const Vec3 outside = point - greater(-half, lesser(half, point));
    const float squared = length_squared(outside);
    if (squared > 1e-20f) {
        const float distance = std::sqrt(squared);
        const bool on_face = greatest(scale(outside, outside)) == squared;
        return {outside / distance, distance, on_face};
    }
    const Vec3 heights = absolute(point) - half;
    const int axis = greatest_axis(heights);
    Vec3 normal;
    normal[axis] = point[axis] < 0 ? -1.0f : 1.0f;
    return {normal, heights[axis], true};
}

/// `measure` for any two bounded pieces, by the method of Gilbert, Johnson and Keerthi. `guess` is
/// a unit vector to try as the normal if the cache is empty.
Gap search_gap(const Convex& a, const Convex& b, Vec3 guess, float limit, CollisionCache& cache);

/// The normal along which two cores overlap least, by van den Bergen's expanding polytope. It is
/// no worse than `guess`.
Vec3 shallowest_normal(const Convex& a, const Convex& b, Vec3 guess, float tolerance);

/// Whether `travel` takes `b` across a gap that is wider than `touching`.
inline bool crosses(Vec3 normal, float distance, Vec3 travel, float touching) {
    return distance > touching && -dot(normal, travel) > distance;
}

/// Moves `b` along `travel` until it is within `touching` of `a`, and gives the fraction covered;
/// empty for a miss. `gap` goes in as it is at the start, and comes out as it is then.
std::optional<float> advance(const Convex& a, Convex& b, Vec3 travel, float touching, Gap& gap,
                             CollisionCache& cache);

}  // namespace fulcrum::inline geometry
