#include "client-sample/sdk/core/session.hpp"

#include <charconv>
#include <cstring>

#include <fulcrum/model/spectating.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/message.hpp>

#include "client-sample/sdk/core/prediction/predictor.hpp"
#include "client-sample/sdk/core/prediction/ropes.hpp"
#include "client-sample/sdk/core/replica/footprint.hpp"

namespace fulcrum::client {
namespace {

/// s. A longer gap between snapshots is an outage, which no delay worth having could hide.
constexpr double longest_hidden_gap = 0.2;
constexpr double view_margin = 0.5;  // ticks

double in_seconds(Duration time) {
    return std::chrono::duration<double>(time).count();
}

/// A guess at the tick at which a message that is sent now would arrive.
double arrival_tick(std::uint64_t newest, float tick_rate, const protocol::Link& link) {
    return static_cast<double>(newest) + in_seconds(link.stats().round_trip) * tick_rate + 2;
}

/// For a pause: a body that is heard of seldom is drawn late, and would stop short of its last
/// state.
ViewTime after_every_delay(ViewTime view) {
    view.newest += static_cast<std::uint64_t>(view.tick_rate) + 1;
    view.now = static_cast<double>(view.newest);
    return view;
}

std::optional<std::uint32_t> index_in(const std::string& text) {
    std::uint32_t index = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), index).ec != std::errc()) return {};
    return index;
}

}  // namespace

Session::Session(EventQueue& events, const JoinDef& def, Core::Stopwatch stopwatch)
    : events_(events),
      replica_(events, def.follow_world),
      max_memory_(def.max_memory),
      prediction_(def.prediction),
      stopwatch_(std::move(stopwatch)) {
    prediction_.enabled = prediction_.enabled && def.follow_world && !def.spectate;
}

Session::~Session() = default;

void Session::await_welcome() {
    welcomed_ = false;
    replica_.forget_unused_shapes();
}

double Session::local_time(Instant now) const {
    return local_at_set_ + in_seconds(now - speed_set_at_) * room_.tick_rate * speed_;
}

void Session::update(Instant now, protocol::Link& link, Pass pass) {
    while (const std::optional<protocol::Message> message = link.receive()) {
        Status status = receive(now, *message, link);
        if (status) status = check_memory(message->bytes.size());
        if (!status) {
            welcomed_ = false;
            return link.close(CloseCode::protocol_error,
                              "the server's " + status.error().message());
        }
    }
    if (!welcomed_ || pass == Pass::messages) return;
    if (link.is_open()) messages_.transmit(link);
    const double local = local_time(now);
    advance_view(local, pass > Pass::input);
    if (link.is_open()) inputs_.update(local, drawn_frame_, log_.acks(), link);
    if (predictor_ && pass > Pass::input) {
        predictor_->update({local, inputs_.time(), inputs_.tick(), inputs_.stride(), paused_},
                           paused_ ? after_every_delay(view_) : view_, corrections_);
    }
    if (pass > Pass::input) replica_.draw_riders();
    if (pass != Pass::frame) return;
    drawn_frame_.tick = view_.now;
    if (!predictor_) return;
    drawn_frame_.predicted = predictor_->drawn_ahead();
    // A rider was drawn at its vehicle's moment.
    for (const BodyId rider : replica_.riders()) {
        const BodyId vehicle = replica_.find(rider)->ride.value().vehicle;
        for (const auto& [index, tick] : predictor_->drawn_ahead()) {
            if (index == vehicle.index) drawn_frame_.predicted.push_back({rider.index, tick});
        }
    }
}

Status Session::check_memory(std::size_t received) {
    // Few messages grow more than fifty times as they are read, so the limit is not passed by much.
    constexpr std::size_t weighings = 256;
    unweighed_ += received;
    if (unweighed_ < max_memory_ / weighings) return {};
    unweighed_ = 0;
    std::size_t bytes = replica_.footprint() + events_.footprint() +
                        footprint_of(room_.properties) + footprint_of_nodes(players_) +
                        (predictor_ ? predictor_->footprint() : 0);
    for (const auto& [id, player] : players_) bytes += player.name.size();
    bytes += footprint_of_nodes(player_properties_);
    for (const auto& [id, properties] : player_properties_) bytes += footprint_of(properties);
    if (bytes <= max_memory_) return {};
    return Error{"room", "needs more than the client's max_memory of " +
                             std::to_string(max_memory_) + " bytes"};
}

const Properties& Session::player_properties(PlayerId player) const {
    static const Properties none;
    const auto found = player_properties_.find(player);
    return found == player_properties_.end() ? none : found->second;
}

std::vector<Rope> Session::ropes() const {
    return predictor_ ? find_ropes(predictor_->definitions(), replica_) : std::vector<Rope>{};
}

