// Rules that are a Lua script: its hooks, its budgets, and what becomes of its errors.
#include <algorithm>
#include <charconv>
#include <utility>

#include <fulcrum/room/rules.hpp>

#include "protocol/text.hpp"
#include "room/lua/api.hpp"
#include "scene/text.hpp"

namespace fulcrum {
namespace lua {
namespace {

constexpr std::array<std::string_view, 9> hooks{"on_start",       "on_join",    "on_leave",
                                                "on_tick",        "on_contact", "on_sensor",
                                                "on_joint_break", "on_fall",    "on_message"};

// In budgets, each of which is the scene's quotas.instructions. docs/rules.md states these.
constexpr int budgets_per_tick = 4;
constexpr int budgets_to_start = 20;
constexpr int budgets_to_save = 100;
/// Over ten times what an instruction usually takes, so that it is the count that runs out first.
constexpr std::chrono::nanoseconds time_per_instruction{200};
constexpr std::chrono::milliseconds least_time{50};
/// The script is stopped when it has run out of a budget this many times.
constexpr int max_overruns = 3;
/// s before the same error is reported again.
constexpr float quiet_time = 10;
constexpr std::size_t max_recent_errors = 32;
constexpr std::size_t max_error_bytes = 1000;

/// What a call is given when the tick's calls have been costly.
enum class Priority : std::uint8_t {
    always,   ///< A whole budget.
    normal,   ///< What is left of the tick's.
    crowded,  ///< Nothing: players can cause these at will, so it is skipped.
};

/// Gives its type. It goes past any `__index`, with which a script may forbid unknown globals.
int push_global(lua_State* lua, const char* name) {
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    const int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    return type;
}

void remove_keys(lua_State* lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

class Script final : public Rules {
public:
    explicit Script(RulesFile file) : file_(std::move(file)) {}

    Status on_start(Room& room) override {
        if (Status loaded = load(room, {}); !loaded) return loaded;
        return attempt(room, budgets_to_start, [](lua_State* lua) {
            if (push_global(lua, "on_start") != LUA_TNIL) lua_call(lua, 0, 0);
        });
    }

    Status on_resume(Room& room, std::string_view saved) override { return load(room, saved); }

    [[nodiscard]] const RulesFile* script() const override { return &file_; }

    /// The random generator's state in decimal, a space, and then `state`. Checkpoints hold this.
    Result<std::string> save(Room& room) override {
        if (!sandbox_) return Error{"rules", "have not started"};
        std::string saved;
        const Status status = attempt(room, budgets_to_save, [&](lua_State* lua) {
            const Slot state{lua, 1, "state"};
            if (push_global(lua, "state") != LUA_TTABLE) state.refuse("a table");
            saved = std::to_string(sandbox_->random_state) + ' ' + to_saved(state);
        });
        return status ? Result<std::string>(std::move(saved)) : status.error();
    }

    void on_join(Room& room, const Player& player) override {
        call(room, "on_join", Priority::always, player_handle(player.id));
    }

    void on_leave(Room& room, const Player& player) override {
        call(room, "on_leave", Priority::always, player_handle(player.id));
    }

    void on_tick(Room& room) override {
        call(room, "on_tick", Priority::normal, 1 / double{room.world().def().tick_rate});
    }

    void on_timer(Room& room, const Timer& timer) override {
        run(room, Priority::normal, [&](lua_State* lua) {
            if (push_global(lua, timer.handler.c_str()) != LUA_TFUNCTION) {
                fail(lua, "a timer's function " + scene::in_quotes(timer.handler) + " is gone");
            }
            charge(lua, std::ssize(timer.data));
            lua_call(lua, push_saved(lua, timer.data), 0);
        });
    }

    void on_message(Room& room, PlayerId sender, const CustomMessage& message) override {
        const Priority priority = sender == no_player ? Priority::always : Priority::crowded;
        call_with(room, "on_message", priority, [&](lua_State* lua) {
            push(lua, player_handle(sender));
            push(lua, message.name);
            push_json(lua, message.data);
        });
    }

    void on_contact(Room& room, const ContactEvent& event) override {
        call_with(room, "on_contact", Priority::crowded, [&](lua_State* lua) {
            push(lua, event.a);
            push(lua, event.b);
            lua_createtable(lua, 0, 4);
            set_field(lua, "began", event.began);
            set_field(lua, "point", event.point);
            set_field(lua, "normal", event.normal);
            set_field(lua, "impulse", event.impulse);
        });
    }

    void on_sensor(Room& room, const SensorEvent& event) override {
        call(room, "on_sensor", Priority::normal, event.sensor, event.visitor, event.entered);
    }

    void on_joint_break(Room& room, const JointBreakEvent& event) override {
        call(room, "on_joint_break", Priority::normal, event.joint, event.a, event.b);
    }

    void on_fall(Room& room, BodyId body) override {
        call(room, "on_fall", Priority::normal, body);
    }

private:
    using Work = std::function<void(lua_State*)>;

    Status load(Room& room, std::string_view saved) {
        const Quotas& quotas = room.scene().quotas;
        budget_ = {quotas.instructions,
                   std::max<Duration>(least_time, quotas.instructions * time_per_instruction)};
        sandbox_.emplace(quotas.memory, room.def().cpu_clock);
        sandbox_->random_state = room.scene().seed ? *room.scene().seed : room.def().seed;
        sandbox_->loading = true;
        Status status =
            attempt(room, saved.empty() ? budgets_to_start : budgets_to_save, [&](lua_State* lua) {
                open_library(lua);
                open_vectors(lua);
                open_objects(lua);
                saved.empty() ? start_afresh(lua) : start_from(lua, saved);
                warn_of_misspelt_hooks(lua);
            });
        sandbox_->loading = false;
        return status;
    }

    void run_top_level(lua_State* lua) const {
        const std::string name = '@' + file_.path.string();
        std::string_view source = file_.source;
        // As Lua does for a file, pass over a first line such as "#!/usr/bin/lua".
        if (source.starts_with('#'))
            source.remove_prefix(std::min(source.find('\n'), source.size()));
        if (luaL_loadbufferx(lua, source.data(), source.size(), name.c_str(), "t") != LUA_OK) {
            lua_error(lua);
        }
        lua_call(lua, 0, 0);
    }

    void start_afresh(lua_State* lua) const {
        lua_newtable(lua);
        lua_setglobal(lua, "state");
        run_top_level(lua);
    }

    // What was saved is laid over what the top level sets, which so serves as defaults.
    void start_from(lua_State* lua, std::string_view saved) {
        start_afresh(lua);
        constexpr int state = 1, kept = 2;
        if (push_global(lua, "state") != LUA_TTABLE) Slot{lua, state, "state"}.refuse("a table");
        // A restored room's own script needs none: it must not get back a key that it had removed.
        // They go first, as the memory may not hold both.
        if (room_of(lua).def().rules.get() == this) remove_keys(lua, state);
        const auto [rest, fault] =
            std::from_chars(saved.data(), saved.data() + saved.size(), sandbox_->random_state);
        if (fault == std::errc{}) push_saved(lua, {rest, saved.data() + saved.size()});
        if (!lua_istable(lua, kept)) fail(lua, "the saved state is not a script's");
        for (lua_pushnil(lua); lua_next(lua, kept) != 0;) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, state);
        }
    }

