#pragma once

#include <string_view>
#include <vector>

#include <fulcrum/base/result.hpp>
#include <fulcrum/physics/math.hpp>

namespace fulcrum {

struct Wheel {
    Vec3 position{};      ///< m, body frame: the hub, with the spring fully compressed
    bool steers = false;  ///< The handbrake acts on those that do not.
    bool drives = true;
};

/// A chassis on wheels that are rays, with +y as up and -z as forward. Its strengths are per unit
/// of mass, so they suit a body of any weight.
///
/// Axis z is the throttle: -1 is forward, and against the motion it brakes. Yaw steers: 1 is left.
/// It reads `button::brake`, `button::boost` and `button::handbrake`.
struct CarDef {
    static constexpr std::string_view type = "car";
    static constexpr std::size_t max_wheels = 16;

    /// These suit a box with half extents of 0.9, 0.3 and 2.
    std::vector<Wheel> wheels{{{-0.85f, -0.1f, -1.3f}, true},
                              {{0.85f, -0.1f, -1.3f}, true},
                              {{-0.85f, -0.1f, 1.3f}},
                              {{0.85f, -0.1f, 1.3f}}};
    float wheel_radius = 0.35f;         ///< m
    float suspension_travel = 0.3f;     ///< m
    float suspension_frequency = 1.6f;  ///< Hz
    float suspension_damping = 0.6f;    ///< 1 is critical.
    float grip = 1.3f;                  ///< The tyres' friction, on ground of the default friction.
    float acceleration = 7;             ///< m/s^2
    float braking = 10;                 ///< m/s^2
    float boost = 0;                    ///< m/s^2, of a rocket that needs no grip
    float max_speed = 30;               ///< m/s; half of it in reverse, and 1.5 times under boost
    float turn_radius = 5;              ///< m, at full lock and low speed
};

Status validate(const CarDef& def);

}  // namespace fulcrum
