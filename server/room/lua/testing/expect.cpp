// A test's checks, which say what they found.
#include <cmath>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/script/data.hpp>

#include "room/lua/testing/test_library.hpp"

namespace fulcrum::lua {
namespace {

constexpr int max_compared_depth = 100;
constexpr std::size_t max_shown_bytes = 400;
constexpr double default_tolerance = 0.01;

std::string shown(lua_State* lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING) return in_quotes(view(lua, index));
    const lua_CFunction as_json = [](lua_State* inner) {
        return push(inner, to_json({inner, 1, "the value"}));
    };
    lua_pushcfunction(lua, as_json);
    lua_pushvalue(lua, index);
    const bool is_data = lua_istable(lua, index) && !has_type(lua, index, vec_type) &&
                         lua_pcall(lua, 1, 1, 0) == LUA_OK;
    if (!is_data) luaL_tolstring(lua, index, nullptr);
    return printable(view(lua, -1), max_shown_bytes);
}

bool are_equal(lua_State* lua, int a, int b, int depth);

/// Whether `b` has each entry of `a`.
bool has_entries(lua_State* lua, int a, int b, int depth) {
    luaL_checkstack(lua, 4, nullptr);
    const int top = lua_gettop(lua);
    bool has_all = true;
    for (lua_pushnil(lua); has_all && lua_next(lua, a) != 0; lua_settop(lua, top + 1)) {
        charge(lua, 4);
        lua_pushvalue(lua, top + 1);
        lua_rawget(lua, b);
        // With no depth, only the keys are looked for.
        has_all = depth < 0 ? !lua_isnil(lua, -1) : are_equal(lua, top + 2, top + 3, depth + 1);
    }
    lua_settop(lua, top);
    return has_all;
}

bool are_equal(lua_State* lua, int a, int b, int depth) {
    if (lua_rawequal(lua, a, b) != 0) return true;
    if (!lua_istable(lua, a) || !lua_istable(lua, b)) return false;
    if (depth > max_compared_depth) fail(lua, "the tables are nested too deeply to compare");
    // A vector comes back from JSON as a list.
    const auto are_vector_and_list = [lua](int vector, int list) {
        return has_type(lua, vector, vec_type) && lua_rawlen(lua, list) == 3;
    };
    if (are_vector_and_list(a, b) || are_vector_and_list(b, a))
        return StackValue{lua, a, "the value"}.point() == StackValue{lua, b, "the value"}.point();
    return has_entries(lua, a, b, depth) && has_entries(lua, b, a, -1);
}

int expect_equal(lua_State* lua) {
    lua_settop(lua, 2);
    if (are_equal(lua, 1, 2, 0)) return 0;
    const std::string wanted = shown(lua, 2);
    fail(lua, "expected " + wanted + ", but got " + shown(lua, 1));
}

int expect_near(lua_State* lua) {
    lua_settop(lua, 3);
    const double tolerance = luaL_optnumber(lua, 3, default_tolerance);
    double gap = HUGE_VAL;
    if (!lua_istable(lua, 2)) {
        const double wanted = luaL_checknumber(lua, 2);
        if (lua_type(lua, 1) == LUA_TNUMBER) gap = std::abs(lua_tonumber(lua, 1) - wanted);
    } else if (lua_istable(lua, 1)) {
        const DVec3 wanted = StackValue{lua, 2, "what is expected"}.point();
        gap = length(StackValue{lua, 1, "the value"}.point() - wanted);
    }
    if (gap <= tolerance) return 0;
    lua_pushnumber(lua, tolerance);
    std::string wanted = shown(lua, 2);
    wanted += " within " + shown(lua, 4);
    fail(lua, "expected " + wanted + ", but got " + shown(lua, 1));
}

int expect_error(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    const std::string part = luaL_optstring(lua, 2, "");
    lua_settop(lua, 1);
    if (lua_pcall(lua, 0, 0, 0) == LUA_OK) fail(lua, "expected an error, but there was none");
    charge(lua, 0);  // A budget that has run out must not pass for the error.
    const std::string error = luaL_tolstring(lua, -1, nullptr);
    if (error.find(part) == std::string::npos)
        fail(lua, "expected an error with " + in_quotes(part) + ", but got: " + error);
    return 0;
}

constexpr auto expect_functions = std::to_array<Function>(
    {{"equal", expect_equal, 4, 2}, {"near", expect_near, 4, 3}, {"error", expect_error, 4, 2}});

}  // namespace

void open_expect(lua_State* lua) {
    lua_newtable(lua);
    add_functions(lua, expect_functions);
    lua_setglobal(lua, "expect");
}

}  // namespace fulcrum::lua
