#pragma once

#include <fulcrum/control/step.hpp>

namespace fulcrum {

/// Thrusters and a flight computer. All vectors are in the body frame, where forward is -z.
///
/// Axes x, y and z are thrust. Pitch, yaw and roll are the spin wanted about x, y and z.
/// `button::brake` turns the thrusters against the ship's velocity.
struct ShipDef {
    Vec3 max_force{100, 100, 200};
    Vec3 max_torque{50, 50, 50};
    Vec3 max_spin{1.5f, 1.5f, 2};
    float max_speed = 100;
    float response = 0.1f;
    bool stabiliser = true;

    struct State {};

    ControlReport step(State& state, const ControlTick& tick) const;
};

namespace model {

template <>
inline constexpr auto fields<ShipDef> = table(
    "ship", "thrusters, and a flight computer that holds the spin asked for",
    Field{"max_force", &ShipDef::max_force, within(0, 1e12) | per_axis, "N: thrust at full stick"},
    Field{"max_torque", &ShipDef::max_torque, within(1e-6, 1e12) | per_axis, "N m"},
    Field{"max_spin", &ShipDef::max_spin, within(0, 100) | per_axis,
          "rad/s: the target at full stick"},
    Field{"max_speed", &ShipDef::max_speed, within(0, 1e4),
          "m/s; past it, thrust can only turn or slow the ship"},
    Field{"response", &ShipDef::response, within(0, 60),
          "s: the spin's time constant, where the torque suffices"},
    Field{"stabiliser", &ShipDef::stabiliser, any,
          "stops the spin about an axis whose stick is released"});

}  // namespace model

}  // namespace fulcrum
