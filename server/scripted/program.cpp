#include <fulcrum/scripted/program.hpp>

#include <algorithm>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/scripted/lua_data.hpp>

#include "scripted/call.hpp"

namespace fulcrum::scripted {
namespace {

constexpr std::size_t max_memory = std::size_t{2} << 20;
constexpr lua::Usage budget_to_load{1'000'000, std::chrono::milliseconds(200)};
constexpr std::chrono::milliseconds time_per_call{100};
constexpr std::size_t max_error_bytes = 1000;
constexpr int state_parameter = 2;  // From 0.
/// Past this many, the list of handles is begun afresh. See `Sandbox::handles`.
constexpr std::size_t max_kept_handles = 64;

const Class& class_in(lua_State* lua, int upvalue) {
    return *static_cast<const Class*>(lua_touserdata(lua, lua_upvalueindex(upvalue)));
}

void push_pointer(lua_State* lua, const void* address) {
    lua_pushlightuserdata(lua, const_cast<void*>(address));  // NOLINT(*-const-cast): only read
}

std::string_view key_of(lua_State* lua) {
    return lua_type(lua, 2) == LUA_TSTRING ? lua::view(lua, 2) : "?";
}

/// The field's name is the second argument, and its value is on top of the stack.
void refuse_write_to_copy(lua_State* lua) {
    const lua::CopyWrites& writes = ControllerSandbox::of(lua).copy_writes;
    lua_Debug caller{};
    if (writes.empty() || !lua_istable(lua, -1) || lua_getstack(lua, 1, &caller) == 0) return;
    lua_getinfo(lua, "l", &caller);
    const std::string field(key_of(lua));
    if (!writes.contains({caller.currentline, field})) return;
    fail(lua,
         field + (field == "params" ? " are the rules' to set"
                                    : " is a copy, so assigning to a part of it does nothing"));
}

/// Its upvalues are the class, and a table of its methods and of the addresses of its fields.
int look_up(lua_State* lua) {
    lua_pushvalue(lua, 2);
    const int type = lua_rawget(lua, lua_upvalueindex(2));
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TNIL) {
        const Class& kind = class_in(lua, 1);
        std::vector<std::string_view> names;
        for (const auto list : {kind.fields, kind.methods}) {
            for (const Function& member : list) names.emplace_back(member.name);
        }
        fail(lua, std::string("in a controller, ") + kind.noun + " has no " +
                      in_quotes(key_of(lua)) + did_you_mean(key_of(lua), names));
    }
    const auto& field = *static_cast<const Function*>(lua_touserdata(lua, -1));
    lua::charge(lua, field.cost);
    field.call(lua);
    refuse_write_to_copy(lua);
    return 1;
}

int refuse_assignment(lua_State* lua) {
    fail(lua, "cannot assign to " + in_quotes(key_of(lua)) + " of " + class_in(lua, 1).noun +
                  "; call a method to act on it, and keep data in `state`");
}

/// Of the value on top of the stack.
void set_class(lua_State* lua, const Class& kind) {
    lua_newtable(lua);
    push_pointer(lua, &kind);
    lua_newtable(lua);
    lua::add_functions(lua, kind.methods);
    for (const Function& field : kind.fields) {
        push_pointer(lua, &field);
        lua_setfield(lua, -2, field.name);
    }
    lua_pushcclosure(lua, look_up, 2);
    lua_setfield(lua, -2, "__index");
    push_pointer(lua, &kind);
    lua_pushcclosure(lua, kind.assign ? kind.assign : refuse_assignment, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
}

int show_body(lua_State* lua) {
    return push(lua, "body " + std::to_string(lua::to_handle(lua, 1).id()));
}

/// No global can be made once the top level has run, so a missing one is always a mistake.
int refuse_global(lua_State* lua) {
    fail(lua, "a controller has no global " + in_quotes(key_of(lua)));
}

int refuse_require(lua_State* lua) {
    fail(lua, "a controller is one file, which clients are sent, so it has no `require`");
}

class LuaProgram final : public Program {
public:
    LuaProgram(std::string file, Clock clock)
        : file_(std::move(file)),
          sandbox_(max_memory, std::move(clock), lua::Sandbox::Use::controller) {
        sandbox_.on_print = [this](const std::string& line) {
            if (sandbox_.call) sandbox_.call->tick.surroundings.print(line);
        };
    }

    Status load(std::string_view source) {
        sandbox_.copy_writes = lua::find_copy_writes(source);
        const lua::Outcome outcome = sandbox_.run(budget_to_load, [&](lua_State* lua) {
            open_environment(lua);
            const std::string name = '@' + file_;
            if (luaL_loadbufferx(lua, source.data(), source.size(), name.c_str(), "t") != LUA_OK) {
                lua_error(lua);
            }
            lua_call(lua, 0, 1);
            if (!lua_isfunction(lua, -1)) {
                fail(lua, "must end with `return function(body, input, state, dt) ... end`");
            }
            lua::refuse_new_value(lua, -1, state_parameter);
            lua::freeze(lua, -1);
            function_ = luaL_ref(lua, LUA_REGISTRYINDEX);
            close_globals(lua);
        });
        return outcome.error ? Error{"", describe(*outcome.error)} : Status{};
    }

    Outcome run(const Tick& tick, Memory& memory) override {
        if (sandbox_.handles.size() > max_kept_handles) {
            sandbox_.handles.clear();
            sandbox_.params.reset();
        }
        Call call{tick, memory, tick.input};
        sandbox_.call = &call;
        sandbox_.random_state = memory.random;
        const lua::Outcome ran = sandbox_.run({max_instructions, time_per_call},
                                              [this](lua_State* lua) { call_function(lua); });
        sandbox_.call = nullptr;
        memory.random = sandbox_.random_state;
        memory.buttons = tick.input.buttons;

        Outcome outcome{.lacked_body = call.lacked_body, .overran = ran.overran};
        if (!ran.error) {
            const Status made = call.commit();
            if (!made) outcome.refusal = describe("spawn: " + made.error().message());
            return outcome;
        }
        outcome.error = describe(*ran.error);
        if (tick.base && !call.has_driven) (void)call.drive(tick.input, nullptr);
        return outcome;
    }

private:
    void open_environment(lua_State* lua) {
        lua::open_pure_library(lua);
        lua::open_vectors(lua);
        lua_register(lua, "require", refuse_require);

        lua_pushlightuserdata(lua, nullptr);
        set_class(lua, body_class);
        lua_getmetatable(lua, -1);
        lua_pushcfunction(lua, show_body);
        lua_setfield(lua, -2, "__tostring");
        lua_pop(lua, 2);

        lua_newuserdatauv(lua, 0, 0);
        set_class(lua, room_class);
        lua_setglobal(lua, "room");
        lua_newuserdatauv(lua, 0, 0);
        set_class(lua, input_class);
        input_ = luaL_ref(lua, LUA_REGISTRYINDEX);
    }

    static void close_globals(lua_State* lua) {
        lua_pushglobaltable(lua);
        lua::freeze(lua, -1);
        lua_newtable(lua);
        lua_pushcfunction(lua, refuse_global);
        lua_setfield(lua, -2, "__index");
        lua_setmetatable(lua, -2);
        // A string's methods can be reached even if the top level has dropped the global.
        lua_pushliteral(lua, "");
        lua_getmetatable(lua, -1);
        lua::freeze(lua, -1);
    }

    void call_function(lua_State* lua) const {
        const Call& call = *sandbox_.call;
        push_table(lua, call.memory.state);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, function_);
        push(lua, call.tick.body);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, input_);
        lua_pushvalue(lua, 1);
        push(lua, 1 / double{call.tick.surroundings.world().def().tick_rate});
        lua_call(lua, 4, 0);
        call.memory.state = table_to_data({lua, 1, "state"}, max_state_bytes);
    }

