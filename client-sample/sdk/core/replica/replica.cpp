#include "client-sample/sdk/core/replica/replica.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/wire/definitions.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/inputs.hpp>
#include <fulcrum/wire/neighbours.hpp>
#include <fulcrum/wire/poses.hpp>
#include <fulcrum/wire/statuses.hpp>

#include "client-sample/sdk/core/replica/footprint.hpp"

namespace fulcrum::client {
namespace {

using wire::read;

constexpr std::size_t max_held = 4;
/// Ticks by which a snapshot can be overtaken and still find its baselines.
constexpr std::uint32_t reordering_slack = 16;
/// States for more bodies than this, none of them spawned, can only come from a bad server.
constexpr std::size_t max_unspawned = std::size_t{1} << 16;

bool is_pose(const BodyState& state) {
    constexpr double farthest = 1e30;  // m; a blend of two such is still finite
    return length(state.position) < farthest &&
           std::abs(dot(state.rotation, state.rotation) - 1) < 0.01f;
}

void estimate_velocity(StateSample& next, const StateSample& last, double tick_rate) {
    if (next.has_velocity() || next.state.asleep || next.tick == last.tick ||
        next.teleports != last.teleports) {
        return;
    }
    const auto per_second =
        static_cast<float>(tick_rate / static_cast<double>(next.tick - last.tick));
    next.state.velocity = narrow(next.state.position - last.state.position) * per_second;
    next.state.angular_velocity =
        rotation_vector(next.state.rotation * conjugate(last.state.rotation)) * per_second;
}

void set_drawn(ClientBody& body, const BodyState& state) {
    body.pose = {state.position, state.rotation};
    body.velocity = state.velocity;
    body.angular_velocity = state.angular_velocity;
    body.asleep = state.asleep;
}

}  // namespace

Replica::Replica(EventQueue& events, bool follow_world)
    : events_(events), follow_world_(follow_world) {}

Status Replica::start_session(const fb::Welcome& welcome) {
    for (const ClientBody& body : bodies_) events_.push(BodyRemoved{body.id, false});
    bodies_.clear();
    slots_.clear();
    moving_.clear();
    unspawned_.clear();
    own_.clear();
    riders_.clear();
    states_.clear();
    awaited_shapes_.clear();

    player_ = welcome.player();
    precision_ = {welcome.steps_per_metre(), welcome.rotation_bits()};
    const fb::IVec3& gravity = *welcome.packed_gravity();
    packed_ = {welcome.rotation_bits(), {gravity.x(), gravity.y(), gravity.z()}};
    if (!precision_.valid()) return Error{"precision", "is out of range"};
    return {};
}

Status Replica::receive_shape(const fb::ShapePart& part) {
    if (!follow_world_) return {};
    const Result<bool> completed = shapes_.receive(part);
    if (!completed) return completed.error();
    if (!completed.value() || !awaited_shapes_.erase(part.hash())) return {};
    for (ClientBody& body : bodies_) {
        if (body.shape_hash == part.hash()) body.shape = shapes_.find(part.hash());
    }
    events_.push(ShapeArrived{part.hash()});
    return {};
}

Status Replica::receive(const fb::Update& update, std::uint64_t tick, const ViewTime& view) {
    const auto* records = update.statuses();
    const ByteView statuses = records ? ByteView(records->data(), records->size()) : ByteView();
    if (!update.removals() && !update.spawns()) return receive_statuses(statuses, tick);
    wire::for_each(update.removals(),
                   [&](const fb::Removal& in) { remove(in.id(), in.destroyed(), tick); });
    Status status;
    wire::for_each(update.spawns(), [&](const fb::Spawn& in) {
        if (status && (follow_world_ || in.owner() == player_)) status = spawn(in, tick, view);
    });
    forget_unspawned(tick);
    // The server does not send a large shape whose bodies have gone before its turn.
    if (awaited_shapes_.size() > 2 * bodies_.size()) {
        awaited_shapes_.clear();
        for (const ClientBody& body : bodies_) {
            if (!body.shape) awaited_shapes_.insert(body.shape_hash);
        }
    }
    return status ? receive_statuses(statuses, tick) : status;
}

Status Replica::receive_statuses(ByteView records, std::uint64_t tick) {
    for (ByteReader in(records); !in.rest().empty();) {
        std::optional<wire::StatusRecord> record = wire::read_status(in);
        if (!record) return Error{"statuses", "are malformed"};
        const auto found = slots_.find(record->index);
        if (found == slots_.end() || found->second.body == no_body) continue;
        Slot& slot = found->second;
        if (slot.status) {
            slot.status->add(tick, std::move(record->status));
        } else {
            slot.status = std::make_unique<StatusBuffer>(record->status);
            bodies_[slot.body].status = std::move(record->status);
        }
        if (!std::exchange(slot.moving, true)) moving_.push_back(&slot);
    }
    return {};
}

Status Replica::spawn(const fb::Spawn& in, std::uint64_t tick, const ViewTime& view) {
    const BodyId id = read(in.body());
    const StateSample first{
        tick,
        {.position = read(in.position()), .rotation = read(in.rotation()), .asleep = in.asleep()},
        in.teleports(),
        StateSample::Source::spawn};
    if (!is_pose(first.state) || id.generation == 0 ||
        !wire::is_of_generation(in.teleports(), id.generation)) {
        return Error{"spawn", "is not valid"};
    }

    const std::optional<ClientBody> provisional = take_provisional(in);
    Slot& slot = slots_[id.index];
    if (slot.body != no_body && bodies_[slot.body].id != id) remove(id.index, true, tick);
    const bool is_new = slot.body == no_body;
    if (is_new) {
        slot.body = bodies_.size();
        slot.latest = first;
        set_drawn(bodies_.emplace_back(ClientBody{.id = id}), first.state);
    }
    ClientBody& body = bodies_[slot.body];
    std::string extras = read(in.extras());
    const bool looks_alike = !is_new && body.shape_hash == in.shape() && body.extras == extras;
    body.name = read(in.name());
    body.extras = std::move(extras);
    body.properties = read(in.properties());
    // All that is sure of a later server's type is that it may move.
    body.type =
        in.type() > fb::BodyType::MAX ? BodyType::kinematic : static_cast<BodyType>(in.type());
    body.sensor = in.sensor();
    body.surface_velocity = read(in.surface_velocity());
    body.model = wire::read(in.model());
    body.fluid = read(in.fluid());
    body.gravity = read(in.gravity());
    body.wind = read(in.wind());
    const std::optional<ControllerDef> former =
        std::exchange(body.controller, read(in.controller()));
    if (!former || !body.controller || former->index() != body.controller->index()) {
        slot.status.reset();
        body.status = {};
    }
    body.shape_hash = in.shape();
    body.shape = shapes_.find(in.shape());
    if (!body.shape) awaited_shapes_.insert(in.shape());
    set_owner(body, in.owner());
    set_ride(body, in.ride());
    if (!body.controller || !std::holds_alternative<ScriptDef>(*body.controller))
        forget_state(body);
    if (provisional) {
        const auto& [position, rotation] = provisional->pose;
        set_drawn(body, {position, rotation, provisional->velocity, provisional->angular_velocity});
        body.predicted = provisional->predicted;
        body.replaces = provisional->id;
        if (!body.shape && body.shape_hash == provisional->shape_hash)
            body.shape = provisional->shape;
    }

    const std::vector<StateSample> held = std::exchange(slot.held, {});
    add_sample(slot, first, view);
    for (const StateSample& early : held) {
        if (early.tick > tick || (early.tick == tick && early.has_velocity())) {
            add_sample(slot, early, view);
        }
    }
    events_.push(looks_alike ? ClientEvent{BodyChanged{id}} : BodySpawned{id});
    return {};
}

void Replica::remove(std::uint32_t index, bool destroyed, std::uint64_t tick) {
    const auto found = slots_.find(index);
    if (found == slots_.end() || found->second.body == no_body) return;
    Slot& slot = found->second;
    events_.push(BodyRemoved{bodies_[slot.body].id, destroyed});
    set_owner(bodies_[slot.body], no_player);
    set_ride(bodies_[slot.body], nullptr);

    // A later state means that the body has come back, and that its spawn is on the way.
    if (slot.latest.tick >= tick) slot.held.push_back(slot.latest);
    slot.buffer = {};
    slot.status.reset();
    const std::size_t place = std::exchange(slot.body, no_body);
    if (place + 1 != bodies_.size()) {
        bodies_[place] = std::move(bodies_.back());
        slots_.at(bodies_[place].id.index).body = place;
    }
    bodies_.pop_back();
    unspawned_.push_back(index);
}

/// Every spawn from before `tick` has come, so older states with no body will never have one.
void Replica::forget_unspawned(std::uint64_t tick) {
    std::erase_if(unspawned_, [&](std::uint32_t index) {
        const auto found = slots_.find(index);
        if (found == slots_.end() || found->second.body != no_body) return true;
        std::erase_if(found->second.held,
                      [&](const StateSample& held) { return held.tick < tick; });
        if (!found->second.held.empty() || found->second.moving) return false;
        slots_.erase(found);
        return true;
    });
}

void Replica::set_owner(ClientBody& body, PlayerId owner) {
    if (body.owner == owner) return;
    forget_state(body);
    if (body.owner == player_) std::erase(own_, body.id);
    if (owner == player_) own_.push_back(body.id);
    body.owner = owner;
}

void Replica::set_ride(ClientBody& body, const fb::Ride* in) {
    if (body.ride) {
        std::erase(riders_, body.id);
        body.ride.reset();
        body.predicted = false;
    }
    if (!in) return;
    const Pose pose = read(in->pose());
    if (!is_pose({.position = pose.position, .rotation = pose.rotation})) return;
    body.ride = {read(in->vehicle()), in->seat(), pose};
    riders_.push_back(body.id);
}

void Replica::receive(const OwnerChanged& change) {
    if (find(change.body)) set_owner(bodies_[slots_.at(change.body.index).body], change.owner);
}

void Replica::receive(const PropertyChanged& change) {
    if (find(change.body)) change.apply_to(bodies_[slots_.at(change.body.index).body].properties);
}

bool Replica::receive(const fb::Snapshot& snapshot, std::uint64_t tick, const ViewTime& view) {
    bool valid = unspawned_.size() < max_unspawned;
    wire::for_each(snapshot.own(), [&](const fb::OwnBody& in) {
        const BodyState state = read(in);
        valid = valid && is_pose(state) && is_finite(state.velocity) &&
                is_finite(state.angular_velocity);
    });
    if (!valid) return false;

    if (follow_world_ && snapshot.packed()) {
        const auto baselines = [this](std::uint32_t index) -> const snapshot::History* {
            const auto found = slots_.find(index);
            return found == slots_.end() ? nullptr : &found->second.baselines;
        };
        const auto bytes =
            std::as_bytes(std::span(snapshot.packed()->data(), snapshot.packed()->size()));
        if (snapshot::decode_packed(packed_, snapshot.tick(), bytes, baselines, decoded_) !=
            snapshot::DecodeStatus::ok) {
            return false;
        }
        for (const auto& [index, sample, behind] : decoded_) {
            Slot& slot = slot_for(index);
            slot.baselines.record(sample, reordering_slack);
            const snapshot::Sample lagging{sample.tick - behind, sample.pose, sample.asleep,
                                           sample.teleports};
            add_sample(slot, sample_of(lagging, tick), view);
        }
    }
    wire::for_each(follow_world_ ? snapshot.plain() : nullptr, [&](const fb::PlainBody& in) {
        add_sample(slot_for(in.id()), sample_of(wire::read_plain(in, snapshot.tick()), tick), view);
    });
    wire::for_each(snapshot.own(), [&](const fb::OwnBody& in) {
        add_sample(slot_for(in.body()->id()),
                   {tick, read(in), in.teleports(), StateSample::Source::own}, view);
    });
    return true;
}

Replica::Slot& Replica::slot_for(std::uint32_t index) {
    const auto [found, is_new] = slots_.try_emplace(index);
    if (is_new) unspawned_.push_back(index);
    return found->second;
}

StateSample Replica::sample_of(const snapshot::Sample& sample, std::uint64_t tick) const {
    const Pose pose = wire::pose_of(sample.pose, precision_);
    return {wire::unwrap_tick(sample.tick, tick),
            {.position = pose.position, .rotation = pose.rotation, .asleep = sample.asleep},
            sample.teleports};
}

void Replica::add_sample(Slot& slot, StateSample sample, const ViewTime& view) {
    // A state carries only four bits of its generation. Once a later body has been heard of, a
    // match is that of one sixteen generations on.
    const bool passed_on = !slot.held.empty() && slot.held.back().tick > slot.latest.tick &&
                           sample.tick > slot.held.back().tick;
    if (slot.body == no_body || passed_on ||
        !wire::is_of_generation(sample.teleports, bodies_[slot.body].id.generation)) {
        const auto later =
            std::find_if(slot.held.begin(), slot.held.end(),
                         [&](const StateSample& held) { return held.tick > sample.tick; });
        slot.held.insert(later, sample);
        if (slot.held.size() > max_held) slot.held.erase(slot.held.begin());
        return;
    }

    // A spawn is the finer, and in a paused room also the newer.
    const bool is_snapshot = sample.source == StateSample::Source::snapshot;
    if (is_snapshot && sample.tick == slot.latest.tick &&
        slot.latest.source == StateSample::Source::spawn)
        return;

    ClientBody& body = bodies_[slot.body];
    slot.buffer.add(sample, view);
    if (!std::exchange(slot.moving, true)) moving_.push_back(&slot);
    const bool is_newer =
        sample.tick > slot.latest.tick ||
        (sample.tick == slot.latest.tick && (sample.has_velocity() || !slot.latest.has_velocity()));
    if (!is_newer) return;
    estimate_velocity(sample, slot.latest, view.tick_rate);
    slot.latest = sample;
    body.latest = sample.state;
    body.latest_tick = sample.tick;
}

void Replica::advance(const ViewTime& view) {
    drawn_.clear();
    std::erase_if(moving_, [&](Slot* moving) {
        Slot& slot = *moving;
        if (slot.body != no_body) drawn_.push_back(bodies_[slot.body].id);
        if (slot.body != no_body) set_drawn(bodies_[slot.body], slot.buffer.advance(view));
        slot.moving = slot.body != no_body && !slot.buffer.at_rest(view);
        if (slot.status) {
            slot.status->advance(view);
            bodies_[slot.body].status = slot.status->shown();
            slot.moving = slot.moving || !slot.status->at_rest();
        }
        return !slot.moving;
    });
}

Replica::Interpolated Replica::interpolate(BodyId id, const ViewTime& view) {
    if (!find(id)) return {};
    InterpolationBuffer& buffer = slots_.at(id.index).buffer;
    const BodyState state = buffer.advance(view);
    return {state, buffer.teleports(view)};
}

void Replica::draw(BodyId id, const BodyState& state, bool predicted) {
    if (!find(id)) return;
    const Slot& slot = slots_.at(id.index);
    ClientBody& body = bodies_[slot.body];
    set_drawn(body, state);
    body.predicted = predicted;
    if (slot.status) body.status = slot.status->shown();
    drawn_.push_back(id);
}

void Replica::draw_status(BodyId id, const ControlStatus& status) {
    if (find(id)) bodies_[slots_.at(id.index).body].status = status;
}

void Replica::draw_riders() {
    for (const BodyId id : riders_) {
        const Ride& ride = find(id)->ride.value();
        const ClientBody* vehicle = find(ride.vehicle);
        if (!vehicle || vehicle->ride) continue;
        const Pose pose = ride.pose_on(vehicle->pose);
        const Vec3 spin = vehicle->angular_velocity;
        const Vec3 arm = narrow(pose.position - vehicle->pose.position);
        draw(id,
             {pose.position, pose.rotation, vehicle->velocity + cross(spin, arm), spin,
              vehicle->asleep},
             vehicle->predicted);
    }
}

const ClientBody* Replica::find_by_index(std::uint32_t index) const {
    const auto found = slots_.find(index);
    if (found == slots_.end() || found->second.body == no_body) return nullptr;
    return &bodies_[found->second.body];
}

const ClientBody* Replica::find(BodyId id) const {
    const ClientBody* body = find_by_index(id.index);
    return body && body->id == id ? body : nullptr;
}

bool Replica::owns(BodyId id) const {
    return std::find(own_.begin(), own_.end(), id) != own_.end();
}

std::size_t Replica::footprint() const {
    std::size_t bytes = shapes_.footprint() + footprint_of_nodes(awaited_shapes_) +
                        footprint_of_nodes(slots_) + unspawned_.size() * sizeof(std::uint32_t);
    for (const ClientBody& body : bodies_) {
        bytes += sizeof(body) + body.name.size() + body.extras.size() +
                 footprint_of(body.properties) + footprint_of(body.model);
    }
    for (const auto& [index, slot] : slots_) {
        bytes += slot.buffer.footprint() + slot.held.capacity() * sizeof(StateSample) +
                 slot.baselines.size() * sizeof(snapshot::Sample) +
                 (slot.status ? slot.status->footprint() : 0);
    }
    return bytes;
}

const ClientBody* Replica::own_body() const {
    for (const BodyId id : riders_) {
        const ClientBody& rider = *find(id);
        if (rider.owner != player_ || !rider.ride || rider.ride->seat != driving_seat) continue;
        if (owns(rider.ride->vehicle)) return find(rider.ride->vehicle);
    }
    return own_.empty() ? nullptr : find(own_.front());
}

}  // namespace fulcrum::client
