#include "replication/snapshots/update_sender.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/wire/definitions.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/inputs.hpp>
#include <fulcrum/wire/message.hpp>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

using protocol::Stream;
using wire::Offset;

std::size_t paced_backlog(const protocol::Link& carrier) {
    if (carrier.transport() == protocol::Transport::stream) return protocol::stream_window / 2;
    const LinkStats link = carrier.stats();
    constexpr float slack = 0.05f;  // s
    const float round_trip = std::chrono::duration<float>(link.round_trip).count();
    return static_cast<std::size_t>(std::clamp<float>(link.send_limit * (2 * round_trip + slack),
                                                      min_paced_backlog, max_paced_backlog));
}

bool holds_both_ends(const Interest& interest, const Linkage::Edge& edge) {
    return (edge.a == BodyId{} || interest.holds(edge.a)) && interest.holds(edge.b);
}

/// Without what the rest of a spawn and the snapshots say.
Offset<fb::BodyDef> write_physics(wire::Builder& out, BodyDef def) {
    def.position = {};
    def.rotation = {};
    def.velocity = def.angular_velocity = {};
    def.asleep = false;
    return wire::write(out, def, 0);
}

Offset<fb::Ride> write_ride(wire::Builder& out, const Room& room, BodyId body, const Player& seat) {
    const Ride* ride = room::ride_of(room, body);
    if (!ride || room.visibility(ride->vehicle, seat) == Visibility::hidden) return {};
    return fb::CreateRide(out, wire::field(ride->vehicle), ride->seat, wire::field(ride->pose));
}

Offset<fb::ShapePart> write_part(wire::Builder& out, const wire::EncodedShape& shape,
                                 std::size_t offset, std::size_t size) {
    return fb::CreateShapePart(out, shape.hash, static_cast<std::uint32_t>(shape.bytes.size()),
                               static_cast<std::uint32_t>(offset),
                               out.CreateVector(shape.bytes.data() + offset, size));
}

/// The same change of a body's owner or property, but to what that now is for this player.
std::optional<RoomEvent> outcome_of(RoomEvent event, const Room& room, const Player& seat) {
    if (auto* handed = std::get_if<OwnerChanged>(&event.what)) {
        handed->owner = room.body(handed->body)->owner;
    } else if (auto* change = std::get_if<PropertyChanged>(&event.what)) {
        const Properties now = room.properties_for(change->body, seat);
        const auto found = now.find(change->key);
        // If it has gone, its removal is among the round's events.
        if (found == now.end() && !change->value.empty()) return std::nullopt;
        change->value = found == now.end() ? "" : found->second;
    }
    return event;
}

}  // namespace

/// An `Update` being filled.
class UpdateSender::Batch {
public:
    Batch(wire::Builder& out, protocol::Link& link, Stream stream, std::uint32_t tick)
        : builder(out), link_(link), stream_(stream), tick_(tick) {
        builder.Clear();
    }

    void send_if_full() {
        const std::size_t listed = removals.size() * sizeof(fb::Removal) +
                                   forgotten_shapes.size() * sizeof(std::uint64_t) +
                                   statuses.size();
        if (builder.GetSize() + listed >= update_size) send();
    }

    void send() {
        if (shapes.empty() && removals.empty() && spawns.empty() && events.empty() &&
            joints.empty() && forgotten_shapes.empty() && statuses.empty())
            return;
        const auto update = fb::CreateUpdate(
            builder, tick_, wire::optional_list(builder, shapes),
            wire::optional_list(builder, removals), wire::optional_list(builder, spawns),
            wire::optional_list(builder, events), wire::optional_list(builder, joints),
            forgotten_shapes.empty() ? 0 : builder.CreateVector(forgotten_shapes),
            statuses.empty() ? 0 : builder.CreateVector(statuses));
        link_.send_reliable(stream_, wire::finish(builder, update));
        builder.Clear();
        shapes.clear();
        removals.clear();
        spawns.clear();
        events.clear();
        joints.clear();
        forgotten_shapes.clear();
        statuses.clear();
    }

    void add(const RoomEvent& event) {
        events.push_back(wire::write(builder, event));
        send_if_full();
    }

    wire::Builder& builder;
    std::vector<Offset<fb::ShapePart>> shapes;
    std::vector<fb::Removal> removals;
    std::vector<Offset<fb::Spawn>> spawns;
    std::vector<Offset<fb::Event>> events;
    std::vector<Offset<fb::Joint>> joints;
    std::vector<std::uint64_t> forgotten_shapes;
    Bytes statuses;

private:
    protocol::Link& link_;
    Stream stream_;
    std::uint32_t tick_;
};

