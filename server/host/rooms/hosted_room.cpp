#include "host/rooms/hosted_room.hpp"

#include "host/net/datagram_batch.hpp"
#include "host/net/event_loop.hpp"
#include "host/rooms/create_room.hpp"
#include "host/storage/room_storage.hpp"

namespace fulcrum::host {
namespace {

/// One for each thread, not for each room, since it is large and is empty between ticks.
DatagramBatch& outgoing_batch() {
    thread_local const auto batch = std::make_unique<DatagramBatch>();
    return *batch;
}

std::string describe(const Connection& connection) {
    return connection.link()->admission()->subject + " (" + connection.origin() + ")";
}

float seconds_until(Instant deadline) {
    return static_cast<float>(std::max(protocol::in_seconds(deadline - current_time()), 0.0));
}

bool plays(const std::pair<const PlayerId, Player>& seat) {
    return seat.second.identity.plays();
}

}  // namespace

HostedRoom::HostedRoom(RoomServer server, const RoomOptions& options, WorkerPools& pools,
                       Metrics& metrics, std::function<void(HostedRoom&)> on_closed)
    : name_(server.room().name()),
      tick_rate_(server.room().scene().world.tick_rate),
      close_when_empty_(options.close_when_empty),
      events_(options.events ? options.events : std::make_shared<EventLog>(name_)),
      pools_(pools),
      metrics_(metrics),
      on_closed_(std::move(on_closed)),
      server_(std::move(server)),
      journal_(server_->room(), events_),
      meter_(server_->room(), metrics),
      paused_(options.paused),
      commands_stepped_(server_->room().counters().commands) {
    server_->room().add_observer(*this);
    server_->room().set_paused(paused_);
    const Scene& scene = server_->room().scene();
    status_ = {scene.origin, scene.world.tick_rate, scene.max_players};
    publish_status();
}

HostedRoom::~HostedRoom() = default;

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
        room.players(), [](const auto& seat) { return plays(seat) && !seat.second.connected; });
    const WorldStats world = room.world().stats();
    meter_.count_totals(*server_);
    const std::scoped_lock lock(mutex_);
    status_.tick = room.tick();
    status_.players = static_cast<std::uint32_t>(playing);
    status_.spectators = static_cast<std::uint32_t>(room.players().size()) - status_.players;
    status_.away = static_cast<std::uint32_t>(away);
    status_.awaited = static_cast<std::uint32_t>(awaited_.size());
    status_.bodies = world.bodies;
    status_.awake_bodies = world.awake_bodies;
    status_.paused = paused_;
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
    {
        const std::scoped_lock lock(mutex_);
        visitors_.push_back(std::move(visitor));
    }
    pools_.quick.schedule(shared_from_this(), current_time());
}

