#pragma once

#include <algorithm>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::physics::bounds {

inline constexpr float far_away = 1e30f;
/// Overlaps nothing, and adds nothing to a union.
inline constexpr Aabb empty{{far_away, far_away, far_away}, {-far_away, -far_away, -far_away}};

inline Vec3 lowest(Vec3 a, Vec3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 highest(Vec3 a, Vec3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline float least(Vec3 v) {
    return std::min(v.x, std::min(v.y, v.z));
}
inline float greatest(Vec3 v) {
    return std::max(v.x, std::max(v.y, v.z));
}
/// Never less than the length, and cheaper.
inline float taxicab(Vec3 v) {
    return std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
}

inline Aabb joined(const Aabb& a, const Aabb& b) {
    return {lowest(a.min, b.min), highest(a.max, b.max)};
}
inline Aabb grown(const Aabb& box, float by) {
    return {box.min - Vec3{by, by, by}, box.max + Vec3{by, by, by}};
}
inline Aabb swept(const Aabb& box, Vec3 travel) {
    return {box.min + lowest(travel, {}), box.max + highest(travel, {})};
}
inline bool overlap(const Aabb& a, const Aabb& b) {
    return greatest(highest(a.min - b.max, b.min - a.max)) <= 0;
}
/// How far `inner` can move in any direction and stay in `outer`; negative if it is not in it.
inline float room(const Aabb& outer, const Aabb& inner) {
    return least(lowest(inner.min - outer.min, outer.max - inner.max));
}

/// Moves a box out into the world, growing it by what floats may lose so far from the origin.
inline Aabb placed(const Aabb& box, const DVec3& origin) {
    const Vec3 at = narrow(origin);
    return grown({box.min + at, box.max + at}, taxicab(at) * 2.4e-7f);
}

}  // namespace fulcrum::physics::bounds
