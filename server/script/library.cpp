// Lua's standard library, less what reaches outside, and with a price on what takes time.
#include <algorithm>
#include <bit>
#include <numeric>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/script/values.hpp>

namespace fulcrum::lua {
namespace {

constexpr std::size_t max_printed_bytes = 2000;

/// Calls one of Lua's own functions, for a price that follows its arguments and results.
int call_metered(lua_State* lua) {
    std::size_t bytes = 0;
    for (int i = 1; i <= lua_gettop(lua); ++i) {
        bytes += 8 + (lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) / 8 : 0);
    }
    charge_bytes(lua, 8 + bytes);
    if (const lua_CFunction surcharge = lua_tocfunction(lua, lua_upvalueindex(2))) surcharge(lua);
    const int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    charge(lua, results);
    return results;
}

/// A list's length. `__len` could give one answer here and another to the function being priced.
lua_Integer list_length(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL) {
        fail(lua, "the table library takes no table with __len");
    }
    return static_cast<lua_Integer>(lua_rawlen(lua, 1));
}

int charge_range(lua_State* lua, lua_Integer first, lua_Integer last) {
    const double count = static_cast<double>(last) - static_cast<double>(first);
    charge(lua, static_cast<std::int64_t>(std::clamp(count, 0.0, 1e15)));
    return 0;
}

int price_shift(lua_State* lua, bool has_position) {
    const lua_Integer length = list_length(lua);
    return has_position ? charge_range(lua, lua_tointeger(lua, 2), length) : 0;
}

int price_repeat(lua_State* lua) {
    const auto count = static_cast<double>(luaL_checkinteger(lua, 2));
    std::size_t piece = 0, separator = 0;
    luaL_checklstring(lua, 1, &piece);
    luaL_optlstring(lua, 3, "", &separator);
    const std::size_t longest = Sandbox::of(lua).longest_string();
    if (count * static_cast<double>(piece) + (count - 1) * static_cast<double>(separator) >
        static_cast<double>(longest)) {
        fail(lua, "a string may hold at most " + std::to_string(longest) + " bytes");
    }
    return charge_range(lua, 0, lua_tointeger(lua, 2) / 4);
}

/// The functions whose work does not follow from the size of their arguments and results.
constexpr std::array<luaL_Reg, 5> surcharges{{
    {"rep", price_repeat},
    {"insert", [](lua_State* lua) { return price_shift(lua, lua_gettop(lua) > 2); }},
    {"remove", [](lua_State* lua) { return price_shift(lua, !lua_isnoneornil(lua, 2)); }},
    {"move",
     [](lua_State* lua) {
         return charge_range(lua, lua_tointeger(lua, 2), lua_tointeger(lua, 3));
     }},
    {"concat",
     [](lua_State* lua) {
         return charge_range(lua, luaL_optinteger(lua, 3, 1),
                             luaL_optinteger(lua, 4, list_length(lua)));
     }},
}};

/// Opens one of Lua's libraries, keeps the functions named, and leaves its table on the stack.
void open_only(lua_State* lua, const char* name, lua_CFunction open,
               std::initializer_list<std::string_view> kept) {
    luaL_requiref(lua, name, open, 1);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (!lua_isfunction(lua, -1)) continue;
        const char* key = lua_tostring(lua, -2);
        const auto surcharge =
            std::ranges::find(surcharges, std::string_view(key), &luaL_Reg::name);
        if (std::ranges::count(kept, key) == 0) {
            lua_pushnil(lua);
        } else {
            lua_pushvalue(lua, -1);
            surcharge == surcharges.end() ? lua_pushnil(lua)
                                          : lua_pushcclosure(lua, surcharge->func, 0);
            lua_pushcclosure(lua, call_metered, 2);
        }
        lua_setfield(lua, -4, key);
    }
}

