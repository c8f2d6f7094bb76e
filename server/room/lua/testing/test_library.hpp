// What a test has besides the rules' own API. fulcrum.d.lua describes it.
#pragma once

#include "room/lua/bindings/room_sandbox.hpp"
#include "room/lua/testing/tested_room.hpp"

namespace fulcrum::lua {

/// What `test` was told, but for its function.
struct TestCase {
    std::string name;
    std::string params;
    std::optional<std::uint64_t> seed;
};

class TestSandbox : public RoomSandbox {
public:
    TestSandbox(std::size_t memory, TestedRoom& played) : RoomSandbox(memory, {}), tested(played) {
        is_test = true;
    }

    static TestSandbox& of(lua_State* lua) { return static_cast<TestSandbox&>(Sandbox::of(lua)); }

    TestedRoom& tested;
    std::vector<TestCase> cases;
};

/// Defines `game`.
void open_game(lua_State* lua);
/// Defines `expect`.
void open_expect(lua_State* lua);

}  // namespace fulcrum::lua
