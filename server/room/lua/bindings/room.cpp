// What a script can do to its room as a whole.
#include <fulcrum/base/text.hpp>
#include <fulcrum/scene/definitions.hpp>
#include <fulcrum/wire/limits.hpp>

#include "room/lua/bindings/arguments.hpp"
#include "room/lua/bindings/extras.hpp"

namespace fulcrum::lua {
namespace {

constexpr std::int64_t cost_per_body = 300;

const Assembly& prefab(const StackValue& name) {
    if (lua_type(name.lua, name.index) != LUA_TSTRING) name.refuse("a prefab's name, or a body");
    return *or_fail(name.lua, find_prefab(room_of(name.lua).scene(), name.text()));
}

void set_properties(BodyId body, const StackValue& table) {
    lua_State* lua = table.lua;
    const lua_Integer count = push_sorted_keys(lua, table.index);
    const int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; ++i, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table.index);
        set_property(body, {lua, keys + 1, "a property's key"}, {lua, keys + 2, "a property"}, {});
    }
}

int spawn(lua_State* lua) {
    lua_settop(lua, 2);
    const StackValue what{lua, 1, "what to spawn"};
    Assembly single;
    if (lua_istable(lua, 1)) {
        const auto parse = [](std::string_view json) { return parse_body(json); };
        single.bodies.push_back(parse_table(what, parse));
    }
    const Assembly& assembly = lua_istable(lua, 1) ? single : prefab(what);
    if (assembly.bodies.empty()) fail(lua, "the prefab has no body");
    static const std::vector<std::string_view> keys = keys_of<SpawnOptions>({"properties"});
    const Options options({lua, 2, "the options"}, keys);
    const StackValue properties = options["properties"];
    if (properties.given() && !lua_istable(lua, properties.index)) properties.refuse("a table");

    charge(lua, cost_per_body * (std::ssize(assembly.bodies) + std::ssize(assembly.joints)) +
                    20 * std::ssize(assembly.markers));
    SpawnOptions wanted;
    read_options(options, wanted);
    const Spawned made = or_fail(lua, room_to_change(lua).spawn(assembly, wanted));
    if (std::vector<BodyId>& spawned = RoomSandbox::of(lua).spawned; wanted.owner == no_player) {
        spawned.insert(spawned.end(), made.bodies.begin(), made.bodies.end());
    }
    if (properties.given()) set_properties(made.bodies.front(), properties);
    return push(lua, made.bodies.front()) + push(lua, made.bodies) + push(lua, made.joints);
}

int set_gravity(lua_State* lua) {
    charge(lua, room_of(lua).world().stats().bodies);
    perform(lua, command::SetGravity{StackValue{lua, 1, "the gravity"}.vector()});
    return 0;
}

int start_timer(lua_State* lua, bool repeats) {
    const float seconds = StackValue{lua, 1, "the delay"}.number();
    const StackValue handler{lua, 2, "the handler"};
    if (lua_type(lua, 2) != LUA_TSTRING) handler.refuse("the name of a global function, in quotes");
    const Timer timer{handler.text(), to_saved({lua, 3, "the data"}), repeats};
    if (lua_getglobal(lua, timer.handler.c_str()) != LUA_TFUNCTION) {
        fail(lua, "there is no global function " + in_quotes(timer.handler));
    }
    return push(lua, or_fail(lua, room_to_change(lua).start_timer(seconds, timer)));
}

int cancel(lua_State* lua) {
    room_to_change(lua).cancel_timer(static_cast<TimerId>(luaL_optinteger(lua, 1, 0)));
    return 0;
}

CustomMessage read_message(const StackValue& name, const StackValue& data) {
    CustomMessage message{utf8_text(name), to_json(data)};
    charge(name.lua, std::ssize(message.name) + std::ssize(message.data));
    or_fail(name.lua, wire::check_size(message));
    return message;
}

int send(lua_State* lua) {
    send_message(no_player, {lua, 1, "the name"}, {lua, 2, "the data"});
    return 0;
}

int emit(lua_State* lua) {
    auto [name, data] = read_message({lua, 1, "the name"}, {lua, 2, "the data"});
    Room& room = room_to_change(lua);
    return push(lua, room.report({Report::Kind::event, std::move(name), std::move(data)}));
}

double tick_rate(lua_State* lua) {
    return room_of(lua).world().def().tick_rate;
}

constexpr auto room_fields = std::to_array<Function>({
    {"name", [](lua_State* lua) { return push(lua, room_of(lua).name()); }},
    {"tick", [](lua_State* lua) { return push(lua, room_of(lua).tick()); }},
    {"time",
     [](lua_State* lua) {
         return push(lua, static_cast<double>(room_of(lua).tick()) / tick_rate(lua));
     }},
    {"dt", [](lua_State* lua) { return push(lua, 1 / tick_rate(lua)); }},
    {"gravity", [](lua_State* lua) { return push(lua, room_of(lua).world().def().gravity); }},
    {"extras", [](lua_State* lua) { return push_extras_of(lua, {}); }},
});

constexpr auto room_methods = std::to_array<Function>({
    {"spawn", spawn, 4, 2},
    {"add_joint", add_joint, 200, 1},
    {"set_gravity", set_gravity, 4, 1},
    {"after", [](lua_State* lua) { return start_timer(lua, false); }, 50, 3},
    {"every", [](lua_State* lua) { return start_timer(lua, true); }, 50, 3},
    {"cancel", cancel, 20, 1},
    {"set", [](lua_State* lua) { return set_property_from(lua, {}, 1); }, 20, 3},
    {"get", [](lua_State* lua) { return push_property(lua, {}, 1); }, 4, 2},
    {"send", send, 200, 2},
    {"emit", emit, 500, 2},
});

}  // namespace

Class room_class() {
    return {{room_fields.begin(), room_fields.end()}, {room_methods.begin(), room_methods.end()}};
}

int push_name(lua_State* lua, std::string_view name) {
    return name.empty() ? push_nil(lua) : push(lua, name);
}

void send_message(PlayerId recipient, const StackValue& name, const StackValue& data) {
    or_fail(name.lua, room_to_change(name.lua).send(read_message(name, data), recipient));
}

}  // namespace fulcrum::lua
