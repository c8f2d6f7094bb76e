// Rules that are a Lua script: its hooks, its budgets, and what becomes of its errors.
#include <algorithm>
#include <utility>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/room/rules.hpp>
#include <fulcrum/room/storage/checkpoint.hpp>
#include <fulcrum/script/default_tables.hpp>
#include <fulcrum/scripted/lua_data.hpp>

#include "room/lua/bindings/bindings.hpp"
#include "room/lua/bindings/extras.hpp"
#include "room/lua/modules.hpp"
#include "room/lua/saving/saved_script.hpp"
#include "room/lua/saving/variables.hpp"
#include "room/state/fault_log.hpp"

namespace fulcrum {
namespace lua {
namespace {

constexpr std::array<std::string_view, 12> hooks{
    "on_start",  "on_join",        "on_reconnect", "on_leave",   "on_tick",   "on_contact",
    "on_sensor", "on_joint_break", "on_fall",      "on_message", "on_effect", "on_spawn"};

// In budgets, each of which is the scene's quotas.instructions. docs/rules.md states these.
constexpr int budgets_to_start = 20;
constexpr int budgets_to_save = 100;
/// Over ten times what an instruction usually takes, so that it is the count that runs out first.
constexpr std::chrono::nanoseconds time_per_instruction{200};
constexpr std::chrono::milliseconds least_time{50};
/// For looking through the variables outside `state`, which every checkpoint does within a tick.
constexpr Usage budget_for_variables{2'000'000, std::chrono::seconds(1)};
constexpr std::size_t max_error_bytes = 1000;

/// Gives its type. It goes past any `__index`, with which a script may forbid unknown globals.
int push_global(lua_State* lua, const char* name) {
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    const int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    return type;
}

StackValue push_state(lua_State* lua) {
    const int type = push_global(lua, "state");
    const StackValue state{lua, lua_gettop(lua), "state"};
    if (type != LUA_TTABLE) state.refuse("a table");
    return state;
}

class Script final : public Rules {
public:
    explicit Script(RulesFile file)
        : file_(std::move(file)), digest_(std::to_string(storage::digest_of(file_))) {}

    Status on_start(Room& room) override {
        if (Status loaded = run_top_level(room, file_.source, {}, Recall::motion); !loaded)
            return loaded;
        with_variables(room, name_variables_tables);
        return attempt(room, [](lua_State* lua) {
            if (push_global(lua, "on_start") != LUA_TNIL) lua_call(lua, 0, 0);
        });
    }

    Status on_resume(Room& room, std::string_view text) override {
        if (text.empty()) return run_top_level(room, file_.source, {}, Recall::motion);
        const std::optional<SavedScript> saved = SavedScript::parse(text);
        if (!saved) return Error{"", describe(not_a_script)};

        // To take its variables back, a script must make its scopes just as it first did.
        const bool is_restart = is_installed(room) && saved->variables_of == digest_;
        Status ran = run_top_level(room, file_.source, saved->answers,
                                   is_restart ? Recall::everything : Recall::motion);
        if (!ran && !is_restart && !saved->answers.empty()) {
            ran = run_top_level(room, file_.source, saved->answers, Recall::everything);
        }
        if (ran) return restore_state(room, *saved, is_restart);
        if (!is_installed(room)) return ran;

        // There are no old rules to keep, and the match must not be lost with the script.
        if (Status empty = run_top_level(room, {}, {}, Recall::motion); !empty) return empty;
        answers_ = saved->answers;
        default_keys_ = saved->default_keys;
        running_ = keeps_variables_ = false;
        const std::string error =
            ran.error().message() + "; the rules are stopped until they are reloaded";
        faults_.note_failure(room, "the top level", error, false);
        faults_.report(room, error);
        return restore_state(room, *saved, false);
    }

    Result<std::string> save(Room& room) override {
        constexpr std::string_view task = "saving state";
        Result<std::string> saved = save_with(room, to_saved_state);
        saved ? faults_.note_success(task)
              : faults_.note_failure(room, task, saved.error().message(), false);
        return saved;
    }

