#include "client-sample/sdk/core/prediction/predicted_spawns.hpp"

#include <algorithm>

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

/// s after which a body that the server has made, and has not sent, is taken to be out of view.
constexpr float longest_provisional = 2;

const Neighbourhood::Script* told_of(const Neighbourhood& neighbourhood, std::uint32_t index) {
    const auto found =
        std::ranges::find(neighbourhood.scripts, index, &Neighbourhood::Script::index);
    return found == neighbourhood.scripts.end() ? nullptr : &*found;
}

bool server_has(const Neighbourhood& neighbourhood, const SimulatedSpawn& spawn) {
    const Neighbourhood::Script* told = told_of(neighbourhood, spawn.by.index);
    if (!told) return false;
    const std::uint32_t later = told->memory.spawns - spawn.serial;
    return later < scripted::followed_spawns && (told->spawns_left >> later & 1) != 0;
}

bool has_hit(const Simulation& simulation, const SimulatedBody& body) {
    const SimulatedBody* by = simulation.find(body.spawn->by);
    return std::ranges::any_of(simulation.world.events().contacts, [&](const ContactEvent& event) {
        if (!event.began || (event.a != body.local && event.b != body.local)) return false;
        return !by || (event.a != by->local && event.b != by->local);
    });
}

}  // namespace

Status PredictedSpawns::make(Simulation& simulation, BodyId by, const ScriptPrefab& prefab,
                             const scripted::SpawnRequest& request) const {
    SimulatedBody body{.id = {provisional_index(by.index, request.serial), prefab.number},
                       .rounded = false,
                       .arrival = Arrival::complete,
                       .made_at = simulation.tick};
    body.spawn = {by, request.serial, &prefab, request.last_tick, request.remove_on_contact};
    for (const Binding& binding : bindings_) {
        if (binding.by != by.index || binding.serial != request.serial) continue;
        body.id = binding.id;
        body.teleports = binding.teleports;
        body.spawn->provisional = false;
    }
    if (simulation.find(body.id) || simulation.bodies.size() >= max_simulated_bodies) return {};
    const BodyDef def = request.place(prefab.def);
    const Result<BodyId> made = simulation.world.create_body(def);
    if (!made) return made.error();
    body.local = made.value();
    body.before = {def.position, def.rotation};
    simulation.add(std::move(body));
    return {};
}

void PredictedSpawns::receive(const fb::Update& update, Simulation& confirmed,
                              Simulation& present) {
    wire::for_each(update.spawns(), [&](const fb::Spawn& in) {
        if (!in.origin() || bindings_.size() == max_members) return;
        const Binding& binding = bindings_.emplace_back(Binding{
            in.origin()->by(), in.origin()->serial(), wire::read(in.body()), in.teleports()});
        for (Simulation* simulation : {&confirmed, &present}) {
            const auto found =
                std::ranges::find_if(simulation->bodies, [&](const SimulatedBody& one) {
                    return one.is_provisional() && one.spawn->by.index == binding.by &&
                           one.spawn->serial == binding.serial;
                });
            if (found == simulation->bodies.end() || simulation->find(binding.id)) continue;
            SimulatedBody body = std::move(*found);
            simulation->bodies.erase(found);
            view_.rename(body.id, binding.id);
            body.id = binding.id;
            body.teleports = binding.teleports;
            body.spawn->provisional = false;
            simulation->add(std::move(body));
        }
    });
}

bool PredictedSpawns::settle(const Neighbourhood& neighbourhood, Simulation& confirmed) {
    std::erase_if(bindings_, [&](const Binding& binding) {
        const Neighbourhood::Script* told = told_of(neighbourhood, binding.by);
        return !told || told->memory.spawns >= binding.serial || !definitions_.body(binding.id);
    });
    World& world = confirmed.world;
    const auto patience = static_cast<std::uint64_t>(longest_provisional * world.def().tick_rate);
    bool changed =
        0 < std::erase_if(confirmed.bodies, [&](const SimulatedBody& body) {
            if (!body.is_provisional()) return false;
            if (server_has(neighbourhood, *body.spawn) && confirmed.tick <= body.made_at + patience)
                return false;
            (void)world.destroy_body(body.local);
            return true;
        });
    for (SimulatedBody& body : confirmed.bodies) changed |= adopt(body, world);
    return changed;
}

/// The rules may have changed it as it was made. The reconciler would round its state as well.
bool PredictedSpawns::adopt(SimulatedBody& body, World& world) const {
    if (!body.spawn || body.spawn->provisional || body.spawn->ended || body.revision != 0)
        return false;
    const DefinitionStore::Body* definition = definitions_.body(body.id);
    const ClientBody* told = replica_.find(body.id);
    if (!definition || !told || !told->shape || told->controller) return false;
    const BodyState state = world.state(body.local).value();
    BodyDef def = definition->def;
    def.shape = *told->shape;
    def.position = state.position, def.rotation = state.rotation;
    def.velocity = state.velocity, def.angular_velocity = state.angular_velocity;
    def.contact_events = body.spawn->remove_on_contact;
    if (!world.redefine_body(body.local, def)) return false;
    body.revision = definition->revision;
    return true;
}

void PredictedSpawns::keep_listed(Simulation& confirmed) {
    for (SimulatedBody& body : confirmed.bodies) {
        if (!body.spawn) continue;
        // The reconciler has made it anew, so it has not ended at the server.
        if (body.spawn->ended && body.revision != 0) {
            body.spawn.reset();
        } else if (body.spawn->provisional || body.spawn->ended) {
            body.listed = true;
        }
    }
}

void PredictedSpawns::show(const Simulation* present) {
    std::erase_if(shown_, [&](BodyId id) {
        if (present && present->find(id) && replica_.find(id)) return false;
        replica_.remove_provisional(id);
        return true;
    });
    if (!present) return;
    for (const SimulatedBody& body : present->bodies) {
        if (!body.is_provisional() || replica_.find(body.id)) continue;
        ClientBody looks = body.spawn->prefab->looks;
        looks.id = body.id;
        looks.pose = body.before;
        if (!replica_.add_provisional(std::move(looks))) continue;
        shown_.push_back(body.id);
        view_.show_at_once(body.id);
    }
}

void end_spawns(Simulation& simulation) {
    std::vector<SimulatedBody*> ending;
    for (SimulatedBody& body : simulation.bodies) {
        if (!body.spawn || body.spawn->ended) continue;
        if (simulation.tick >= body.spawn->last_tick ||
            (body.spawn->remove_on_contact && has_hit(simulation, body))) {
            ending.push_back(&body);
        }
    }
    for (SimulatedBody* body : ending) {
        const Pose pose = simulation.pose_of(*body);
        const BodyDef inert{.type = BodyType::kinematic,
                            .shape = Sphere{0.01f},
                            .position = pose.position,
                            .rotation = pose.rotation,
                            .filter = {0, 0}};
        (void)simulation.world.redefine_body(body->local, inert);
        body->spawn->ended = true;
        body->revision = 0;
    }
}

}  // namespace fulcrum::client
