// A script's plain data as text, in two forms: the JSON that clients and backends read, and a
// saved form that gives back exactly what went in.
#pragma once

#include <fulcrum/script/values.hpp>

namespace fulcrum::lua {

/// Lua has one empty table, where JSON has two.
enum class EmptyTable : std::uint8_t { list, object };

/// Empty for nil. A table whose keys are 1 to n is a list, as are a vector and a rotation; a handle
/// is its id.
std::string to_json(const StackValue& value, EmptyTable empty = EmptyTable::list);
/// Pushes nil for empty text, and the text itself if it is not JSON.
int push_json(lua_State* lua, std::string_view json);
void push_json_unmetered(lua_State* lua, std::string_view json);

/// Also JSON, and part of stored files, so its tags keep their meaning. Nil, booleans, integers and
/// UTF-8 strings stand for themselves. The rest are lists that start with a tag:
///
///     ["float", BITS]  ["bytes", [BYTE...]]  ["body" | "joint" | "player", INDEX, GENERATION]
///     ["table" | "vec" | "quat", KEY, VALUE...]  ["seen", N], for the Nth table again
std::string to_saved(const StackValue& value);
/// The same, with ["default", PATH, KEY, VALUE...] for each table that the top level made.
std::string to_saved_state(const StackValue& state);
/// The same again, leaving out functions, metatables and what is nested too deeply.
std::string to_salvaged_state(const StackValue& state);
/// Empty in place of an error.
std::optional<std::string> to_saved_if_plain(lua_State* lua, int index);
/// It is not charged for, so that whatever a budget let be saved can be read. A saved table
/// replaces the data of the one at `into`, if that is not 0.
int push_saved(lua_State* lua, std::string_view saved, int into = 0);

/// The text of a string that is bound for JSON or a client.
std::string utf8_text(const StackValue& value);

}  // namespace fulcrum::lua
