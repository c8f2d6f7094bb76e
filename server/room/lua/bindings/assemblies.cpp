// Seats, prefabs of several bodies, and ragdolls.
#include <algorithm>

#include <fulcrum/model/ragdoll.hpp>
#include <fulcrum/room/assemblies.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

/// Instructions, for each part or joint that a call acts on.
constexpr std::int64_t cost_per_part = 300;
/// For the queries by which a free place is found.
constexpr int cost_of_search = 5000;

BodyId body_in_question(lua_State* lua) {
    return as_body({lua, 1, "self (write body:method(), with a colon)"});
}

PlayerId player_in_question(lua_State* lua) {
    return as_player({lua, 1, "self (write player:method(), with a colon)"}).id;
}

/// These calls are a body's and a player's alike.
BodyId rider_in_question(lua_State* lua) {
    if (to_handle(lua, 1).kind == Handle::Kind::body) return body_in_question(lua);
    return or_fail(lua, room::body_to_seat(room_of(lua), player_in_question(lua)));
}

const Ride* ride_in_question(lua_State* lua) {
    const Room& room = room_of(lua);
    if (to_handle(lua, 1).kind == Handle::Kind::body) {
        return room::ride_of(room, body_in_question(lua));
    }
    const Result<BodyId> body = room::body_to_seat(room, player_in_question(lua));
    return body ? room::ride_of(room, body.value()) : nullptr;
}

int push_vehicle(lua_State* lua) {
    const Ride* ride = ride_in_question(lua);
    return ride ? push(lua, ride->vehicle) : push_nil(lua);
}

int push_seat(lua_State* lua) {
    const Ride* ride = ride_in_question(lua);
    return ride ? push(lua, ride->seat) : push_nil(lua);
}

int drive_vehicle(lua_State* lua) {
    const BodyId rider = rider_in_question(lua), vehicle = as_body({lua, 2, "the vehicle"});
    return push(lua, or_fail(lua, room::drive(room_to_change(lua), rider, vehicle)));
}

int ride_vehicle(lua_State* lua) {
    const BodyId rider = rider_in_question(lua), vehicle = as_body({lua, 2, "the vehicle"});
    std::optional<std::uint32_t> seat;
    if (!lua_isnoneornil(lua, 3)) {
        seat = static_cast<std::uint32_t>(
            std::clamp<lua_Integer>(luaL_checkinteger(lua, 3), 0, UINT32_MAX));
    }
    return push(lua, or_fail(lua, room::take_seat(room_to_change(lua), rider, vehicle, seat)));
}

int exit_vehicle(lua_State* lua) {
    return push(lua, or_fail(lua, room::leave_seat(room_to_change(lua), rider_in_question(lua))));
}

/// Charges `cost` for each.
std::vector<room::Part<BodyId>> charged_parts(lua_State* lua, std::int64_t cost) {
    std::vector<room::Part<BodyId>> parts = room::parts_of(room_of(lua), body_in_question(lua));
    charge(lua, cost * std::ssize(parts));
    return parts;
}

int push_parts(lua_State* lua) {
    std::vector<BodyId> ids;
    for (const auto& part : charged_parts(lua, 2)) ids.push_back(part.id);
    return push(lua, ids);
}

template <class Id>
int push_named(lua_State* lua, const std::vector<room::Part<Id>>& parts) {
    charge(lua, 2 * std::ssize(parts));
    const std::string name = StackValue{lua, 2, "the name"}.text();
    const auto found = std::ranges::find(parts, name, &room::Part<Id>::name);
    return found == parts.end() || name.empty() ? push_nil(lua) : push(lua, found->id);
}

int push_part_name(lua_State* lua) {
    const auto parts = charged_parts(lua, 2);
    return push_name(
        lua, std::ranges::find(parts, body_in_question(lua), &room::Part<BodyId>::id)->name);
}

int teleport_parts(lua_State* lua) {
    const BodyId body = body_in_question(lua);
    const StackValue rotation{lua, 3, "the rotation"};
    const Pose pose{
        StackValue{lua, 2, "the position"}.point(),
        rotation.given() ? rotation.rotation() : room_of(lua).world().state(body).value().rotation};
    (void)charged_parts(lua, cost_per_part);
    or_fail(lua, room::teleport_assembly(room_to_change(lua), body, pose));
    return 0;
}

