#pragma once

#include <fulcrum/host/log.hpp>
#include <fulcrum/replication/room_server.hpp>

#include "host/metrics/metrics.hpp"

namespace fulcrum::host {

/// Totals since the room opened. Any thread may read them.
struct TickCounters {
    std::atomic<std::uint64_t> ticks{0};
    std::atomic<std::uint64_t> late{0};     ///< Begun a whole period or more after they were due.
    std::atomic<std::uint64_t> dropped{0};  ///< Never run.
};

/// Adds what one room does to the server's metrics. For that room's task alone.
class RoomMeter final : private RoomObserver {
public:
    /// When each part of a tick ended.
    struct Laps {
        Instant begun, fed, stepped, transmitted;
    };

    /// The room must not step once this has gone.
    RoomMeter(Room& room, Metrics& metrics);

    /// A tick begins `late` seconds after it was due, and `dropped` others will never run.
    void count_lateness(double late, std::uint64_t dropped);
    void count_tick(const RoomServer& server, const Laps& laps);
    /// The room has begun to leave snapshots out.
    void report_shedding();
    /// What the room has counted since the last call.
    void count_totals(const RoomServer& server);
    /// True once a second: it is time for `count_traffic` and `sample_path`.
    [[nodiscard]] bool links_are_due(Instant now);
    /// What has crossed since `counted`, which it then brings up to date.
    void count_traffic(Carrier carrier, const LinkStats& link, LinkStats& counted);
    void sample_path(Carrier carrier, const LinkStats& link);

    /// Any thread may ask.
    [[nodiscard]] const TickCounters& ticks() const { return ticks_; }

private:
    void before_step() override;
    void after_step() override;

    const std::string room_name_;
    const double tick_rate_;
    Metrics& metrics_;
    TickCounters ticks_;
    ThrottledLog overload_{1.0};
    RoomCounters counted_;
    SnapshotCounts snapshots_counted_;
    Instant physics_begun_{};
    Duration physics_time_{};
    Instant links_due_{};
};

}  // namespace fulcrum::host
