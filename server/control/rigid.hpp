#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::control {

/// How a body moves and answers to an impulse. One that is not dynamic does not answer.
struct Rigid {
    Rigid() = default;
    /// `def` is what `world.body_def(body)` gives.
    Rigid(const World& world, BodyId body, const BodyDef& def);

    BodyId id{};
    DVec3 centre{};  ///< m, of mass
    Vec3 velocity{}, spin{};
    float inverse_mass = 0;
    Mat3 inverse_inertia{};  ///< World frame.

    [[nodiscard]] bool is_dynamic() const { return inverse_mass > 0; }
    [[nodiscard]] Vec3 velocity_at(const DVec3& point) const;
    /// The speed that `point` gains along `direction` from a unit impulse that way, in 1/kg.
    [[nodiscard]] float mobility(const DVec3& point, Vec3 direction) const;
    /// Changes this copy alone, to foresee what the world will do.
    void take_impulse(Vec3 impulse, const DVec3& point);
};

/// The first hit on a body that `self`, with this filter, would collide with.
std::optional<Hit> feel(const World& world, const Ray& ray, BodyId self, Filter filter);

/// Gives the ground the reaction to a force with which a body of `mass` has held on to it.
void react(World& world, const Rigid& ground, const DVec3& point, Vec3 force, float mass);

}  // namespace fulcrum::control