    Result<std::string> salvage(Room& room) override { return save_with(room, to_salvaged_state); }

    [[nodiscard]] const RulesFile* script() const override { return &file_; }
    [[nodiscard]] RulesEffort effort() const override { return effort_; }
    [[nodiscard]] bool is_running() const override { return running_; }

    [[nodiscard]] RulesHealth health(const Room& room) const override {
        RulesHealth health = faults_.health(room);
        if (!running_) health.status = RulesHealth::Status::stopped;
        return health;
    }

    void on_join(Room& room, const Player& player) override {
        call(room, "on_join", player_handle(player.id));
    }

    void on_reconnect(Room& room, const Player& player, bool replaced) override {
        call(room, "on_reconnect", player_handle(player.id), replaced);
    }

    void on_leave(Room& room, const Player& player) override {
        call(room, "on_leave", player_handle(player.id), room.is_dismissing());
    }

    void on_tick(Room& room) override {
        call(room, "on_tick", 1 / double{room.world().def().tick_rate});
    }

    void on_timer(Room& room, const Timer& timer) override {
        run(room, timer.handler, [&](lua_State* lua) {
            if (push_global(lua, timer.handler.c_str()) != LUA_TFUNCTION) {
                fail(lua,
                     "the rules have no global function " + in_quotes(timer.handler) + " to call");
            }
            charge(lua, std::ssize(timer.data));
            lua_call(lua, push_saved(lua, timer.data), 0);
        });
    }

    void on_message(Room& room, PlayerId sender, const CustomMessage& message) override {
        call_with(room, "on_message", [&](lua_State* lua) {
            push(lua, player_handle(sender));
            push(lua, message.name);
            push_json(lua, message.data);
        });
    }

    [[nodiscard]] bool reads_messages(Room& room) override {
        bool defined = true;
        (void)attempt_with_headroom(
            room, [&](lua_State* lua) { defined = push_global(lua, "on_message") != LUA_TNIL; });
        return defined;
    }

    void on_script_spawn(Room& room, BodyId spawned, BodyId by) override {
        call(room, "on_spawn", spawned, by);
    }

    void on_script_effect(Room& room, const ScriptEffect& raised, ByteView data) override {
        call_with(room, "on_effect", [&](lua_State* lua) {
            push(lua, raised.body);
            push(lua, raised.name);
            scripted::push_data(lua, data);
        });
    }

    void on_contact(Room& room, const ContactEvent& event) override {
        call_with(room, "on_contact", [&](lua_State* lua) {
            push(lua, event.a);
            push(lua, event.b);
            lua_createtable(lua, 0, 4);
            set_field(lua, "began", event.began);
            set_field(lua, "point", event.point);
            set_field(lua, "normal", event.normal);
            set_field(lua, "impulse", event.impulse);
            set_spot(lua, event.child_a, event.part_a, event.material_a, "_a");
            set_spot(lua, event.child_b, event.part_b, event.material_b, "_b");
        });
    }

    void on_sensor(Room& room, const SensorEvent& event) override {
        call(room, "on_sensor", event.sensor, event.visitor, event.entered);
    }

    void on_joint_break(Room& room, const JointBreakEvent& event) override {
        call(room, "on_joint_break", event.joint, event.a, event.b);
    }

    void on_fall(Room& room, BodyId body) override { call(room, "on_fall", body); }

private:
    using Work = std::function<void(lua_State*)>;
    using Recall = TopLevel::Recall;

    static constexpr std::string_view variables_key = SavedScript::variables_key;
    static constexpr const char* not_a_script = "the saved state is not a script's";

    /// False for a script that is being tried as a reload.
    [[nodiscard]] bool is_installed(const Room& room) const {
        return room.def().rules.get() == this;
    }

