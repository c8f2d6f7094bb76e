#pragma once

#include <string_view>

#include <fulcrum/base/result.hpp>
#include <fulcrum/physics/math.hpp>

namespace fulcrum {

/// Thrusters and a flight computer. All vectors are in the body frame, where forward is -z.
///
/// Axes x, y and z are thrust. Pitch, yaw and roll are the spin wanted about x, y and z.
/// `button::brake` turns the thrusters against the ship's velocity.
struct ShipDef {
    static constexpr std::string_view type = "ship";

    Vec3 max_force{100, 100, 200};  ///< N
    Vec3 max_torque{50, 50, 50};    ///< N m
    Vec3 max_spin{1.5f, 1.5f, 2};   ///< rad/s, at full stick
    float max_speed = 100;          ///< m/s, beyond which thrust can only turn or slow it
    float response = 0.1f;          ///< s; the time constant of the spin, where torque suffices
    bool stabiliser = true;         ///< Stops the spin about an axis whose stick is released.
};

Status validate(const ShipDef& def);

}  // namespace fulcrum
