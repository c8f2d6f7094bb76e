#include <utility>

#include <fulcrum/wire/limits.hpp>

#include "room/gate/sendable.hpp"
#include "room/limits.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

using room::find_in;

void room::State::add_record(BodyId id, const SceneBody& body) {
    if (id.index >= bodies.size()) bodies.resize(id.index + 1);
    bodies[id.index] = {id, body.name, body.extras, no_player, body.always_relevant};
}

void room::State::add_record(JointId id, const std::string& name) {
    if (name.empty()) return;
    if (id.index >= joints.size()) joints.resize(id.index + 1);
    joint_names.erase(joints[id.index]);
    joint_names.insert(joints[id.index] = {name, id});
}

BodyInfo* room::State::find(BodyId id) {
    const bool alive = id != BodyId{} && id.index < bodies.size() && bodies[id.index].id == id;
    return alive ? &bodies[id.index] : nullptr;
}

Result<Room> Room::create(RoomDef def) {
    if (!def.scene) return Error{"scene", "is missing"};
    const Scene& scene = *def.scene;
    Result<SceneWorld> built = build_world(scene);
    if (!built) return built.error();
    if (const Status fits = room::check_sendable(scene); !fits) return fits.error();

    if (scene.player) {
        // Found now, rather than when the first player joins.
        const Status valid = validate(scene.player->controller);
        if (!valid) return Error{"player.controller." + valid.error().field, valid.error().cause};
    }

    auto impl = std::make_unique<Impl>();
    impl->world = std::move(built->world);
    impl->bodies.reserve(built->ids.bodies.size());
    for (std::size_t i = 0; i < built->ids.bodies.size(); ++i) {
        impl->add_record(built->ids.bodies[i], scene.contents.bodies[i]);
    }
    impl->body_names = room::BodyNames(impl->bodies);
    for (std::size_t i = 0; i < built->ids.joints.size(); ++i) {
        impl->add_record(built->ids.joints[i], scene.contents.joints[i].name);
    }
    impl->max_bodies = built->ids.bodies.size() + scene.quotas.bodies;
    impl->max_joints = built->ids.joints.size() + scene.quotas.joints;
    if (!def.rules && scene.rules) def.rules = lua_rules(*scene.rules);
    impl->def = std::move(def);

    Room room(std::move(impl));
    const Status started = room.def().rules ? room.def().rules->on_start(room) : Status{};
    if (started) return room;
    if (room.def().on_failed_start) {
        for (const Report& report : room.impl_->early_reports) room.def().on_failed_start(report);
    }
    return started.error();
}

