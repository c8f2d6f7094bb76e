// What the functions that a controller script may call have in common.
#pragma once

#include <fulcrum/script/copy_writes.hpp>
#include <fulcrum/script/values.hpp>
#include <fulcrum/scripted/program.hpp>

namespace fulcrum::scripted {

using lua::fail, lua::Function, lua::push, lua::set_field, lua::StackValue;

/// One that is running.
struct Call {
    const Tick& tick;
    Memory& memory;
    Input input;  ///< As the script has changed it.
    bool has_driven = false;
    bool lacked_body = false;
    // These wait for the call to succeed, as `state` does.
    std::vector<SpawnRequest> spawns{};
    std::vector<std::pair<std::string, Bytes>> effects{};

    Status drive(const Input& given, const ControllerDef* settings);
    /// Makes the spawns and raises the effects. It gives the first refusal.
    Status commit();
};

class ControllerSandbox : public lua::Sandbox {
public:
    using Sandbox::Sandbox;

    static ControllerSandbox& of(lua_State* lua) {
        return static_cast<ControllerSandbox&>(Sandbox::of(lua));
    }

    Call* call = nullptr;  ///< Null while the top level runs.
    lua::CopyWrites copy_writes;
    /// The parameters that were last read, which the registry holds as a table under this address.
    std::optional<Bytes> params;
};

Call& call_of(lua_State* lua);

inline Surroundings& surroundings_of(lua_State* lua) {
    return call_of(lua).tick.surroundings;
}

/// What a script sees of a body, of its input, or of the room.
struct Class {
    const char* noun;
    std::span<const Function> fields;  ///< Each is given the object, and pushes its value.
    std::span<const Function> methods;
    lua_CFunction assign = nullptr;  ///< Its `__newindex`, if anything can be assigned.
};

extern const Class body_class, input_class, room_class;

BodyId as_body_id(const StackValue& value);
/// Raises an error unless the world has it.
BodyId local_id(lua_State* lua, BodyId body);
/// Raises an error for a number that is not.
DVec3 finite_point(const StackValue& vector);
/// Nil if it is empty.
int push_fluid(lua_State* lua, const std::optional<FluidSample>& fluid);

}  // namespace fulcrum::scripted
