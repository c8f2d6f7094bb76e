// `require`, which loads from the sources that came with the script and never from a file.
#pragma once

#include "room/lua/bindings/room_sandbox.hpp"

namespace fulcrum::lua {

/// Defines `require`. The script must outlive the sandbox.
void open_modules(lua_State* lua, const RulesFile& script);
/// Pushes a file's top level, as a function.
void push_chunk(lua_State* lua, const std::filesystem::path& path, std::string_view source);
/// Whether an error starts with the name of one of the script's files.
[[nodiscard]] bool names_a_file(const std::string& error, const RulesFile& script);

}  // namespace fulcrum::lua