Room::Room(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Room::Room(Room&&) noexcept = default;
Room& Room::operator=(Room&&) noexcept = default;
Room::~Room() = default;

void Room::step(const StepOptions& options) {
    if (!std::exchange(impl_->has_stepped, true)) impl_->early_reports = std::vector<Report>();
    room::run_waiting_messages(*this);
    // A hook may make any player leave, so the list is copied and each is looked up afresh.
    impl_->player_ids.clear();
    for (const auto& [id, seat] : impl_->seats) impl_->player_ids.push_back(id);
    for (const PlayerId id : impl_->player_ids) take_input(id);

    room::run_timers(*this);
    if (impl_->def.rules) impl_->def.rules->on_tick(*this);
    for (RoomObserver* observer : impl_->observers) observer->before_step();
    for (auto& [body, control] : impl_->controls) {
        control.report =
            control.controller.drive(impl_->world, body, control.input, control.pushes);
        control.pushes.clear();
        impl_->counters.clamped += control.report.clamped ? 1 : 0;
    }
    impl_->world.step(options);
    record_poses();
    for (RoomObserver* observer : impl_->observers) observer->after_step();
    room::run_step_events(*this);
}

void Room::set_paused(bool paused) {
    impl_->paused = paused;
}

void Room::skip_step() {
    room::run_waiting_messages(*this);
}

bool Room::paused() const {
    return impl_->paused;
}

void Room::record_poses() {
    room::PoseHistory& history = impl_->history;
    if (history.started()) {
        history.record(world(), tick());
    } else if (impl_->def.rules && scene().max_rewind > 0 && !impl_->players.empty()) {
        history.start(world(), tick(), double{scene().max_rewind} * world().def().tick_rate);
    }
}

void Room::take_input(PlayerId id) {
    Player* player = find_in(impl_->players, id);
    if (!player) return;
    room::Seat& seat = impl_->seats.at(id);
    if (!player->connected && tick() >= seat.expires) return leave(id);

    room::InputBuffer::Due& due = impl_->due;
    if (paused()) seat.inputs.prolong();
    seat.inputs.take(tick() + 1, due);
    seat.views.take(tick() + 1);
    player->input_age = due.age;
    player->previous_buttons = player->input.buttons;
    player->input = is_finite(due.held.input) ? due.held.input : Input{};
    player->input.buttons = due.buttons;
    const BodyId first = player->bodies.empty() ? BodyId{} : player->bodies.front();
    const auto or_first = [first](BodyId body) { return body == BodyId{} ? first : body; };
    const BodyId target = or_first(due.held.body);
    const BodyId driven = std::exchange(seat.driven, target);

    // Only changes become commands, which keeps recordings small.
    const auto hold = [&](BodyId body, const Input& input) {
        const Control* now = control(body);
        const bool mine = now && this->body(body)->owner == id;
        if (input == (mine ? now->input : Input{})) return true;
        return static_cast<bool>(apply(command::Hold{body, input}, id));
    };
    if (driven != target) hold(driven, {});
    if (!hold(target, due.held.input)) hold(target, {});
    for (const ScheduledPush& push : due.pushes) {
        (void)apply(command::Request{or_first(push.body), push.push}, id);
    }
}

void Room::receive(PlayerId id, const InputBatch& batch) {
    Player* player = find_in(impl_->players, id);
    if (!player) return;
    room::Seat& seat = impl_->seats.at(id);
    const room::InputBuffer::Arrival arrival = paused()
                                                   ? seat.inputs.receive_as_due(batch, tick() + 1)
                                                   : seat.inputs.receive(batch, tick() + 1);
    player->receipt = seat.inputs.receipt();
    if (player->receipt.batch == batch.number) {
        const double delay = std::chrono::duration<double>(seat.delay).count();
        seat.views.receive(batch, tick() + 1, (delay + room::view_slack) * world().def().tick_rate);
    }
    if (!player->bodies.empty() && !paused()) impl_->counters.late_inputs += arrival.late_ticks;
    for (std::uint32_t i = 0; i < arrival.dropped_pushes; ++i) count(Refusal::overflow);
}

void Room::set_delay(PlayerId id, Duration delay) {
    if (room::Seat* seat = find_in(impl_->seats, id)) seat->delay = delay;
}

void Room::receive(PlayerId sender, const CustomMessage& message) {
    if (!wire::check_size(message)) return count(Refusal::overflow);
    const auto is_here = [&] { return sender == no_player || player(sender); };
    for (RoomObserver* observer : impl_->observers) {
        if (is_here()) observer->on_message_from(sender, message);
    }
    if (!impl_->def.rules) return;
    if (sender == no_player) return impl_->def.rules->on_message(*this, sender, message);
    room::take_message(*this, sender, message);
}

Status Room::send(const CustomMessage& message, PlayerId recipient) {
    if (recipient != no_player && !player(recipient)) return Error{"player", "is not in the room"};
    if (Status fits = wire::check_size(message); !fits) return fits;
    for (RoomObserver* observer : impl_->observers) observer->on_message_to(recipient, message);
    return {};
}

void Room::add_observer(RoomObserver& observer) {
    impl_->observers.push_back(&observer);
    for (const Report& report : impl_->early_reports) observer.on_report(report);
}

void Room::remove_observer(RoomObserver& observer) {
    std::erase(impl_->observers, &observer);
}

const std::string& Room::name() const {
    return impl_->def.name;
}

const Scene& Room::scene() const {
    return *impl_->def.scene;
}

const World& Room::world() const {
    return impl_->world;
}

std::uint64_t Room::tick() const {
    return impl_->def.first_tick + impl_->world.tick();
}

const RoomCounters& Room::counters() const {
    return impl_->counters;
}

const BodyInfo* Room::body(BodyId id) const {
    return impl_->find(id);
}

const Control* Room::control(BodyId id) const {
    return find_in(impl_->controls, id);
}

}  // namespace fulcrum