/// Leaves true and the results, or false and the error. Running out of memory is not caught.
bool call_protected(lua_State* lua) {
    luaL_checkany(lua, 1);
    const int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM) lua_error(lua);
    charge(lua, status == LUA_OK ? lua_gettop(lua) : 200);
    luaL_checkstack(lua, 1, nullptr);
    lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
    lua_insert(lua, 1);
    return status == LUA_OK;
}

int protected_call(lua_State* lua) {
    call_protected(lua);
    return lua_gettop(lua);
}

// Lua's own calls the handler from within the hook that raised the error, where nothing is counted.
int protected_call_with_handler(lua_State* lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    lua_pushcfunction(lua, protected_call);
    lua_insert(lua, 2);
    lua_call(lua, lua_gettop(lua) - 2, LUA_MULTRET);
    if (lua_toboolean(lua, 2) == 0) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 3);
        lua_call(lua, 1, 1);
    }
    return lua_gettop(lua) - 1;
}

/// Stands in for an `__index` that its upvalue, a metatable, did not have yet. A constructor often
/// sets it just after `setmetatable`.
int index_late(lua_State* lua) {
    charge(lua, 4);
    lua_pushliteral(lua, "__index");
    const int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TNIL) return 1;
    lua_insert(lua, 1);
    if (type == LUA_TFUNCTION) {
        lua_call(lua, 2, 1);
    } else {
        lua_gettable(lua, 1);
    }
    return 1;
}

// Finalizers and weak tables are the collector's work, which nothing can count or interrupt. So a
// table is given a copy of its metatable, in which neither can be set, now or later.
int set_metatable(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    constexpr lua_Integer replaceable = 1;
    if (lua_getmetatable(lua, 1) != 0 && lua_rawgeti(lua, 3, replaceable) == LUA_TNIL) {
        fail(lua, "cannot change a protected metatable");
    }
    lua_settop(lua, 2);
    if (lua_istable(lua, 2)) {
        lua_newtable(lua);
        for (lua_pushnil(lua); lua_next(lua, 2) != 0; lua_pop(lua, 1)) {
            charge(lua, 2);
            const std::string_view key = lua_type(lua, 4) == LUA_TSTRING ? view(lua, 4) : "";
            if (key == "__gc" || key == "__mode") fail(lua, std::string(key) + " is not available");
            if (!key.starts_with("__")) continue;
            lua_pushvalue(lua, 4);
            lua_pushvalue(lua, 5);
            lua_rawset(lua, 3);
        }
        if (lua_getfield(lua, 3, "__index") == LUA_TNIL) {
            lua_pushvalue(lua, 2);
            lua_pushcclosure(lua, index_late, 1);
            lua_setfield(lua, 3, "__index");
        }
        if (lua_getfield(lua, 3, "__metatable") == LUA_TNIL) {
            lua_pushvalue(lua, 2);
            lua_setfield(lua, 3, "__metatable");
            lua_pushboolean(lua, 1);
            lua_rawseti(lua, 3, replaceable);
        }
        lua_settop(lua, 3);
    }
    lua_setmetatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

/// Its upvalues are the table, its keys, and how many of those have been given.
int next_in_order(lua_State* lua) {
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++given) != LUA_TNIL) {
        charge(lua, 1);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) {
            lua_pop(lua, 2);
            continue;
        }
        lua_pushinteger(lua, given);
        lua_replace(lua, lua_upvalueindex(3));
        return 2;
    }
    return 1;
}

// Lua's own order follows a hash that is seeded anew in each process.
int pairs_in_order(lua_State* lua) {
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    push_sorted_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_in_order, 3);
    return 1;
}

/// Only their addresses would order tables and functions, and those differ between processes.
void refuse_addressed_keys(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        charge(lua, 1);
        if (lua_type(lua, -2) < LUA_TTABLE) continue;
        fail(lua, std::string("a table whose key is a ") + luaL_typename(lua, -2) +
                      " has no order that server and client would agree on");
    }
}

