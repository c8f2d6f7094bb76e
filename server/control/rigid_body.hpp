#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::control {

inline constexpr Mat3 identity = diagonal({1, 1, 1});

/// Of a symmetric, positive definite matrix.
Mat3 inverse(const Mat3& m);
/// What is left of an inverse mass or inertia once motion along the unit vector `axis` is blocked.
Mat3 without(const Mat3& inverse, Vec3 axis);
Mat3 without(Mat3 inverse, AxisLocks locks);

/// How a body moves and answers to an impulse. One that is not dynamic does not answer.
struct RigidBody {
    RigidBody() = default;
    /// `def` is what `world.body_def(body)` gives.
    RigidBody(const World& world, BodyId body, const BodyDef& def);

    BodyId id{};
    DVec3 centre{};  ///< m, of mass
    Vec3 velocity{}, spin{};
    float mass = 0;                          ///< kg; 0 unless it is dynamic
    Mat3 inertia{};                          ///< World frame.
    Mat3 inverse_mass{}, inverse_inertia{};  ///< World frame, with its locks.

    [[nodiscard]] bool is_dynamic() const { return mass > 0; }
    [[nodiscard]] Vec3 velocity_at(const DVec3& point) const;
    /// The chord that `point` follows in `time`, divided by that time, which may be negative.
    [[nodiscard]] Vec3 mean_velocity_at(const DVec3& point, float time) const;
    /// The velocity that `point` gains from a unit impulse there, in 1/kg.
    [[nodiscard]] Mat3 inverse_mass_at(const DVec3& point) const;
    /// The speed that `point` gains along `direction` from a unit impulse that way.
    [[nodiscard]] float inverse_mass_at(const DVec3& point, Vec3 direction) const;
    /// Changes this copy alone, to foresee what the world will do.
    void apply_impulse(Vec3 impulse, const DVec3& point);
};

/// When an impulse acts within a tick. The world takes only an impulse at the start and a steady
/// force, but a mix of the two gives both the right velocity and the right position at the end.
struct Timing {
    float dt = 0;       ///< s, of the tick
    float at_once = 0;  ///< The share that is given at the start.

    /// For an impulse whose mean moment is `time` into the tick.
    static Timing at(float time, float dt) { return {dt, 1 - 2 * time / dt}; }
    /// `arm` leads from the centre of mass to where the impulse acts.
    void add(Effort& effort, Vec3 impulse, Vec3 arm = {}) const;
};

/// Whether `other` stops a character, which would pass through it or kick it along if not.
bool is_firm(const BodyDef& other, const BodyDef& character);

/// The first hit on a body that `self`, with this filter, would collide with.
std::optional<Hit> feel(const World& world, const Ray& ray, BodyId self, Filter filter);

}  // namespace fulcrum::control
