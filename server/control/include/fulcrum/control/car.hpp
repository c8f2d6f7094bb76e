#pragma once

#include <vector>

#include <fulcrum/control/step.hpp>

namespace fulcrum {

struct Wheel {
    Vec3 position{};
    bool steers = false;
    bool drives = true;
};

/// A chassis on wheels that are rays, with +y as up and -z as forward. Its strengths are per unit
/// of mass, so they suit a body of any weight.
///
/// Axis z is the throttle: -1 is forward, and against the motion it brakes. Yaw steers: 1 is left.
/// It reads `button::brake`, `button::boost` and `button::handbrake`.
struct CarDef {
    static constexpr std::size_t max_wheels = 16;

    /// These suit a box with half extents of 0.9, 0.3 and 2.
    std::vector<Wheel> wheels{{{-0.85f, -0.1f, -1.3f}, true},
                              {{0.85f, -0.1f, -1.3f}, true},
                              {{-0.85f, -0.1f, 1.3f}},
                              {{0.85f, -0.1f, 1.3f}}};
    float wheel_radius = 0.35f;
    float suspension_travel = 0.3f;
    float suspension_frequency = 1.6f;
    float suspension_damping = 0.6f;
    float grip = 1.3f;
    float acceleration = 7;
    float braking = 10;
    float boost = 0;
    float max_speed = 30;
    float turn_radius = 5;

    struct State {
        float steering = 0;  ///< From -1 to 1. It follows the stick at a limited rate.
        float rolling = 0;   ///< 1 if its wheels were on the ground in the last tick
        Vec3 expected_velocity{}, expected_spin{};  ///< What that tick was to end with.
        /// m/s^2 and rad/s^2, body frame: what cargo, trailers and other outside forces add.
        Vec3 load{}, angular_load{};
        /// m, less whole metres: where it was to be on turning ground. Zero on any other.
        Vec3 expected_place{};
    };

    ControlReport step(State& state, const ControlTick& tick) const;
    [[nodiscard]] Status check() const;
};

namespace model {

template <>
inline constexpr auto fields<Wheel> =
    table("wheel", "",
          Field{"position", &Wheel::position, required,
                "m, body frame: the hub, with the spring fully compressed"},
          Field{"steers", &Wheel::steers, any, "the handbrake acts on those that do not"},
          Field{"drives", &Wheel::drives, any, "whether the engine turns it"});

template <>
inline constexpr auto fields<CarDef> = table(
    "car", "a chassis on sprung wheels",
    Field{"wheels", &CarDef::wheels, within(1, CarDef::max_wheels),
          "by default at x = ±0.85, y = −0.1 and z = ±1.3, with the front pair steering"},
    Field{"wheel_radius", &CarDef::wheel_radius, within(0.001, 100), "m"},
    Field{"suspension_travel", &CarDef::suspension_travel, within(0.001, 100), "m"},
    Field{"suspension_frequency", &CarDef::suspension_frequency, within(0.1, 30),
          "Hz. At rest the springs give by g / (2πf)²"},
    Field{"suspension_damping", &CarDef::suspension_damping, within(0, 10), "1 is critical"},
    Field{"grip", &CarDef::grip, within(0, 100),
          "the tyres' friction on ground of friction 0.5; it follows the square root of the "
          "ground's"},
    Field{"acceleration", &CarDef::acceleration, within(0, 1e4), "m/s², as far as grip allows"},
    Field{"braking", &CarDef::braking, within(0, 1e4), "m/s², likewise"},
    Field{"boost", &CarDef::boost, within(0, 1e4), "m/s², of a rocket that needs no grip"},
    Field{"max_speed", &CarDef::max_speed, within(0.01, 1e4),
          "m/s; half of it in reverse, and 1.5 times under boost"},
    Field{"turn_radius", &CarDef::turn_radius, within(0.01, 1e4),
          "m, at full lock. At speed the lock narrows to what 85% of the grip can hold"});

}  // namespace model

}  // namespace fulcrum
