// `vec` and `quat`: tables of doubles, with arithmetic.
#include <numbers>

#include "room/lua/api.hpp"

namespace fulcrum::lua {
namespace {

DVec3 operand(lua_State* lua, int index) {
    return Slot{lua, index, "the operand"}.point();
}

Rotation turn(lua_State* lua, int index) {
    return Slot{lua, index, "the operand"}.exact_rotation();
}

DVec3 unit(const DVec3& v) {
    const double size = length(v);
    return size > 0 ? v / size : DVec3{};
}

int make_vec(lua_State* lua) {
    if (lua_gettop(lua) == 0) return push(lua, DVec3{});
    if (lua_istable(lua, 1)) return push(lua, operand(lua, 1));
    return push(
        lua, DVec3{luaL_checknumber(lua, 1), luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)});
}

int make_quat(lua_State* lua) {
    if (lua_gettop(lua) == 0) return push(lua, Rotation{});
    const DVec3 axis = unit(Slot{lua, 1, "the axis"}.point());
    const auto angle =
        static_cast<float>(std::remainder(luaL_checknumber(lua, 2), 4 * std::numbers::pi));
    if (!std::isfinite(angle)) fail(lua, "the angle must be finite");
    return push(lua, axis == DVec3{} ? Quat{} : from_axis_angle(narrow(axis), angle));
}

int scale_vec(lua_State* lua) {
    const int factor = lua_type(lua, 1) == LUA_TNUMBER ? 1 : 2;
    if (lua_type(lua, factor) != LUA_TNUMBER) Slot{lua, factor, "the factor"}.refuse("a number");
    return push(lua, operand(lua, 3 - factor) * lua_tonumber(lua, factor));
}

int compose(lua_State* lua) {
    const bool four_numbers = lua_istable(lua, 2) && lua_rawlen(lua, 2) == 4;
    if (four_numbers || has_type(lua, 2, quat_type)) return push(lua, turn(lua, 1) * turn(lua, 2));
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

bool both_are(lua_State* lua, const char* type) {
    return has_type(lua, 1, type) && has_type(lua, 2, type);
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
         return push(lua, both_are(lua, vec_type) && operand(lua, 1) == operand(lua, 2));
     },
     cost},
    {"__tostring", show_vec, 100},
});
constexpr auto vec_methods = std::to_array<Function>({
    {"length", [](lua_State* lua) { return push(lua, length(operand(lua, 1))); }, cost},
    {"unit", [](lua_State* lua) { return push(lua, unit(operand(lua, 1))); }, cost},
    {"dot", [](lua_State* lua) { return push(lua, dot(operand(lua, 1), operand(lua, 2))); }, cost},
    {"cross", [](lua_State* lua) { return push(lua, cross(operand(lua, 1), operand(lua, 2))); },
     cost},
});
constexpr auto quat_operators = std::to_array<Function>({
    {"__mul", compose, cost},
    {"__eq",
     [](lua_State* lua) {
         return push(lua, both_are(lua, quat_type) && turn(lua, 1) == turn(lua, 2));
     },
     cost},
    {"__tostring", show_quat, 100},
});
constexpr auto quat_methods = std::to_array<Function>({
    {"inverse", [](lua_State* lua) { return push(lua, conjugate(turn(lua, 1))); }, cost},
});
constexpr auto makers =
    std::to_array<Function>({{"vec", make_vec, cost}, {"quat", make_quat, cost}});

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
    lua_pushglobaltable(lua);
    add_functions(lua, makers);
    lua_pop(lua, 1);
}

}  // namespace fulcrum::lua
