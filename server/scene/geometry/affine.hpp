// Transforms that may scale, mirror and shear, as a modelling tool's do and a body's may not.
#pragma once

#include <fulcrum/physics/math.hpp>

namespace fulcrum::scene {

using DMat3 = Matrix3<double>;

struct Affine {
    DMat3 linear{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    DVec3 translation{};

    DVec3 operator()(const DVec3& point) const { return linear * point + translation; }
    /// `b`, then `a`.
    friend Affine operator*(const Affine& a, const Affine& b) {
        return {a.linear * b.linear, a(b.translation)};
    }
    [[nodiscard]] double determinant() const { return dot(linear.x, cross(linear.y, linear.z)); }
};

/// Scales, then turns, then moves.
Affine affine_of(const Pose& pose, const DVec3& scale = {1, 1, 1});
/// The position and rotation, with scale, mirroring and shear left out.
Pose rigid_part(const Affine& transform);
/// Whether what it places is sure to stay finite as floats.
bool is_within_reach(const Affine& transform);
/// `transform`, as seen from `frame`.
Affine relative_to(const Pose& frame, const Affine& transform);

}  // namespace fulcrum::scene
