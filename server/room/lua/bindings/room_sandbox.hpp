// A sandbox whose script runs in a room, and the handles that it has to what is there.
#pragma once

#include <fulcrum/room/room.hpp>
#include <fulcrum/script/copy_writes.hpp>
#include <fulcrum/script/values.hpp>

namespace fulcrum::lua {

class TopLevel;

class RoomSandbox : public Sandbox {
public:
    RoomSandbox(std::size_t memory, std::function<CpuTime()> cpu_clock);

    static RoomSandbox& of(lua_State* lua) { return static_cast<RoomSandbox&>(Sandbox::of(lua)); }

    /// Call it before each run, since a room can be moved.
    Sandbox& in(Room& now);

    Room* room = nullptr;
    /// Set while the script's top level is running, which may only look at the room.
    TopLevel* top_level = nullptr;
    std::vector<BodyId> spawned;                    ///< In this call, with no owner.
    std::map<std::string, CopyWrites> copy_writes;  ///< By the name of each file's chunk.
    std::int64_t extras_credit = 0;  ///< Bytes of extras that may be read before the next sweep.
    const RulesFile* script = nullptr;
    std::vector<std::string> loading;  ///< The modules whose top level is running, innermost last.
    bool is_test = false;              ///< It runs a game's test, and not its rules.
    int bots_joining = 0;              ///< Calls of `add_bot` that are in their `on_join`.
};

/// Whether the script's line that has called this function assigns to a part of that field.
bool writes_to_copy(lua_State* lua, const std::string& field);

/// For looking and reporting, which a script may do even while it loads.
inline Room& room_of(lua_State* lua) {
    return *RoomSandbox::of(lua).room;
}
Room& room_to_change(lua_State* lua);

inline Made perform(lua_State* lua, const Command& command) {
    return or_fail(lua, room_to_change(lua).apply(command));
}

// What these name must still exist.
BodyId as_body(const StackValue& value);
JointId as_joint(const StackValue& value);
const Player& as_player(const StackValue& value);

}  // namespace fulcrum::lua
