#pragma once

#include <string>
#include <variant>

#include <fulcrum/control/car.hpp>
#include <fulcrum/control/character.hpp>
#include <fulcrum/control/direct.hpp>
#include <fulcrum/control/ship.hpp>

namespace fulcrum {

using BuiltInDef = std::variant<DirectDef, ShipDef, CharacterDef, CarDef>;

/// A game's own Lua function; see docs/movement.md. A room or a client runs it, so a `Controller`
/// of this kind is only its `base`.
struct ScriptDef {
    std::string file;
    std::optional<BuiltInDef> base;
    std::string params;  ///< A JSON object; may be empty.

    struct State {};

    static ControlReport step(State& /*state*/, const ControlTick& /*tick*/) { return {}; }
    [[nodiscard]] Status check() const;
};

namespace model {

template <>
inline constexpr auto fields<ScriptDef> = table(
    "script", "runs a Lua function, which clients predict",
    Field{"file", &ScriptDef::file, required, "a Lua file, relative to the scene"},
    Field{"base", &ScriptDef::base, by_hand, "a built-in controller, which `body:drive` runs"},
    Field{"params", &ScriptDef::params, json_text,
          "an object: the first `body.params`. Every client can read these"});

}  // namespace model

}  // namespace fulcrum
