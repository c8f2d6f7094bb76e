// Arithmetic on axis-aligned boxes.
#pragma once

#include <cmath>

#include <fulcrum/physics/shape.hpp>

// Inline, so that the engine's public functions can use these names, which yet clash with none in
// its other folders.
namespace fulcrum::inline geometry {

/// Stands for infinity where arithmetic must stay finite.
inline constexpr float far_away = 1e30f;

// These take and give values, which lets compilers use them on vector lanes.
constexpr float lesser(float a, float b) {
    return a < b ? a : b;
}
constexpr float greater(float a, float b) {
    return a > b ? a : b;
}
constexpr float clamped(float value, float low, float high) {
    return lesser(greater(value, low), high);
}

constexpr Vec3 lesser(Vec3 a, Vec3 b) {
    return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}
constexpr Vec3 greater(Vec3 a, Vec3 b) {
    return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}
inline Vec3 absolute(Vec3 v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}
inline Mat3 absolute(const Mat3& m) {
    return {absolute(m.x), absolute(m.y), absolute(m.z)};
}
constexpr Vec3 splat(float value) {
    return {value, value, value};
}
constexpr float least(Vec3 v) {
    return lesser(lesser(v.x, v.y), v.z);
}
constexpr float greatest(Vec3 v) {
    return greater(greater(v.x, v.y), v.z);
}
/// The first, of equals.
constexpr int greatest_axis(Vec3 v) {
    // Without a branch, which would be a guess.
    const int last = static_cast<int>(v.z > greater(v.x, v.y));
    return 2 * last + (static_cast<int>(v.y > v.x) & ~last);
}
/// At least the length, and at most 1.74 times it.
inline float rough_length(Vec3 v) {
    return std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
}
/// The direction of `v`, or `fallback` if it is too short to have one.
inline Vec3 direction_or(Vec3 v, Vec3 fallback) {
    const float squared = length_squared(v);
    return squared > 1e-30f ? v * (1 / std::sqrt(squared)) : fallback;
}

inline constexpr Aabb empty_box{splat(far_away), splat(-far_away)};

constexpr Aabb joined(const Aabb& a, const Aabb& b) {
    return {lesser(a.min, b.min), greater(a.max, b.max)};
}
constexpr Aabb joined(const Aabb& box, Vec3 point) {
    return {lesser(box.min, point), greater(box.max, point)};
}
constexpr Aabb moved(const Aabb& box, Vec3 by) {
    return {box.min + by, box.max + by};
}
constexpr Aabb inflated(const Aabb& box, float by) {
    return {box.min - splat(by), box.max + splat(by)};
}
constexpr Aabb swept(const Aabb& box, Vec3 travel) {
    return {box.min + lesser(travel, {}), box.max + greater(travel, {})};
}
constexpr Aabb turned(const Aabb& box, const Mat3& rotation) {
    Aabb result;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 low = rotation[axis] * box.min[axis], high = rotation[axis] * box.max[axis];
        result.min += lesser(low, high);
        result.max += greater(low, high);
    }
    return result;
}
/// The widest gap along any axis, which is at most the distance. Not positive if the boxes meet.
constexpr float gap_between(const Aabb& a, const Aabb& b) {
    return greatest(greater(a.min - b.max, b.min - a.max));
}

}  // namespace fulcrum::inline geometry
