// `vec` and `quat`: tables of doubles, with arithmetic.
#include <numbers>

#include <fulcrum/script/values.hpp>

namespace fulcrum::lua {
namespace {

DVec3 operand(lua_State* lua, int index) {
    return StackValue{lua, index, "the operand"}.point();
}

Rotation turn(lua_State* lua, int index) {
    const StackValue given{lua, index, "the operand"};
    if (has_type(lua, index, quat_type)) return given.exact_rotation();
    // A list need not be of unit length, here as anywhere else.
    (void)given.rotation();
    return normalize(given.exact_rotation());
}

DVec3 unit(const DVec3& v) {
    const double size = length(v);
    return size > 0 ? v / size : DVec3{};
}

int make_vec(lua_State* lua) {
    if (lua_gettop(lua) == 0) return push(lua, DVec3{});
    if (lua_istable(lua, 1)) {
        if (!lua_isnoneornil(lua, 2)) fail(lua, "vec takes one vector, or three numbers");
        return push(lua, operand(lua, 1));
    }
    return push(
        lua, DVec3{luaL_checknumber(lua, 1), luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)});
}

int make_quat(lua_State* lua) {
    if (lua_gettop(lua) == 0) return push(lua, Rotation{});
    if (lua_isnoneornil(lua, 2) && is_rotation(lua, 1)) return push(lua, turn(lua, 1));
    const DVec3 axis = unit(StackValue{lua, 1, "the axis"}.point());
    const auto angle =
        static_cast<float>(std::remainder(luaL_checknumber(lua, 2), 4 * std::numbers::pi));
    if (!std::isfinite(angle)) fail(lua, "the angle must be finite");
    return push(lua, axis == DVec3{} ? Quat{} : from_axis_angle(narrow(axis), angle));
}

int scale_vec(lua_State* lua) {
    if (is_rotation(lua, 1)) return push(lua, rotate(turn(lua, 1), operand(lua, 2)));
    const int factor = lua_type(lua, 1) == LUA_TNUMBER ? 1 : 2;
    if (lua_type(lua, factor) != LUA_TNUMBER)
        StackValue{lua, factor, "the factor"}.refuse("a number");
    return push(lua, operand(lua, 3 - factor) * lua_tonumber(lua, factor));
}

int compose(lua_State* lua) {
    if (is_rotation(lua, 2)) return push(lua, turn(lua, 1) * turn(lua, 2));
    return push(lua, rotate(turn(lua, 1), operand(lua, 2)));
}

int show_vec(lua_State* lua) {
    const DVec3 v = operand(lua, 1);
    lua_pushfstring(lua, "vec(%f, %f, %f)", v.x, v.y, v.z);
    return 1;
}

int show_quat(lua_State* lua) {
    const Rotation q = turn(lua, 1);
    lua_pushfstring(lua, "{%f, %f, %f, %f}", q.x, q.y, q.z, q.w);
    return 1;
}

/// Whether each operand is of the type, or is a list of that many numbers.
bool both_are(lua_State* lua, const char* type, std::size_t numbers) {
    const auto fits = [&](int index) {
        if (has_type(lua, index, type)) return true;
        bool all_numbers = lua_rawlen(lua, index) == numbers;
        for (lua_Integer i = 1; all_numbers && i <= static_cast<lua_Integer>(numbers); ++i) {
            all_numbers = lua_rawgeti(lua, index, i) == LUA_TNUMBER;
            lua_pop(lua, 1);
        }
        return all_numbers;
    };
    return fits(1) && fits(2);
}

int equal_quats(lua_State* lua) {
    const auto exact = [lua](int index) {
        return StackValue{lua, index, "the operand"}.exact_rotation();
    };
    return push(lua, both_are(lua, quat_type, 4) && exact(1) == exact(2));
}

/// `v[2] = 5` would leave `v.y` as it is.
int add_key(lua_State* lua) {
    if (lua_type(lua, 2) == LUA_TNUMBER)
        fail(lua, "assign to a vector's or a rotation's x, y or z, not to a number");
    lua_settop(lua, 3);
    refuse_if_frozen(lua, 1);
    lua_rawset(lua, 1);
    return 0;
}

constexpr int cost = 12;

constexpr auto vec_operators = std::to_array<Function>({
    {"__add", [](lua_State* lua) { return push(lua, operand(lua, 1) + operand(lua, 2)); }, cost},
    {"__sub", [](lua_State* lua) { return push(lua, operand(lua, 1) - operand(lua, 2)); }, cost},
    {"__unm", [](lua_State* lua) { return push(lua, -operand(lua, 1)); }, cost},
    {"__mul", scale_vec, cost},
    {"__div", [](lua_State* lua) { return push(lua, operand(lua, 1) / luaL_checknumber(lua, 2)); },
     cost},
    {"__eq",
     [](lua_State* lua) {
         return push(lua, both_are(lua, vec_type, 3) && operand(lua, 1) == operand(lua, 2));
     },
     cost},
    {"__newindex", add_key},
    {"__tostring", show_vec, 100},
});
constexpr auto vec_methods = std::to_array<Function>({
    {"length", [](lua_State* lua) { return push(lua, length(operand(lua, 1))); }, cost, 1},
    {"unit", [](lua_State* lua) { return push(lua, unit(operand(lua, 1))); }, cost, 1},
    {"dot", [](lua_State* lua) { return push(lua, dot(operand(lua, 1), operand(lua, 2))); }, cost,
     2},
    {"cross", [](lua_State* lua) { return push(lua, cross(operand(lua, 1), operand(lua, 2))); },
     cost, 2},
});
constexpr auto quat_operators = std::to_array<Function>({
    {"__mul", compose, cost},
    {"__eq", equal_quats, cost},
    {"__newindex", add_key},
    {"__tostring", show_quat, 100},
});
constexpr auto quat_methods = std::to_array<Function>({
    {"inverse", [](lua_State* lua) { return push(lua, conjugate(turn(lua, 1))); }, cost, 1},
});
constexpr auto makers =
    std::to_array<Function>({{"vec", make_vec, cost, 3}, {"quat", make_quat, cost, 2}});

void define(lua_State* lua, const char* type, std::span<const Function> operators,
            std::span<const Function> methods) {
    luaL_newmetatable(lua, type);
    add_functions(lua, operators);
    set_field(lua, "__metatable", false);
    lua_newtable(lua);
    add_functions(lua, methods);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}

}  // namespace

void open_vectors(lua_State* lua) {
    define(lua, vec_type, vec_operators, vec_methods);
    define(lua, quat_type, quat_operators, quat_methods);
    Sandbox::of(lua).vector_types = find_vector_types(lua, vec_type, quat_type);
    lua_pushglobaltable(lua);
    add_functions(lua, makers);
    lua_pop(lua, 1);
}

}  // namespace fulcrum::lua
