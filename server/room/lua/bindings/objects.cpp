// Gives handles and `room` their fields and methods.
#include <fulcrum/base/text.hpp>

#include "room/lua/bindings/bindings.hpp"
#include "room/lua/saving/top_level.hpp"

namespace fulcrum::lua {
namespace {

Class whole_class(Handle::Kind kind, Class type, std::span<const Function> more = {}) {
    const std::vector<Function> commands = command_methods(kind);
    type.methods.insert(type.methods.end(), commands.begin(), commands.end());
    type.methods.insert(type.methods.end(), more.begin(), more.end());
    add_assembly_members(kind, type);
    if (kind == Handle::Kind::body) add_script_members(type);
    if (kind != Handle::Kind::none && kind != Handle::Kind::player) return type;
    for (const Class& part : {bot_members(kind), match_members(kind)}) {
        type.fields.insert(type.fields.end(), part.fields.begin(), part.fields.end());
        type.methods.insert(type.methods.end(), part.methods.begin(), part.methods.end());
    }
    return type;
}

std::string noun(Handle::Kind kind) {
    return std::string(kind == Handle::Kind::none ? "room"
                                                  : handle_kinds[static_cast<std::size_t>(kind)]);
}

[[noreturn]] void refuse_key(lua_State* lua, Handle::Kind kind) {
    const std::string_view key = lua_type(lua, 2) == LUA_TSTRING ? view(lua, 2) : "?";
    const Class& type = class_of(kind);
    std::vector<std::string_view> names;
    for (const auto list : {std::span(type.fields), std::span(type.methods)}) {
        for (const Function& function : list) names.emplace_back(function.name);
    }
    fail(lua, "a " + noun(kind) + " has no " + in_quotes(key) + did_you_mean(key, names));
}

constexpr const char* object_type = "object";

int call_member(lua_State* lua) {
    const Function& function = running_function(lua);
    const bool is_method = function.arguments != Function::any_number;
    if (is_method && lua_istable(lua, 1) && has_type(lua, 1, object_type)) {
        fail(lua, "write room." + std::string(function.name) + "(), with a dot");
    }
    TopLevel* top_level = RoomSandbox::of(lua).top_level;
    return top_level ? top_level->answer(lua) : call_function(lua);
}

/// The field's name is the second argument, and its value is on top of the stack.
void refuse_write_to_copy(lua_State* lua) {
    if (!lua_istable(lua, -1)) return;
    const std::string field(view(lua, 2));
    if (!writes_to_copy(lua, field)) return;
    fail(lua, "a " + noun(to_handle(lua, 1).kind) + "'s " + field +
                  " is a copy, so assigning to a part of it changes nothing; call one of its "
                  "methods, or keep data in `state`");
}

/// Its upvalue lists, for each kind, a table of methods and then one of fields.
int look_up(lua_State* lua) {
    const Handle::Kind kind = to_handle(lua, 1).kind;
    for (const int is_field : {0, 1}) {
        lua_rawgeti(lua, lua_upvalueindex(1), 1 + 2 * static_cast<int>(kind) + is_field);
        lua_pushvalue(lua, 2);
        if (lua_rawget(lua, -2) == LUA_TNIL) continue;
        if (is_field != 0) {
            lua_pushvalue(lua, 1);
            lua_call(lua, 1, 1);
            refuse_write_to_copy(lua);
        }
        return 1;
    }
    refuse_key(lua, kind);
}

int refuse_assignment(lua_State* lua) {
    fail(lua, "a " + noun(to_handle(lua, 1).kind) +
                  "'s fields cannot be assigned; call one of its methods, or keep data in `state`");
}

int describe(lua_State* lua) {
    const Handle handle = to_handle(lua, 1);
    if (handle.kind == Handle::Kind::none) return push(lua, "room " + room_of(lua).name());
    return push(lua, noun(handle.kind) + ' ' + std::to_string(handle.id()));
}

constexpr std::array<Function, 2> metamethods{
    {{"__newindex", refuse_assignment}, {"__tostring", describe}}};

}  // namespace

const Class& class_of(Handle::Kind kind) {
    using enum Handle::Kind;
    static const std::array classes{
        whole_class(none, room_class(), query_functions()), whole_class(body, body_class()),
        whole_class(joint, joint_class()), whole_class(player, player_class())};
    return classes[static_cast<std::size_t>(kind)];
}

void open_objects(lua_State* lua) {
    lua_newtable(lua);
    add_functions(lua, metamethods);
    set_field(lua, "__metatable", false);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (std::size_t kind = 0; kind < handle_kinds.size(); ++kind) {
        const Class& type = class_of(static_cast<Handle::Kind>(kind));
        for (const auto functions : {std::span(type.methods), std::span(type.fields)}) {
            lua_newtable(lua);
            add_functions(lua, functions, call_member);
            lua_rawseti(lua, -2, ++count);
        }
    }
    lua_pushcclosure(lua, look_up, 1);
    lua_setfield(lua, -2, "__index");

    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, object_type);

    // All light userdata share one metatable.
    lua_pushlightuserdata(lua, nullptr);
    lua_pushvalue(lua, -2);
    lua_setmetatable(lua, -2);
    lua_newtable(lua);
    lua_pushvalue(lua, -3);
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "room");
    lua_pop(lua, 2);
}

}  // namespace fulcrum::lua
