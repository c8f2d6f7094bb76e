// Players whose input a script gives, and the paths that they follow.
#include <cmath>

#include <fulcrum/room/match.hpp>
#include <fulcrum/room/paths.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

constexpr auto axis_keys = model::spelt("x", "y", "z", "pitch", "yaw", "roll");
/// In the order of their bits, from that of `button::jump`.
constexpr auto button_keys = model::spelt("jump", "run", "brake", "boost", "handbrake", "crouch");
/// One within the other's `on_join`. Not many more would overflow Lua's stack.
constexpr int most_bots_joining = 48;

PlayerId scripted_player(lua_State* lua) {
    const Player& player = as_player({lua, 1, "self (write player:method(), with a colon)"});
    if (!player.identity.bot && !RoomSandbox::of(lua).is_test)
        fail(lua, "only a bot's input can be set, and this player is a person");
    return player.id;
}

/// An input would take any other for 0, and so hide a bot's division by zero.
float read_finite(const StackValue& value) {
    const float number = value.number();
    if (!std::isfinite(number)) value.refuse("finite");
    return number;
}

/// A list of buttons, or all their bits as `player.input` has them.
std::uint32_t read_buttons(const StackValue& buttons) {
    if (lua_isinteger(buttons.lua, buttons.index) != 0)
        return static_cast<std::uint32_t>(lua_tointeger(buttons.lua, buttons.index));
    std::uint32_t bits = 0;
    buttons.for_each_item("a list of buttons",
                          [&](int item) { bits |= as_button({buttons.lua, item, "a button"}); });
    return bits;
}

/// The angles go before the direction, since `player.input` has both and they are exact.
void read_aim(const Options& options, Input& input) {
    const StackValue yaw = options["aim_yaw"], pitch = options["aim_pitch"], aim = options["aim"];
    if (yaw.given() || pitch.given()) {
        const float left = yaw.given() ? read_finite(yaw) : 0;
        const float up = pitch.given() ? read_finite(pitch) : 0;
        if (std::abs(up) > pi) pitch.refuse("in radians, from -pi/2 to pi/2");
        input.set_aim(left, up);
    } else if (aim.given()) {
        const DVec3 way = aim.point();
        if (!is_finite(way)) aim.refuse("finite");
        // As when a bot stands on its target.
        if (length_squared(way) == 0) return;
        input.set_aim(std::atan2(-way.x, -way.z), std::atan2(way.y, std::hypot(way.x, way.z)));
    }
}

Input read_input(const StackValue& table) {
    static const std::vector<std::string_view> keys = [] {
        std::vector<std::string_view> all{"buttons", "force",   "torque",
                                          "aim",     "aim_yaw", "aim_pitch"};
        all.insert(all.end(), axis_keys.begin(), axis_keys.end());
        all.insert(all.end(), button_keys.begin(), button_keys.end());
        return all;
    }();
    const Options options(table, keys);
    Input input;
    for (std::size_t i = 0; i < axis_keys.size(); ++i) {
        if (const StackValue axis = options[axis_keys[i].data()]; axis.given())
            input.set_axis(static_cast<Axis>(i), read_finite(axis));
    }
    if (const StackValue all = options["buttons"]; all.given()) input.buttons = read_buttons(all);
    for (std::size_t i = 0; i < button_keys.size(); ++i) {
        if (const StackValue held = options[button_keys[i].data()]; held.given() && held.boolean())
            input.buttons |= button::jump << i;
    }
    if (const StackValue force = options["force"]; force.given()) input.force = force.vector();
    if (const StackValue turn = options["torque"]; turn.given()) input.torque = turn.vector();
    read_aim(options, input);
    return input;
}

int hold_for_player(lua_State* lua) {
    lua_settop(lua, 2);
    const PlayerId player = scripted_player(lua);
    or_fail(lua, hold_input(room_to_change(lua), player, read_input({lua, 2, "the input"})));
    return 0;
}

int press_for_player(lua_State* lua) {
    const PlayerId player = scripted_player(lua);
    or_fail(lua, press_buttons(room_to_change(lua), player, as_button({lua, 2, "the button"})));
    return 0;
}

int add_bot_to_room(lua_State* lua) {
    static constexpr auto keys = model::spelt("name");
    lua_settop(lua, 1);
    const StackValue name = Options({lua, 1, "the options"}, keys)["name"];
    charge(lua, 20 * std::ssize(room_of(lua).players()));
    std::string text = name.given() ? utf8_text(name) : "";
    Room& room = room_to_change(lua);
    int& depth = RoomSandbox::of(lua).bots_joining;
    if (depth == most_bots_joining)
        fail(lua, "add_bot calls on_join, which keeps adding bots; ask `player.bot` there first");
    ++depth;
    const Result<PlayerId> bot = add_bot(room, std::move(text));
    --depth;
    return push(lua, player_handle(or_fail(lua, bot)));
}

int find_path_in_room(lua_State* lua) {
    static constexpr auto keys = model::spelt("partial");
    lua_settop(lua, 3);
    const DVec3 from = StackValue{lua, 1, "the start"}.point();
    const DVec3 to = StackValue{lua, 2, "the goal"}.point();
    if (!is_finite(from) || !is_finite(to)) fail(lua, "the start and the goal must be finite");
    const StackValue partial = Options({lua, 3, "the options"}, keys)["partial"];
    const bool takes_part = partial.given() && partial.boolean();
    const FoundPath path = find_path(room_of(lua), from, to);
    charge(lua, 10 * std::int64_t{path.searched} + 100 * std::ssize(path.corners));
    const bool is_given = path.arrives || (takes_part && !path.corners.empty());
    return (is_given ? push(lua, path.corners) : push_nil(lua)) + push(lua, path.arrives);
}

}  // namespace

std::uint32_t as_button(const StackValue& value) {
    if (lua_type(value.lua, value.index) == LUA_TSTRING)
        return button::jump << value.word(button_keys);
    int is_whole = 0;
    const lua_Integer bit = lua_tointegerx(value.lua, value.index, &is_whole);
    if (is_whole == 0 || bit < 0 || bit > 31) value.refuse("from 0 to 31, or a button's name");
    return 1U << bit;
}

Class bot_members(Handle::Kind kind) {
    if (kind == Handle::Kind::none) {
        return {.methods = {{"add_bot", add_bot_to_room, 500, 1},
                            {"find_path", find_path_in_room, 1000, 3}}};
    }
    const lua_CFunction is_bot = [](lua_State* lua) {
        return push(lua, as_player({lua, 1, "self"}).identity.bot);
    };
    return {{{"bot", is_bot}},
            {{"hold", hold_for_player, 100, 2}, {"press", press_for_player, 20, 2}}};
}

}  // namespace fulcrum::lua