UpdateSender::UpdateSender(const Ledger& ledger, const Mechanics* mechanics, protocol::Link& link)
    : ledger_(ledger), mechanics_(mechanics), link_(link) {}

void UpdateSender::send(Interest& interest, std::size_t most_spawns, bool is_shed,
                        wire::Builder& builder) {
    const Room& room = ledger_.room();
    const Player& seat = interest.seat();
    const bool is_first = !std::exchange(welcomed_, true);
    if (is_first) download_.began_at = ledger_.tick();
    if (is_first) status_edition_ = ledger_.statuses().edition();
    if (is_first) welcome(seat, builder);

    Batch batch(builder, link_, Stream::events, ledger_.tick());
    for (const Interest::Departure& departure : interest.departures()) {
        batch.removals.emplace_back(departure.body.index, departure.destroyed);
        batch.send_if_full();
    }

    // Spawns can wait, and so they must, lest a crowd of them hold up the events behind.
    const std::size_t max_backlog = paced_backlog(link_);
    while (link_.is_open() && interest.arrivals().size() < most_spawns &&
           link_.backlog(Stream::events) + builder.GetSize() < max_backlog) {
        const std::optional<std::uint32_t> index = interest.next_arrival();
        if (!index) break;
        add_spawn(*index, seat, batch);
        if (mechanics_) add_joints_of({*index, ledger_[*index].generation}, interest, batch);
        batch.send_if_full();
    }
    if (mechanics_) add_changed_joints(interest, max_backlog, batch);
    if (!is_first) add_changed_statuses(interest, max_backlog, batch);

    if (is_first) add_roster(seat, batch);
    add_player_properties(seat, max_backlog, batch);
    const bool must_wait = is_shed || link_.backlog(Stream::events) >= max_backlog;
    for (const Notice& notice : ledger_.notices()) {
        if (must_wait && notice.as_public_setting()) {
            if (!properties_owed_since_) properties_owed_since_ = ledger_.round();
            continue;
        }
        // A newcomer has just been told how the rest turned out.
        if (is_first && !std::holds_alternative<CustomMessage>(notice.event.what)) continue;
        const Interest::Concern concern = interest.concern(notice);
        if (concern == Interest::Concern::whole) batch.add(notice.event);
        if (concern != Interest::Concern::outcome) continue;
        if (const auto outcome = outcome_of(notice.event, room, seat)) batch.add(*outcome);
    }
    if (!must_wait) add_owed_properties(seat, batch);
    batch.send();
    if (mechanics_) scripts_.send(interest, max_backlog, builder);
    forget_unused_shapes(interest, builder);
    send_large_shapes(max_backlog, builder);
}

void UpdateSender::send_last_messages(PlayerId player, wire::Builder& builder) {
    if (!welcomed_) return;
    Batch batch(builder, link_, Stream::events, ledger_.tick());
    for (const Notice& notice : ledger_.notices()) {
        if (notice.is_for(player) && std::holds_alternative<CustomMessage>(notice.event.what)) {
            batch.add(notice.event);
        }
    }
    batch.send();
}

void UpdateSender::announce_drain(Draining notice, wire::Builder& builder) {
    if (!welcomed_ || std::exchange(knows_of_drain_, true)) return;
    Batch batch(builder, link_, Stream::events, ledger_.tick());
    batch.add({ledger_.tick(), notice});
    batch.send();
}

void UpdateSender::welcome(const Player& player, wire::Builder& out) {
    const Room& room = ledger_.room();
    const auto& [x, y, z] = ledger_.packed().gravity;
    const fb::IVec3 packed_gravity(x, y, z);
    const Role role = player.identity.role;
    flatbuffers::Optional<std::uint32_t> buttons_tick;
    if (player.last_buttons_tick)
        buttons_tick = static_cast<std::uint32_t>(*player.last_buttons_tick);
    out.Clear();
    const auto message = fb::CreateWelcome(
        out, out.CreateString(room.name()), player.id,
        static_cast<fb::PlayerRole>(role == Role::player ? arrival_of(player).role : role),
        ledger_.tick(), ledger_.tick_rate(), ledger_.interval(),
        ledger_.precision().steps_per_metre, ledger_.precision().rotation_bits, &packed_gravity,
        player.receipt.last_push, wire::field(room.world().def().gravity),
        may_debug(*link_.admission()), wire::optional_text(out, room.scene().extras),
        wire::write(out, room.properties_for({}, player)), player.last_message, buttons_tick);
    link_.send_reliable(Stream::events, wire::finish(out, message));
}

