#include "client-sample/sdk/core/prediction/script_runner.hpp"

#include <algorithm>
#include <utility>

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

/// Of the client's time. Scripts usually take a thousandth.
constexpr double most_script_share = 0.25;
/// s by which they may run ahead of that share, since the clock also counts any stall of the
/// machine.
constexpr double most_script_debt = 0.25;
/// s. A rest is twice the last, unless the scripts have since run for the longest.
constexpr double shortest_rest = 1, longest_rest = 16;

class SimulatedSurroundings final : public scripted::Surroundings {
public:
    SimulatedSurroundings(const ScriptRunner::Parts& parts, Simulation& simulation, BodyId body)
        : parts_(parts), simulation_(simulation), body_(body) {}

    std::vector<Push> pushes;

    [[nodiscard]] const World& world() const override { return simulation_.world; }

    [[nodiscard]] BodyId local_id(BodyId body) const override {
        const SimulatedBody* simulated = simulation_.find(body);
        if (!simulated) return parts_.statics.local_id(body).value_or(BodyId{});
        return has_ended(simulated) ? BodyId{} : simulated->local;
    }

    [[nodiscard]] BodyId server_id(BodyId local) const override {
        const auto found = std::ranges::find(simulation_.bodies, local, &SimulatedBody::local);
        return found == simulation_.bodies.end() ? parts_.statics.server_id(local) : found->id;
    }

    [[nodiscard]] bool exists(BodyId body) const override {
        const SimulatedBody* simulated = simulation_.find(body);
        return simulated ? !has_ended(simulated) : parts_.replica.find(body) != nullptr;
    }

    [[nodiscard]] std::string_view name_of(BodyId body) const override {
        if (const ClientBody* told = parts_.replica.find(body)) return told->name;
        const SimulatedBody* simulated = simulation_.find(body);
        if (simulated && simulated->spawn) return simulated->spawn->prefab->looks.name;
        return {};
    }

    Status push(BodyId body, const Push& given) override {
        return apply_push(simulation_.world, local_id(body), given);
    }

    Status set_velocity(std::optional<Vec3> linear, std::optional<Vec3> angular) override {
        World& changed = simulation_.world;
        const Status status = linear ? changed.set_velocity(local_id(body_), *linear) : Status{};
        return status && angular ? changed.set_angular_velocity(local_id(body_), *angular) : status;
    }

    Result<ControlReport> drive(const Input& input, const ControllerDef* settings) override {
        SimulatedBody& body = *simulation_.find(body_);
        ControlReport report =
            body.controller->drive(simulation_.world, body.local, input, pushes, settings);
        body.status = report.status;
        return report;
    }

    Status spawn(const scripted::SpawnRequest& request) override {
        // One that the client has not been sent comes from the server, and is counted all the same.
        const ScriptPrefab* prefab = parts_.store.prefab(request.prefab);
        return prefab ? parts_.spawns.make(simulation_, body_, *prefab, request) : Status{};
    }

    void raise(const std::string& name, const Bytes& data) override {
        if (simulation_.effects.size() >= max_predicted_effects) return;
        simulation_.effects.push_back(
            {simulation_.tick - 1, {body_, name, scripted::to_json(data), true}});
    }

private:
    static bool has_ended(const SimulatedBody* body) { return body->spawn && body->spawn->ended; }

    const ScriptRunner::Parts& parts_;
    Simulation& simulation_;
    BodyId body_;
};

/// Null unless the simulation has the body, and that has a script.
const ScriptDef* script_def_of(const Simulation& simulation, BodyId id) {
    const SimulatedBody* body = simulation.find(id);
    return body && body->controller ? std::get_if<ScriptDef>(&body->controller->def()) : nullptr;
}

}  // namespace

void ScriptRunner::begin_update(double now) {
    const double elapsed = std::max(now - std::exchange(now_, now), 0.0);
    debt_ = std::max(debt_ - most_script_share * elapsed, 0.0);
}

bool ScriptRunner::reconcile(const Neighbourhood& neighbourhood, Simulation& simulation) {
    std::vector<SimulatedScript> scripts;
    if (!is_resting()) error_.clear();
    for (const SimulatedBody& body : simulation.bodies) {
        const auto told =
            std::ranges::find(neighbourhood.scripts, body.id.index, &Neighbourhood::Script::index);
        if (told == neighbourhood.scripts.end() || !body.mine ||
            !script_def_of(simulation, body.id))
            continue;
        std::shared_ptr<const BodyScript> given = parts_.store.script(body.id);
        if (given && load(*given->source)) scripts.push_back({std::move(given), told->memory});
    }
    simulation.script_runner = this;
    if (scripts == simulation.scripts) return false;
    simulation.scripts = std::move(scripts);
    return true;
}

bool ScriptRunner::load(ScriptSource& source) {
    if (!source.program && !is_resting()) {
        const auto start = read_clock();
        source.program = scripted::Program::load(source.file, source.text, clock_);
        if (!*source.program) {
            // It may only have run out of time, so it is tried again.
            rest(source.program->error().message());
            source.program.reset();
        }
        count_time(start, source);
    }
    return !is_resting();
}

void ScriptRunner::run(Simulation& simulation, const InputLog& inputs) {
    for (auto& [given, memory] : simulation.scripts) {
        const ScriptDef* def = script_def_of(simulation, given->body);
        if (!def || is_resting()) continue;
        // A spawn moves the simulation's bodies, and `def` with them.
        const std::optional<BuiltInDef> base = def->base;
        SimulatedSurroundings surroundings(parts_, simulation, given->body);
        const Input input = simulation.input_for(given->body, inputs, surroundings.pushes);
        const auto start = read_clock();
        const scripted::Outcome outcome = given->source->program->value()->run(
            {surroundings, simulation.tick, given->body, base, input, given->params}, memory);
        if (outcome.error && !outcome.lacked_body) rest(*outcome.error);
        count_time(start, *given->source);
    }
}

bool ScriptRunner::can_predict(const Simulation& simulation) const {
    return !script_def_of(simulation, simulation.first_body) ||
           (!is_resting() && simulation.runs_script_of(simulation.first_body));
}

std::chrono::nanoseconds ScriptRunner::read_clock() const {
    return clock_ ? clock_() : std::chrono::nanoseconds();
}

void ScriptRunner::count_time(std::chrono::nanoseconds start, const ScriptSource& source) {
    debt_ += std::chrono::duration<double>(read_clock() - start).count();
    if (debt_ > most_script_debt && !is_resting()) rest(source.file + ": is too slow to run here");
}

void ScriptRunner::rest(const std::string& error) {
    const bool is_again = now_ < resume_at_ + longest_rest;
    last_rest_ = std::clamp(is_again ? 2 * last_rest_ : 0, shortest_rest, longest_rest);
    resume_at_ = now_ + last_rest_;
    error_ = error;
}

}  // namespace fulcrum::client