int pairs_without_addresses(lua_State* lua) {
    refuse_addressed_keys(lua);
    return pairs_in_order(lua);
}

int next_without_addresses(lua_State* lua) {
    lua_settop(lua, 2);
    refuse_addressed_keys(lua);
    const lua_Integer count = push_sorted_keys(lua, 1);
    lua_Integer place = 0;
    for (bool found = lua_isnil(lua, 2); !found; lua_pop(lua, 1)) {
        if (++place > count) fail(lua, "next was given a key that the table lacks; use pairs");
        lua_rawgeti(lua, 3, place);
        found = lua_rawequal(lua, -1, 2) != 0;
    }
    if (lua_rawgeti(lua, 3, place + 1) == LUA_TNIL) return 1;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

/// Replaces a value whose text would be its address with the name of its type.
void hide_address(lua_State* lua, int index) {
    if (lua_type(lua, index) < LUA_TTABLE) return;
    if (luaL_callmeta(lua, index, "__tostring") == 0) push(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
}

int text_without_address(lua_State* lua) {
    luaL_checkany(lua, 1);
    hide_address(lua, 1);
    luaL_tolstring(lua, 1, nullptr);
    return 1;
}

/// Its upvalue is the usual `string.format`.
int format_without_addresses(lua_State* lua) {
    const std::string_view form = text_argument(lua, 1);
    for (std::size_t at = form.find('%'); at < form.size(); at = form.find('%', at + 1)) {
        charge(lua, 8);
        at = form.find_first_not_of("-+ #.0123456789", at + 1);
        if (at >= form.size()) break;
        if (form[at] == 'p') fail(lua, "%p would differ between server and client");
    }
    for (int i = 2; i <= lua_gettop(lua); ++i) hide_address(lua, i);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    return 1;
}

// A merge sort, since Lua's own cannot be interrupted and picks some pivots by the clock.
int sort_stably(lua_State* lua) {
    const lua_Integer count = list_length(lua);
    charge(lua, count);
    if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    constexpr int values = 3;
    lua_createtable(lua, static_cast<int>(count), 0);
    for (lua_Integer i = 1; i <= count; ++i) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, values, i);
    }
    const auto less = [lua, custom = lua_isfunction(lua, 2)](lua_Integer a, lua_Integer b) {
        charge(lua, 3);
        lua_settop(lua, values);
        lua_pushvalue(lua, 2);
        lua_rawgeti(lua, values, a);
        lua_rawgeti(lua, values, b);
        if (!custom) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
        lua_call(lua, 2, 1);
        return lua_toboolean(lua, -1) != 0;
    };
    // Unlike std::stable_sort, std::merge stays in bounds whatever the comparison answers.
    std::vector<lua_Integer> order(static_cast<std::size_t>(count)), merged(order.size());
    std::iota(order.begin(), order.end(), 1);
    for (lua_Integer run = 1; run < count; run *= 2, order.swap(merged)) {
        const auto at = [&](lua_Integer i) { return order.begin() + std::min(i, count); };
        for (lua_Integer i = 0; i < count; i += 2 * run) {
            std::merge(at(i), at(i + run), at(i + run), at(i + 2 * run), merged.begin() + i, less);
        }
    }
    for (lua_Integer place = 0; const lua_Integer from : order) {
        lua_rawgeti(lua, values, from);
        lua_seti(lua, 1, ++place);
    }
    return 0;
}

int print(lua_State* lua) {
    std::string line;
    for (int i = 1, count = lua_gettop(lua); i <= count && line.size() < max_printed_bytes; ++i) {
        luaL_tolstring(lua, i, nullptr);
        line.append(i > 1 ? " " : "").append(view(lua, -1));
        lua_pop(lua, 1);
    }
    if (const auto& on_print = Sandbox::of(lua).on_print)
        on_print(printable(line, max_printed_bytes));
    return 0;
}