    /// In a new sandbox.
    Status run_top_level(Room& room, std::string_view source, const Answers& earlier,
                         Recall recall) {
        const Quotas& quotas = room.scene().quotas;
        budget_ = {quotas.instructions,
                   std::max<CpuTime>(least_time, quotas.instructions * time_per_instruction)};
        sandbox_.emplace(quotas.memory, room.def().cpu_clock);
        sandbox_->random_state = room.scene().seed ? *room.scene().seed : room.def().seed;

        TopLevel top_level(earlier, recall);
        sandbox_->top_level = &top_level;
        Status status = attempt(room, [&](lua_State* lua) {
            open_library(lua);
            open_vectors(lua);
            open_objects(lua);
            lua_newtable(lua);
            lua_setglobal(lua, "state");
            open_modules(lua, file_);
            push_chunk(lua, file_.path, source);
            lua_call(lua, 0, 0);
            warn_of_misspelt_hooks(lua);
        });
        sandbox_->top_level = nullptr;
        answers_ = std::move(top_level.given());
        if (!status) return status;
        with_variables(room, find_scopes);
        return attempt_with_headroom(room, [&](lua_State* lua) {
            if (push_global(lua, "state") != LUA_TTABLE) return;
            name_default_tables(lua, 1);
            default_keys_ = save_keys(lua, 1);
        });
    }

    Result<std::string> save_with(Room& room, std::string (*write_state)(const StackValue&)) {
        if (!sandbox_) return Error{"rules", "have not started"};
        SavedScript saved{.random_state = sandbox_->random_state,
                          .answers = answers_,
                          .default_keys = default_keys_};
        with_variables(room, [&](lua_State* lua) {
            if (push_global(lua, "state") != LUA_TTABLE) return;
            push(lua, variables_key);
            const std::string lost = push_variables(lua);
            lua_rawset(lua, 1);
            saved.variables_of = digest_;
            if (lost.empty() || std::exchange(has_lost_function_, true)) return;
            warn(room, in_quotes(lost) +
                           " holds a function that was made in play, which a restart would lose; "
                           "define it at the top level");
        });
        const Status status = attempt_with_headroom(room, [&](lua_State* lua) {
            // What is no table has nothing to salvage.
            const bool is_empty =
                write_state == to_salvaged_state && push_global(lua, "state") != LUA_TTABLE;
            if (is_empty) lua_newtable(lua);
            const StackValue state =
                is_empty ? StackValue{lua, lua_gettop(lua), "state"} : push_state(lua);
            saved.state = write_state(state);
            saved.extras = save_changed_extras(lua);
        });
        (void)attempt_with_headroom(room, [](lua_State* lua) {
            if (push_global(lua, "state") == LUA_TTABLE) take_variables(lua, 1);
        });
        return status ? Result<std::string>(saved.text()) : status.error();
    }

    void with_variables(Room& room, const Work& work) {
        if (!keeps_variables_) return;
        keeps_variables_ = !sandbox_->in(room).run_with_headroom(budget_for_variables, work).error;
        if (!keeps_variables_)
            warn(room,
                 "has too much outside `state` for a checkpoint to keep; only `state` will outlast "
                 "a restart");
    }

    void warn(Room& room, const std::string& text) const {
        room.report({Report::Kind::print, {}, file_.path.string() + ": " + text});
    }

    /// Removes the variables from the table at `state`, and pushes them.
    static void take_variables(lua_State* lua, int state) {
        push(lua, variables_key);
        if (lua_rawget(lua, state) == LUA_TNIL) return;
        push(lua, variables_key);
        lua_pushnil(lua);
        lua_rawset(lua, state);
    }

    /// What was saved is laid over what the top level has set, which so serves as defaults.
    Status restore_state(Room& room, const SavedScript& saved, bool is_restart) {
        sandbox_->random_state = saved.random_state;
        if (is_restart) with_variables(room, name_variables_tables);
        Status status = attempt_with_headroom(room, [&](lua_State* lua) {
            const int state = push_state(lua).index, kept = state + 1;
            // The script that saved it needs none: it must not get back a key that it removed.
            const bool replaces = is_installed(room) || saved.variables_of == digest_;
            push_saved(lua, saved.state, replaces ? state : 0);
            if (!lua_istable(lua, kept)) fail(lua, not_a_script);
            take_variables(lua, kept);
            if (!replaces) {
                remove_keys(lua, state, saved.default_keys);
                copy_entries(lua, kept, state);
            }
            if (is_restart) restore_variables(lua, kept + 1);
            for (const std::string& extras : saved.extras) restore_extras(lua, extras);
        });
        if (!is_restart) with_variables(room, name_variables_tables);
        sandbox_->accept_present_memory();
        return status;
    }

