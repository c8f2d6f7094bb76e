#pragma once

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::control {

inline constexpr Vec3 y_axis{0, 1, 0};

/// The rotation vector of the shortest turn between two unit vectors. If they are opposite, it is
/// about `axis`.
inline Vec3 turn_from(Vec3 from, Vec3 to, Vec3 axis) {
    const Vec3 normal = cross(from, to);
    const float sin = length(normal), cos = dot(from, to);
    if (sin > 1e-6f) return normal * (arc_tangent(sin, cos) / sin);
    return cos > 0 ? Vec3{} : axis * pi;
}

/// Which way is up for one character, in one tick.
class Vertical {
public:
    explicit Vertical(Vec3 up)
        : up_(up),
          frame_(up == y_axis ? Quat{} : from_rotation_vector(turn_from(y_axis, up, {1, 0, 0}))) {}

    [[nodiscard]] Vec3 up() const { return up_; }
    /// Turns +y to `up`.
    [[nodiscard]] Quat frame() const { return frame_; }
    /// The part of a vector that is upwards, and the rest.
    [[nodiscard]] float of(Vec3 v) const { return dot(v, up_); }
    [[nodiscard]] float of(const DVec3& v) const { return of(narrow(v)); }
    [[nodiscard]] Vec3 level(Vec3 v) const { return v - up_ * of(v); }
    /// The point straight above or below `place` that is as high as `other`.
    [[nodiscard]] DVec3 abreast(const DVec3& place, const DVec3& other) const {
        return place + widen(up_) * dot(other - place, widen(up_));
    }
    /// The box round a turned shape, along the axes of `frame`.
    [[nodiscard]] Aabb bounds(const Shape& shape, Quat rotation) const {
        return shape_bounds(shape, conjugate(frame_) * rotation);
    }

private:
    Vec3 up_;
    Quat frame_;
};

}  // namespace fulcrum::control
