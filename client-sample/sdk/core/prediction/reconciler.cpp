#include "client-sample/sdk/core/prediction/reconciler.hpp"

#include <algorithm>
#include <tuple>

#include "client-sample/sdk/core/prediction/limits.hpp"
#include "client-sample/sdk/core/replica/pose_blend.hpp"

namespace fulcrum::client {
namespace {

// Differences that add up to less than 0.1 mm in a replay of 0.2 s, even at a car's speed.
constexpr float position_tolerance = 1e-5f;  // m
constexpr float rotation_tolerance = 1e-5f;  // rad
constexpr float velocity_tolerance = 1e-4f;  // m/s and rad/s
constexpr float memory_tolerance = 1e-4f;

/// s after which a body is drawn even though another that was listed with it has not come.
constexpr float longest_arrival = 0.5f;

/// Any error that is left in place may later tip a threshold, as at the edge of a step.
bool is_identical(const BodyState& held, const BodyState& told) {
    constexpr float rounding = 3e-7f;  // rad; a teleport may normalise the rotation again
    return held.position == told.position && held.velocity == told.velocity &&
           held.angular_velocity == told.angular_velocity &&
           length(turn_between(held.rotation, told.rotation)) <= rounding;
}

/// As far as a `wire::Neighbour` can tell.
bool agrees(const BodyState& held, const BodyState& told) {
    namespace error = wire::neighbour_error;
    // The state that is held may have come from an earlier rounding, so there are two to allow for.
    constexpr float roundings = 2;
    const auto same_velocity = [&](Vec3 a, Vec3 b) {
        return length(a - b) <= velocity_tolerance + roundings * error::velocity * length(b);
    };
    return length(held.position - told.position) <=
               position_tolerance + roundings * error::position &&
           length(turn_between(held.rotation, told.rotation)) <=
               rotation_tolerance + roundings * error::rotation &&
           same_velocity(held.velocity, told.velocity) &&
           same_velocity(held.angular_velocity, told.angular_velocity);
}

bool agrees(std::span<const float> held, std::span<const float> told) {
    return std::equal(held.begin(), held.end(), told.begin(), told.end(),
                      [](float a, float b) { return std::abs(a - b) <= memory_tolerance; });
}

bool is_same_blast(const RadialImpulse& a, const RadialImpulse& b) {
    return std::tie(a.centre, a.radius, a.impulse, a.falloff, a.mode, a.mask) ==
           std::tie(b.centre, b.radius, b.impulse, b.falloff, b.mode, b.mask);
}

BodyDef definition_of(const DefinitionStore::Body& definition, const Shape& shape,
                      const wire::Neighbour& told) {
    BodyDef def = definition.def;
    def.shape = shape;
    if (told.pinned) def.type = BodyType::kinematic;
    def.position = told.state.position;
    def.rotation = told.state.rotation;
    def.velocity = told.state.velocity;
    def.angular_velocity = told.state.angular_velocity;
    def.asleep = told.state.asleep;
    return def;
}

}  // namespace

template <class T>
void Reconciler::set(T& held, const T& told) {
    if (held == told) return;
    held = told;
    changed_ = true;
}

bool Reconciler::apply(const Neighbourhood& neighbourhood, float lead, Simulation& simulation) {
    World& world = simulation.world;
    changed_ =
        world.def().gravity != neighbourhood.gravity && world.set_gravity(neighbourhood.gravity);
    changed_ |= !std::ranges::equal(neighbourhood.blasts, simulation.blasts, is_same_blast);
    simulation.blasts = neighbourhood.blasts;
    const ClientBody* first = replica_.own_body();
    set(simulation.first_body, first ? first->id : BodyId{});

    mark_listed(neighbourhood, simulation);
    remove_unlisted(simulation);
    slots_.reserve(neighbourhood, simulation);
    std::erase_if(received_, [&](const Received& told) {
        SimulatedBody* simulated = create(told, simulation);
        if (!simulated) return true;
        set_controls(*told.member, *simulated, world);
        set_substeps(*told.member, *simulated, world);
        set_state(*told.member, *simulated, world);
        return false;
    });
    changed_ |= statics_.update(simulation, lead);
    changed_ |= joints_.update(simulation);
    put_sleepers_to_sleep(simulation);
    note_arrivals(neighbourhood, simulation);
    return changed_;
}

/// A member is passed over until its spawn and its shape have come.
void Reconciler::mark_listed(const Neighbourhood& neighbourhood, Simulation& simulation) {
    received_.clear();
    for (SimulatedBody& simulated : simulation.bodies) simulated.listed = false;
    for (const Neighbourhood::Member& member : neighbourhood.members) {
        const DefinitionStore::Body* definition = definitions_.body(member.index);
        const ClientBody* body = definition ? replica_.find(definition->id) : nullptr;
        if (!body || !body->shape || body->type == BodyType::static_ || body->ride) continue;
        if (member.told && !wire::is_of_generation(member.told->teleports, body->id.generation)) {
            continue;
        }
        if (member.told) received_.push_back({&member, body->id});
        if (SimulatedBody* simulated = simulation.find(body->id)) {
            simulated->listed = true;
            simulated->undrawn = member.undrawn;
        }
    }
}

/// One that is no longer listed stays, uncorrected, for as long as the view is easing it out.
void Reconciler::remove_unlisted(Simulation& simulation) {
    changed_ |= 0 < std::erase_if(simulation.bodies, [&](const SimulatedBody& simulated) {
                    if (simulated.is_provisional()) return false;
                    const DefinitionStore::Body* definition = definitions_.body(simulated.id);
                    const ClientBody* body = replica_.find(simulated.id);
                    if (definition && definition->def.type != BodyType::static_ &&
                        !(body && body->ride) && (simulated.listed || view_.shows(simulated.id))) {
                        return false;
                    }
                    (void)simulation.world.destroy_body(simulated.local);
                    return true;
                });
}

SimulatedBody* Reconciler::create(const Received& told, Simulation& simulation) {
    const DefinitionStore::Body& definition = *definitions_.body(told.id);
    const wire::Neighbour& state = *told.member->told;
    SimulatedBody* simulated = simulation.find(told.id);
    if (simulated && simulated->revision == definition.revision &&
        simulated->pinned == state.pinned)
        return simulated;

    const ClientBody& body = *replica_.find(told.id);
    const BodyDef def = definition_of(definition, *body.shape, state);
    if (simulated) {
        if (!simulation.world.redefine_body(simulated->local, def)) return nullptr;
    } else {
        if (simulation.bodies.size() == max_simulated_bodies) return nullptr;
        const Result<BodyId> made = slots_.fill(told.id.index, def, simulation.world);
        if (!made) return nullptr;
        simulated =
            &simulation.add({.id = told.id, .local = made.value(), .made_at = simulation.tick});
    }
    simulated->revision = definition.revision;
    simulated->pinned = state.pinned;
    simulated->rounded = true;
    simulated->before = {def.position, def.rotation};
    simulated->controller.reset();
    simulated->status.reset();
    if (body.controller && !state.pinned) simulated->controller.emplace(*body.controller);
    changed_ = true;
    return simulated;
}

void Reconciler::set_controls(const Neighbourhood::Member& member, SimulatedBody& simulated,
                              World& world) {
    simulated.undrawn = member.undrawn;
    set(simulated.teleports, member.told->teleports);
    set(simulated.mine, replica_.owns(simulated.id));
    set(simulated.input, member.input);
    set(simulated.forces, member.forces);
    if (!simulated.controller || member.memory.empty()) return;
    Controller& controller = *simulated.controller;
    std::vector<float> told = member.memory;
    told.resize(std::max(told.size(), controller.state().size()));
    // A difference that is not worth a replay is still taken, or the bits would never meet again.
    const bool differs = !agrees(controller.state(), told);
    changed_ |= controller.set_state(told) && differs;
    // Before its velocities are set, since a tumble needs its locks off.
    changed_ |= controller.fit_body(world, simulated.local);
}

void Reconciler::set_state(const Neighbourhood::Member& member, SimulatedBody& simulated,
                           World& world) {
    const BodyState& told = member.told->state;
    const BodyState held = world.state(simulated.local).value();
    // A sleeper that should be awake matters only if gravity or a contact would move it.
    const bool must_wake = held.asleep && !told.asleep && !simulated.pinned &&
                           definitions_.body(simulated.id)->def.type == BodyType::dynamic;
    const bool has_all_bits =
        member.is_own && wire::is_principal_frame(world.mass_properties(simulated.local).value());
    // A state that was rounded cannot be expected to lead to the server's very bits.
    const bool is_strict = has_all_bits || (member.is_own && !simulated.rounded);
    const bool is_right = is_strict ? is_identical(held, told) : agrees(held, told);
    if (is_right && !must_wake && !(simulated.rounded && member.exact)) return;

    // The world refuses only numbers that no server would send.
    const BodyState& best = member.exact ? *member.exact : told;
    const Pose pose{best.position, best.rotation};
    (void)(member.exact ? world.set_principal_pose(simulated.local, pose)
                        : world.teleport(simulated.local, pose));
    (void)world.set_velocity(simulated.local, best.velocity);
    (void)world.set_angular_velocity(simulated.local, best.angular_velocity);
    simulated.before = {told.position, told.rotation};
    simulated.rounded = !member.exact;
    changed_ = true;
}

void Reconciler::set_substeps(const Neighbourhood::Member& member, const SimulatedBody& simulated,
                              World& world) {
    // Where the two worlds come to the same count unaided, they also change it on the same tick.
    const std::uint8_t told = member.told->substeps;
    if (told == world.last_substeps(simulated.local)) return;
    const std::uint8_t defined = definitions_.body(simulated.id)->def.min_substeps;
    changed_ |= world.set_min_substeps(simulated.local, std::max(defined, told));
}

void Reconciler::note_arrivals(const Neighbourhood& neighbourhood, Simulation& simulation) {
    const auto listed = std::ranges::count(simulation.bodies, true, &SimulatedBody::listed);
    const bool has_all = static_cast<std::size_t>(listed) == neighbourhood.members.size();
    for (const auto& [member, id] : received_) {
        Arrival& arrival = simulation.find(id)->arrival;
        if (arrival == Arrival::pending && has_all) arrival = Arrival::put_right;
    }
    const bool all_right =
        has_all && std::ranges::none_of(simulation.bodies, [](const SimulatedBody& body) {
            return body.listed && body.arrival == Arrival::pending;
        });
    const float patience = longest_arrival * simulation.world.def().tick_rate;
    for (SimulatedBody& body : simulation.bodies) {
        if (all_right || body.mine ||
            static_cast<float>(simulation.tick - body.made_at) > patience) {
            body.arrival = Arrival::complete;
        }
    }
}

/// Nearly every change wakes something, so this comes last.
void Reconciler::put_sleepers_to_sleep(Simulation& simulation) {
    World& world = simulation.world;
    bool any = false;
    for (const auto& [member, id] : received_) {
        const BodyId local = simulation.find(id)->local;
        if (!member->told->state.asleep || world.state(local)->asleep) continue;
        world.put_to_sleep(local);
        any = changed_ = true;
    }
    if (!any) return;
    // An island may be larger here than at the server, and have taken a moving body with it.
    for (const auto& [member, id] : received_) {
        if (!member->told->state.asleep) set_state(*member, *simulation.find(id), world);
    }
}

}  // namespace fulcrum::client
