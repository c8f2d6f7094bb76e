// Sends a recorded run to one client in the `packed` encoding, over a simulated link.
#pragma once

#include <functional>
#include <random>

#include "tests/bench/snapshots/runs.hpp"

namespace fulcrum::bench {

struct LinkDef {
    std::uint32_t round_trip = 6;     ///< ticks
    std::uint32_t loss = 0;           ///< percent, each way
    std::uint32_t send_interval = 1;  ///< ticks
    std::uint32_t sent_share = 100;   ///< The percentage of due bodies that a budget lets through.
    bool joining = false;             ///< The client starts without the state at tick 0.
};

/// Decides the fate of datagrams. An acknowledgement is repeated on every tick until one arrives.
class Luck {
public:
    explicit Luck(const LinkDef& link) : link_(link) {}

    bool chance(std::uint32_t percent) { return engine_() % 100 < percent; }
    bool lost() { return chance(link_.loss); }
    /// Call it once a tick. Whether the server has now heard of what it sent a round trip ago.
    bool acknowledgements_arrive() { return !lost(); }

private:
    LinkDef link_;
    std::mt19937 engine_{1};
};

struct PackedCost {
    double bytes = 0;
    double bodies = 0;
    std::vector<double> encode_seconds;  ///< For each datagram.
};

/// Sees each datagram that arrives, before the client records it.
using Observer = std::function<void(std::uint32_t tick, std::span<const std::byte> bytes,
                                    const snapshot::FindHistory& find)>;

/// Throws if the client ever decodes anything but what was sent.
PackedCost replay(const Run& run, const LinkDef& link, const Observer& observer = {});

}  // namespace fulcrum::bench