    /// Makes sure that an error names the file. Lua cuts a long path down to its end.
    [[nodiscard]] std::string describe(const std::string& error) const {
        const bool named = error.starts_with(file_ + ':') || error.starts_with("...");
        return printable(named ? error : file_ + ": " + error, max_error_bytes);
    }

    std::string file_;
    ControllerSandbox sandbox_;
    int function_ = LUA_NOREF, input_ = LUA_NOREF;
};

}  // namespace

Status Call::drive(const Input& given, const ControllerDef* settings) {
    const Result<ControlReport> report = tick.surroundings.drive(given, settings);
    if (!report) return report.error();
    memory.status = static_cast<std::uint8_t>(report->status.flags());
    has_driven = true;
    return {};
}

Status Call::commit() {
    Status first;
    for (SpawnRequest& request : spawns) {
        request.serial = memory.spawns + 1;
        const Status made = tick.surroundings.spawn(request);
        if (made) ++memory.spawns;
        if (first) first = made;
    }
    for (const auto& [name, data] : effects) {
        tick.surroundings.raise(name, data);
        ++memory.effects;
    }
    return first;
}

Call& call_of(lua_State* lua) {
    Call* call = ControllerSandbox::of(lua).call;
    if (!call) fail(lua, "`room` can be used only within the function that the script returns");
    return *call;
}

Result<std::shared_ptr<Program>> Program::load(const std::string& file, std::string_view source,
                                               Clock clock) {
    if (source.size() > max_source_bytes) {
        return Error{file, "a controller's script may have at most " +
                               std::to_string(max_source_bytes) + " bytes"};
    }
    // As Lua does for a file, pass over a first line such as "#!/usr/bin/lua".
    if (source.starts_with('#')) source.remove_prefix(std::min(source.find('\n'), source.size()));
    auto program = std::make_shared<LuaProgram>(file, std::move(clock));
    if (const Status loaded = program->load(source); !loaded) return loaded.error();
    return std::shared_ptr<Program>(std::move(program));
}

}  // namespace fulcrum::scripted
