#pragma once

#include <fulcrum/control/step.hpp>

namespace fulcrum {

/// Applies the player's forces and torques as they were sent, within limits.
struct DirectDef {
    float max_force = 200;
    float max_torque = 50;
    float max_impulse = 20;
    float max_angular_impulse = 10;

    struct State {
        float impulse_spent = 0;          ///< N s
        float angular_impulse_spent = 0;  ///< N m s
    };

    ControlReport step(State& state, const ControlTick& tick) const;
};

namespace model {

inline constexpr Rule<> finite_limit = within(0, std::numeric_limits<float>::max());

template <>
inline constexpr auto fields<DirectDef> =
    table("direct", "applies forces and torques as they are sent, within limits",
          Field{"max_force", &DirectDef::max_force, finite_limit,
                "N, on the sum within a tick, in every force mode"},
          Field{"max_torque", &DirectDef::max_torque, finite_limit,
                "N m, likewise; a force at a point counts its r × F as torque"},
          Field{"max_impulse", &DirectDef::max_impulse, finite_limit,
                "N s; an allowance, which refills at the rate `max_force`"},
          Field{"max_angular_impulse", &DirectDef::max_angular_impulse, finite_limit,
                "N m s; it refills at the rate `max_torque`"});

}  // namespace model

}  // namespace fulcrum
