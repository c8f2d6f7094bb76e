// Short ways to set a world up and to read it.
#pragma once

#include <fulcrum/physics/world.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::test {

inline constexpr float gravity = 9.81f, tick = 1.0f / 60;
inline constexpr Vec3 along_x{1, 0, 0}, along_y{0, 1, 0}, along_z{0, 0, 1};

/// A world on which every call is expected to succeed.
struct Rig : World {
    explicit Rig(const WorldDef& def = {}) : World(World::create(def).value()) {}

    BodyId add(const BodyDef& def) { return create_body(def).value(); }
    BodyId add(BodyType type, BodyDef def) {
        def.type = type;
        return add(def);
    }
    BodyId add_static(const BodyDef& def) { return add(BodyType::static_, def); }
    BodyId add_kinematic(const BodyDef& def) { return add(BodyType::kinematic, def); }
    BodyId add_ground(float friction = 0.5f) {
        return add_static({.shape = Plane{}, .friction = friction});
    }
    JointId join(JointDef def, const DVec3& anchor, Vec3 axis = along_x) {
        place_joint(def, joint_frame(anchor, axis), joint_frame(anchor, axis)).value();
        return create_joint(def).value();
    }
    template <class Edit>
    void edit(BodyId id, const Edit& change) {
        BodyDef def = body_def(id).value();
        change(def);
        redefine_body(id, def).value();
    }

    void run(int ticks) {
        for (int i = 0; i < ticks; ++i) step();
    }
    /// Calls `watch` after each step.
    template <class Watch>
    void run(int ticks, const Watch& watch) {
        for (int i = 0; i < ticks; ++i) step(), watch();
    }

    BodyState operator[](BodyId id) const { return state(id).value(); }
    JointState operator[](JointId id) const { return joint_state(id).value(); }

    [[nodiscard]] DVec3 centre(BodyId id) const {
        const BodyState now = (*this)[id];
        return now.position + widen(rotate(now.rotation, mass_properties(id)->centre_of_mass));
    }
    /// About its centre of mass.
    [[nodiscard]] Vec3 angular_momentum(BodyId id) const {
        const BodyState now = (*this)[id];
        const Mat3 inertia = mass_properties(id)->inertia.matrix();
        return rotate(now.rotation, inertia * unrotate(now.rotation, now.angular_velocity));
    }
    /// Kinetic and potential.
    [[nodiscard]] double energy(BodyId id) const {
        const BodyState now = (*this)[id];
        const double per_kg =
            length_squared(now.velocity) / 2 - dot(widen(def().gravity), centre(id));
        return mass_properties(id)->mass * per_kg +
               dot(angular_momentum(id), now.angular_velocity) / 2;
    }
};

inline constexpr WorldDef weightless{.gravity = {}};

inline double distance(const DVec3& a, const DVec3& b) {
    return length(a - b);
}
inline float distance(Vec3 a, Vec3 b) {
    return length(a - b);
}
/// rad
inline float distance(Quat a, Quat b) {
    return length(rotation_vector(a * conjugate(b)));
}

/// A level unit vector.
inline Vec3 heading(float degrees) {
    return rotate(from_axis_angle(along_y, degrees * pi / 180), along_x);
}

}  // namespace fulcrum::test
