// The `extras` of bodies and of the room. Each is one table, so that a write to it holds.
#pragma once

#include "room/lua/bindings/room_sandbox.hpp"

namespace fulcrum::lua {

/// With no body, the room's.
int push_extras_of(lua_State* lua, BodyId holder);
/// Each that the script has changed and that is plain data, in the saved form.
std::vector<std::string> save_changed_extras(lua_State* lua);
/// One of those.
void restore_extras(lua_State* lua, std::string_view saved);

}  // namespace fulcrum::lua
