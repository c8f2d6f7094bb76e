// Calls the scripts of a room's controllers. All that they do to the world passes the gate.
#include <algorithm>

#include <fulcrum/scripted/program.hpp>

#include "room/scripts/scripts.hpp"
#include "room/state/fault_log.hpp"

namespace fulcrum::room {

class ScriptRunner {
public:
    /// What the rules have yet to be handed: a spawn, or else an effect.
    struct Notice {
        BodyId spawned{};
        ScriptEffect effect;
        Bytes data;
    };

    std::map<std::string, std::shared_ptr<scripted::Program>, std::less<>> programs;  ///< By file.
    FaultLog faults;
    std::vector<Notice> notices;
    std::vector<BodyId> turns;
};

namespace {

class RoomSurroundings final : public scripted::Surroundings {
public:
    RoomSurroundings(Room& room, BodyId body, ScriptedBody& script)
        : room_(room), state_(Access::state(room)), body_(body), script_(script) {}

    [[nodiscard]] const World& world() const override { return state_.world; }
    [[nodiscard]] BodyId local_id(BodyId body) const override {
        return exists(body) ? body : BodyId{};
    }
    [[nodiscard]] BodyId server_id(BodyId local) const override { return local; }
    [[nodiscard]] bool exists(BodyId body) const override { return state_.find(body) != nullptr; }
    [[nodiscard]] std::string_view name_of(BodyId body) const override {
        return exists(body) ? std::string_view(state_.find(body)->name) : std::string_view();
    }

    Status push(BodyId body, const Push& given) override {
        return give(command::Apply{body, given});
    }
    Status set_velocity(std::optional<Vec3> linear, std::optional<Vec3> angular) override {
        return give(command::SetVelocity{body_, linear, angular});
    }

    Result<ControlReport> drive(const Input& input, const ControllerDef* settings) override {
        command::Drive order{body_, input};
        if (settings) order.settings = *settings;
        if (const Status driven = give(std::move(order)); !driven) return driven.error();
        script_.driven = input;
        return state_.controls.at(body_).report;
    }

    Status check_prefab(std::string_view name) const override {
        const Result<const Assembly*> prefab = find_prefab(room_.scene(), name);
        return prefab ? Status{} : prefab.error();
    }

    Status spawn(const scripted::SpawnRequest& request) override {
        const Result<BodyId> made =
            make(*find_prefab(room_.scene(), request.prefab).value(), request);
        if (!made) return made.error();
        state_.scripts.spawns[made.value()] = {body_, request.last_tick, request.remove_on_contact};
        std::vector<BodyId>& spawned = script_.spawned;
        if (spawned.size() == scripted::followed_spawns) spawned.erase(spawned.begin());
        spawned.push_back(made.value());
        state_.script_runner->notices.push_back({made.value(), {body_}});
        return {};
    }

    void raise(const std::string& name, const Bytes& data) override {
        const ScriptEffect raised{body_, name, scripted::to_json(data)};
        state_.publish(effect::Announced{raised});
        state_.script_runner->notices.push_back({{}, raised, data});
    }

    void print(const std::string& line) override { room_.report({Report::Kind::print, {}, line}); }

private:
    Status give(const Command& order) {
        const Result<Made> made = room_.apply(order);
        return made ? Status{} : made.error();
    }

    /// Gives its first body.
    Result<BodyId> make(const Assembly& prefab, const scripted::SpawnRequest& request) {
        if (const SceneBody* lone = lone_body(prefab)) {
            command::Spawn order{*lone};
            order.body.def = request.place(lone->def);
            const Result<Made> made = room_.apply(std::move(order));
            return made ? Result<BodyId>(made->body) : made.error();
        }
        const Result<Spawned> made =
            room_.spawn(prefab, {request.pose, request.velocity, request.angular_velocity});
        if (!made) return made.error();
        if (made->bodies.empty()) return Error{"prefab", "has no body"};
        const BodyId first = made->bodies.front();
        if (BodyDef def = world().body_def(first).value();
            request.remove_on_contact && !std::exchange(def.contact_events, true)) {
            (void)give(command::Redefine{first, std::move(def)});
        }
        return first;
    }

