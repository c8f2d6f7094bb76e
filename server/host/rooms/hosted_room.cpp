#include "host/rooms/hosted_room.hpp"

#include <fulcrum/room/match.hpp>

#include "host/net/event_loop.hpp"

namespace fulcrum::host {
namespace {

float seconds_until(Instant deadline) {
    return static_cast<float>(std::max(protocol::in_seconds(deadline - current_time()), 0.0));
}

bool plays(const std::pair<const PlayerId, Player>& entry) {
    return entry.second.identity.plays() && !entry.second.identity.bot;
}

bool is_bot(const std::pair<const PlayerId, Player>& entry) {
    return entry.second.identity.bot;
}

}  // namespace

HostedRoom::HostedRoom(RoomServer server, const RoomOptions& options, WorkerPools& pools,
                       Metrics& metrics, std::function<void(HostedRoom&)> on_closed)
    : RoomJob(pools),
      name_(server.room().name()),
      game_(server.room().def().game),
      params_(server.room().def().params),
      tick_rate_(server.room().scene().world.tick_rate),
      close_when_empty_(options.close_when_empty),
      events_(options.events ? options.events : std::make_shared<EventLog>(name_)),
      metrics_(metrics),
      on_closed_(std::move(on_closed)),
      server_(std::move(server)),
      journal_(server_->room(), events_),
      meter_(server_->room(), metrics),
      seats_(server_->room()),
      clients_(server_->room(), seats_, meter_, metrics),
      reports_(server_->room(), metrics),
      paused_(options.paused),
      commands_stepped_(server_->room().counters().commands) {
    server_->room().set_paused(paused_);
    const Scene& scene = server_->room().scene();
    status_ = {scene.origin, scene.world.tick_rate, scene.max_players};
    publish_status();
}

void HostedRoom::set_storage(std::unique_ptr<RoomStorage> storage) {
    storage_ = std::move(storage);
}

RoomStatus HostedRoom::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void HostedRoom::publish_status() {
    if (!server_) return;
    const Room& room = server_->room();
    const auto playing = std::ranges::count_if(room.players(), plays);
    const auto away = std::ranges::count_if(
        room.players(), [](const auto& entry) { return plays(entry) && !entry.second.connected; });
    const WorldStats world = room.world().stats();
    meter_.count_totals(*server_);
    const MatchState& match = match_state(room);
    seats_.set_locked(match.locked);
    const std::scoped_lock lock(mutex_);
    status_.tick = room.tick();
    status_.players = static_cast<std::uint32_t>(playing);
    status_.bots = static_cast<std::uint32_t>(std::ranges::count_if(room.players(), is_bot));
    status_.spectators =
        static_cast<std::uint32_t>(room.players().size()) - status_.players - status_.bots;
    status_.locked = match.locked;
    status_.is_over = match.closing;
    status_.away = static_cast<std::uint32_t>(away);
    status_.awaited = static_cast<std::uint32_t>(clients_.awaited());
    status_.bodies = world.bodies;
    status_.awake_bodies = world.awake_bodies;
    status_.paused = paused_;
    status_.shedding = shedder_.shedding();
    status_.speed = server_->stats().speed;
    status_.snapshot_rate = server_->snapshot_rate() / static_cast<float>(status_.shedding.stride);
    if (room.def().rules) status_.rules = room.rules_health();
}

void HostedRoom::set_paused(bool paused) {
    server_->room().set_paused(paused);
    if (std::exchange(paused_, paused) != paused) journal_.note(paused ? "paused" : "resumed");
}

void HostedRoom::step(std::uint32_t ticks, Visitor done) {
    steps_.push_back({ticks, std::move(done)});
}

void HostedRoom::visit(Visitor visitor) {
    post([this, visitor = std::move(visitor)] { visitor(server_ ? &*server_ : nullptr); });
}

void HostedRoom::admit(std::shared_ptr<Connection> connection) {
    visit([this, connection = std::move(connection)](RoomServer* server) {
        clients_.admit(connection, server);
    });
}

void HostedRoom::drain(Instant deadline) {
    visit([this, deadline](RoomServer* server) {
        if (!server) return;
        drain_deadline_ = deadline;
        journal_.note("draining", JsonObject().add("seconds", seconds_until(deadline)));
    });
}

void HostedRoom::close(CloseCode code, std::string reason) {
    visit([this, code, reason = std::move(reason)](RoomServer*) { shut(code, reason); });
}

template <class Action>
void HostedRoom::guarded(const Action& action) {
    try {
        action();
    } catch (const std::exception& error) {
        log(LogLevel::error, std::string("failed, and is closed: ") + error.what(), name_);
        ++metrics_.rooms_failed;
        shut(CloseCode::internal_error, "the room failed");
    }
}

std::optional<Instant> HostedRoom::take_turn(const std::vector<Work>& posted, WorkerPool& lane) {
    for (const Work& work : posted) guarded(work);

    close_if_over();

    const Instant now = current_time();
    if (!schedule_ && !is_idle()) schedule_.emplace(tick_rate_, now);
    // A closed room has no tick to wait for before it says goodbye.
    if (schedule_ && (now >= schedule_->due() || !server_ || !steps_.empty())) tick(now, lane);
    close_if_over();
    publish_status();
    std::optional<Instant> next = close_if_empty(now);
    while (!steps_.empty() && (steps_.front().left == 0 || !server_)) {
        guarded([&] { steps_.front().done(server_ ? &*server_ : nullptr); });
        steps_.pop_front();
    }
    if (const auto saving = storage_ ? storage_->saver().update(now) : std::nullopt) {
        next = std::min(next.value_or(Instant::max()), *saving);
    }

    if (is_idle()) schedule_.reset();
    if (schedule_) next = std::min(next.value_or(Instant::max()), schedule_->due());
    return steps_.empty() ? next : now;
}

bool HostedRoom::is_idle() const {
    if (!clients_.empty() || !steps_.empty()) return false;
    // A command that wakes no body may still trip a sensor, so it is owed a tick.
    return !server_ || paused_ ||
           (server_->idle() && server_->room().counters().commands == commands_stepped_);
}

/// What the last player's leaving has set off, such as a forfeit, is waited for.
bool HostedRoom::is_drained() {
    const Room& room = server_->room();
    if (clients_.awaited() > 0) {
        last_timers_tick_ =
            room.tick() + 1 + static_cast<std::uint64_t>(tick_rate_ * last_timers_timeout.count());
        return false;
    }
    return paused_ || room.tick() >= last_timers_tick_ ||
           std::ranges::none_of(room.timers(), [&](const auto& entry) {
               return !entry.second.repeats && entry.second.due < last_timers_tick_;
           });
}

void HostedRoom::close_if_over() {
    if (!server_ || !match_state(server_->room()).closing) return;
    publish_status();
    guarded([&] { shut(CloseCode::room_closed, "the match is over"); });
}

/// Gives the time at which it will, unless someone comes.
std::optional<Instant> HostedRoom::close_if_empty(Instant now) {
    // A match that began now would only be cut short.
    if (server_ && drain_deadline_ && is_drained()) {
        guarded([&] { shut(CloseCode::shutting_down, "the server is shutting down"); });
    }
    if (!close_when_empty_ || !server_) return {};
    // A paused room would hold a lost player's seat for ever.
    if (!clients_.empty() ||
        (!paused_ && !std::ranges::all_of(server_->room().players(), is_bot))) {
        empty_since_.reset();
        return {};
    }
    if (!empty_since_) empty_since_ = now;
    if (const Instant end = *empty_since_ + *close_when_empty_; now < end) return end;
    if (!seats_.close_unless_awaited(now)) return now + *close_when_empty_;
    guarded([&] { shut(CloseCode::room_closed, "the room was empty"); });
    return {};
}

void HostedRoom::shut(CloseCode code, const std::string& reason) {
    if (!server_) return;
    seats_.close();
    // After a failure the room's own state cannot be trusted to say goodbye.
    const bool is_sound = code != CloseCode::internal_error;
    // Otherwise a checkpoint keeps the players and the waiting calls for the next server.
    const bool ends_match = is_sound && (code != CloseCode::shutting_down || !storage_);
    Room& room = server_->room();
    if (ends_match) room.finish_waiting_calls();
    if (is_sound) server_->close_all(code, reason);
    // Rules take a leaver off their scoreboard, which must not change the final score.
    const Properties last_properties = room.properties();
    if (ends_match) room.dismiss_players();
    const Closure why{code, reason};
    clients_.close_all(why);
    journal_.close(why, last_properties);
    if (storage_) storage_->close(why);
    on_closed_(*this);
    server_.reset();
}

void HostedRoom::tick(Instant now, WorkerPool& lane) {
    const double late = protocol::in_seconds(now - schedule_->due());
    if (late >= 0) meter_.count_lateness(late, schedule_->take(now));
    if (server_) guarded([&] { clients_.seat_waiting(*server_); });
    clients_.feed(lane);
    const Instant fed = current_time();
    const bool steps = server_ && (!paused_ || !steps_.empty());
    if (steps) {
        guarded([&] {
            server_->tick(now, {.executor = &lane});
            commands_stepped_ = server_->room().counters().commands;
        });
        if (!steps_.empty()) --steps_.front().left;
        count_tick();
    } else if (server_) {
        guarded([&] { server_->tick_paused(now); });
    }
    if (server_ && drain_deadline_) {
        guarded([&] { server_->announce_drain({seconds_until(*drain_deadline_)}); });
    }

    const Instant stepped = current_time();
    if (storage_) clients_.hold_kicks(*events_, storage_->saver().failure().empty());
    clients_.transmit(stepped, lane);
    if (!server_) return;
    const RoomMeter::Laps laps{now, fed, stepped, current_time()};
    if (steps) meter_.count_tick(*server_, laps);
    shed_load(late, laps);
}

void HostedRoom::shed_load(double late, const RoomMeter::Laps& laps) {
    const LoadShedding before = shedder_.shedding();
    if (paused_ || clients_.empty()) {
        // It keeps no time, or has nothing to shed.
        if (shedder_.is_shedding()) shedder_ = {tick_rate_, server_->snapshot_rate()};
    } else if (steps_.empty()) {
        const double whole = protocol::in_seconds(laps.transmitted - laps.begun);
        const double sending =
            protocol::in_seconds(server_->stats().send_time + (laps.transmitted - laps.stepped));
        shedder_.observe({late * tick_rate_, (whole - sending) * tick_rate_, sending * tick_rate_});
    }
    if (shedder_.shedding() == before) return;
    server_->set_shedding(shedder_.shedding());
    if (before == LoadShedding{}) meter_.report_shedding();
}

}  // namespace fulcrum::host
