#pragma once

#include <span>
#include <string_view>

#include <fulcrum/control/input.hpp>
#include <fulcrum/physics/world.hpp>

namespace fulcrum {

/// What a controller did in one tick.
struct ControlReport {
    bool clamped = false;             ///< The player asked for more than is allowed.
    std::optional<Vec3> target_spin;  ///< rad/s, world frame, where the controller aims for one
};

/// Applies the player's forces and torques as they were sent, within limits.
struct DirectDef {
    static constexpr std::string_view type = "direct";

    float max_force = 200;           ///< N, on the sum within a tick
    float max_torque = 50;           ///< N m, likewise; a force at a point adds its r x F
    float max_impulse = 20;          ///< N s; an allowance that refills at the rate `max_force`
    float max_angular_impulse = 10;  ///< N m s; refills at the rate `max_torque`

    struct State {
        float impulse_spent = 0;          ///< N s
        float angular_impulse_spent = 0;  ///< N m s
    };
};

Status validate(const DirectDef& def);
ControlReport drive(const DirectDef& def, DirectDef::State& state, World& world, BodyId body,
                    const Input& input, std::span<const Push> pushes);

}  // namespace fulcrum
