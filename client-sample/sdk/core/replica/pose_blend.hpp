#pragma once

#include <fulcrum/physics/math.hpp>

namespace fulcrum::client {

/// The rotation vector that takes `from` to `to` the shorter way, in the world frame.
inline Vec3 turn_between(Quat from, Quat to) {
    return rotation_vector(to * conjugate(from));
}

inline Pose displaced(const Pose& pose, const DVec3& shift, Vec3 turn) {
    return {pose.position + shift, normalize(from_rotation_vector(turn) * pose.rotation)};
}

/// `share` may be over 1.
inline Pose blend(const Pose& a, const Pose& b, double share) {
    return displaced(a, (b.position - a.position) * share,
                     turn_between(a.rotation, b.rotation) * static_cast<float>(share));
}

}  // namespace fulcrum::client