/// SplitMix64, by Steele, Lea and Flood. Its whole state is one number, which is saved.
std::uint64_t next_random(lua_State* lua) {
    std::uint64_t bits = Sandbox::of(lua).random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

int random_number(lua_State* lua) {
    const int count = lua_gettop(lua);
    if (count == 0) return push(lua, static_cast<double>(next_random(lua) >> 11) * 0x1p-53);
    const lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer high = luaL_checkinteger(lua, std::min(count, 2));
    if (count == 1 && high == 0) return push(lua, static_cast<lua_Integer>(next_random(lua)));
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    const std::uint64_t range = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    const std::uint64_t mask = UINT64_MAX >> std::countl_zero(range | 1);
    std::uint64_t offset = next_random(lua) & mask;
    while (offset > range) offset = next_random(lua) & mask;
    return push(lua, static_cast<std::uint64_t>(low) + offset);  // It wraps round to a signed one.
}

int seed_random(lua_State* lua) {
    if (lua_isnone(lua, 1))
        return 0;  // It asks for a seed by chance, which the sandbox has been given.
    Sandbox::of(lua).random_state = std::bit_cast<std::uint64_t>(luaL_checknumber(lua, 1));
    return 0;
}

constexpr std::array<Function, 5> base_functions{{{"pcall", protected_call},
                                                  {"xpcall", protected_call_with_handler},
                                                  {"setmetatable", set_metatable, 20},
                                                  {"pairs", pairs_in_order, 10},
                                                  {"print", print, 500}}};
constexpr std::array<Function, 4> pure_functions{{{"pairs", pairs_without_addresses, 10},
                                                  {"next", next_without_addresses, 10},
                                                  {"tostring", text_without_address},
                                                  {"print", print, 500}}};
constexpr std::array<Function, 1> table_functions{{{"sort", sort_stably}}};
constexpr std::array<Function, 2> math_functions{
    {{"random", random_number}, {"randomseed", seed_random}}};

/// Leaves the table `string` on the stack.
void open_shared_libraries(lua_State* lua) {
    open_only(lua, LUA_TABLIBNAME, luaopen_table,
              {"concat", "insert", "move", "pack", "remove", "unpack"});
    add_functions(lua, table_functions);
    open_only(
        lua, LUA_MATHLIBNAME, luaopen_math,
        {"abs", "acos", "asin", "atan", "ceil", "cos",  "deg", "exp",       "floor", "fmod", "log",
         "max", "min",  "modf", "rad",  "sin",  "sqrt", "tan", "tointeger", "type",  "ult"});
    add_functions(lua, math_functions);
    lua_pop(lua, 2);
    open_only(lua, LUA_STRLIBNAME, luaopen_string,
              {"byte", "char", "format", "len", "lower", "rep", "reverse", "sub", "upper"});
}

}  // namespace

void open_library(lua_State* lua) {
    open_only(lua, LUA_GNAME, luaopen_base,
              {"assert", "error", "getmetatable", "ipairs", "next", "rawequal", "rawget", "rawlen",
               "rawset", "select", "tonumber", "tostring", "type"});
    add_functions(lua, base_functions);
    open_shared_libraries(lua);
    add_pattern_functions(lua);
    open_only(lua, LUA_UTF8LIBNAME, luaopen_utf8, {"char", "codepoint", "codes", "len", "offset"});
    lua_pop(lua, 3);
}

void open_pure_library(lua_State* lua) {
    open_only(lua, LUA_GNAME, luaopen_base,
              {"assert", "error", "ipairs", "select", "tonumber", "type"});
    add_functions(lua, pure_functions);
    open_shared_libraries(lua);
    lua_getfield(lua, -1, "format");
    lua_pushcclosure(lua, format_without_addresses, 1);
    lua_setfield(lua, -2, "format");
    lua_pop(lua, 2);
}

}  // namespace fulcrum::lua
