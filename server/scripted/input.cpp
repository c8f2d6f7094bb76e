// `input`. What a script changes in it is what `body:drive` hands to the base.
#include <algorithm>

#include <fulcrum/base/text.hpp>

#include "scripted/call.hpp"

namespace fulcrum::scripted {
namespace {

constexpr auto axis_names = model::spelt("x", "y", "z", "pitch", "yaw", "roll");
/// From bit 16 on.
constexpr auto button_names = model::spelt("jump", "run", "brake", "boost", "handbrake", "crouch");
static_assert(button::jump == 1U << 16 && button::crouch == 1U << (15 + button_names.size()));

Input& input_of(lua_State* lua) {
    return call_of(lua).input;
}

template <Axis Which>
int push_axis(lua_State* lua) {
    return push(lua, input_of(lua).axis(Which));
}

std::uint32_t button_argument(lua_State* lua) {
    if (lua_type(lua, 1) != LUA_TUSERDATA) fail(lua, "write input:method(), with a colon");
    const StackValue given{lua, 2, "the button"};
    if (lua_type(lua, 2) == LUA_TSTRING) return button::jump << given.word(button_names);
    int is_whole = 0;
    const lua_Integer bit = lua_tointegerx(lua, 2, &is_whole);
    if (is_whole == 0 || bit < 0 || bit > 31) given.refuse("a name, or a number from 0 to 31");
    return 1U << bit;
}

int push_whether(lua_State* lua, std::uint32_t buttons) {
    return push(lua, (buttons & button_argument(lua)) != 0);
}

int is_pressed(lua_State* lua) {
    return push_whether(lua, call_of(lua).tick.input.buttons & ~call_of(lua).memory.buttons);
}

int is_released(lua_State* lua) {
    return push_whether(lua, ~call_of(lua).tick.input.buttons & call_of(lua).memory.buttons);
}

int set_button(lua_State* lua) {
    const std::uint32_t bit = button_argument(lua);
    std::uint32_t& buttons = input_of(lua).buttons;
    buttons = lua_toboolean(lua, 3) != 0 ? buttons | bit : buttons & ~bit;
    return 0;
}

int assign_to_input(lua_State* lua) {
    lua::charge(lua, 4);
    const std::string key = StackValue{lua, 2, "the field"}.text();
    const StackValue value{lua, 3, key.c_str()};
    Input& input = input_of(lua);
    if (const auto axis = std::ranges::find(axis_names, key); axis != axis_names.end()) {
        input.set_axis(static_cast<Axis>(axis - axis_names.begin()), value.number());
    } else if (key == "force" || key == "torque") {
        (key == "force" ? input.force : input.torque) = narrow(finite_point(value));
    } else if (key == "aim_yaw") {
        input.set_aim(value.number(), input.aim_pitch());
    } else if (key == "aim_pitch") {
        input.set_aim(input.aim_yaw(), value.number());
    } else {
        fail(lua, "cannot assign to " + in_quotes(key) +
                      " of the input, but to an axis, force, torque, aim_yaw or aim_pitch");
    }
    return 0;
}

constexpr auto input_fields = std::to_array<Function>({
    {"x", push_axis<Axis::x>},
    {"y", push_axis<Axis::y>},
    {"z", push_axis<Axis::z>},
    {"pitch", push_axis<Axis::pitch>},
    {"yaw", push_axis<Axis::yaw>},
    {"roll", push_axis<Axis::roll>},
    {"buttons", [](lua_State* lua) { return push(lua, input_of(lua).buttons); }},
    {"force", [](lua_State* lua) { return push(lua, input_of(lua).force); }, 10},
    {"torque", [](lua_State* lua) { return push(lua, input_of(lua).torque); }, 10},
    {"aim", [](lua_State* lua) { return push(lua, input_of(lua).aim_direction()); }, 10},
    {"aim_yaw", [](lua_State* lua) { return push(lua, input_of(lua).aim_yaw()); }},
    {"aim_pitch", [](lua_State* lua) { return push(lua, input_of(lua).aim_pitch()); }},
});

constexpr auto input_methods = std::to_array<Function>({
    {"held", [](lua_State* lua) { return push_whether(lua, input_of(lua).buttons); }, 4, 2},
    {"pressed", is_pressed, 4, 2},
    {"released", is_released, 4, 2},
    {"set", set_button, 4, 3},
});

}  // namespace

const Class input_class{"the input", input_fields, input_methods, assign_to_input};

}  // namespace fulcrum::scripted