void UpdateSender::add_roster(const Player& seat, Batch& batch) {
    const Room& room = ledger_.room();
    for (const auto& [id, player] : room.players()) batch.add({room.tick(), arrival_of(player)});
    add_properties_of(seat.id, seat, batch);
    undescribed_ = {1, room.players().rbegin()->first + 1};
}

// Each change is told as it comes, so those that wait here need only their values of the moment.
void UpdateSender::add_player_properties(const Player& seat, std::size_t max_backlog,
                                         Batch& batch) {
    auto& [first, end] = undescribed_;
    if (first == end) return;
    const std::map<PlayerId, Player>& players = ledger_.room().players();
    for (auto next = players.lower_bound(first); next != players.end() && next->first < end;
         ++next) {
        first = next->first;
        if (link_.backlog(Stream::events) + batch.builder.GetSize() >= max_backlog) return;
        if (first != seat.id) add_properties_of(first, seat, batch);
    }
    first = end;
}

// They cost the square of the players, so an overloaded room or a slow link gets only the latest.
void UpdateSender::add_owed_properties(const Player& seat, Batch& batch) {
    const std::optional<std::uint32_t> since = std::exchange(properties_owed_since_, std::nullopt);
    if (!since) return;
    for (const auto& [player, round] : ledger_.publicly_set()) {
        if (static_cast<std::int32_t>(round - *since) >= 0 && ledger_.room().player(player)) {
            add_properties_of(player, seat, batch);
        }
    }
}

void UpdateSender::add_properties_of(PlayerId player, const Player& seat, Batch& batch) {
    const Room& room = ledger_.room();
    for (const auto& [key, value] : room.properties_for(player, seat)) {
        batch.add({room.tick(), PlayerPropertyChanged{player, key, value}});
    }
}

void UpdateSender::add_spawn(std::uint32_t index, const Player& seat, Batch& batch) {
    const Entry& entry = ledger_[index];
    const BodyId id{index, entry.generation};
    const Room& room = ledger_.room();
    const BodyInfo& info = *room.body(id);
    const BodyDef def = room.world().body_def(id).value();
    const Control* control = room.control(id);
    add_shape(entry.shape, batch);
    if (const auto* posting = ledger_.statuses().find(id)) append(batch.statuses, posting->record);

    wire::Builder& out = batch.builder;
    batch.spawns.push_back(fb::CreateSpawn(
        out, wire::field(id), entry.shape->hash, wire::field(def.position),
        wire::optional_field(def.rotation), static_cast<fb::BodyType>(def.type), entry.asleep,
        def.sensor, info.owner, wire::optional_text(out, info.name),
        wire::optional_text(out, info.extras),
        control ? wire::write(out, control->controller.def()) : 0, entry.teleports,
        wire::write(out, room.properties_for(id, seat)), mechanics_ ? write_physics(out, def) : 0,
        mechanics_ ? entry.shape->reach : 0, write_ride(out, room, id, seat),
        wire::write(out, room::model_of(room, id)), wire::optional_field(def.surface_velocity),
        wire::write(out, def.fluid), wire::write(out, def.gravity), wire::write(out, def.wind),
        write_origin(room, id, seat.id)));
}

// On a slow link they wait, and then only each body's latest is sent.
void UpdateSender::add_changed_statuses(const Interest& interest, std::size_t max_backlog,
                                        Batch& batch) {
    const StatusBoard& board = ledger_.statuses();
    if (status_edition_ == board.edition() || link_.backlog(Stream::events) >= max_backlog / 2)
        return;
    board.for_each_since(status_edition_, [&](const StatusBoard::Posting& posting) {
        if (!interest.holds(posting.body)) return;
        append(batch.statuses, posting.record);
        batch.send_if_full();
    });
    status_edition_ = board.edition();
}

void UpdateSender::add_joints_of(BodyId body, const Interest& interest, Batch& batch) {
    mechanics_->joints.for_each_edge(body, [&](const Linkage::Edge& edge) {
        if (holds_both_ends(interest, edge)) add_joint(edge.joint, batch);
    });
}

void UpdateSender::add_changed_joints(const Interest& interest, std::size_t max_backlog,
                                      Batch& batch) {
    for (const Linkage::Edge& edge : mechanics_->joints.changed()) {
        if (holds_both_ends(interest, edge) && queued_joints_.insert(edge.joint).second) {
            changed_joints_.push_back(edge);
        }
    }
    while (!changed_joints_.empty() && link_.is_open() &&
           link_.backlog(Stream::events) + batch.builder.GetSize() < max_backlog) {
        const Linkage::Edge edge = changed_joints_.front();
        changed_joints_.pop_front();
        queued_joints_.erase(edge.joint);
        if (holds_both_ends(interest, edge)) add_joint(edge.joint, batch);
    }
}