const ClientBody* Session::spectated_body() const {
    return spectated_ ? replica_.find_by_index(*spectated_) : nullptr;
}

void Session::resume(Instant now, const protocol::Link& link) {
    paused_ = false;
    newest_came_at_ = local_time(now);
    view_clock_ = SteeredClock(SteeredClock::Keep::behind, room_.tick_rate);
    inputs_.restart_clock(newest_came_at_, arrival_tick(newest_, room_.tick_rate, link));
}

void Session::follow_speed(Instant now, double speed, const protocol::Link& link) {
    if (speed == speed_) return;
    local_at_set_ = local_time(now);
    speed_ = speed, speed_set_at_ = now;
    // The clock has drifted while the server was finding that out.
    constexpr double notable = 0.2;
    if (paused_ || std::abs(speed / clock_speed_ - 1) < notable) return;
    clock_speed_ = speed;
    const float rate = room_.tick_rate * static_cast<float>(speed);
    inputs_.restart_clock(local_at_set_, arrival_tick(newest_, rate, link));
}

void Session::advance_view(double local, bool moves_bodies) {
    if (paused_) {
        view_.now = static_cast<double>(view_.newest = newest_);
        if (moves_bodies) replica_.advance(after_every_delay(view_));
        return;
    }
    if (newest_ > view_.newest) {
        // Until this moment, the view could not have gone past the snapshot that was the newest.
        // That one measure takes in jitter, loss, the send rate and the client's own frames.
        const bool outage =
            local - newest_came_at_ > view_.interval + longest_hidden_gap * room_.tick_rate;
        const double limit = outage ? static_cast<double>(newest_) - view_.interval
                                    : static_cast<double>(view_.newest);
        view_clock_.observe(local, limit - local);
        newest_came_at_ = local;
        view_.newest = newest_;
    }
    view_.now = view_clock_.advance(local, view_margin);
    if (moves_bodies) replica_.advance(view_);
}

Status Session::receive(Instant now, const protocol::Message& message, const protocol::Link& link) {
    const wire::Content content = wire::open_from_server(message);
    if (const auto* snapshot = content.as<fb::Snapshot>()) {
        // One that overtakes the welcome goes unacknowledged, so what it held is sent again.
        if (welcomed_) receive(now, *snapshot, link);
    } else if (const auto* update = content.as<fb::Update>()) {
        return receive(*update);
    } else if (const auto* welcome = content.as<fb::Welcome>()) {
        return receive(now, *welcome, link);
    } else if (content.as<fb::DebugData>()) {
        debug_data_.assign(message.bytes.begin(), message.bytes.end());
    } else if (const auto* receipt = content.as<fb::MessageReceipt>()) {
        if (welcomed_) messages_.confirm(receipt->number());
    } else if (!content && message.reliable) {
        return Error{"message", "is malformed"};
    } else if (!content) {
        ++counts_.snapshots_refused;
    }
    return {};
}

Status Session::receive(Instant now, const fb::Welcome& welcome, const protocol::Link& link) {
    constexpr float max_tick_rate = 1e5f;
    const float rate = welcome.tick_rate();
    if (!(rate >= 1 && rate <= max_tick_rate) || welcome.send_interval() == 0 ||
        welcome.player() == no_player || link.admission() == nullptr) {
        return Error{"welcome", "is not valid"};
    }
    if (Status status = replica_.start_session(welcome); !status) return status;

    const bool same_seat = link.admission()->resumed && welcome.player() == room_.player;
    const std::uint64_t tick =
        same_seat ? wire::unwrap_tick(welcome.tick(), newest_) : welcome.tick();
    room_ = {.name = wire::read(welcome.room()),
             .player = welcome.player(),
             .role = wire::read(welcome.role()),
             .tick_rate = rate,
             .send_interval = welcome.send_interval(),
             .position_precision = 1 / static_cast<float>(welcome.steps_per_metre()),
             .rotation_bits = welcome.rotation_bits(),
             .gravity = wire::read(welcome.gravity()),
             .extras = wire::read(welcome.extras()),
             .joined_at = tick};
    room_.properties = wire::read(welcome.properties());
    room_.may_debug = welcome.may_debug();
    welcomed_ = true;
    speed_ = clock_speed_ = 1, speed_set_at_ = now, local_at_set_ = 0;
    players_.clear();
    player_properties_.clear();
    spectated_.reset();
    log_ = {};
    newest_ = tick;
    newest_came_at_ = 0;
    paused_ = false;
    const auto time = static_cast<double>(tick);
    view_ = {time - room_.send_interval, tick, static_cast<double>(room_.send_interval), rate};
    view_clock_ = SteeredClock(SteeredClock::Keep::behind, rate);
    view_clock_.observe(0, view_.now);
    drawn_frame_ = {view_.now};

    if (prediction_.enabled)
        predictor_ = std::make_unique<Predictor>(prediction_, room_, replica_, counts_.prediction,
                                                 events_, stopwatch_);
    std::optional<std::uint64_t> buttons_tick;
    if (const auto told = welcome.last_buttons_tick())
        buttons_tick = wire::unwrap_tick(*told, tick);
    inputs_.start_session({rate, 0, arrival_tick(tick, rate, link), welcome.last_push(), same_seat,
                           predictor_ ? &predictor_->inputs() : nullptr, buttons_tick});
    const auto last_message = welcome.last_message();
    messages_.start_session(last_message ? std::optional(*last_message) : std::nullopt, same_seat);
    events_.push(Joined{same_seat});
    return {};
}

