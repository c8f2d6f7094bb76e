// How a character's body is held: upright, crouched, or not at all.
#pragma once

#include <fulcrum/control/character.hpp>

#include "control/vertical.hpp"

namespace fulcrum::control {

/// The engine locks only world axes. So unless up is +y, all three are locked, and the controller
/// sets the rotation itself.
enum class Posture : std::uint8_t {
    upright,   ///< Along +y, and free to turn about it.
    leaning,   ///< Along another vertical, or on its way to one.
    toppling,  ///< It has just been stunned.
    tumbling,
    rising,  ///< It is getting up.
};

[[nodiscard]] Posture posture_of(const CharacterDef::State& state);
[[nodiscard]] bool is_stunned(const CharacterDef::State& state);

/// Takes one tick's step towards the posture that gravity, a stun and the input call for, and keeps
/// `body` up to date. `gravity` is that on the body.
Vertical hold_posture(const CharacterDef& def, CharacterDef::State& state, const ControlTick& tick,
                      Vec3 gravity, BodyDef& body);

/// Sets the rotation of a body that is locked, and moves it clear of what that would turn it into.
/// It stops where there is no room, and then gives false.
bool turn_body(World& world, BodyId id, BodyDef& body, Vec3 up, Vec3 turn);

}  // namespace fulcrum::control