    Room& room_;
    State& state_;
    BodyId body_;
    ScriptedBody& script_;
};

void call_script(Room& room, ScriptRunner& runner, BodyId body) {
    State& state = Access::state(room);
    ScriptedBody* script = find_in(state.scripts.bodies, body);
    if (!script || state.assemblies.riders.contains(body)) return;
    Control& control = state.controls.at(body);
    const auto& def = std::get<ScriptDef>(control.controller.def());
    const auto* program = find_in(runner.programs, def.file);
    if (!program) return;

    RoomSurroundings surroundings(room, body, *script);
    script->driven = {};
    control.report.clamped = false;
    script->memory.status = static_cast<std::uint8_t>(control.report.status.flags());
    state.scripts.running = body;
    const scripted::Outcome outcome = (*program)->run(
        {surroundings, state.tick() + 1, body, def.base, control.input, script->params},
        script->memory);
    state.scripts.running = {};
    if (outcome.refusal) runner.faults.report(room, *outcome.refusal);
    if (!outcome.error) return runner.faults.note_success(def.file);
    runner.faults.note_failure(room, def.file, *outcome.error, outcome.overran);
    runner.faults.report(room, *outcome.error);
}

/// On failure nothing has changed.
Status install(State& state, const std::vector<std::shared_ptr<const ScriptSource>>& sources) {
    std::vector<std::shared_ptr<scripted::Program>> programs;
    for (const auto& source : sources) {
        const auto program =
            scripted::Program::load(source->file, source->text, state.def.cpu_clock);
        if (!program) return program.error();
        programs.push_back(program.value());
    }
    if (!sources.empty() && !state.script_runner)
        state.script_runner = std::make_shared<ScriptRunner>();
    for (std::size_t i = 0; i < sources.size(); ++i) {
        state.script_runner->programs[sources[i]->file] = programs[i];
        state.scripts.sources[sources[i]->file] = sources[i];
    }
    return {};
}

}  // namespace

Status compile_scripts(Room& room) {
    State& state = Access::state(room);
    std::vector<std::shared_ptr<const ScriptSource>> sources;
    for (const auto& [file, source] : state.scripts.sources) sources.push_back(source);
    return install(state, sources);
}

Result<std::vector<std::string>> reload_scripts(Room& room, std::span<const ScriptFile> files) {
    State& state = Access::state(room);
    std::vector<std::shared_ptr<const ScriptSource>> changed;
    std::vector<std::string> names;
    for (const ScriptFile& script : files) {
        const auto* old = find_in(state.scripts.sources, script.file);
        if (old && (*old)->text == script.source) continue;
        changed.push_back(make_source(script.file, script.source));
        names.push_back(script.file);
    }
    if (const Status installed = install(state, changed); !installed) return installed.error();
    return names;
}

void run_scripts(Room& room) {
    State& state = Access::state(room);
    if (!state.script_runner) return;
    ScriptRunner& runner = *state.script_runner;
    // A script may spawn a body that has one too, whose first call is in the next tick.
    runner.turns.clear();
    for (const auto& [body, script] : state.scripts.bodies) runner.turns.push_back(body);
    for (const BodyId body : runner.turns) call_script(room, runner, body);

    for (const auto& [spawned, raised, data] : std::exchange(runner.notices, {})) {
        Rules* rules = state.def.rules.get();
        if (!rules || !state.find(raised.body)) continue;
        if (spawned == BodyId{}) {
            rules->on_script_effect(room, raised, data);
        } else if (state.find(spawned)) {
            rules->on_script_spawn(room, spawned, raised.body);
        }
    }
}

void add_script_faults(const Room& room, RulesHealth& health) {
    const ScriptRunner* runner = Access::state(room).script_runner.get();
    if (!runner) return;
    const RulesHealth own = runner->faults.health(room);
    health.errors += own.errors;
    health.overruns += own.overruns;
    if (own.status > health.status || health.last_error.empty()) health.last_error = own.last_error;
    health.status = std::max(health.status, own.status);
}

}  // namespace fulcrum::room
