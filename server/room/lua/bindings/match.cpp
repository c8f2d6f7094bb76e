// What a script knows and decides of the course of its match.
#include <fulcrum/room/match.hpp>
#include <fulcrum/wire/limits.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

/// An empty table for none.
int push_object(lua_State* lua, const std::string& json) {
    return push_json(lua, json.empty() ? "{}" : json);
}

template <bool Locked>
int lock_room(lua_State* lua) {
    set_locked(room_to_change(lua), Locked);
    return 0;
}

int close_room(lua_State* lua) {
    CustomMessage result{"result", to_json({lua, 1, "the result"})};
    or_fail(lua, wire::check_size(result));
    end_match(room_to_change(lua), std::move(result.data));
    return 0;
}

int swap_level(lua_State* lua) {
    const StackValue name{lua, 1, "the level's name"};
    const std::string wanted = name.given() ? name.text() : "";
    const Spawned made = or_fail(lua, load_level(room_to_change(lua), wanted));
    // A level is the scene's own, so its size is no sign of a script that has run away.
    return push(lua, made.bodies) + push(lua, made.joints);
}

int spectate_body(lua_State* lua) {
    const PlayerId player = as_player({lua, 1, "self (write player:method(), with a colon)"}).id;
    const StackValue body{lua, 2, "the body"};
    or_fail(lua, spectate(room_to_change(lua), player, body.given() ? as_body(body) : BodyId{}));
    return 0;
}

int spectated_body(lua_State* lua) {
    const BodyId body = as_player({lua, 1, "self"}).spectated;
    return push(lua, room_of(lua).body(body) ? body : BodyId{});
}

int own_claims(lua_State* lua) {
    return push_object(lua, as_player({lua, 1, "self"}).identity.claims);
}

}  // namespace

Class match_members(Handle::Kind kind) {
    if (kind == Handle::Kind::player) {
        return {{{"claims", own_claims}, {"spectating", spectated_body}},
                {{"spectate", spectate_body, 200, 2}}};
    }
    return {
        {{"params", [](lua_State* lua) { return push_object(lua, room_of(lua).def().params); }},
         {"locked", [](lua_State* lua) { return push(lua, match_state(room_of(lua)).locked); }},
         {"level", [](lua_State* lua) { return push_name(lua, match_state(room_of(lua)).level); }},
         {"max_players",
          [](lua_State* lua) { return push(lua, room_of(lua).scene().max_players); }}},
        {{"lock", lock_room<true>, 20, 0},
         {"unlock", lock_room<false>, 20, 0},
         {"close", close_room, 500, 1},
         {"load_level", swap_level, 5000, 1}}};
}

}  // namespace fulcrum::lua
