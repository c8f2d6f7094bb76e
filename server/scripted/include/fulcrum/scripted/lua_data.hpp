// The data of data.hpp, to and from Lua. Both raise a Lua error for what they cannot take.
#pragma once

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/script/values.hpp>

namespace fulcrum::scripted {

Bytes to_data(const lua::StackValue& value, std::size_t max_bytes);
/// The same for a value that must be a table, and takes no bytes if it is empty.
Bytes table_to_data(const lua::StackValue& table, std::size_t max_bytes);
int push_data(lua_State* lua, ByteView data);
/// No bytes give an empty table.
int push_table(lua_State* lua, ByteView data);

}  // namespace fulcrum::scripted
