#pragma once

#include <fulcrum/replication/room_server.hpp>

#include "host/metrics/metrics.hpp"

namespace fulcrum::host {

/// Adds what one room does to the server's metrics. For that room's task alone.
class RoomMeter final : private RoomObserver {
public:
    /// When each part of a tick ended.
    struct Laps {
        Instant begun, fed, stepped, transmitted;
    };

    /// The room must not step once this has gone.
    RoomMeter(Room& room, Metrics& metrics);

    void count_tick(const RoomServer& server, const Laps& laps);
    /// What the room has counted since the last call.
    void count_totals(const RoomServer& server);
    /// True once a second: it is time for `count_traffic` and `sample_path`.
    [[nodiscard]] bool links_are_due(Instant now);
    /// What has crossed since `counted`, which it then brings up to date.
    void count_traffic(Carrier carrier, const LinkStats& link, LinkStats& counted);
    void sample_path(Carrier carrier, const LinkStats& link);

private:
    void before_step() override;
    void after_step() override;

    Metrics& metrics_;
    RoomCounters counted_;
    std::uint64_t snapshots_counted_ = 0;
    Instant physics_begun_{};
    Duration physics_time_{};
    Instant links_due_{};
};

}  // namespace fulcrum::host
