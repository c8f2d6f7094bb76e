#include "client-sample/sdk/core/prediction/simulation.hpp"

#include <algorithm>
#include <utility>

namespace fulcrum::client {
namespace {

// What the world refuses here, it has refused at the server too.

void apply_rules(Simulation& simulation) {
    World& world = simulation.world;
    for (const RadialImpulse& blast : simulation.blasts) (void)world.add_radial_impulse(blast);
    for (const Actor& actor : simulation.actors) {
        for (const auto& [force, torque, mode, frame] : actor.forces) {
            (void)world.add_force(actor.local, force, mode, frame);
            (void)world.add_torque(actor.local, torque, mode, frame);
        }
    }
}

void drive_as_player(Simulation& simulation, Actor& actor, const InputLog& inputs) {
    const auto is_for_it = [&](BodyId body) {
        return actor.id == (body == BodyId{} ? simulation.first_body : body);
    };
    std::vector<Push> pushes;
    inputs.for_each_push(simulation.tick, [&](const ScheduledPush& scheduled) {
        if (is_for_it(scheduled.body)) pushes.push_back(scheduled.push);
    });
    const InputChange& held = inputs.held_at(simulation.tick);
    const bool acts = is_for_it(held.body) && is_finite(held.input);
    actor.controller->drive(simulation.world, actor.local, acts ? held.input : Input{}, pushes);
}

}  // namespace

void Simulation::run_to(std::uint64_t target, const InputLog& inputs) {
    while (tick < target) {
        if (++tick == target) {
            for (Actor& actor : actors) actor.before = pose_of(actor);
        }
        apply_rules(*this);
        for (Actor& actor : actors) {
            if (!actor.controller) continue;
            if (actor.mine) {
                drive_as_player(*this, actor, inputs);
            } else {
                actor.controller->drive(world, actor.local, actor.input);
            }
        }
        world.step();
    }
}

const Actor* Simulation::find(BodyId id) const {
    const auto found = std::partition_point(actors.begin(), actors.end(),
                                            [&](const Actor& actor) { return actor.id < id; });
    return found != actors.end() && found->id == id ? &*found : nullptr;
}

Actor* Simulation::find(BodyId id) {
    return const_cast<Actor*>(std::as_const(*this).find(id));
}

Pose Simulation::pose_of(const Actor& actor) const {
    const BodyState state = world.state(actor.local).value();
    return {state.position, state.rotation};
}

}  // namespace fulcrum::client
