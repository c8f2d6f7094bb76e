// A script's variables outside `state`: globals, the locals that its functions share, and fields of
// its tables of functions. A checkpoint keeps them, so that a restart changes nothing for a script.
//
// A scope is a function, or a table that has functions, that the top level has made. The same top
// level with the same answers makes the same scopes, so each is known by its place in a list.
#pragma once

#include <fulcrum/script/values.hpp>

namespace fulcrum::lua {

/// Pushes what each module has returned, by its file, and gives where that table is.
int push_loaded_modules(lua_State* lua);
/// Call it once the top level has run.
void find_scopes(lua_State* lua);
/// Gives the tables that the variables now hold their paths, as default_tables.hpp tells.
void name_variables_tables(lua_State* lua);
/// Pushes all that can be kept of them, as plain data. Gives the name of one that holds a function
/// which was made in play, and so cannot be kept; empty if there is none.
std::string push_variables(lua_State* lua);
/// From what `push_variables` gave. It does nothing if the scopes were others.
void restore_variables(lua_State* lua, int saved);

}  // namespace fulcrum::lua