int remove_parts(lua_State* lua) {
    (void)charged_parts(lua, cost_per_part);
    or_fail(lua, room::remove_assembly(room_to_change(lua), body_in_question(lua)));
    return 0;
}

room::JointAngles as_angles(const StackValue& table) {
    lua_State* lua = table.lua;
    room::JointAngles angles;
    if (!table.given()) return angles;
    if (!lua_istable(lua, table.index)) table.refuse("a table of angles by the joints' names");
    const lua_Integer count = push_sorted_keys(lua, table.index);
    const int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; ++i, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        const bool is_number = lua_rawget(lua, table.index) == LUA_TNUMBER;
        const StackValue value{lua, keys + 2, "a joint's angles"};
        const Vec3 target = is_number ? Vec3{value.number(), 0, 0} : value.vector();
        angles[StackValue{lua, keys + 1, "a joint's name"}.text()] = target;
    }
    return angles;
}

int hold_joints(lua_State* lua) {
    lua_settop(lua, 3);
    (void)charged_parts(lua, cost_per_part);
    std::optional<float> stiffness;
    if (const StackValue value{lua, 3, "the stiffness"}; value.given()) stiffness = value.number();
    or_fail(lua, room::hold_pose(room_to_change(lua), body_in_question(lua),
                                 as_angles({lua, 2, "the pose"}), stiffness));
    return 0;
}

int relax_joints(lua_State* lua) {
    (void)charged_parts(lua, cost_per_part);
    or_fail(lua, room::hold_pose(room_to_change(lua), body_in_question(lua), {}, 0));
    return 0;
}

int go_limp(lua_State* lua) {
    const StackValue given{lua, 2, "the prefab"};
    const std::string name = given.given() ? given.text() : std::string(ragdoll_prefab);
    const Assembly& prefab = *or_fail(lua, find_prefab(room_of(lua).scene(), name));
    charge(lua, cost_per_part * (std::ssize(prefab.bodies) + std::ssize(prefab.joints)));
    or_fail(lua, room::become_ragdoll(room_to_change(lua), body_in_question(lua), name));
    return 0;
}

int stand_again(lua_State* lua) {
    (void)charged_parts(lua, cost_per_part);
    return push(lua, or_fail(lua, room::get_up(room_to_change(lua), body_in_question(lua))));
}

constexpr auto rider_fields =
    std::to_array<Function>({{"vehicle", push_vehicle}, {"seat", push_seat}});

constexpr auto rider_methods = std::to_array<Function>({
    {"drive", drive_vehicle, 500, 2},
    {"ride", ride_vehicle, 500, 3},
    {"exit", exit_vehicle, cost_of_search, 1},
});

constexpr auto assembly_fields = std::to_array<Function>({
    {"seats",
     [](lua_State* lua) {
         return push(lua, room::seats_of(room_of(lua), body_in_question(lua)).size());
     },
     20},
    {"riders",
     [](lua_State* lua) { return push(lua, room::riders_of(room_of(lua), body_in_question(lua))); },
     20},
    {"parts", push_parts},
    {"part_name", push_part_name},
    {"ragdolled",
     [](lua_State* lua) {
         return push(lua, room::is_ragdolled(room_of(lua), body_in_question(lua)));
     }},
});

constexpr auto assembly_methods = std::to_array<Function>({
    {"part", [](lua_State* lua) { return push_named(lua, charged_parts(lua, 0)); }, 10, 2},
    {"part_joint",
     [](lua_State* lua) {
         return push_named(lua, room::joints_of_parts(room_of(lua), body_in_question(lua)));
     },
     10, 2},
    {"teleport_assembly", teleport_parts, 4, 3},
    {"remove_assembly", remove_parts, 4, 1},
    {"hold_pose", hold_joints, 4, 3},
    {"relax", relax_joints, 4, 1},
    {"ragdoll", go_limp, 500, 2},
    {"get_up", stand_again, cost_of_search, 1},
});

}  // namespace

void add_assembly_members(Handle::Kind kind, Class& type) {
    const auto add = [](std::vector<Function>& to, std::span<const Function> more) {
        to.insert(to.end(), more.begin(), more.end());
    };
    if (kind != Handle::Kind::body && kind != Handle::Kind::player) return;
    add(type.fields, rider_fields);
    add(type.methods, rider_methods);
    if (kind != Handle::Kind::body) return;
    add(type.fields, assembly_fields);
    add(type.methods, assembly_methods);
}

}  // namespace fulcrum::lua
