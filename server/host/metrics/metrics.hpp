#pragma once

#include <array>

#include <fulcrum/room/room.hpp>

#include "host/metrics/histogram.hpp"
#include "host/net/connection.hpp"

namespace fulcrum::host {

inline constexpr std::size_t close_code_count =
    static_cast<std::size_t>(CloseCode::internal_error) + 1;

/// s. One period at 60 Hz is among them.
inline constexpr std::array tick_bounds{0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.002,
                                        0.004,   0.008,  0.0167,  0.0334, 0.1,   0.5};
inline constexpr std::array round_trip_bounds{0.005, 0.01, 0.02, 0.035, 0.05, 0.075,
                                              0.1,   0.15, 0.2,  0.3,   0.5,  1.0};
inline constexpr std::array loss_bounds{0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5};

/// A count for each `CloseCode`.
struct CloseCounts {
    void add(CloseCode code) {
        // A client may name a code from a later release.
        const auto known = static_cast<std::size_t>(code) < counts.size();
        ++counts[static_cast<std::size_t>(known ? code : CloseCode::protocol_error)];
    }

    std::array<Counter, close_code_count> counts{};
};

/// The server's totals over all its rooms, past and present. Nothing here grows with rooms or
/// players, and any thread may add to it. `metrics_page` gives each its name and meaning.
struct Metrics {
    struct Traffic {
        Counter bytes_sent{0}, bytes_received{0};
        Histogram round_trip{round_trip_bounds};
    };

    Histogram tick{tick_bounds};
    Histogram receive{tick_bounds}, rules{tick_bounds}, physics{tick_bounds},
        replicate{tick_bounds}, transmit{tick_bounds};
    Histogram lateness{tick_bounds};
    Counter late_ticks{0}, dropped_ticks{0};

    Counter rooms_opened{0}, rooms_failed{0}, rule_errors{0}, rule_overruns{0};
    Counter checkpoints{0}, checkpoint_failures{0}, checkpoints_set_aside{0};
    Counter recorded_bytes{0}, recording_failures{0};
    Counter webhook_deliveries{0}, webhook_failures{0};
    Counter snapshots{0}, shed_snapshots{0}, late_inputs{0}, clamped_inputs{0};
    std::array<Counter, refusal_kinds> refused_commands{};

    std::array<Traffic, carrier_names.size()> traffic;
    Histogram loss{loss_bounds};
    Counter refused_datagrams{0}, refused_requests{0};
    CloseCounts refused_clients, disconnects;
};

}  // namespace fulcrum::host
