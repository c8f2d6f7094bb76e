#pragma once

#include <fulcrum/host/host_def.hpp>

#include "host/agones/reservations.hpp"
#include "host/agones/sidecar.hpp"
#include "host/rooms/lobby.hpp"

namespace fulcrum::host {

/// Keeps Agones up to date with this server. Twice a second the I/O thread sums the rooms up, and a
/// thread of its own reports it; so a server whose I/O has stuck sends no health pings. Whatever
/// fails is tried again in the next round.
class Agones {
public:
    struct Capacity {
        std::int64_t rooms = 0, players = 0;
    };

    /// `retire` is called on the I/O thread when the server has been allocated and its last match
    /// is over. Agones never replaces an allocated server, so it must end by itself.
    Agones(const AgonesDef& def, Capacity capacity, Lobby& lobby, std::function<void()> retire);
    /// Tells Agones that the server has shut down.
    ~Agones();
    Agones(const Agones&) = delete;
    Agones& operator=(const Agones&) = delete;

    /// Empty until Agones has said. For the I/O thread.
    [[nodiscard]] const PublicAddress& public_address() const { return public_address_; }

private:
    struct Round {
        RoomTotals totals;
        std::int64_t rooms_opened = 0;
        bool draining = false;
    };

    void begin_round();
    void report(const Round& round);
    void count_rooms(const Round& round, bool offers_more);
    void count_players(const Round& round);
    void follow_state(const Round& round, const Sidecar::GameServer& server);

    const Sidecar sidecar_;
    const Duration hold_;
    const Capacity capacity_;
    Lobby& lobby_;
    std::function<void()> retire_;
    PublicAddress public_address_;

    // For the reporting thread.
    Reservations reservations_;
    std::int64_t rooms_counted_ = 0;  ///< The counter, as it was left.
    std::int64_t rooms_opened_ = 0;
    std::optional<std::int64_t> players_counted_;
    std::optional<Instant> vacant_since_;
    bool said_ready_ = false;
    ThrottledLog failures_{2.0};
    WorkerPool reporter_{1};
};

}  // namespace fulcrum::host
