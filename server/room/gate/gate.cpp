// The one way into a room's world: `check` decides whether a command may be tried, and
// `CommandRunner` tries it and publishes its effects. The world checks its own arguments.
#include <algorithm>

#include <fulcrum/base/visit.hpp>
#include <fulcrum/physics/validation.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/gate/properties.hpp"
#include "room/gate/riders.hpp"
#include "room/gate/sendable.hpp"
#include "room/limits.hpp"
#include "room/scripts/scripts.hpp"
#include "room/state/state.hpp"

namespace fulcrum {
namespace {

using room::find_in;
using room::State;

template <class C>
constexpr bool open_to_players =
    std::is_same_v<C, command::Hold> || std::is_same_v<C, command::Request>;

template <class C>
concept NamesBody = std::is_same_v<decltype(C::body), BodyId>;

struct Rejection {
    Refusal kind;
    Error error;
};

Rejection over_quota(const char* quota, std::uint32_t limit) {
    return {Refusal::overflow,
            {"", "the scene's quotas." + std::string(quota) + " of " + std::to_string(limit) +
                     " is used up"}};
}

template <class C>
std::optional<Rejection> check_quotas(State& state, const C& command) {
    const Quotas& quotas = state.def.scene->quotas;
    if constexpr (std::is_same_v<C, command::Spawn>) {
        // Debris that has used the quota up must not leave a player without a body.
        const bool is_first =
            command.owner != no_player && room::own_body(state, command.owner) == BodyId{};
        const std::size_t reserve = is_first ? state.def.scene->max_players : 0;
        if (state.world.stats().bodies >= state.max_bodies + reserve) {
            return over_quota("bodies", quotas.bodies);
        }
    }
    if (std::is_same_v<C, command::AddJoint> && state.world.stats().joints >= state.max_joints) {
        return over_quota("joints", quotas.joints);
    }
    if constexpr (requires { command.owner; }) {
        if constexpr (NamesBody<C>) {
            if (state.find(command.body)->owner == command.owner) return std::nullopt;
        }
        const Player* owner = find_in(state.players, command.owner);
        if (owner && owner->bodies.size() >= quotas.bodies_per_player) {
            return over_quota("bodies_per_player", quotas.bodies_per_player);
        }
    }
    return std::nullopt;
}

template <class C>
Status check_sendable(const C& command, [[maybe_unused]] const Scene& scene) {
    if constexpr (std::is_same_v<C, command::Spawn>) return room::check_spawn(command.body, scene);
    if constexpr (std::is_same_v<C, command::Redefine>) {
        return room::check_sendable(command.def.shape);
    }
    return {};
}

/// Of its own numbers. The world checks the definitions in it.
template <class C>
Status check_ranges(const C& command) {
    Status first;
    model::for_each_field<C>([&]<class Row>(const Row& row) {
        if constexpr (!model::Described<typename Row::Type>) {
            if (first)
                first =
                    physics::inside(row.name, physics::check_value(command.*row.member, row.range));
        }
    });
    return first;
}

BodyTraits traits_of(const BodyDef& def) {
    return {def.friction, def.friction_combine, def.lock_rotation};
}

const std::optional<ControllerDef>& controller_in(const command::Spawn& command) {
    return command.controller ? command.controller : command.body.controller;
}

const std::optional<ControllerDef>& controller_in(const command::SetController& command) {
    return command.controller;
}

/// A scene's player always has a controller, even if it starts as static.
bool is_immovable(const State& state, const command::Spawn& command) {
    const std::optional<PlayerDef>& player = state.def.scene->player;
    const bool may_be_players =
        command.owner != no_player && player && player->body.def.type == BodyType::static_;
    return command.body.def.type == BodyType::static_ && !may_be_players;
}

bool is_immovable(const State& state, const command::SetController& command) {
    return state.world.body_def(command.body).value().type == BodyType::static_;
}

template <class C>
std::optional<Rejection> check(State& state, const C& command, PlayerId author) {
    if (author != no_player && !open_to_players<C>) {
        return Rejection{Refusal::not_permitted, {"", "only the server may give this command"}};
    }
    if constexpr (NamesBody<C>) {
        const BodyInfo* body = state.find(command.body);
        if (!body) return Rejection{Refusal::stale_id, {"body", "does not exist"}};
        if (author != no_player && body->owner != author) {
            return Rejection{Refusal::not_owner, {"body", "is not this player's"}};
        }
    }
    if constexpr (OneOf<C, command::Apply, command::SetVelocity, command::MoveKinematic>) {
        if (state.assemblies.riders.contains(command.body)) {
            return Rejection{Refusal::invalid,
                             {"body", "is in a seat, and moves with its vehicle"}};
        }
    }
    if constexpr (requires { command.joint; }) {
        if (!state.world.joint_def(command.joint)) {
            return Rejection{Refusal::stale_id, {"joint", "does not exist"}};
        }
    }
    if constexpr (requires { command.player; }) {
        if (!state.players.contains(command.player)) {
            return Rejection{Refusal::stale_id, {"player", "is not in the room"}};
        }
    }
    if constexpr (requires { command.owner; }) {
        const Player* owner = find_in(state.players, command.owner);
        if (command.owner != no_player && !owner) {
            return Rejection{Refusal::stale_id, {"owner", "is not in the room"}};
        }
        if (owner && !owner->identity.plays()) {
            return Rejection{Refusal::not_permitted, {"owner", "is a spectator"}};
        }
    }
    if constexpr (requires { command.input; }) {
        if (!is_finite(command.input)) {
            return Rejection{Refusal::not_finite, {"input", "must be finite"}};
        }
    }
    if constexpr (requires { command.push; }) {
        if (!is_finite(command.push)) {
            return Rejection{Refusal::not_finite, {"push", "must be finite"}};
        }
    }
    if constexpr (requires { command.controller; }) {
        const std::optional<ControllerDef>& controller = controller_in(command);
        Status valid = controller ? validate(*controller) : Status{};
        if (controller && valid) valid = room::check_script(state, *controller);
        if (!valid) {
            return Rejection{Refusal::invalid,
                             {"controller." + valid.error().field, valid.error().cause}};
        }
        if (controller && !state.is_replay && is_immovable(state, command)) {
            return Rejection{Refusal::invalid, {"controller", "cannot move a static body"}};
        }
    }
    if (const Status valid = check_ranges(command); !valid) {
        return Rejection{Refusal::invalid, valid.error()};
    }
    if constexpr (open_to_players<C>) {
        const Control* control = find_in(state.controls, command.body);
        if (!control) return Rejection{Refusal::invalid, {"body", "has no controller"}};
        if (std::is_same_v<C, command::Request> &&
            control->pushes.size() >= room::max_pushes_per_tick) {
            return Rejection{Refusal::overflow, {"push", "is one too many for this tick"}};
        }
    }
    if (const Status fits = state.is_replay ? Status{} : check_sendable(command, *state.def.scene);
        !fits) {
        return Rejection{Refusal::overflow, fits.error()};
    }
    return check_quotas(state, command);
}

class CommandRunner {
public:
    explicit CommandRunner(State& state) : state_(state), world_(state.world) {}

