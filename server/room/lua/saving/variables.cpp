#include "room/lua/saving/variables.hpp"

#include <unordered_set>

#include <fulcrum/script/data.hpp>
#include <fulcrum/script/default_tables.hpp>

namespace fulcrum::lua {
namespace {

/// What is saved of a scope is a list of these three tables, each by key or by upvalue's number.
enum Part : std::uint8_t { plain_values = 1, scope_places, left_alone };

/// It has each scope by its place, and each place by its scope.
int push_scopes(lua_State* lua) {
    luaL_checkstack(lua, 2 * LUA_MINSTACK, nullptr);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "scopes");
    return lua_gettop(lua);
}

bool is_script_function(lua_State* lua, int index) {
    return lua_isfunction(lua, index) && lua_iscfunction(lua, index) == 0;
}

const void* state_pointer(lua_State* lua) {
    lua_pushglobaltable(lua);
    lua_pushliteral(lua, "state");
    const void* state = lua_rawget(lua, -2) == LUA_TTABLE ? lua_topointer(lua, -1) : nullptr;
    lua_pop(lua, 2);
    return state;
}

/// Calls `visit` with the name of each variable, and its key and value on top of the stack.
template <class Visit>
void for_each_variable(lua_State* lua, int scope, const Visit& visit) {
    const int top = lua_gettop(lua);
    if (lua_istable(lua, scope)) {
        const lua_Integer count = push_sorted_keys(lua, scope);
        for (lua_Integer i = 1; i <= count; ++i, lua_settop(lua, top + 1)) {
            const int type = lua_rawgeti(lua, top + 1, i);
            if (type != LUA_TSTRING && type != LUA_TNUMBER) continue;
            lua_pushvalue(lua, -1);
            lua_rawget(lua, scope);
            visit(type == LUA_TSTRING ? view(lua, -2) : "a list's item");
        }
    } else {
        for (int n = 1; const char* name = lua_getupvalue(lua, scope, n);
             ++n, lua_settop(lua, top)) {
            push(lua, n);
            lua_insert(lua, -2);
            visit(name);
        }
    }
    lua_settop(lua, top);
}

/// Pushes the table of one part of a saved scope, and gives where it is.
int push_part(lua_State* lua, int saved, Part part) {
    if (!lua_istable(lua, saved) || lua_rawgeti(lua, saved, part) != LUA_TTABLE) {
        fail(lua, "the saved variables are not a script's");
    }
    return lua_gettop(lua);
}

bool push_entry(lua_State* lua, int table, int key) {
    lua_pushvalue(lua, key);
    return lua_rawget(lua, table) != LUA_TNIL;
}

void restore_scope(lua_State* lua, int scopes, int scope, int saved) {
    const int values = push_part(lua, saved, plain_values),
              places = push_part(lua, saved, scope_places),
              others = push_part(lua, saved, left_alone), key = others + 1;
    const auto restore = [&] {
        if (push_entry(lua, others, key)) return;
        push_entry(lua, places, key) ? lua_rawget(lua, scopes) : push_entry(lua, values, key);
        if (lua_isfunction(lua, scope)) {
            lua_setupvalue(lua, scope, static_cast<int>(lua_tointeger(lua, key)));
        } else {
            lua_pushvalue(lua, key);
            lua_insert(lua, -2);
            lua_rawset(lua, scope);
        }
    };
    // The keys that the scope has, and those that play has added.
    lua_newtable(lua);
    for_each_variable(lua, scope, [&](std::string_view /*name*/) {
        lua_pop(lua, 1);
        push(lua, true);
        lua_rawset(lua, key);
    });
    if (lua_istable(lua, scope)) copy_entries(lua, values, key), copy_entries(lua, places, key);
    lua_replace(lua, saved);
    for (lua_pushnil(lua); lua_next(lua, saved) != 0; lua_settop(lua, key)) restore();
}

}  // namespace

int push_loaded_modules(lua_State* lua) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "modules");
    return lua_gettop(lua);
}

