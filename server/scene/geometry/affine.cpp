#include "scene/geometry/affine.hpp"

#include <algorithm>
#include <array>

namespace fulcrum::scene {
namespace {

DMat3 rotation_matrix(Quat q) {
    return to_matrix(normalize(Quaternion<double>{q.x, q.y, q.z, q.w}));
}

/// A unit vector along `v`, or `fallback` where a scale of zero has left no direction.
DVec3 direction_or(const DVec3& v, const DVec3& fallback) {
    return length_squared(v) > 1e-40 ? normalize(v) : fallback;
}

}  // namespace

Affine affine_of(const Pose& pose, const DVec3& scale) {
    const DMat3 turn = rotation_matrix(pose.rotation);
    return {{turn.x * scale.x, turn.y * scale.y, turn.z * scale.z}, pose.position};
}

Pose rigid_part(const Affine& transform) {
    DMat3 axes = transform.linear;
    if (transform.determinant() < 0) {
        // Any one axis could be the mirrored one. Take the one that leaves the least rotation.
        const std::array along{axes.x.x / length(axes.x), axes.y.y / length(axes.y),
                               axes.z.z / length(axes.z)};
        axes[static_cast<int>(std::ranges::min_element(along) - along.begin())] *= -1;
    }
    const DVec3 x = direction_or(axes.x, direction_or(cross(axes.y, axes.z), {1, 0, 0}));
    const DVec3 y = direction_or(cross(cross(x, axes.y), x),
                                 direction_or(cross(axes.z, x), widen(perpendicular(narrow(x)))));
    return {transform.translation, from_matrix({narrow(x), narrow(y), narrow(cross(x, y))})};
}

bool is_within_reach(const Affine& transform) {
    const DMat3& axes = transform.linear;
    return length(transform.translation) + length(axes.x) + length(axes.y) + length(axes.z) < 1e18;
}

Affine relative_to(const Pose& frame, const Affine& transform) {
    const DMat3 back = transpose(rotation_matrix(frame.rotation));
    return {back * transform.linear, back * (transform.translation - frame.position)};
}

}  // namespace fulcrum::scene
