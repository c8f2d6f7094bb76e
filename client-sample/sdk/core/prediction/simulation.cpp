#include "client-sample/sdk/core/prediction/simulation.hpp"

#include <algorithm>
#include <utility>

#include "client-sample/sdk/core/prediction/script_runner.hpp"

namespace fulcrum::client {
namespace {

// What the world refuses here, it has refused at the server too.

void apply_rules(Simulation& simulation) {
    World& world = simulation.world;
    for (const RadialImpulse& blast : simulation.blasts) (void)world.add_radial_impulse(blast);
    for (const SimulatedBody& body : simulation.bodies) {
        for (const auto& [force, torque, mode, frame] : body.forces) {
            (void)world.add_force(body.local, force, mode, frame);
            (void)world.add_torque(body.local, torque, mode, frame);
        }
    }
}

ControlReport drive_as_player(Simulation& simulation, SimulatedBody& body, const InputLog& inputs) {
    std::vector<Push> pushes;
    const Input input = simulation.input_for(body.id, inputs, pushes);
    return body.controller->drive(simulation.world, body.local, input, pushes);
}

}  // namespace

void Simulation::run_to(std::uint64_t target, const InputLog& inputs) {
    while (tick < target) {
        if (++tick == target) {
            for (SimulatedBody& body : bodies) body.before = pose_of(body);
        }
        apply_rules(*this);
        if (!scripts.empty()) script_runner->run(*this, inputs);
        for (SimulatedBody& body : bodies) {
            if (!body.controller || runs_script_of(body.id)) continue;
            body.status = (body.mine ? drive_as_player(*this, body, inputs)
                                     : body.controller->drive(world, body.local, body.input))
                              .status;
        }
        world.step();
        end_spawns(*this);
    }
}

Input Simulation::input_for(BodyId id, const InputLog& inputs, std::vector<Push>& pushes) const {
    const auto is_for_it = [&](BodyId named) {
        return id == (named == BodyId{} ? first_body : named);
    };
    inputs.for_each_push(tick, [&](const ScheduledPush& scheduled) {
        if (is_for_it(scheduled.body)) pushes.push_back(scheduled.push);
    });
    const InputChange held = inputs.held_at(tick);
    return is_for_it(held.body) && is_finite(held.input) ? held.input : Input{};
}

SimulatedBody& Simulation::add(SimulatedBody body) {
    const auto later = std::partition_point(
        bodies.begin(), bodies.end(), [&](const SimulatedBody& one) { return one.id < body.id; });
    return *bodies.insert(later, std::move(body));
}

bool Simulation::runs_script_of(BodyId id) const {
    return std::ranges::any_of(scripts,
                               [&](const SimulatedScript& one) { return one.given->body == id; });
}

const SimulatedBody* Simulation::find(BodyId id) const {
    const auto found = std::partition_point(
        bodies.begin(), bodies.end(), [&](const SimulatedBody& body) { return body.id < id; });
    return found != bodies.end() && found->id == id ? &*found : nullptr;
}

SimulatedBody* Simulation::find(BodyId id) {
    return const_cast<SimulatedBody*>(std::as_const(*this).find(id));
}

Pose Simulation::pose_of(const SimulatedBody& body) const {
    const BodyState state = world.state(body.local).value();
    return {state.position, state.rotation};
}

}  // namespace fulcrum::client