void find_scopes(lua_State* lua) {
    const int scopes = push_scopes(lua), queue = scopes + 1, next = scopes + 2;
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    std::unordered_set<const void*> seen{state_pointer(lua), lua_topointer(lua, -1)};
    lua_Integer queued = 1, count = 0;
    lua_rawseti(lua, queue, queued);
    // What a module has returned may be held by nothing but `require`.
    const int modules = push_loaded_modules(lua);
    lua_pushnil(lua);
    if (lua_next(lua, modules) != 0) {
        lua_pushvalue(lua, modules);
        lua_rawseti(lua, queue, ++queued);
    }
    lua_settop(lua, queue);
    const lua_Integer roots = queued;
    for (lua_Integer i = 1; i <= queued; ++i, lua_settop(lua, queue)) {
        bool is_scope = lua_rawgeti(lua, queue, i) == LUA_TFUNCTION || i <= roots;
        for_each_variable(lua, next, [&](std::string_view /*name*/) {
            const bool is_function = is_script_function(lua, -1);
            is_scope |= is_function;
            if ((is_function || lua_istable(lua, -1)) &&
                seen.insert(lua_topointer(lua, -1)).second) {
                lua_rawseti(lua, queue, ++queued);
            }
        });
        if (!is_scope) continue;
        lua_pushvalue(lua, next);
        lua_rawseti(lua, scopes, ++count);
        push(lua, count);
        lua_rawset(lua, scopes);
    }
    lua_settop(lua, scopes - 1);
}

std::string push_variables(lua_State* lua) {
    const int scopes = push_scopes(lua), all = scopes + 1, scope = scopes + 2, saved = scopes + 3;
    const void* state = state_pointer(lua);
    std::unordered_set<const void*> upvalues;
    std::string lost;
    lua_newtable(lua);
    for (lua_Integer i = 1; lua_rawgeti(lua, scopes, i) != LUA_TNIL; ++i, lua_settop(lua, all)) {
        for (int n = 0; n <= left_alone; ++n) lua_newtable(lua);
        for_each_variable(lua, scope, [&](std::string_view name) {
            const int value = lua_gettop(lua), key = value - 1, type = lua_type(lua, value);
            const bool is_repeat =
                lua_isfunction(lua, scope) &&
                !upvalues
                     .insert(lua_upvalueid(lua, scope, static_cast<int>(lua_tointeger(lua, key))))
                     .second;
            Part part = plain_values;
            if (is_repeat || (type == LUA_TTABLE && lua_topointer(lua, value) == state)) {
                part = left_alone;
            } else if (type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD ||
                       type == LUA_TUSERDATA) {
                if (push_entry(lua, scopes, value)) {
                    part = scope_places;
                    lua_replace(lua, value);
                } else if (type != LUA_TTABLE || !to_saved_if_plain(lua, value)) {
                    part = left_alone;
                    if (is_script_function(lua, value)) lost = name;
                }
            }
            lua_settop(lua, part == left_alone ? key : value);
            if (part == left_alone) push(lua, true);
            lua_rawset(lua, saved + part);
        });
        for (int n = left_alone; n > 0; --n) lua_rawseti(lua, saved, n);
        lua_rawseti(lua, all, i);
    }
    charge(lua, 0);  // A budget that ran out must not pass for a value that is not plain.
    lua_settop(lua, all);
    lua_replace(lua, scopes);
    return lost;
}

void name_variables_tables(lua_State* lua) {
    const int tables = lua_gettop(lua) + 1, all = tables + 1;
    lua_newtable(lua);
    push_variables(lua);
    lua_Integer count = 0;
    for (lua_Integer i = 1; lua_rawgeti(lua, all, i) != LUA_TNIL; ++i, lua_settop(lua, all)) {
        for_each_variable(lua, push_part(lua, all + 1, plain_values),
                          [&](std::string_view /*name*/) {
                              if (lua_istable(lua, -1)) lua_rawseti(lua, tables, ++count);
                          });
    }
    name_default_tables(lua, tables, "v");
    lua_settop(lua, tables - 1);
}

void restore_variables(lua_State* lua, int saved) {
    const int scopes = push_scopes(lua);
    const lua_Unsigned count = lua_rawlen(lua, scopes);
    if (lua_istable(lua, saved) && lua_rawlen(lua, saved) == count) {
        for (lua_Integer i = 1; i <= static_cast<lua_Integer>(count);
             ++i, lua_settop(lua, scopes)) {
            lua_rawgeti(lua, scopes, i);
            lua_rawgeti(lua, saved, i);
            restore_scope(lua, scopes, scopes + 1, scopes + 2);
        }
    }
    lua_settop(lua, scopes - 1);
}

}  // namespace fulcrum::lua
