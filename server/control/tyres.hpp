#pragma once

#include "control/rigid.hpp"

namespace fulcrum::control {

/// A wheel on the ground. Forces are in N.
struct Tyre {
    Rigid ground;
    DVec3 patch{};   ///< Where it touches.
    DVec3 anchor{};  ///< Where its grip acts on the chassis.
    Vec3 normal{}, forward{}, side{};
    float load = 0;       ///< The spring's push.
    float grip = 0;       ///< The most that friction can give.
    float side_grip = 0;  ///< The most of that which can act sideways.
    float drive = 0;      ///< What the engine asks for.
    float brake = 0;      ///< The most that the brake can hold.

    float along = 0, across = 0;  ///< What `find_grip` found.

    [[nodiscard]] Vec3 traction() const { return forward * along + side * across; }
};

/// Finds the forces that leave no tyre slipping at the end of the tick, as far as grip allows.
/// `chassis` moves as it would by then without them. Since they foresee gravity, and do not just
/// answer a slip that has happened, a parked car does not creep.
void find_grip(std::span<Tyre> tyres, Rigid chassis, float dt);

}  // namespace fulcrum::control