void UpdateSender::add_joint(JointId joint, Batch& batch) {
    const std::optional<JointDef> def = ledger_.room().world().joint_def(joint);
    batch.joints.push_back(fb::CreateJoint(batch.builder, joint.index, joint.generation,
                                           def ? wire::write(batch.builder, *def) : 0));
    batch.send_if_full();
}

void UpdateSender::add_shape(const std::shared_ptr<const CataloguedShape>& shape, Batch& batch) {
    const auto place = std::ranges::lower_bound(shapes_sent_, shape->hash, {}, &SentShape::hash);
    if (place != shapes_sent_.end() && place->hash == shape->hash) return;
    const std::size_t size = shape->bytes.size();
    shapes_sent_.insert(place, {shape->hash, size > max_inline_shape});
    turnover_ = {turnover_.count + 1, turnover_.bytes + size};
    if (size <= max_inline_shape) {
        batch.shapes.push_back(write_part(batch.builder, *shape, 0, size));
    } else {
        large_shapes_.push_back(shape);
    }
}

void UpdateSender::mark_shape_in_use(std::uint64_t hash) {
    const auto place = std::ranges::lower_bound(shapes_sent_, hash, {}, &SentShape::hash);
    if (place != shapes_sent_.end() && place->hash == hash) place->in_use = true;
}

// It walks the client's bodies, but seldom enough that the cost follows what has changed.
void UpdateSender::forget_unused_shapes(Interest& interest, wire::Builder& builder) {
    turnover_.count += interest.departures().size();
    const bool many = shapes_sent_.size() > shape_turnover &&
                      turnover_.count >= std::max(shape_turnover, interest.size() / 4);
    if (!many && turnover_.bytes < shape_turnover_bytes) return;
    turnover_ = {};

    interest.for_each_held(
        [&](std::uint32_t index) { mark_shape_in_use(ledger_[index].shape->hash); });
    if (large_shape_offset_ > 0) mark_shape_in_use(large_shapes_.front()->hash);
    std::set<std::uint64_t> unsent;
    std::erase_if(large_shapes_, [&](const auto& shape) {
        return !std::ranges::lower_bound(shapes_sent_, shape->hash, {}, &SentShape::hash)->in_use &&
               unsent.insert(shape->hash).second;
    });

    // Each goes on the stream that carries its shape, so that it cannot overtake a later copy.
    for (const Stream stream : {Stream::events, Stream::bulk}) {
        Batch batch(builder, link_, stream, ledger_.tick());
        for (const auto& [hash, is_large, in_use] : shapes_sent_) {
            if (in_use || is_large != (stream == Stream::bulk) || unsent.contains(hash)) continue;
            batch.forgotten_shapes.push_back(hash);
            batch.send_if_full();
        }
        batch.send();
    }
    std::erase_if(shapes_sent_, [](const SentShape& shape) { return !shape.in_use; });
    for (SentShape& shape : shapes_sent_) shape.in_use = false;
}

/// On TCP and WebSocket an event waits for the part that has begun, so a slow download has small
/// ones.
std::size_t UpdateSender::part_size() const {
    if (link_.transport() != protocol::Transport::stream) return shape_part_size;
    constexpr float part_time = 0.02f;  // s, at the rate so far
    constexpr std::size_t least = 256;
    const std::size_t sent =
        download_.queued - std::min(download_.queued, link_.backlog(Stream::bulk));
    const float time =
        static_cast<float>(ledger_.tick() - download_.began_at + 1) / ledger_.tick_rate();
    return std::clamp(static_cast<std::size_t>(static_cast<float>(sent) * part_time / time), least,
                      shape_part_size);
}

void UpdateSender::send_large_shapes(std::size_t max_backlog, wire::Builder& builder) {
    if (large_shapes_.empty()) download_ = {.began_at = ledger_.tick()};
    const std::size_t part = part_size();
    while (!large_shapes_.empty() && link_.is_open() && link_.backlog(Stream::bulk) < max_backlog) {
        const wire::EncodedShape& shape = *large_shapes_.front();
        const std::size_t size = std::min(shape.bytes.size() - large_shape_offset_, part);
        Batch batch(builder, link_, Stream::bulk, ledger_.tick());
        batch.shapes.push_back(write_part(builder, shape, large_shape_offset_, size));
        batch.send();
        large_shape_offset_ += size;
        download_.queued += size;
        if (large_shape_offset_ == shape.bytes.size()) {
            large_shapes_.pop_front();
            large_shape_offset_ = 0;
        }
    }
}

}  // namespace fulcrum::replication
