#include "replication/snapshots/in_flight.hpp"

#include "replication/limits.hpp"

namespace fulcrum::replication {

void InFlight::sent(std::uint32_t tick, std::span<const SentState> states) {
    ++sequence_;
    packets_.push_back({tick, false, {states.begin(), states.end()}});
    states_ += states.size();
    while (packets_.size() > max_snapshots_in_flight || states_ > max_states_in_flight) {
        drop_oldest();
    }
}

void InFlight::delivered(std::uint32_t tick, std::span<const SentState> states,
                         KnownBodies& bodies) {
    ++sequence_;
    acknowledged_tick_ = tick;
    credit(tick, states, bodies);
}

void InFlight::acknowledge(wire::SnapshotAcks acks, KnownBodies& bodies) {
    constexpr std::size_t window = 64;
    const auto oldest = static_cast<std::uint16_t>(sequence_ - packets_.size());
    const std::size_t newest = static_cast<std::uint16_t>(acks.newest - oldest);
    if (newest >= packets_.size() || acks.bits == 0) return;

    for (std::size_t n = 0; n <= newest && n < window; ++n) {
        Packet& packet = packets_[newest - n];
        if ((acks.bits >> n & 1) == 0 || packet.acknowledged) continue;
        if (n == 0) acknowledged_tick_ = packet.tick;
        credit(packet.tick, packet.states, bodies);
        states_ -= packet.states.size();
        packet = {.acknowledged = true};
    }
    // What has fallen out of the window can never be acknowledged.
    for (std::size_t n = newest + 1; n > 0 && (n > window || packets_.front().acknowledged); --n) {
        drop_oldest();
    }
}

void InFlight::credit(std::uint32_t tick, std::span<const SentState> states, KnownBodies& bodies) {
    // If the slot has passed to another body, that one was spawned later and nothing changes.
    for (const SentState state : states) {
        Known& known = bodies[state.slot];
        const bool exact = state.behind == SentState::exact;
        const std::uint32_t at = exact ? tick : tick - state.behind;
        if (!exact) known.deliveries.acknowledged(at);
        if (snapshot::ticks_after(at, known.current_at) > 0) known.current_at = at;
    }
}

void InFlight::drop_oldest() {
    states_ -= packets_.front().states.size();
    packets_.pop_front();
}

}  // namespace fulcrum::replication
