// What a script sees of its room. fulcrum.d.lua describes it, and a test holds the two together.
#pragma once

#include <fulcrum/script/data.hpp>

#include "room/lua/bindings/room_sandbox.hpp"

namespace fulcrum::lua {

/// Each field is a function from the object to its value.
struct Class {
    std::vector<Function> fields, methods;
};

/// For the room, which is not a handle, the kind is `none`.
const Class& class_of(Handle::Kind kind);

// What is written by hand of each class.
Class body_class();
Class joint_class();
Class player_class();
Class room_class();
std::span<const Function> query_functions();
/// Those for seats, prefabs of several bodies, and ragdolls.
void add_assembly_members(Handle::Kind kind, Class& type);
void add_script_members(Class& body);
// More of the room, or of a player.
Class bot_members(Handle::Kind kind);
Class match_members(Handle::Kind kind);

/// A method for each command that has a `model::Binding`.
std::vector<Function> command_methods(Handle::Kind kind);

/// Defines `room`, and gives handles their fields and methods.
void open_objects(lua_State* lua);

// Shared between the classes.

int add_joint(lua_State* lua);
/// Its bit, from its number or its name.
std::uint32_t as_button(const StackValue& value);
/// Setting the value that it has already is no command.
void set_property(const PropertyHolder& holder, const StackValue& key, const StackValue& value,
                  const PropertyAudience& audience);
// These two take their arguments from the stack, starting with the key at `first`.
int set_property_from(lua_State* lua, const PropertyHolder& holder, int first);
int push_property(lua_State* lua, const PropertyHolder& holder, int first);
/// Nil for an empty name.
int push_name(lua_State* lua, std::string_view name);
/// Says, in the table on top of the stack, where a body was touched. `suffix` ends each key.
void set_spot(lua_State* lua, std::uint32_t child, std::string_view part, std::string_view material,
              std::string_view suffix = "");
/// The same for a `Hit` or a `ContactPoint`, with its coefficients.
template <class Found>
void set_surface(lua_State* lua, const Found& found) {
    set_spot(lua, found.child, found.part, found.material_name);
    set_field(lua, "friction", found.material.friction);
    set_field(lua, "restitution", found.material.restitution);
}
/// Nil if it is empty.
int push_fluid(lua_State* lua, const std::optional<FluidSample>& fluid);
void send_message(PlayerId recipient, const StackValue& name, const StackValue& data);

/// One of the scene format's readers, on a table. Its errors lose their line, which means nothing.
template <class Parse>
auto parse_table(const StackValue& table, const Parse& parse, EmptyTable empty = EmptyTable::list) {
    if (!lua_istable(table.lua, table.index)) table.refuse("a table");
    std::string json = to_json(table, empty);
    if (json == "[]") json = "{}";
    charge(table.lua, 200 + 8 * std::ssize(json));
    auto parsed = parse(json);
    if (parsed) return std::move(parsed).value();
    std::string message = parsed.error().message();
    if (const std::size_t line = message.find(":1:"); line != std::string::npos)
        message.erase(line, 2);
    fail(table.lua, message);
}

}  // namespace fulcrum::lua
