// Whatever a file says, the state that comes of it is one that a room can run.
#include <fulcrum/physics/world_image.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/tables.hpp>

#include "room/storage/assembly_tables.hpp"
#include "room/storage/held_properties.hpp"
#include "room/storage/limits.hpp"
#include "room/storage/script_tables.hpp"
#include "room/storage/tables.hpp"

namespace fulcrum::storage {
namespace {

using room::State;

std::uint64_t count(std::uint64_t value, const char* field) {
    require(value <= max_count, field, "is too large");
    return value;
}

std::vector<BodyId> read_ids(TableReader& r, const flatbuffers::Vector<const fb::BodyRef*>* in) {
    return r.list(in, [](const fb::BodyRef& body) { return wire::read(&body); });
}

ControlStatus read_status(TableReader& r, const stored::ControlStatus& in) {
    auto status = wire::read_table<ControlStatus>(r, in);
    require(status.wheels.size() <= CarDef::max_wheels, "wheels", "are too many");
    for (const WheelState& wheel : status.wheels) {
        require(is_finite(Vec3{wheel.spin, wheel.steering, wheel.travel}), "wheels",
                "must be finite");
    }
    return status;
}

Control read_control(TableReader& r, const stored::Control& in) {
    Control control{Controller(TableReader::read(*in.controller())), TableReader::read(in.input()),
                    r.list(in.pushes(), [](const auto& push) { return TableReader::read(push); })};
    for (const Push& push : control.pushes) require(is_finite(push), "push", "must be finite");
    std::vector<float> memory = r.numbers(in.state());
    if (memory.size() <= control.controller.state().size()) {
        memory.resize(control.controller.state().size());  // A state grows only at its end.
        or_refuse(control.controller.set_state(memory));
    }
    if (in.status()) control.report.status = read_status(r, *in.status());
    if (const stored::BodyTraits* own = in.own_traits()) {
        control.own_traits = {own->friction(),
                              known<Combine>(own->friction_combine(), "friction_combine"),
                              {own->lock_x(), own->lock_y(), own->lock_z()}};
    }
    return control;
}

std::shared_ptr<const VisibilityRules> read_visibility(TableReader& r, const stored::LiveBody& in) {
    auto read = std::make_shared<VisibilityRules>();
    wire::for_each(in.visibility(), [&](const stored::VisibilityRule& rule) {
        Audience audience;
        if (rule.player() != no_player) audience = rule.player();
        if (rule.team()) audience = r.text(rule.team());
        require(read->rules.empty() || read->rules.back().first < audience, "visibility",
                "has rules that are out of order");
        read->rules.emplace_back(std::move(audience),
                                 known<Visibility>(rule.visibility(), "visibility"));
    });
    return read;
}

PlayerInterest read_interest(const stored::Player& in) {
    PlayerInterest interest;
    if (const auto radius = in.radius()) interest.radius = *radius;
    if (in.focus()) interest.focus = wire::read(in.focus());
    if (in.followed()) interest.focus = wire::read(in.followed());
    or_refuse(validate(interest));
    return interest;
}

void read_world(TableReader& r, const stored::World& in, State& state) {
    const std::vector<std::uint8_t> caches = r.numbers(in.caches());
    const std::span<const std::byte> cache_bytes = std::as_bytes(std::span(caches));
    WorldImage image{.def = wire::read(*in.def()),
                     .tick = count(in.tick(), "tick"),
                     .body_generations = r.numbers(in.body_generations()),
                     .joint_generations = r.numbers(in.joint_generations()),
                     .revision = in.engine_revision(),
                     .caches = {cache_bytes.begin(), cache_bytes.end()}};
    require(std::max(image.body_generations.size(), image.joint_generations.size()) <= max_slots,
            "", "has too many ids for bodies or joints");

    state.bodies.resize(image.body_generations.size());
    wire::for_each(in.bodies(), [&](const stored::LiveBody& live) {
        const BodyId id = wire::read(live.id());
        require(id.index < state.bodies.size(), "bodies", "have an id with no generation");
        SceneBody body = r.read(*live.body());
        state.bodies[id.index] = {id, std::move(body.name), std::move(body.extras), no_player,
                                  body.always_relevant};
        state.bodies[id.index].model = std::move(body.model);
        image.bodies.emplace_back(id, std::move(body.def));
        if (live.control()) state.controls.emplace(id, read_control(r, *live.control()));
        if (live.visibility()) state.visibility[id] = read_visibility(r, live);
        if (live.properties()) state.properties[id] = r.read(live.properties());
    });
    wire::for_each(in.joints(), [&](const stored::LiveJoint& live) {
        const JointId id = joint_id(live.id());
        require(id.index < image.joint_generations.size(), "joints",
                "have an id with no generation");
        image.joints.emplace_back(id, or_refuse(wire::read(*live.def())));
        state.joint_names.add(id, r.text(live.name()));
    });
    state.world = or_refuse(restore_world(image));
}

room::Seat read_seat(TableReader& r, const stored::Player& in, const State& state) {
    const std::optional<PlayerDef>& def = state.def.scene->player;
    require(in.spawn_point() == 0 || (def && in.spawn_point() < def->spawn_points.size()),
            "players", "have a spawn point that the scene lacks");
    room::Seat seat{.inputs = room::InputBuffer(state.world.def().tick_rate),
                    .driven = wire::read(in.driven()),
                    .spawn_point = in.spawn_point(),
                    .expires = in.expires().value_or(0)};
    auto pushes = r.list(in.pushes(), [](const stored::WaitingPush& waiting) {
        return ScheduledPush{.tick = waiting.tick(),
                             .body = wire::read(waiting.body()),
                             .push = TableReader::read(*waiting.push())};
    });
    room::ButtonQueue buttons(TableReader::read(in.input()).buttons);
    for (const std::uint32_t next : r.numbers(in.waiting_buttons())) buttons.add(0, next);
    seat.inputs.resume(in.last_push(), std::move(pushes), std::move(buttons));
    if (in.scripted_input() || in.scripted_presses() != 0)
        seat.scripted = {TableReader::read(in.scripted_input()), in.scripted_presses()};
    wire::for_each(in.messages(), [&](const fb::Custom& message) {
        require(seat.inbox.push({r.text(message.name()), r.text(message.data())}), "players",
                "have too many messages waiting");
    });
    return seat;
}

void read_player(TableReader& r, const stored::Player& in, State& state) {
    const PlayerId id = in.id();
    require(id != no_player && id <= state.last_player && !state.players.contains(id), "players",
            "have an id that is repeated, or was never given");
    const room::Seat& seat = state.seats.emplace(id, read_seat(r, in, state)).first->second;
    const Player& player = state.players[id] = {
        .id = id,
        .identity = {r.text(in.subject()), r.text(in.name()), known<Role>(in.role(), "role"),
                     in.spectate(), in.token_id(), r.text(in.claims()), in.bot()},
        .bodies = read_ids(r, in.bodies()),
        .connected = !in.expires().has_value(),
        .receipt = seat.inputs.receipt(),
        .input = TableReader::read(in.input()),
        .previous_buttons = in.previous_buttons(),
        .last_message = in.last_message(),
        .team = r.text(in.team()),
        .interest = read_interest(in),
        .spectated = wire::read(in.spectated())};
    for (const BodyId owned : player.bodies) {
        BodyInfo* body = state.find(owned);
        require(body != nullptr && body->owner == no_player, "players",
                "own a body that is gone, or is another's");
        body->owner = id;
    }
}

void read_timer(TableReader& r, const stored::Timer& in, State& state) {
    require(in.id() <= state.last_timer && !state.timers.all().contains(in.id()), "timers",
            "have an id that is repeated, or was never given");
    require(in.delay() > 0, "timers", "must wait for a tick at least");
    state.timers.add({r.text(in.handler()), r.text(in.data()), in.repeats(), in.id(),
                      count(in.delay(), "timers.delay"), in.due()});
}

/// Call it once the players have been given their bodies.
void read_loans(const stored::World& in, State& state) {
    wire::for_each(in.bodies(), [&](const stored::LiveBody& live) {
        BodyInfo& body = state.bodies[live.id()->id()];
        body.made_for = live.made_for().value_or(body.owner);
    });
}

void read_backlog(TableReader& r, const stored::Checkpoint& in, room::Backlog& backlog) {
    wire::for_each(in.waiting_events(), [&](const fb::Event& waiting) {
        require(waiting.what_as_Contact() || waiting.what_as_SensorCrossed() ||
                    waiting.what_as_JointBroke(),
                "waiting_events", "have one that is unknown to this release");
        const Happening what = wire::read(waiting, 0).value().what;
        if (const auto* e = std::get_if<ContactEvent>(&what)) backlog.contacts.push_back(*e);
        if (const auto* e = std::get_if<SensorEvent>(&what)) backlog.sensors.push_back(*e);
        if (const auto* e = std::get_if<JointBreakEvent>(&what)) backlog.joint_breaks.push_back(*e);
    });
    for (const BodyId id : read_ids(r, in.fallen())) backlog.fallen.push_back(id);
}

RulesFile read_script(TableReader& r, const stored::Script& in) {
    RulesFile script{r.text(in.path()), r.text(in.source())};
    script.folder =
        in.folder() ? std::filesystem::path(r.text(in.folder())) : script.path.parent_path();
    wire::for_each(in.modules(), [&](const stored::Module& module) {
        script.modules[r.text(module.file())] = r.text(module.source());
    });
    return script;
}

void read_match(TableReader& r, const stored::Match& in, State& state) {
    state.def.game = r.text(in.game());
    state.def.params = r.text(in.params());
    state.match = {in.locked(), in.closing(), r.text(in.result()), r.text(in.level()),
                   read_ids(r, in.level_bodies())};
}

SavedRules read_rules(TableReader& r, const stored::Rules& in) {
    SavedRules rules{.state = r.text(in.state())};
    if (in.script()) rules.script = read_script(r, *in.script());
    return rules;
}

Hosting read_hosting(TableReader& r, const stored::Hosting& in) {
    Hosting hosting{in.saved_at(), in.paused()};
    if (const auto seconds = in.close_when_empty()) {
        require(*seconds >= 0 && *seconds <= 1e9, "close_when_empty",
                "must be a number of seconds");
        hosting.close_when_empty =
            std::chrono::round<Duration>(std::chrono::duration<double>(*seconds));
    }
    if (in.record() != stored::Choice::Unset) hosting.record = in.record() == stored::Choice::On;
    hosting.scene_digest = in.scene_digest();
    hosting.event_log = in.event_log();
    hosting.replaced_script = in.replaced_script();
    hosting.last_event = count(in.last_event(), "last_event");
    hosting.events = read_events(r, in.events(), 0);
    return hosting;
}

Checkpoint read_checkpoint(const Bytes& part, KnownShapes& shapes) {
    TableReader r(part, shapes);
    const auto& in = r.root<stored::Checkpoint>(stored::CheckpointIdentifier());
    r.take_shapes(in.shapes());
    Checkpoint checkpoint{.hosting = read_hosting(r, *in.hosting()),
                          .revision = in.world()->engine_revision()};
    if (in.rules()) checkpoint.rules = read_rules(r, *in.rules());

    State& state = *checkpoint.state;
    const auto scene = std::make_shared<Scene>(read_scene(r, *in.scene()));
    state.def = {.name = r.text(in.room()),
                 .scene = scene,
                 .first_tick = count(in.first_tick(), "first_tick"),
                 .seed = in.seed()};
    state.max_bodies = in.max_bodies();
    state.max_joints = in.max_joints();
    read_world(r, *in.world(), state);
    scene->world = state.world.def();
    if (checkpoint.rules) scene->rules = checkpoint.rules->script;
    state.properties[{}] = r.read(in.properties());

    state.last_player = in.last_player();
    require(state.last_player <= INT32_MAX, "last_player", "is too large");
    wire::for_each(in.players(), [&](const auto& player) { read_player(r, player, state); });
    read_loans(*in.world(), state);
    read_held_properties(r, in.more_properties(), state);
    read_backlog(r, in, state.backlog);
    read_assemblies(r, in.assemblies(), state);
    read_scripts(r, in.scripts(), state);
    if (in.match()) read_match(r, *in.match(), state);
    state.spawned_markers = r.list(in.spawned_markers(), [&](const stored::SpawnedMarkers& one) {
        return room::SpawnedMarkers{read_ids(r, one.bodies()), read_markers(r, one.markers())};
    });
    for (const std::uint64_t id : r.numbers(in.revoked_tokens())) state.revoked_tokens.insert(id);
    state.last_timer = count(in.last_timer(), "last_timer");
    wire::for_each(in.timers(), [&](const auto& timer) { read_timer(r, timer, state); });
    return checkpoint;
}

}  // namespace

Result<Checkpoint> decode_first_part(ByteView& rest, FileKind kind, KnownShapes& shapes) {
    const Result<ByteView> parts = skip_header(rest, kind);
    if (!parts) return parts.error();
    rest = parts.value();
    const Unpacked part = unpack(rest);
    if (part.fault == Unpacked::Fault::cut_short) return Error{"", "is cut short"};
    if (part.fault == Unpacked::Fault::damaged) return Error{"", "is damaged"};
    return as_result([&] { return read_checkpoint(part.contents, shapes); });
}

Result<Checkpoint> decode_checkpoint(ByteView file, KnownShapes* shapes) {
    KnownShapes own;
    Result<Checkpoint> read = decode_first_part(file, FileKind::checkpoint, shapes ? *shapes : own);
    if (read && !file.empty()) return Error{"", "has bytes after its end"};
    return read;
}

}  // namespace fulcrum::storage
