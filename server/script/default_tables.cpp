#include <fulcrum/script/default_tables.hpp>

#include <fulcrum/script/data.hpp>

namespace fulcrum::lua {
namespace {

constexpr lua_Integer max_default_tables = 256;
constexpr std::size_t longest_path = 200;

/// Has each table by its path, and each path by its table. It keeps no table alive.
void push_paths(lua_State* lua) {
    if (luaL_getsubtable(lua, LUA_REGISTRYINDEX, "default tables") == 0) make_weak(lua, "kv");
}

bool has_entry(lua_State* lua, int table, int key) {
    lua_pushvalue(lua, key);
    const bool found = lua_rawget(lua, table) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
}

void set_entry(lua_State* lua, int table, int key, int value) {
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, table);
}

/// Empty unless the key is a string or a whole number.
std::string step_of(lua_State* lua, int key) {
    if (lua_isinteger(lua, key) != 0) return '.' + std::to_string(lua_tointeger(lua, key));
    return lua_type(lua, key) == LUA_TSTRING ? '.' + std::string(view(lua, key)) : "";
}

}  // namespace

void name_default_tables(lua_State* lua, int state, const std::string& root) {
    const int top = lua_gettop(lua);
    const int paths = top + 1, queue = top + 2, parent = top + 3, keys = top + 4, key = top + 5,
              child = top + 6, path = top + 7;
    push_paths(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, state);
    lua_rawseti(lua, queue, 1);
    // Breadth first, so that the limit falls on the deepest.
    std::vector<std::string> queued{root};
    for (std::size_t next = 0; next < queued.size(); ++next, lua_settop(lua, queue)) {
        lua_rawgeti(lua, queue, static_cast<lua_Integer>(next) + 1);
        const lua_Integer count = push_sorted_keys(lua, parent);
        for (lua_Integer i = 1; i <= count && std::ssize(queued) <= max_default_tables;
             ++i, lua_settop(lua, keys)) {
            lua_rawgeti(lua, keys, i);
            lua_pushvalue(lua, key);
            if (lua_rawget(lua, parent) != LUA_TTABLE || lua_getmetatable(lua, child) != 0)
                continue;
            const std::string step = step_of(lua, key), whole = queued[next] + step;
            if (step.empty() || whole.size() > longest_path) continue;
            push(lua, whole);
            if (has_entry(lua, paths, child) || has_entry(lua, paths, path) ||
                lua_rawequal(lua, child, state) != 0) {
                continue;
            }
            set_entry(lua, paths, child, path);
            set_entry(lua, paths, path, child);
            queued.push_back(whole);
            lua_pushvalue(lua, child);
            lua_rawseti(lua, queue, std::ssize(queued));
        }
    }
    lua_settop(lua, top);
}

bool push_default_path(lua_State* lua, int table) {
    push_paths(lua);
    lua_pushvalue(lua, table);
    const bool found = lua_rawget(lua, -2) != LUA_TNIL;
    lua_remove(lua, -2);
    return found;
}

void remove_data(lua_State* lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        if (lua_isfunction(lua, -1)) continue;
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

std::string save_keys(lua_State* lua, int table) {
    lua_newtable(lua);
    const int keys = lua_gettop(lua);
    bool has_any = false;
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        if (lua_isfunction(lua, -1) || step_of(lua, keys + 1).empty()) continue;
        lua_pushvalue(lua, keys + 1);
        push(lua, true);
        lua_rawset(lua, keys);
        has_any = true;
    }
    std::string saved = has_any ? to_saved({lua, keys, "state"}) : "";
    lua_pop(lua, 1);
    return saved;
}

void remove_keys(lua_State* lua, int table, std::string_view keys) {
    if (keys.empty()) return;
    push_saved(lua, keys);
    const int saved = lua_gettop(lua);
    if (!lua_istable(lua, saved)) fail(lua, "the saved state is not a script's");
    for (lua_pushnil(lua); lua_next(lua, saved) != 0; lua_pop(lua, 1)) {
        lua_pushvalue(lua, saved + 1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_settop(lua, saved - 1);
}

void take_default_table(lua_State* lua) {
    const int path = lua_gettop(lua), paths = path + 1, table = path + 2;
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    if (lua_type(lua, path) != LUA_TSTRING) fail(lua, "the saved state is not a script's");
    push_paths(lua);
    lua_pushvalue(lua, path);
    if (lua_rawget(lua, paths) == LUA_TTABLE) {
        remove_data(lua, table);
    } else {
        lua_pop(lua, 1);
        lua_newtable(lua);
        // Another script's variable may come to have that path.
        if (view(lua, path).starts_with('.')) set_entry(lua, paths, table, path);
    }
    lua_replace(lua, path);
    lua_settop(lua, path);
}

}  // namespace fulcrum::lua
