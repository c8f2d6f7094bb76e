#pragma once

#include <fulcrum/control/car.hpp>

#include "control/ground.hpp"

namespace fulcrum::control {

/// A wheel on the ground. Forces are in N.
struct Tyre {
    const Wheel* wheel = nullptr;
    Ground* ground = nullptr;
    DVec3 patch{};  ///< Where it touches.
    Vec3 normal{}, forward{}, side{};
    DVec3 anchor{};         ///< Where its grip acts.
    Vec3 belt{};            ///< m/s at which the ground's surface slides along
    float speed = 0;        ///< m/s at which it rolls, as the sub-step begins
    float travel_left = 0;  ///< m before the bump stop
    float load = 0;         ///< The spring's push.
    float bump = 0;         ///< The bump stop's.
    float grip = 0;         ///< The most that friction can give.
    float side_grip = 0;    ///< The most of that which can act sideways.
    float drive = 0;        ///< What the engine asks for.
    float brake = 0;        ///< The most that the brake can hold.

    float along = 0, across = 0;  ///< What `solve_tyres` found.

    [[nodiscard]] Vec3 traction() const { return forward * along + side * across; }
    [[nodiscard]] Vec3 slip(const RigidBody& chassis, const DVec3& point) const {
        return chassis.velocity_at(point) - ground->velocity_at(point) - belt;
    }
    /// The slip that a unit impulse between the two gives. It is never 0, even if both are locked.
    [[nodiscard]] float inverse_mass_at(const RigidBody& chassis, const DVec3& point,
                                        Vec3 direction) const {
        return std::max(chassis.inverse_mass_at(point, direction), 1e-3f / chassis.mass) +
               ground->platform().whole.inverse_mass_at(point, direction);
    }
    /// Foresees an impulse on the chassis, and its opposite on the ground.
    void exchange(RigidBody& chassis, Vec3 impulse, const DVec3& point) const {
        chassis.apply_impulse(impulse, point);
        if (!ground->platform().members.empty()) ground->predict_impulse(-impulse, point);
    }
};

/// Finds and applies the forces that leave no tyre slipping after the time `h`, as far as grip
/// allows. `chassis` moves as it would by then without them, and `velocity` is what it has now.
/// Since they foresee gravity, and do not just answer a slip, a parked car does not creep.
void solve_tyres(std::span<Tyre> tyres, RigidBody& chassis, Vec3 velocity, float h);

}  // namespace fulcrum::control