    void warn_of_misspelt_hooks(lua_State* lua) const {
        lua_pushglobaltable(lua);
        const lua_Integer count = push_sorted_keys(lua, -1);
        for (lua_Integer i = 1; i <= count; ++i, lua_pop(lua, 1)) {
            if (lua_rawgeti(lua, -1, i) != LUA_TSTRING) continue;
            const std::string name(view(lua, -1));
            if (!name.starts_with("on") || std::ranges::count(hooks, name) > 0) continue;
            const std::string hint = suggestion(name, hooks);
            if (hint.empty()) continue;
            room_of(lua).report(
                {Report::Kind::print,
                 {},
                 file_.path.string() + ": " + scene::in_quotes(name) + " is not a hook" + hint});
        }
    }

    /// For what is no part of a tick, and whose failure is the caller's to handle.
    Status attempt(Room& room, int budgets, const Work& work) {
        sandbox_->room = &room;
        const Outcome outcome =
            sandbox_->run({budget_.instructions * budgets, budget_.time * budgets}, work);
        if (outcome.error) return Error{"", describe(*outcome.error)};
        return {};
    }

    template <class... Arguments>
    void call(Room& room, const char* hook, Priority priority, const Arguments&... arguments) {
        call_with(room, hook, priority, [&](lua_State* lua) { (push(lua, arguments), ...); });
    }

