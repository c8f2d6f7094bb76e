#include <fulcrum/room/player_view.hpp>

#include "room/lua/bindings/bindings.hpp"
#include "room/state/state.hpp"

namespace fulcrum::lua {
namespace {

const Player& this_player(lua_State* lua) {
    return as_player(StackValue{lua, 1, "self (write player:method(), with a colon)"});
}

int player_exists(lua_State* lua) {
    return push(lua, room_of(lua).player(to_handle(lua, 1).id()) != nullptr);
}

int first_body(lua_State* lua) {
    const std::vector<BodyId>& bodies = this_player(lua).bodies;
    return push(lua, bodies.empty() ? BodyId{} : bodies.front());
}

int input(lua_State* lua) {
    constexpr std::array axes{"x", "y", "z", "pitch", "yaw", "roll"};
    const Input& held = this_player(lua).input;
    lua_createtable(lua, 0, axes.size() + 6);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        set_field(lua, axes[i], held.axis(static_cast<Axis>(i)));
    }
    set_field(lua, "buttons", held.buttons);
    set_field(lua, "force", held.force);
    set_field(lua, "torque", held.torque);
    set_field(lua, "aim", held.aim_direction());
    set_field(lua, "aim_yaw", held.aim_yaw());
    set_field(lua, "aim_pitch", held.aim_pitch());
    return 1;
}

int push_button(lua_State* lua, std::uint32_t buttons) {
    return push(lua, (buttons & as_button({lua, 2, "the button"})) != 0);
}

int pressed(lua_State* lua) {
    return push_button(lua, this_player(lua).input.buttons & ~this_player(lua).previous_buttons);
}

int released(lua_State* lua) {
    return push_button(lua, ~this_player(lua).input.buttons & this_player(lua).previous_buttons);
}

PlayerView view_of(lua_State* lua) {
    return {room_of(lua), this_player(lua).id};
}

int saw(lua_State* lua) {
    const Pose pose = view_of(lua).pose(as_body(StackValue{lua, 2, "the body"})).value();
    return push(lua, pose.position) + push(lua, pose.rotation);
}

int respawn(lua_State* lua) {
    charge(lua, 20 * std::ssize(room_of(lua).players()));
    std::optional<DVec3> position;
    std::optional<Quat> rotation;
    if (const StackValue value{lua, 2, "the position"}; value.given()) position = value.point();
    if (const StackValue value{lua, 3, "the rotation"}; value.given()) rotation = value.rotation();
    return push(lua,
                or_fail(lua, room_to_change(lua).respawn(this_player(lua).id, position, rotation)));
}

int send_to_player(lua_State* lua) {
    send_message(this_player(lua).id, {lua, 2, "the name"}, {lua, 3, "the data"});
    return 0;
}

int kick(lua_State* lua) {
    const StackValue reason{lua, 2, "the reason"};
    room_to_change(lua).kick(this_player(lua).id,
                             reason.given() ? utf8_text(reason) : "kicked by the game");
    return 0;
}

int set_team(lua_State* lua) {
    const StackValue team{lua, 2, "the team"};
    const std::string name = team.given() ? utf8_text(team) : "";
    // It may change who is told any private property.
    if (name != this_player(lua).team) {
        charge(lua, std::ssize(room_of(lua).players()) +
                        4 * std::ssize(room::Access::state(room_of(lua)).private_properties));
    }
    or_fail(lua, room_to_change(lua).set_team(this_player(lua).id, name));
    return 0;
}

int set_interest(lua_State* lua) {
    static constexpr std::array<std::string_view, 2> keys{"radius", "focus"};
    lua_settop(lua, 2);
    const PlayerId player = this_player(lua).id;
    const Options options({lua, 2, "the interest"}, keys);
    PlayerInterest interest;
    if (const StackValue radius = options["radius"]; radius.given()) {
        const bool is_unlimited = lua_tonumber(lua, radius.index) == HUGE_VAL;
        interest.radius = is_unlimited ? unlimited : radius.number();
    }
    if (const StackValue focus = options["focus"]; focus.given()) {
        if (to_handle(lua, focus.index).kind == Handle::Kind::none) {
            interest.focus = focus.point();
        } else {
            interest.focus = as_body(focus);
        }
    }
    or_fail(lua, room_to_change(lua).set_interest(player, interest));
    return 0;
}

constexpr auto player_fields = std::to_array<Function>({
    {"exists", player_exists},
    {"id", [](lua_State* lua) { return push(lua, to_handle(lua, 1).id()); }},
    {"name", [](lua_State* lua) { return push(lua, this_player(lua).identity.name); }},
    {"subject", [](lua_State* lua) { return push(lua, this_player(lua).identity.subject); }},
    {"spectator", [](lua_State* lua) { return push(lua, !this_player(lua).identity.plays()); }},
    {"connected", [](lua_State* lua) { return push(lua, this_player(lua).connected); }},
    {"team", [](lua_State* lua) { return push_name(lua, this_player(lua).team); }},
    {"body", first_body},
    {"bodies", [](lua_State* lua) { return push(lua, this_player(lua).bodies); }},
    {"input", input, 40},
    {"rewind", [](lua_State* lua) { return push(lua, view_of(lua).rewind()); }},
});

constexpr auto player_methods = std::to_array<Function>({
    {"held", [](lua_State* lua) { return push_button(lua, this_player(lua).input.buttons); }, 4, 2},
    {"pressed", pressed, 4, 2},
    {"released", released, 4, 2},
    {"saw", saw, 40, 2},
    {"respawn", respawn, 200, 3},
    {"send", send_to_player, 100, 3},
    {"set", [](lua_State* lua) { return set_property_from(lua, this_player(lua).id, 2); }, 20, 4},
    {"get", [](lua_State* lua) { return push_property(lua, this_player(lua).id, 2); }, 4, 3},
    {"set_team", set_team, 20, 2},
    {"set_interest", set_interest, 200, 2},
    {"kick", kick, 500, 2},
});

}  // namespace

Class player_class() {
    return {{player_fields.begin(), player_fields.end()},
            {player_methods.begin(), player_methods.end()}};
}

}  // namespace fulcrum::lua