    Status operator()(const command::Hold& c) {
        state_.controls.at(c.body).input = c.input;
        return {};
    }

    Status operator()(const command::Request& c) {
        state_.controls.at(c.body).pushes.push_back(c.push);
        return {};
    }

    Status operator()(const command::Drive& c) {
        if (!state_.scripts.bodies.contains(c.body)) return Error{"body", "has no script"};
        Control& control = state_.controls.at(c.body);
        if (c.settings) {
            if (c.settings->index() != control.controller.base().index())
                return Error{"settings", "are of another type than the script's base"};
            if (Status valid = validate(*c.settings); !valid) return valid;
        }
        control.report = control.controller.drive(world_, c.body, c.input, control.pushes,
                                                  c.settings ? &*c.settings : nullptr);
        return {};
    }

    Status operator()(const command::Spawn& c) {
        const Result<BodyId> id = world_.create_body(c.body.def);
        if (!id) return id.error();
        made.body = id.value();
        state_.add_record(made.body, c.body);
        state_.body_names.add(state_.bodies, made.body);
        state_.bodies[made.body.index].made_for = c.owner;
        give(made.body, c.owner);
        set_controller(made.body, controller_in(c));
        room::restart_script(state_, made.body);
        state_.assemblies.add_seats(made.body, c.body);
        return publish(effect::BodyAdded{made.body});
    }

