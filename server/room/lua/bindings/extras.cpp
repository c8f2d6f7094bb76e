#include "room/lua/bindings/extras.hpp"

#include <fulcrum/script/data.hpp>

namespace fulcrum::lua {
namespace {

/// The tables that have been handed out, by their body's handle, or by `true` for the room.
int push_tables(lua_State* lua) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "extras");
    return lua_gettop(lua);
}

/// Null if the body is gone.
const std::string* source_of(lua_State* lua, int key) {
    const Room& room = room_of(lua);
    if (lua_isboolean(lua, key)) return &room.scene().extras;
    const Handle handle = to_handle(lua, key);
    const BodyInfo* body = room.body({handle.index, handle.generation});
    return body ? &body->extras : nullptr;
}

void push_original(lua_State* lua, const std::string& json) {
    json.empty() ? lua_newtable(lua) : push_json_unmetered(lua, json);
}

/// Roughly the bytes that its table takes.
std::int64_t weight_of(const std::string& json) {
    return 128 + 8 * std::ssize(json);
}

lua_Integer count_keys(lua_State* lua, int table) {
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) ++count;
    return count;
}

/// Compares the two values on top of the stack, and pops them. The lower one has no cycle.
bool pop_equal(lua_State* lua) {
    luaL_checkstack(lua, 4, nullptr);
    const int given = lua_gettop(lua), original = given - 1;
    bool equal = lua_rawequal(lua, original, given) != 0;
    if (lua_istable(lua, original) && lua_istable(lua, given)) {
        equal = count_keys(lua, original) == count_keys(lua, given);
        for (lua_pushnil(lua); equal && lua_next(lua, original) != 0;) {
            lua_pushvalue(lua, -2);
            lua_rawget(lua, given);
            equal = pop_equal(lua);
        }
    }
    lua_settop(lua, original - 1);
    return equal;
}

bool is_changed(lua_State* lua, int table, const std::string& json) {
    push_original(lua, json);
    lua_pushvalue(lua, table);
    return !pop_equal(lua);
}

/// Lets go of those whose body is gone, and of those that are unchanged and that the script no
/// longer refers to. So a script may read the extras of any number of bodies.
void sweep(lua_State* lua, int tables) {
    RoomSandbox& sandbox = RoomSandbox::of(lua);
    sandbox.extras_credit = static_cast<std::int64_t>(sandbox.memory_quota() / 16);
    lua_newtable(lua);
    make_weak(lua, "v");
    const int unchanged = lua_gettop(lua), key = unchanged + 1, table = unchanged + 2;
    for (lua_pushnil(lua); lua_next(lua, tables) != 0; lua_settop(lua, key)) {
        const std::string* json = source_of(lua, key);
        if (json && is_changed(lua, table, *json)) continue;
        if (json) {
            lua_pushvalue(lua, key);
            lua_pushvalue(lua, table);
            lua_rawset(lua, unchanged);
        }
        lua_pushvalue(lua, key);
        lua_pushnil(lua);
        lua_rawset(lua, tables);
    }
    lua_gc(lua, LUA_GCCOLLECT);
    copy_entries(lua, unchanged, tables);
    lua_pop(lua, 1);
}

}  // namespace

int push_extras_of(lua_State* lua, BodyId holder) {
    const int tables = push_tables(lua), key = tables + 1;
    holder == BodyId{} ? push(lua, true) : push(lua, holder);
    lua_pushvalue(lua, key);
    if (lua_rawget(lua, tables) != LUA_TNIL) return 1;

    if (RoomSandbox::of(lua).extras_credit < 0) sweep(lua, tables);
    const std::string& json = *source_of(lua, key);
    RoomSandbox::of(lua).extras_credit -= weight_of(json);
    charge(lua, json.empty() ? 0 : 100 + std::ssize(json));
    push_original(lua, json);
    if (!lua_istable(lua, -1)) return 1;
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, tables);
    return 1;
}

std::vector<std::string> save_changed_extras(lua_State* lua) {
    std::vector<std::string> saved;
    const int tables = push_tables(lua), keys = tables + 1, key = tables + 2, table = tables + 3;
    const lua_Integer count = push_sorted_keys(lua, tables);
    for (lua_Integer i = 1; i <= count; ++i, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, key);
        lua_rawget(lua, tables);
        const std::string* json = source_of(lua, key);
        if (!json || !is_changed(lua, table, *json)) continue;
        lua_createtable(lua, 2, 0);
        lua_insert(lua, key);
        lua_rawseti(lua, key, 2);
        lua_rawseti(lua, key, 1);
        if (auto pair = to_saved_if_plain(lua, key)) saved.push_back(*std::move(pair));
    }
    lua_settop(lua, tables - 1);
    return saved;
}

void restore_extras(lua_State* lua, std::string_view saved) {
    const int tables = push_tables(lua), pair = tables + 1, key = tables + 2, kept = tables + 3,
              present = tables + 4;
    push_saved(lua, saved);
    if (!lua_istable(lua, pair) || lua_rawgeti(lua, pair, 1) == LUA_TNIL ||
        lua_rawgeti(lua, pair, 2) != LUA_TTABLE) {
        fail(lua, "the saved extras are not a script's");
    }
    lua_pushvalue(lua, key);
    if (lua_rawget(lua, tables) == LUA_TTABLE) {
        // The top level has read them, and may have kept the table.
        remove_keys(lua, present);
        copy_entries(lua, kept, present);
    } else {
        lua_pop(lua, 1);
        lua_rawset(lua, tables);
    }
    lua_settop(lua, tables - 1);
}

}  // namespace fulcrum::lua