    void call_with(Room& room, const char* hook, Priority priority, const Work& push_arguments) {
        run(room, priority, [&](lua_State* lua) {
            if (push_global(lua, hook) == LUA_TNIL) return;
            if (!lua_isfunction(lua, 1)) Slot{lua, 1, hook}.refuse("a function");
            push_arguments(lua);
            lua_call(lua, lua_gettop(lua) - 1, 0);
        });
    }

    void run(Room& room, Priority priority, const Work& work) {
        if (overruns_ >= max_overruns) return;
        if (std::exchange(tick_, room.tick()) != room.tick()) spent_ = {};
        if (priority == Priority::crowded &&
            (spent_.instructions >= budget_.instructions || spent_.time >= budget_.time)) {
            return complain(room, describe("skipped contacts or messages, as the tick had used up "
                                           "quotas.instructions"));
        }
        Effort budget = budget_;
        if (priority == Priority::normal) {
            budget = {std::min(budget.instructions,
                               budgets_per_tick * budget.instructions - spent_.instructions),
                      std::min(budget.time, budgets_per_tick * budget.time - spent_.time)};
        }
        sandbox_->room = &room;
        const Outcome outcome = sandbox_->run(budget, work);
        if (priority != Priority::always) {
            spent_.instructions += outcome.spent.instructions;
            spent_.time += outcome.spent.time;
        }
        if (outcome.error) complain(room, describe(*outcome.error));
        if (outcome.overran && ++overruns_ == max_overruns) {
            room.report(
                {Report::Kind::error,
                 {},
                 describe("stopped, after running out of a quota " + std::to_string(max_overruns) +
                          " times; the room goes on without rules")});
        }
    }

    /// Makes sure that an error names the file. Lua cuts a long path down to its end.
    [[nodiscard]] std::string describe(const std::string& error) const {
        const std::string path = file_.path.string();
        const bool named = error.starts_with(path) || error.starts_with("...");
        return protocol::printable(named ? error : path + ": " + error, max_error_bytes);
    }

    void complain(Room& room, const std::string& error) {
        const auto quiet = static_cast<std::uint64_t>(quiet_time * room.world().def().tick_rate);
        std::erase_if(recent_errors_,
                      [&](const auto& old) { return old.second + quiet <= room.tick(); });
        if (recent_errors_.size() < max_recent_errors &&
            recent_errors_.emplace(error, room.tick()).second) {
            room.report({Report::Kind::error, {}, error});
        }
    }

    RulesFile file_;
    std::optional<Sandbox> sandbox_;
    Effort budget_;
    std::uint64_t tick_ = 0;
    Effort spent_;  ///< In that tick.
    int overruns_ = 0;
    std::map<std::string, std::uint64_t> recent_errors_;  ///< With the tick of each one's report.
};

}  // namespace
}  // namespace lua

std::shared_ptr<Rules> lua_rules(RulesFile script) {
    return std::make_shared<lua::Script>(std::move(script));
}

}  // namespace fulcrum
