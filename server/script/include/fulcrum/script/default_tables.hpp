// The tables that a script's top level puts in `state`. Its locals may refer to them, so when the
// script is loaded again, what was saved of each goes back into the very table that has its path.
#pragma once

#include <fulcrum/script/values.hpp>

namespace fulcrum::lua {

/// Gives each table within the one at `state` its path: `root`, and then as in ".teams.2".
void name_default_tables(lua_State* lua, int state, const std::string& root = {});
/// Leaves only its functions, which no saved table could give back.
void remove_data(lua_State* lua, int table);
/// The keys of a table's data, in the saved form; empty if it has none.
std::string save_keys(lua_State* lua, int table);
/// Takes what that gave out of a table.
void remove_keys(lua_State* lua, int table, std::string_view keys);
/// Pushes a table's path, or nil if it has none, and gives whether it has.
bool push_default_path(lua_State* lua, int table);
/// Replaces the path on top of the stack with its table, emptied, or else with a new one.
void take_default_table(lua_State* lua);

}  // namespace fulcrum::lua
