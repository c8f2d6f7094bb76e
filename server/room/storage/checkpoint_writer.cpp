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

using room::find_in;
using room::State;

auto write_properties(TableWriter& w, const State& state, BodyId holder) {
    const Properties* properties = find_in(state.properties, holder);
    return properties ? w.write(*properties) : 0;
}

auto text_if_any(TableWriter& w, const std::string& text) {
    return text.empty() ? 0 : w.text(text);
}

auto write_ids(TableWriter& w, const auto& bodies) {
    return w.list(bodies, [](BodyId body) { return wire::write(body); });
}

auto write_traits(TableWriter& w, const BodyTraits& traits) {
    const auto& [friction, combine, lock] = traits;
    return stored::CreateBodyTraits(w.out, friction, static_cast<fb::Combine>(combine), lock.x,
                                    lock.y, lock.z);
}

auto write_control(TableWriter& w, const Control& control) {
    const auto& [controller, input, pushes, report, own_traits] = control;
    const std::vector<float> memory(controller.state().begin(), controller.state().end());
    return stored::CreateControl(w.out, w.write(std::optional(controller.def())),
                                 w.out.CreateVector(memory), w.write(input),
                                 w.list(pushes, [&](const Push& push) { return w.write(push); }),
                                 own_traits ? write_traits(w, *own_traits) : 0,
                                 report.status == ControlStatus{}
                                     ? 0
                                     : wire::write_table<stored::ControlStatus>(w, report.status));
}

auto write_visibility(TableWriter& w, const State& state, BodyId body) {
    const auto write_rule = [&](const VisibilityRules::Rule& rule) {
        const auto* player = std::get_if<PlayerId>(&rule.first);
        const auto* team = std::get_if<std::string>(&rule.first);
        return stored::CreateVisibilityRule(w.out, player ? *player : no_player,
                                            team ? w.text(*team) : 0,
                                            static_cast<stored::Visibility>(rule.second));
    };
    const auto* found = find_in(state.visibility, body);
    return found ? w.list((*found)->rules, write_rule) : 0;
}

auto write_body(TableWriter& w, const State& state, BodyId body, const BodyDef& def) {
    const auto& [id, name, extras, owner, always_relevant, made_for, model] =
        state.bodies[body.index];
    const Control* control = find_in(state.controls, id);
    return stored::CreateLiveBody(
        w.out, wire::field(id),
        w.write(SceneBody{.name = name,
                          .def = def,
                          .extras = extras,
                          .always_relevant = always_relevant,
                          .model = model}),
        control ? write_control(w, *control) : 0, write_properties(w, state, id),
        nullable(made_for == owner ? std::nullopt : std::optional(made_for)),
        write_visibility(w, state, id));
}

auto write_joint(TableWriter& w, const State& state, JointId id, const JointDef& def) {
    const std::string name(state.joint_names.name_of(id));
    return stored::CreateLiveJoint(w.out, joint_field(id), wire::write(w.out, def),
                                   name.empty() ? 0 : w.text(name));
}

auto write_world(TableWriter& w, const State& state, std::uint32_t revision) {
    const WorldImage image = save_world(state.world);
    require(std::max(image.body_generations.size(), image.joint_generations.size()) <= max_slots,
            "", "has too many bodies or joints to store");
    const auto bodies = w.list(image.bodies, [&](const auto& body) {
        return write_body(w, state, body.first, body.second);
    });
    const auto joints = w.list(image.joints, [&](const auto& joint) {
        return write_joint(w, state, joint.first, joint.second);
    });
    const auto caches =
        w.bytes({reinterpret_cast<const std::uint8_t*>(image.caches.data()), image.caches.size()});
    return stored::CreateWorld(w.out, wire::write(w.out, image.def), image.tick, bodies, joints,
                               w.out.CreateVector(image.body_generations),
                               w.out.CreateVector(image.joint_generations), revision, caches);
}

auto write_player(TableWriter& w, const Player& player, room::Seat seat) {
    const auto& [subject, name, role, spectate, token_id, claims, bot] = player.identity;
    seat.inputs.restart();
    const auto pushes = w.list(seat.inputs.pushes(), [&](const ScheduledPush& waiting) {
        return stored::CreateWaitingPush(w.out, waiting.tick, wire::optional_field(waiting.body),
                                         w.write(waiting.push));
    });
    const auto messages = w.list(seat.inbox.messages(), [&](const CustomMessage& message) {
        return wire::write(w.out, message);
    });
    const std::vector<std::uint32_t> buttons = seat.inputs.buttons().waiting();
    const auto* focus = std::get_if<DVec3>(&player.interest.focus);
    const auto* followed = std::get_if<BodyId>(&player.interest.focus);
    return stored::CreatePlayer(
        w.out, player.id, w.text(subject), w.text(name), static_cast<fb::PlayerRole>(role),
        spectate, token_id, write_ids(w, player.bodies),
        nullable(player.connected ? std::nullopt : std::optional(seat.expires)),
        static_cast<std::uint32_t>(seat.spawn_point), wire::optional_field(seat.driven),
        w.write(player.input), player.previous_buttons, seat.inputs.receipt().last_push, pushes,
        buttons.empty() ? 0 : w.out.CreateVector(buttons), messages, player.last_message,
        player.team.empty() ? 0 : w.text(player.team), nullable(player.interest.radius),
        wire::Field(wire::write(focus ? *focus : DVec3{}), focus != nullptr),
        wire::optional_field(followed ? *followed : BodyId{}), bot, text_if_any(w, claims),
        wire::optional_field(player.spectated), seat.scripted ? w.write(seat.scripted->held) : 0,
        seat.scripted ? seat.scripted->pressed : 0);
}

