#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/wire/inputs.hpp>

#include "replication/snapshots/fifo.hpp"
#include "replication/snapshots/pending_states.hpp"

namespace fulcrum::replication {

/// The snapshots that a client has been sent, until it says that it has decoded them. Only those
/// that it does not acknowledge cost any work for their bodies.
class InFlight {
public:
    /// `is_reliable`: the transport loses nothing.
    InFlight(const Ledger& ledger, PendingStates& states, bool is_reliable);

    /// Snapshots so far. The next carries the low bits of this.
    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] std::uint16_t sequence() const { return static_cast<std::uint16_t>(count_); }
    /// One more than the number of the newest snapshot that began a round and was decoded.
    [[nodiscard]] std::uint64_t acknowledged_heads() const { return acknowledged_heads_; }
    /// Up to this tick, each snapshot has been acknowledged or marked as lost.
    [[nodiscard]] std::uint32_t settled_tick() const;

    void sent(std::span<const PageMask> bodies, bool is_head);
    /// Accepts any numbers.
    void acknowledge(wire::SnapshotAcks acks);
    /// Has the states sent again that have waited this many ticks, or rounds of a pause.
    void time_out(std::uint32_t patience);
    void prefetch() const {
        fulcrum::prefetch(packets_.items().last(std::min(packets_.size(), usual)));
    }

private:
    static constexpr std::size_t usual = 16;  ///< Snapshots in flight, at most.

    struct Packet {
        std::uint32_t tick = 0;
        std::uint32_t round = 0;
        std::uint64_t first_mask = 0;  ///< Counted from the session's start.
        std::uint32_t masks = 0;
        bool is_head = false;
        bool acknowledged = false;
        bool lost = false;
    };

    [[nodiscard]] std::uint64_t oldest() const { return count_ - packets_.size(); }
    Packet& packet(std::uint64_t number) { return packets_.items()[number - oldest()]; }
    template <class Visit>
    void for_each_mask(const Packet& packet, Visit&& visit);
    void credit(std::uint64_t number);
    void mark_lost(Packet& packet);
    void time_out_next();
    void drop_oldest();

    const Ledger& ledger_;
    PendingStates& states_;
    bool is_reliable_;
    std::uint64_t count_ = 0;
    Fifo<Packet> packets_;  ///< Numbered without gaps, up to `count_`.
    Fifo<PageMask> masks_;  ///< Theirs. Once one has timed out, only what went again.
    std::uint64_t dropped_masks_ = 0;
    // Each of these is one more than the number of the newest such snapshot.
    std::uint64_t settled_ = 0, timed_out_ = 0, acknowledged_heads_ = 0;
    std::uint32_t settled_tick_;
    /// Of the newest lost snapshot that is no longer kept.
    std::optional<std::uint32_t> forgotten_loss_;
};

}  // namespace fulcrum::replication
