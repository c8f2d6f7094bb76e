// Lua itself, as interpreter.cpp builds it, and what only its internals can do.
#pragma once

#include <array>
#include <climits>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <span>

// What Lua's headers include must come first, to stay out of the namespace.
// NOLINTBEGIN(*-deprecated-headers)
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
// NOLINTEND(*-deprecated-headers)

// A game that links a client may have a Lua of its own.
inline namespace fulcrum_lua {
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
}  // namespace fulcrum_lua

static_assert(LUA_VERSION_NUM == 504 && LUA_VERSION_RELEASE_NUM >= 50404,
              "Fulcrum needs Lua 5.4.4, or a later 5.4");

namespace fulcrum::lua {

/// For the strings of the state whose allocator has this argument. The sandbox defines it.
unsigned hash_seed(const void* sandbox);

/// Makes every table that can be reached from a value read-only. Raises an error if a function
/// that can be reached assigns to a variable outside itself.
void freeze(lua_State* lua, int index);
/// Raises an error if a function assigns to its parameter at this place, counted from 0.
void refuse_new_value(lua_State* lua, int function, int parameter);
/// For what writes to a table with `lua_rawset`, which does not look.
void refuse_if_frozen(lua_State* lua, int table);

/// The metatables of vectors and rotations, and the strings x, y, z and w, none of which the
/// collector frees. With them a vector is made or read in a third of the time that Lua's API takes.
struct VectorTypes {
    void* vec = nullptr;
    void* quat = nullptr;
    std::array<void*, 4> keys{};
};

/// The names are those of the metatables in the registry.
VectorTypes find_vector_types(lua_State* lua, const char* vec, const char* quat);
/// Of three components, or a rotation of four.
void push_vector(lua_State* lua, const VectorTypes& types, std::span<const double> components);
/// False unless the value is such a one, and has nothing but numbers for its components.
bool read_vector(lua_State* lua, const VectorTypes& types, int index, std::span<double> components);

}  // namespace fulcrum::lua