auto write_timer(TableWriter& w, const Timer& timer) {
    const auto& [handler, data, repeats, id, delay, due] = timer;
    return stored::CreateTimer(w.out, id, w.text(handler), w.text(data), repeats, delay, due);
}

auto write_waiting_events(TableWriter& w, const room::Backlog& backlog) {
    std::vector<Offset<fb::Event>> events;
    const auto add = [&](const auto& waiting) {
        for (const auto& event : waiting) events.push_back(wire::write(w.out, RoomEvent{0, event}));
    };
    add(backlog.contacts);
    add(backlog.sensors);
    add(backlog.joint_breaks);
    return wire::optional_list(w.out, events);
}

auto write_spawned_markers(TableWriter& w, const room::SpawnedMarkers& spawned) {
    return stored::CreateSpawnedMarkers(w.out, write_ids(w, spawned.bodies),
                                        write_markers(w, spawned.markers));
}

auto write_script(TableWriter& w, const RulesFile& script) {
    const auto modules = w.list(script.modules, [&](const auto& module) {
        return stored::CreateModule(w.out, w.text(module.first), w.text(module.second));
    });
    return stored::CreateScript(w.out, w.text(script.path.string()), w.text(script.source),
                                w.text(script.folder.string()), modules);
}

auto write_rules(TableWriter& w, const SavedRules& rules) {
    return stored::CreateRules(w.out, rules.script ? write_script(w, *rules.script) : 0,
                               w.text(rules.state));
}

auto write_match(TableWriter& w, const State& state) {
    const auto& [locked, closing, result, level, level_bodies] = state.match;
    return stored::CreateMatch(
        w.out, text_if_any(w, state.def.game), text_if_any(w, state.def.params), locked, closing,
        text_if_any(w, result), text_if_any(w, level), write_ids(w, level_bodies));
}

auto write_hosting(TableWriter& w, const Hosting& hosting) {
    const auto& [saved_at, paused, close_when_empty, record, scene_digest, event_log, last_event,
                 events, replaced_script] = hosting;
    std::optional<double> seconds;
    if (close_when_empty) seconds = std::chrono::duration<double>(*close_when_empty).count();
    stored::Choice choice = stored::Choice::Unset;
    if (record) choice = *record ? stored::Choice::On : stored::Choice::Off;
    return stored::CreateHosting(w.out, saved_at, paused, nullable(seconds), choice, scene_digest,
                                 event_log, last_event, write_events(w, events), replaced_script);
}

Bytes write_checkpoint(const Checkpoint& checkpoint) {
    const State& state = *checkpoint.state;
    TableWriter w;
    const auto scene = write_scene(w, *state.def.scene);
    const auto world = write_world(w, state, checkpoint.revision);
    const auto players = w.list(state.players, [&](const auto& entry) {
        return write_player(w, entry.second, state.seats.at(entry.first));
    });
    const auto timers =
        w.list(state.timers.all(), [&](const auto& entry) { return write_timer(w, entry.second); });
    const auto assemblies = write_assemblies(w, state.assemblies);
    // Only now has every definition named its shape.
    const auto shapes = w.new_shapes();
    const auto quota = [](std::size_t count) {
        return static_cast<std::uint32_t>(std::min<std::size_t>(count, UINT32_MAX));
    };
    const std::vector revoked(state.revoked_tokens.begin(), state.revoked_tokens.end());
    const auto root = stored::CreateCheckpoint(
        w.out, w.text(state.def.name), state.def.first_tick, state.def.seed, shapes, scene, world,
        write_properties(w, state, {}), quota(state.max_bodies), quota(state.max_joints), players,
        state.last_player, revoked.empty() ? 0 : w.out.CreateVector(revoked), timers,
        state.last_timer, checkpoint.rules ? write_rules(w, *checkpoint.rules) : 0,
        write_hosting(w, checkpoint.hosting), write_waiting_events(w, state.backlog),
        write_ids(w, state.backlog.fallen),
        w.list(state.spawned_markers,
               [&](const auto& one) { return write_spawned_markers(w, one); }),
        assemblies, write_held_properties(w, state), write_match(w, state),
        write_scripts(w, state.scripts));
    // A file that lacks a shape could not be read, and must not replace one that can.
    require(w.new_shapes().IsNull(), "shape", "was named too late to be stored");
    return w.finish(root, stored::CheckpointIdentifier());
}

}  // namespace

Result<Bytes> encode(const Checkpoint& checkpoint, FileKind kind) {
    return as_result([&] {
        Bytes file = file_header(kind);
        append(file, pack(write_checkpoint(checkpoint)));
        return file;
    });
}

}  // namespace fulcrum::storage
