// What `Controller` needs of each kind. To add one, give its definition a `type` name, a
// `validate`, a `State` and a `drive`, and list it in `ControllerDef`.
#pragma once

#include <fulcrum/control/controller.hpp>

namespace fulcrum::control {

/// What a kind remembers between ticks. It is made only of floats, and is sent and stored as such.
/// It may grow at its end, by numbers that start at 0.
template <class Def>
struct State;

template <>
struct State<DirectDef> {
    float impulse_spent = 0;          ///< N s
    float angular_impulse_spent = 0;  ///< N m s
};

template <>
struct State<ShipDef> {};

template <>
struct State<CharacterDef> {
    float grounded = 0;    ///< 1 or 0
    float jump_held = 0;   ///< 1 or 0
    float jump_wish = 0;   ///< s for which a press still waits for the ground
    float jump_grace = 0;  ///< s for which it can still jump, having left the ground
    float rise = 0;        ///< m/s upwards, as the last tick began
    Vec3 carried{};        ///< m/s, of the ground that it last stood on
    float planted = 0;     ///< 1 if it was to stand still on that ground through the last tick
    Vec3 load{};           ///< m/s^2, level: the outside push that it stands against
    float yaw_load = 0;    ///< rad/s^2: likewise, about the vertical
    float lift = 0;        ///< m/s upwards with which it took a step in the last tick
};

template <>
struct State<CarDef> {
    float steering = 0;  ///< From -1 to 1. It follows the stick at a limited rate.
    float rolling = 0;   ///< 1 if its wheels were on the ground in the last tick
    Vec3 expected_velocity{}, expected_spin{};  ///< What that tick was to end with.
    /// m/s^2 and rad/s^2, body frame: what cargo, trailers and other outside forces add.
    Vec3 load{}, angular_load{};
    /// m, less whole metres: where it was to be on turning ground. Zero on any other.
    Vec3 expected_place{};
};

ControlReport drive(const DirectDef& def, State<DirectDef>& state, World& world, BodyId body,
                    const Input& input, std::span<const Push> pushes);
ControlReport drive(const ShipDef& def, State<ShipDef>& state, World& world, BodyId body,
                    const Input& input, std::span<const Push> pushes);
ControlReport drive(const CharacterDef& def, State<CharacterDef>& state, World& world, BodyId body,
                    const Input& input, std::span<const Push> pushes);
ControlReport drive(const CarDef& def, State<CarDef>& state, World& world, BodyId body,
                    const Input& input, std::span<const Push> pushes);

}  // namespace fulcrum::control