Status Session::receive(const fb::Update& update) {
    // Shapes on the bulk stream may overtake the welcome.
    Status status;
    wire::for_each(update.shapes(), [&](const fb::ShapePart& part) {
        if (status) status = replica_.receive_shape(part);
    });
    if (status && welcomed_) status = receive_changes(update);
    if (const auto* forgotten = update.forgotten_shapes()) {
        // The verifier does not check that a list's items are aligned.
        for (std::size_t i = 0; i < forgotten->size(); ++i) {
            std::uint64_t hash = 0;
            std::memcpy(&hash, forgotten->Data() + i * sizeof hash, sizeof hash);
            replica_.forget_shape(flatbuffers::EndianScalar(hash));
        }
    }
    return status;
}

Status Session::receive_changes(const fb::Update& update) {
    const std::uint64_t tick = wire::unwrap_tick(update.tick(), newest_);
    Status status = replica_.receive(update, tick, view_);
    if (status && predictor_) status = predictor_->receive(update);
    wire::for_each(update.events(), [&](const fb::Event& in) {
        std::optional<RoomEvent> event = wire::read(in, tick);
        if (!event) return;
        if (auto* e = std::get_if<ScriptEffect>(&event->what)) {
            e->predicted = false;
            if (predictor_ && !predictor_->is_news(*e, event->tick)) return;
        }
        if (const auto* e = std::get_if<PlayerJoined>(&event->what)) players_[e->player] = *e;
        if (const auto* e = std::get_if<PlayerLeft>(&event->what)) {
            players_.erase(e->player);
            player_properties_.erase(e->player);
        }
        if (const auto* e = std::get_if<PlayerPropertyChanged>(&event->what)) {
            if (!players_.contains(e->player)) return;
            Properties& held = player_properties_[e->player];
            // After a wait, the server repeats all of a player's properties.
            if (const auto old = held.find(e->key); old != held.end() && old->second == e->value)
                return;
            set_or_erase(held, e->key, e->value);
        }
        if (const auto* e = std::get_if<CustomMessage>(&event->what)) {
            if (e->name == spectate_message) spectated_ = index_in(e->data);
        }
        if (const auto* e = std::get_if<OwnerChanged>(&event->what)) replica_.receive(*e);
        if (const auto* e = std::get_if<PropertyChanged>(&event->what)) {
            e->body == BodyId{} ? e->apply_to(room_.properties) : replica_.receive(*e);
        }
        events_.push(std::move(*event));
    });
    return status;
}

void Session::receive(Instant now, const fb::Snapshot& snapshot, const protocol::Link& link) {
    const std::uint64_t tick = wire::unwrap_tick(snapshot.tick(), newest_);
    inputs_.receive(*snapshot.receipt(), tick, local_time(now));
    if (!replica_.receive(snapshot, tick, view_) ||
        (predictor_ && !predictor_->receive(snapshot, tick))) {
        ++counts_.snapshots_refused;
        return;
    }
    if (tick >= newest_) replica_.receive_states(snapshot);
    if (tick > newest_ || log_.acks().bits == 0) ++counts_.snapshots;
    log_.add(snapshot.receipt()->sequence());
    const bool resumed = paused_ && !snapshot.paused() && tick > newest_;
    newest_ = std::max(newest_, tick);
    if (tick == newest_)
        follow_speed(now, 1 - std::min<int>(snapshot.slowdown(), 99) / 100.0, link);
    if (resumed) resume(now, link);
    if (snapshot.paused() && tick == newest_) {
        paused_ = true;
        inputs_.stop_clock(tick + 1);
    }
}

ClientStats Session::stats() const {
    ClientStats stats = counts_;
    const double behind = std::max(static_cast<double>(view_.newest) - view_.now, 0.0);
    constexpr double longest = 1e9;  // s; a bad server's ticks can leap past what a Duration holds
    stats.view_delay = std::chrono::duration_cast<Duration>(
        std::chrono::duration<double>(std::min(behind / room_.tick_rate, longest)));
    stats.snapshot_loss = log_.loss();
    stats.input_lead = inputs_.lead();
    stats.events_dropped = events_.dropped();
    return stats;
}

}  // namespace fulcrum::client