    Status operator()(const command::Remove& c) {
        room::detach_riders(state_, c.body);
        if (Status status = world_.destroy_body(c.body); !status) return status;
        state_.assemblies.forget(c.body);
        give(c.body, no_player);
        state_.controls.erase(c.body);
        room::forget_script(state_, c.body);
        room::erase_properties(state_, c.body);
        state_.visibility.erase(c.body);
        state_.body_names.remove(state_.bodies, c.body);
        state_.bodies[c.body.index] = {};
        return publish(effect::BodyRemoved{c.body});
    }

    Status operator()(const command::SetOwner& c) {
        if (c.owner != no_player && state_.bodies[c.body.index].made_for == no_player) {
            const BodyState now = world_.state(c.body).value();
            state_.assemblies.homes.try_emplace(c.body, Pose{now.position, now.rotation});
        }
        const PlayerId old_owner = state_.bodies[c.body.index].owner;
        give(c.body, c.owner);
        state_.publish(OwnerChanged{c.body, c.owner});
        room::announce_new_owner(state_, c.body, old_owner);
        return {};
    }

    Status operator()(const command::SetController& c) {
        set_controller(c.body, c.controller);
        room::restart_script(state_, c.body);
        return publish(effect::ControllerChanged{c.body});
    }

    Status operator()(const command::Redefine& c) {
        return publish(effect::BodyRedefined{c.body, c.def}, redefine(c));
    }

    Status operator()(const command::SetVelocity& c) {
        // Checked first, so that the second half cannot fail after the first has acted.
        Status status = physics::check_vector(
            "angular_velocity", widen(c.angular_velocity.value_or(Vec3{})), physics::max_velocity);
        if (status && c.velocity) status = world_.set_velocity(c.body, *c.velocity);
        if (!status || !c.angular_velocity) return status;
        return world_.set_angular_velocity(c.body, *c.angular_velocity);
    }

    Status operator()(const command::Apply& c) {
        return publish(effect::Pushed{c.body, c.push, state_.scripts.running},
                       apply_push(world_, c.body, c.push));
    }

    Status operator()(const command::AddJoint& c) {
        const Result<JointId> id = world_.create_joint(c.def);
        if (!id) return id.error();
        made.joint = id.value();
        state_.joint_names.add(made.joint, c.name);
        return publish(effect::JointAdded{made.joint});
    }

    Status operator()(const command::Teleport& c) {
        Status status = publish(Teleported{c.body}, world_.teleport(c.body, c.pose));
        if (status) room::bring_riders_along(state_, c.body);
        return status;
    }
    Status operator()(const command::Stun& c) {
        Control* control = find_in(state_.controls, c.body);
        if (!control) return Error{"body", "must have a character's controller"};
        if (c.seconds > 0 && state_.assemblies.riders.contains(c.body)) {
            return Error{"body", "is in a seat"};
        }
        if (Status done = control->controller.stun(world_, c.body, c.seconds); !done) return done;
        ControlStatus& status = control->report.status;
        status.stunned = c.seconds > 0;
        if (status.stunned) status.grounded = status.swimming = false;
        return {};
    }
    Status operator()(const command::Attach& c) {
        Status status = room::attach(state_, c);
        if (status) (void)(*this)(command::Stun{c.body, 0});
        return status;
    }
    Status operator()(const command::Detach& c) { return room::detach(state_, c.body); }
    Status operator()(const command::MoveKinematic& c) {
        return publish(effect::KinematicMoved{c.body}, world_.move_kinematic(c.body, c.target));
    }
    Status operator()(const command::Blast& c) {
        return publish(effect::Blasted{c.impulse}, world_.add_radial_impulse(c.impulse));
    }
    Status operator()(const command::RedefineJoint& c) {
        return publish(effect::JointRedefined{c.joint}, world_.redefine_joint(c.joint, c.def));
    }
    Status operator()(const command::RemoveJoint& c) {
        return publish(effect::JointRemoved{c.joint}, world_.destroy_joint(c.joint));
    }
    Status operator()(const command::SetGravity& c) { return world_.set_gravity(c.gravity); }
    Status operator()(const command::SetProperty& c) {
        return room::set_property(state_, c.body, {c.key, c.value, c.audience});
    }
    Status operator()(const command::SetRoomProperty& c) {
        return room::set_property(state_, {}, {c.key, c.value, c.audience});
    }
    Status operator()(const command::SetPlayerProperty& c) {
        return room::set_property(state_, c.player, {c.key, c.value, c.audience});
    }