void HostedRoom::admit(std::shared_ptr<Connection> connection) {
    visit([this, connection = std::move(connection)](RoomServer*) { seat(connection); });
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

template <class Work>
void HostedRoom::guarded(Work work) {
    try {
        work();
    } catch (const std::exception& error) {
        log(LogLevel::error, std::string("failed, and is closed: ") + error.what(), name_);
        ++metrics_.rooms_failed;
        shut(CloseCode::internal_error, "the room failed");
    }
}

void HostedRoom::run() {
    if (in_slow_lane_) return;
    if (slow_ticks_left_ == 0) return plan_turn(take_turn(pools_.quick));
    in_slow_lane_ = true;
    pools_.slow.post([this, self = shared_from_this()] {
        const std::optional<Instant> next = take_turn(pools_.slow);
        in_slow_lane_ = false;
        plan_turn(next);
    });
}

void HostedRoom::plan_turn(std::optional<Instant> when) {
    {
        // A visitor's own call for a turn is lost while one is under way in the slow lane.
        const std::scoped_lock lock(mutex_);
        if (!visitors_.empty()) when = Instant{};
    }
    // One tick a turn: a room that is behind queues after the others that are due, not before them.
    if (when) pools_.quick.schedule(shared_from_this(), std::max(*when, current_time()));
}

std::optional<Instant> HostedRoom::take_turn(WorkerPool& lane) {
    const Duration cpu_before = thread_cpu_time();
    std::vector<Visitor> visitors;
    {
        const std::scoped_lock lock(mutex_);
        visitors.swap(visitors_);
    }
    for (const Visitor& visitor : visitors)
        guarded([&] { visitor(server_ ? &*server_ : nullptr); });

    const Instant now = current_time();
    if (!schedule_ && !is_idle()) schedule_.emplace(tick_rate_, now);
    // A closed room has no tick to wait for before it says goodbye.
    if (schedule_ && (now >= schedule_->due() || !server_ || !steps_.empty())) tick(now, lane);
    publish_status();
    std::optional<Instant> next = close_if_empty(now);
    while (!steps_.empty() && (steps_.front().left == 0 || !server_)) {
        guarded([&] { steps_.front().done(server_ ? &*server_ : nullptr); });
        steps_.pop_front();
    }
    if (const auto saving = storage_ ? storage_->saver().update(now) : std::nullopt) {
        next = std::min(next.value_or(Instant::max()), *saving);
    }
    if (thread_cpu_time() - cpu_before > max_quick_turn) slow_ticks_left_ = slow_lane_ticks;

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

/// Gives the time at which it will, unless someone comes.
std::optional<Instant> HostedRoom::close_if_empty(Instant now) {
    // A match that began now would only be cut short.
    if (server_ && drain_deadline_ && awaited_.empty()) {
        guarded([&] { shut(CloseCode::shutting_down, "the server is shutting down"); });
    }
    if (!close_when_empty_ || !server_) return {};
    // A paused room would hold a lost player's seat for ever.
    if (!clients_.empty() || (!paused_ && !server_->room().players().empty())) {
        empty_since_.reset();
        return {};
    }
    if (!empty_since_) empty_since_ = now;
    if (const Instant end = *empty_since_ + *close_when_empty_; now < end) return end;
    guarded([&] { shut(CloseCode::room_closed, "the room was empty"); });
    return {};
}

void HostedRoom::seat(const std::shared_ptr<Connection>& connection) {
    Client& client = clients_.emplace_back(Client{connection, connection->link()});
    if (!server_) return client.link->close(closure_.code, closure_.reason);
    client.player = server_->admit(client.link);
    if (client.player == no_player) return;
    if (server_->room().player(client.player)->identity.plays()) awaited_.insert(client.player);
    const protocol::Admission& admission = *client.link->admission();
    comings_and_goings_(LogLevel::info,
                        describe(*connection) +
                            (admission.resumed ? " came back as " : " joined as ") +
                            std::string(to_string(admission.role)),
                        name_);
}

void HostedRoom::shut(CloseCode code, const std::string& reason) {
    if (!server_) return;
    // After a failure the room's own state cannot be trusted to say goodbye.
    if (code != CloseCode::internal_error) server_->close_all(code, reason);
    for (const Client& client : clients_) client.link->close(code, reason);
    closure_ = {code, reason};
    journal_.close(closure_);
    if (storage_) storage_->close(closure_);
    on_closed_(*this);
    server_.reset();
}

void HostedRoom::tick(Instant now, WorkerPool& lane) {
    if (now >= schedule_->due()) take_due_tick(now);
    for (const Client& client : clients_) client.connection->feed();
    const Instant fed = current_time();
    const bool steps = server_ && (!paused_ || !steps_.empty());
    if (steps) {
        guarded([&] {
            server_->tick(now, {.executor = &lane});
            commands_stepped_ = server_->room().counters().commands;
        });
        ++counters_.ticks;
        if (!steps_.empty()) --steps_.front().left;
        if (slow_ticks_left_ > 0) --slow_ticks_left_;
    } else if (server_) {
        guarded([&] { server_->tick_paused(now); });
    }
    if (server_ && drain_deadline_) {
        guarded([&] { server_->announce_drain({seconds_until(*drain_deadline_)}); });
    }

    const Instant stepped = current_time();
    transmit(stepped);
    if (steps && server_) meter_.count_tick(*server_, {now, fed, stepped, current_time()});
}

void HostedRoom::take_due_tick(Instant now) {
    const double lateness = protocol::in_seconds(now - schedule_->due());
    metrics_.lateness.observe(lateness);
    if (lateness * tick_rate_ >= 1.0) {
        ++counters_.late;
        ++metrics_.late_ticks;
    }
    if (const std::uint64_t dropped = schedule_->take(now); dropped > 0) {
        counters_.dropped += dropped;
        metrics_.dropped_ticks += dropped;
        overload_(LogLevel::warning,
                  "cannot keep up, and dropped " + std::to_string(dropped) + " ticks", name_);
    }
}

void HostedRoom::transmit(Instant now) {
    DatagramBatch& batch = outgoing_batch();
    const bool sample = meter_.links_are_due(now);
    for (auto client = clients_.begin(); client != clients_.end();) {
        const bool finished = client->connection->flush(now, batch);
        if (finished || sample) {
            const Carrier carrier = client->connection->carrier();
            const LinkStats link = client->link->stats();
            meter_.count_traffic(carrier, link, client->counted);
            if (!finished) meter_.sample_path(carrier, link);
        }
        if (finished) report_departure(*client);
        client = finished ? clients_.erase(client) : client + 1;
    }
    batch.send();
}

void HostedRoom::on_report(const Report& report) {
    switch (report.kind) {
        case Report::Kind::print: return prints_(LogLevel::info, report.text, name_);
        case Report::Kind::error:
            ++metrics_.rule_errors;
            return rule_errors_(LogLevel::error, report.text, name_);
        case Report::Kind::event:
            return prints_(LogLevel::debug, "event " + report.name + ' ' + report.text, name_);
    }
}

void HostedRoom::report_departure(const Client& client) {
    const Closure& why = *client.link->closure();
    const bool seated = client.player != no_player;
    if (why.code == CloseCode::left) awaited_.erase(client.player);
    (seated ? metrics_.disconnects : metrics_.refused_clients).add(why.code);
    const char* verb = !seated ? " was refused: " : why.by_peer ? " left: " : " was disconnected: ";
    comings_and_goings_(LogLevel::info, describe(*client.connection) + verb + why.message(), name_);
}

}  // namespace fulcrum::host
