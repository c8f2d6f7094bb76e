#include "host/agones/agones.hpp"

namespace fulcrum::host {
namespace {

constexpr std::chrono::milliseconds round_period{500};

std::string describe(const PublicAddress& place) {
    std::string text = place.address;
    for (const auto& [name, port] : place.ports) text += ", " + name + ' ' + std::to_string(port);
    return text;
}

}  // namespace

Agones::Agones(const AgonesDef& def, Capacity capacity, Lobby& lobby, std::function<void()> retire)
    : sidecar_(def.port),
      hold_(def.hold),
      capacity_(capacity),
      lobby_(lobby),
      retire_(std::move(retire)),
      reservations_(def.hold) {
    // Not before the loop runs, since only then is the server ready.
    lobby.loop().post([this] { begin_round(); });
}

Agones::~Agones() {
    reporter_.stop();
    if (!said_ready_) return;
    // The sidecar keeps the pod alive until it has heard this.
    for (int attempts_left = 3; attempts_left > 0; --attempts_left) {
        try {
            sidecar_.shutdown();
            return;
        } catch (const Sidecar::Failure& failure) {
            failures_(LogLevel::warning, std::string("Agones: ") + failure.what());
        }
    }
}

void Agones::begin_round() {
    const Round round{lobby_.totals(), static_cast<std::int64_t>(lobby_.metrics().rooms_opened),
                      !lobby_.is_ready()};
    reporter_.post([this, round] {
        try {
            report(round);
        } catch (const std::exception& failure) {
            failures_(said_ready_ ? LogLevel::warning : LogLevel::info,
                      std::string("waiting for Agones: ") + failure.what());
        }
        EventLoop& loop = lobby_.loop();
        loop.post([this, &loop] { loop.after(round_period, [this] { begin_round(); }); });
    });
}

void Agones::report(const Round& round) {
    sidecar_.health();
    const Sidecar::GameServer server = sidecar_.game_server();
    lobby_.loop().post([this, server] {
        if (std::exchange(public_address_, server.reached_at) == server.reached_at) return;
        log(LogLevel::info, "Agones has " + server.name + " at " + describe(server.reached_at));
    });
    if (server.counters.contains("rooms"))
        count_rooms(round, !round.draining && !server.is_retiring);
    if (server.counters.contains("players")) count_players(round);
    if (!round.draining) follow_state(round, server);
}

void Agones::count_rooms(const Round& round, bool offers_more) {
    const Sidecar::Count found = sidecar_.counter("rooms");
    const std::int64_t count = std::min(found.count, capacity_.rooms);
    reservations_.update(current_time(), count - std::exchange(rooms_counted_, count),
                         round.rooms_opened - std::exchange(rooms_opened_, round.rooms_opened));

    // With no capacity to spare, a server is passed over by allocations.
    const std::int64_t open = round.totals.rooms;
    const std::int64_t capacity = offers_more ? capacity_.rooms : open;
    const std::int64_t wanted = std::min(open + reservations_.count(), capacity);
    if (found.capacity != capacity) {
        sidecar_.set_counter("rooms", {.count = wanted, .capacity = capacity});
    } else if (found.count != wanted) {
        // A difference leaves an allocation that has come since the reading in place.
        sidecar_.add_to_counter("rooms", wanted - found.count);
    }
    rooms_counted_ = wanted;
}

void Agones::count_players(const Round& round) {
    const std::int64_t players = std::min<std::int64_t>(round.totals.players, capacity_.players);
    if (players_counted_ == players) return;
    sidecar_.set_counter("players", {.count = players, .capacity = capacity_.players});
    players_counted_ = players;
}

void Agones::follow_state(const Round& round, const Sidecar::GameServer& server) {
    if (!said_ready_) {
        // After a restart within its pod, being ready again would undo an allocation.
        if (server.state != "Allocated") sidecar_.ready();
        said_ready_ = true;
        return log(LogLevel::info, "told Agones that the server is ready");
    }
    // A server that is only ready may be deleted at any time, to scale down or to upgrade.
    if (server.state == "Ready" && round.totals.in_use) sidecar_.allocate();

    if (server.state != "Allocated" || round.totals.in_use) return vacant_since_.reset();
    const Instant now = current_time();
    if (!vacant_since_) vacant_since_ = now;
    if (now - *vacant_since_ < hold_ || reservations_.count() > 0) return;
    lobby_.loop().post([this] {
        if (!lobby_.is_ready() || lobby_.totals().in_use) return;
        log(LogLevel::info, "the last match is over, so Agones may replace this server");
        retire_();
    });
}

}  // namespace fulcrum::host