    Made made;

private:
    /// Does so only if `outcome` is a success, and gives that back.
    Status publish(const Effect& effect, Status outcome = {}) {
        if (outcome) state_.publish(effect);
        return outcome;
    }

    /// New settings must not stand a character up under a ceiling, or end its stun.
    static bool retune(Controller& present, const ControllerDef& def) {
        Controller next(def);
        if (!present.changes_body() || next.base().index() != present.base().index()) return false;
        if (!next.set_state(present.state())) return false;
        present = std::move(next);
        return true;
    }

    void set_controller(BodyId body, const std::optional<ControllerDef>& controller) {
        Control* present = find_in(state_.controls, body);
        if (present && controller && retune(present->controller, *controller)) return;
        if (const auto old = state_.controls.extract(body); old && old.mapped().own_traits) {
            give_back(body, *old.mapped().own_traits);
        }
        if (!controller) return;
        Control& control = state_.controls[body] = {Controller(*controller)};
        if (control.controller.changes_body()) {
            control.own_traits = traits_of(world_.body_def(body).value());
        }
    }

    Status redefine(const command::Redefine& c) {
        Control* control = find_in(state_.controls, c.body);
        const auto change = [&] {
            return state_.assemblies.riders.contains(c.body) ? room::redefine_rider(state_, c)
                                                             : world_.redefine_body(c.body, c.def);
        };
        if (!control || !control->own_traits) return change();
        // What is changed meanwhile is the body's own, though the controller overrules it for now.
        const BodyTraits was = traits_of(world_.body_def(c.body).value()), is = traits_of(c.def);
        if (Status status = change(); !status) return status;
        BodyTraits& own = *control->own_traits;
        if (is.friction != was.friction) own.friction = is.friction;
        if (is.friction_combine != was.friction_combine) own.friction_combine = is.friction_combine;
        if (is.lock_rotation != was.lock_rotation) own.lock_rotation = is.lock_rotation;
        return {};
    }

    void give_back(BodyId id, const BodyTraits& traits) {
        BodyDef def = standing(world_.body_def(id).value());
        def.friction = traits.friction;
        def.friction_combine = traits.friction_combine;
        def.lock_rotation = traits.lock_rotation;
        def.asleep = false;
        (void)world_.redefine_body(id, def);
    }

    void give(BodyId id, PlayerId owner) {
        BodyInfo& body = state_.bodies[id.index];
        if (body.owner == owner) return;
        if (Player* old = find_in(state_.players, body.owner)) std::erase(old->bodies, id);
        if (Player* next = find_in(state_.players, owner)) next->bodies.push_back(id);
        body.owner = owner;
        if (Control* control = find_in(state_.controls, id)) {
            control->input = {};
            control->pushes.clear();
        }
    }

    State& state_;
    World& world_;
};

}  // namespace

Result<Made> Room::apply(const Command& command, PlayerId author) {
    State& state = *state_;
    if (author == no_player && !state.is_replay) room::prepare_for(*this, command);
    const auto rejection =
        std::visit([&](const auto& kind) { return check(state, kind, author); }, command);
    if (rejection) {
        count(rejection->kind);
        return rejection->error;
    }

    const auto* handover = std::get_if<command::SetOwner>(&command);
    const PlayerId old_owner = handover ? state.bodies[handover->body.index].owner : no_player;
    CommandRunner runner(state);
    if (const Status status = std::visit(runner, command); !status) {
        count(Refusal::invalid);
        return status.error();
    }
    ++state.counters.commands;
    const AppliedCommand applied{tick() + 1, author, command, runner.made};

    for (RoomObserver* observer : state.observers) observer->on_command(applied);
    review_who_sees(command, old_owner);
    return runner.made;
}

void Room::count(Refusal refusal) {
    ++state_->counters.refusals[static_cast<std::size_t>(refusal)];
}

std::string_view to_string(Refusal refusal) {
    constexpr std::array<std::string_view, refusal_kinds> names = {
        "not_owner", "stale_id", "not_finite", "not_permitted", "invalid", "malformed", "overflow"};
    return names.at(static_cast<std::size_t>(refusal));
}

}  // namespace fulcrum
