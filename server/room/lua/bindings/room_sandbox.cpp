#include "room/lua/bindings/room_sandbox.hpp"

#include <algorithm>

namespace fulcrum::lua {

RoomSandbox::RoomSandbox(std::size_t memory, std::function<CpuTime()> cpu_clock)
    : Sandbox(memory, std::move(cpu_clock)) {
    on_print = [this](std::string line) {
        room->report({Report::Kind::print, {}, std::move(line)});
    };
}

Sandbox& RoomSandbox::in(Room& now) {
    room = &now;
    if (!is_running()) spawned.clear();
    return *this;
}

bool writes_to_copy(lua_State* lua, const std::string& field) {
    lua_Debug caller{};
    if (lua_getstack(lua, 1, &caller) == 0) return false;
    lua_getinfo(lua, "Sl", &caller);
    return std::ranges::any_of(RoomSandbox::of(lua).copy_writes, [&](const auto& file) {
        return !file.second.empty() && file.first == caller.source &&
               file.second.contains({caller.currentline, field});
    });
}

Room& room_to_change(lua_State* lua) {
    if (RoomSandbox::of(lua).top_level) {
        fail(lua,
             "the top level of a script also runs on a reload, so it may not change the room; "
             "do that in on_start");
    }
    return room_of(lua);
}

BodyId as_body(const StackValue& value) {
    const Handle found = value.handle(Handle::Kind::body);
    const BodyId id{found.index, found.generation};
    if (!room_of(value.lua).body(id))
        fail(value.lua, "this body has been removed; check `exists` first");
    return id;
}

JointId as_joint(const StackValue& value) {
    const Handle found = value.handle(Handle::Kind::joint);
    const JointId id{found.index, found.generation};
    if (!room_of(value.lua).world().joint_def(id))
        fail(value.lua, "this joint is gone; check `exists` first");
    return id;
}

const Player& as_player(const StackValue& value) {
    const Player* found = room_of(value.lua).player(value.handle(Handle::Kind::player).id());
    if (!found) fail(value.lua, "this player has left; check `exists` first");
    return *found;
}

}  // namespace fulcrum::lua