    void warn_of_misspelt_hooks(lua_State* lua) const {
        lua_pushglobaltable(lua);
        const lua_Integer count = push_sorted_keys(lua, -1);
        for (lua_Integer i = 1; i <= count; ++i, lua_pop(lua, 1)) {
            if (lua_rawgeti(lua, -1, i) != LUA_TSTRING) continue;
            const std::string name(view(lua, -1));
            if (!name.starts_with("on") || std::ranges::count(hooks, name) > 0) continue;
            const std::string hint = did_you_mean(name, hooks);
            if (hint.empty()) continue;
            warn(room_of(lua), in_quotes(name) + " is not a hook" + hint);
        }
    }

    [[nodiscard]] Usage budgets(int count) const {
        return {budget_.instructions * count, budget_.time * count};
    }

    [[nodiscard]] Status status_of(const Outcome& outcome) const {
        return outcome.error ? Error{"", describe(*outcome.error)} : Status{};
    }

    // These two are for what is no part of a tick, and whose failure is the caller's to handle.

    Status attempt(Room& room, const Work& work) {
        return status_of(sandbox_->in(room).run(budgets(budgets_to_start), work));
    }

    /// For saving and restoring.
    Status attempt_with_headroom(Room& room, const Work& work) {
        Usage budget = budgets(budgets_to_save);
        budget.instructions += 2 * budget_for_variables.instructions;
        return status_of(sandbox_->in(room).run_with_headroom(budget, work));
    }

    template <class... Arguments>
    void call(Room& room, const char* hook, const Arguments&... arguments) {
        call_with(room, hook, [&](lua_State* lua) { (push(lua, arguments), ...); });
    }

    void call_with(Room& room, const char* hook, const Work& push_arguments) {
        const RulesEffort before = effort_;
        bool defined = false;
        run(room, hook, [&](lua_State* lua) {
            defined = push_global(lua, hook) != LUA_TNIL;
            if (!defined) return;
            if (!lua_isfunction(lua, 1)) StackValue{lua, 1, hook}.refuse("a function");
            push_arguments(lua);
            lua_call(lua, lua_gettop(lua) - 1, 0);
        });
        // Events for which there is no hook must not wait.
        if (!defined) effort_ = before;
    }

    void run(Room& room, std::string_view hook, const Work& work) {
        if (!running_) return;
        const Outcome outcome = sandbox_->in(room).run(budget_, work);
        effort_.instructions += static_cast<double>(outcome.spent.instructions) /
                                static_cast<double>(budget_.instructions);
        effort_.time += std::chrono::duration<double>(outcome.spent.time) / budget_.time;
        if (!outcome.error) return faults_.note_success(hook);
        const std::string error = describe(*outcome.error);
        faults_.note_failure(room, hook, error, outcome.overran);
        faults_.report(room, error);
    }

    /// Makes sure that an error names a file.
    [[nodiscard]] std::string describe(const std::string& error) const {
        const bool named = names_a_file(error, file_);
        return printable(named ? error : file_.path.string() + ": " + error, max_error_bytes);
    }

    RulesFile file_;
    const std::string digest_;
    std::optional<RoomSandbox> sandbox_;
    Usage budget_;
    RulesEffort effort_;
    Answers answers_;           ///< Those that the top level was given.
    std::string default_keys_;  ///< Those that it gave `state`.
    bool running_ = true;
    bool keeps_variables_ = true;
    bool has_lost_function_ = false;  ///< It has been reported.
    room::FaultLog faults_;
};

}  // namespace
}  // namespace lua

std::shared_ptr<Rules> lua_rules(RulesFile script) {
    return std::make_shared<lua::Script>(std::move(script));
}

}  // namespace fulcrum
