// What the rules see of a body that has a `script` controller.
#include <fulcrum/room/scripts.hpp>
#include <fulcrum/scripted/lua_data.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

BodyId scripted_body(lua_State* lua) {
    return as_body({lua, 1, "self (write body:method(), with a colon)"});
}

const room::ScriptedBody* script_on(lua_State* lua) {
    return room::kept_script_of(room_of(lua), scripted_body(lua));
}

/// `old`, with the keys of the second argument. Without that, it is nothing.
Bytes with_changes(lua_State* lua, ByteView old, const char* name, std::size_t max_bytes) {
    const StackValue changes{lua, 2, name};
    if (!changes.given()) return {};
    if (!lua_istable(lua, 2)) changes.refuse("a table");
    // This is bounded, and so is then the copying.
    (void)scripted::table_to_data(changes, max_bytes);
    scripted::push_table(lua, old);
    copy_entries(lua, 2, lua_gettop(lua));
    return scripted::table_to_data({lua, lua_gettop(lua), name}, max_bytes);
}

int change_script(lua_State* lua, bool is_state) {
    const room::ScriptedBody* script = script_on(lua);
    if (!script) fail(lua, "this body has no script controller");
    Room& room = room_to_change(lua);
    const Status changed =
        is_state ? room::set_script_state(
                       room, scripted_body(lua),
                       with_changes(lua, script->memory.state, "state", scripted::max_state_bytes))
                 : room::set_script_params(
                       room, scripted_body(lua),
                       with_changes(lua, script->params, "params", scripted::max_params_bytes));
    if (!changed) fail(lua, changed.error().message());
    return 0;
}

int push_script_state(lua_State* lua) {
    const room::ScriptedBody* script = script_on(lua);
    return script ? scripted::push_table(lua, script->memory.state) : push_nil(lua);
}

int push_script_params(lua_State* lua) {
    const room::ScriptedBody* script = script_on(lua);
    return script ? scripted::push_table(lua, script->params) : push_nil(lua);
}

int push_spawner(lua_State* lua) {
    const room::ScriptSpawn* origin = room::origin_of(room_of(lua), scripted_body(lua));
    return push(lua, origin ? origin->by : BodyId{});
}

}  // namespace

void add_script_members(Class& body) {
    body.fields.insert(body.fields.end(), {{"state", push_script_state, 20},
                                           {"params", push_script_params, 20},
                                           {"spawned_by", push_spawner}});
    body.methods.insert(
        body.methods.end(),
        {{"set_state", [](lua_State* lua) { return change_script(lua, true); }, 50, 2},
         {"set_params", [](lua_State* lua) { return change_script(lua, false); }, 50, 2}});
}

}  // namespace fulcrum::lua
