#pragma once

#include <string_view>

#include <fulcrum/base/result.hpp>

namespace fulcrum {

/// Applies the player's forces and torques as they were sent, within limits.
struct DirectDef {
    static constexpr std::string_view type = "direct";

    float max_force = 200;           ///< N, on the sum within a tick
    float max_torque = 50;           ///< N m, likewise; a force at a point adds its r x F
    float max_impulse = 20;          ///< N s; an allowance that refills at the rate `max_force`
    float max_angular_impulse = 10;  ///< N m s; refills at the rate `max_torque`
};

Status validate(const DirectDef& def);

}  // namespace fulcrum
