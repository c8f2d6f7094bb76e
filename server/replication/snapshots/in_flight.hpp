#pragma once

#include <deque>
#include <span>
#include <vector>

#include <fulcrum/wire/inputs.hpp>

#include "replication/interest/known_bodies.hpp"

namespace fulcrum::replication {

/// One body's state in a snapshot.
struct SentState {
    /// As `behind`: it went at full precision, and so is no baseline.
    static constexpr std::uint32_t exact = 255;

    std::uint32_t slot : 24;
    std::uint32_t behind : 8;  ///< From the snapshot's tick back to the state's.
};

/// The snapshots that a client has been sent, until it says that it has decoded them.
class InFlight {
public:
    /// The number that the next snapshot must carry.
    [[nodiscard]] std::uint16_t sequence() const { return sequence_; }
    /// The tick of the newest snapshot known to have been decoded.
    [[nodiscard]] std::uint32_t acknowledged_tick() const { return acknowledged_tick_; }

    void sent(std::uint32_t tick, std::span<const SentState> states);
    /// For a transport that loses nothing.
    void delivered(std::uint32_t tick, std::span<const SentState> states, KnownBodies& bodies);
    /// Accepts any numbers.
    void acknowledge(wire::SnapshotAcks acks, KnownBodies& bodies);

private:
    struct Packet {
        std::uint32_t tick = 0;
        bool acknowledged = false;
        std::vector<SentState> states;
    };

    void credit(std::uint32_t tick, std::span<const SentState> states, KnownBodies& bodies);
    void drop_oldest();

    std::uint16_t sequence_ = 0;
    std::deque<Packet> packets_;  ///< Numbered without gaps, up to `sequence_`.
    std::size_t states_ = 0;
    std::uint32_t acknowledged_tick_ = 0;
};

}  // namespace fulcrum::replication
