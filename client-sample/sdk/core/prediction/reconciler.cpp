#include "client-sample/sdk/core/prediction/reconciler.hpp"

#include <algorithm>

#include "client-sample/sdk/core/pose_blend.hpp"
#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

// Differences that add up to less than 0.1 mm in a replay of 0.2 s, even at a car's speed.
constexpr float position_tolerance = 1e-5f;  // m
constexpr float rotation_tolerance = 1e-5f;  // rad
constexpr float velocity_tolerance = 1e-4f;  // m/s and rad/s
constexpr float memory_tolerance = 1e-4f;

bool agrees(const BodyState& held, const BodyState& told, bool exact) {
    if (exact) {
        // Any error that is left in place may later tip a threshold, as at the edge of a step.
        constexpr float rounding = 3e-7f;  // rad; a teleport normalises the rotation again
        return held.position == told.position && held.velocity == told.velocity &&
               held.angular_velocity == told.angular_velocity &&
               length(turn_between(held.rotation, told.rotation)) <= rounding;
    }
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

BodyDef definition_of(const Blueprints::Body& blueprint, const Shape& shape,
                      const wire::Neighbour& told) {
    BodyDef def = blueprint.def;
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

bool Reconciler::apply(const Briefing& briefing, float lead, Simulation& simulation) {
    World& world = simulation.world;
    changed_ = world.def().gravity != briefing.gravity && world.set_gravity(briefing.gravity);
    changed_ |= !briefing.blasts.empty() || !simulation.blasts.empty();
    simulation.blasts = briefing.blasts;
    const ClientBody* first = replica_.own_body();
    set(simulation.first_body, first ? first->id : BodyId{});

    list(briefing, simulation);
    dismiss(simulation);
    slots_.reserve(briefing, simulation);
    std::erase_if(told_, [&](const Told& told) {
        Actor* actor = cast(told, simulation);
        if (!actor) return true;
        instruct(*told.member, *actor);
        place(*told.member, *actor, world);
        const std::uint8_t defined = blueprints_.body(told.id)->def.min_substeps;
        changed_ |=
            world.set_min_substeps(actor->local, std::max(defined, told.member->told->substeps));
        return false;
    });
    changed_ |= scenery_.update(simulation, lead);
    put_sleepers_to_sleep(simulation);
    return changed_;
}

/// A member is passed over until its spawn and its shape have come.
void Reconciler::list(const Briefing& briefing, Simulation& simulation) {
    told_.clear();
    for (Actor& actor : simulation.actors) actor.listed = false;
    for (const Briefing::Member& member : briefing.members) {
        const Blueprints::Body* blueprint = blueprints_.body(member.index);
        const ClientBody* body = blueprint ? replica_.find(blueprint->id) : nullptr;
        if (!body || !body->shape || body->type == BodyType::static_) continue;
        if (member.told && !wire::is_of_generation(member.told->teleports, body->id.generation)) {
            continue;
        }
        if (member.told) told_.push_back({&member, body->id});
        if (Actor* actor = simulation.find(body->id)) actor->listed = true;
    }
}

/// One that is no longer listed stays, uncorrected, for as long as the view is easing it out.
void Reconciler::dismiss(Simulation& simulation) {
    changed_ |= 0 < std::erase_if(simulation.actors, [&](const Actor& actor) {
                    const Blueprints::Body* blueprint = blueprints_.body(actor.id);
                    if (blueprint && blueprint->def.type != BodyType::static_ &&
                        (actor.listed || view_.shows(actor.id))) {
                        return false;
                    }
                    (void)simulation.world.destroy_body(actor.local);
                    return true;
                });
}

Actor* Reconciler::cast(const Told& told, Simulation& simulation) {
    const Blueprints::Body& blueprint = *blueprints_.body(told.id);
    const wire::Neighbour& state = *told.member->told;
    Actor* actor = simulation.find(told.id);
    if (actor && actor->revision == blueprint.revision && actor->pinned == state.pinned)
        return actor;

    const ClientBody& body = *replica_.find(told.id);
    const BodyDef def = definition_of(blueprint, *body.shape, state);
    if (actor) {
        if (!simulation.world.redefine_body(actor->local, def)) return nullptr;
    } else {
        if (simulation.actors.size() == max_actors) return nullptr;
        const Result<BodyId> made = slots_.fill(told.id.index, def, simulation.world);
        if (!made) return nullptr;
        std::vector<Actor>& actors = simulation.actors;
        const auto later = std::partition_point(actors.begin(), actors.end(),
                                                [&](const Actor& a) { return a.id < told.id; });
        actor = &*actors.insert(later, {.id = told.id, .local = made.value()});
    }
    actor->revision = blueprint.revision;
    actor->pinned = state.pinned;
    actor->before = {def.position, def.rotation};
    actor->controller.reset();
    if (body.controller && !state.pinned) actor->controller.emplace(*body.controller);
    changed_ = true;
    return actor;
}

void Reconciler::instruct(const Briefing::Member& member, Actor& actor) {
    set(actor.teleports, member.told->teleports);
    set(actor.mine, replica_.owns(actor.id));
    set(actor.input, member.input);
    set(actor.forces, member.forces);
    if (actor.controller && !member.memory.empty() &&
        !agrees(actor.controller->state(), member.memory)) {
        changed_ |= static_cast<bool>(actor.controller->set_state(member.memory));
    }
}

void Reconciler::place(const Briefing::Member& member, Actor& actor, World& world) {
    const BodyState& told = member.told->state;
    const BodyState held = world.state(actor.local).value();
    // A sleeper that should be awake matters only if gravity or a contact would move it.
    const bool must_wake = held.asleep && !told.asleep && !actor.pinned &&
                           blueprints_.body(actor.id)->def.type == BodyType::dynamic;
    if (agrees(held, told, member.exact) && !must_wake) return;
    // The world refuses only numbers that no server would send.
    (void)world.teleport(actor.local, {told.position, told.rotation});
    (void)world.set_velocity(actor.local, told.velocity);
    (void)world.set_angular_velocity(actor.local, told.angular_velocity);
    actor.before = {told.position, told.rotation};
    changed_ = true;
}

/// Nearly every change wakes something, so this comes last.
void Reconciler::put_sleepers_to_sleep(Simulation& simulation) {
    World& world = simulation.world;
    bool any = false;
    for (const auto& [member, id] : told_) {
        const BodyId local = simulation.find(id)->local;
        if (!member->told->state.asleep || world.state(local)->asleep) continue;
        world.put_to_sleep(local);
        any = changed_ = true;
    }
    if (!any) return;
    // An island may be larger here than at the server, and have taken a moving body with it.
    for (const auto& [member, id] : told_) {
        if (!member->told->state.asleep) place(*member, *simulation.find(id), world);
    }
}

}  // namespace fulcrum::client
