// Carries a body from its assembly's frame into the world's.
#pragma once

#include <fulcrum/physics/body.hpp>

namespace fulcrum::scene {

inline Pose transformed(const Pose& outer, const Pose& inner) {
    const Quaternion<double> turn{outer.rotation.x, outer.rotation.y, outer.rotation.z,
                                  outer.rotation.w};
    return {outer.position + rotate(turn, inner.position), outer.rotation * inner.rotation};
}

inline BodyDef placed(BodyDef def, const Pose& pose) {
    const Pose moved = transformed(pose, {def.position, def.rotation});
    def.position = moved.position;
    def.rotation = moved.rotation;
    def.velocity = rotate(pose.rotation, def.velocity);
    def.angular_velocity = rotate(pose.rotation, def.angular_velocity);
    return def;
}

}  // namespace fulcrum::scene
