#include "replication/snapshots/in_flight.hpp"

#include <algorithm>
#include <utility>

#include "replication/limits.hpp"

namespace fulcrum::replication {

InFlight::InFlight(const Ledger& ledger, PendingStates& states, bool is_reliable)
    : ledger_(ledger),
      states_(states),
      is_reliable_(is_reliable),
      settled_tick_(ledger.tick() - 1) {}

std::uint32_t InFlight::settled_tick() const {
    if (is_reliable_) {
        return ledger_.tick() - std::min<std::uint32_t>(ledger_.interval(), snapshot::rest_ticks);
    }
    // The rest of that tick's snapshots may still be on their way.
    const bool is_partial =
        settled_ < count_ && packets_.items()[settled_ - oldest()].tick == settled_tick_;
    return settled_tick_ - (is_partial ? 1 : 0);
}

template <class Visit>
void InFlight::for_each_mask(const Packet& packet, Visit&& visit) {
    std::ranges::for_each(masks_.items().subspan(packet.first_mask - dropped_masks_, packet.masks),
                          visit);
}

void InFlight::sent(std::span<const PageMask> bodies, bool is_head) {
    ++count_;
    if (is_reliable_) {
        acknowledged_heads_ = count_;
        return;
    }
    const Packet newest{ledger_.tick(), ledger_.round(), dropped_masks_ + masks_.size(),
                        static_cast<std::uint32_t>(bodies.size()), is_head};
    packets_.push({&newest, 1});
    masks_.push(bodies);
    while (packets_.size() > max_snapshots_in_flight || masks_.size() > max_pages_in_flight) {
        drop_oldest();
    }
}

void InFlight::acknowledge(wire::SnapshotAcks acks) {
    constexpr std::uint64_t window = 64;
    const std::uint64_t place = static_cast<std::uint16_t>(acks.newest - oldest());
    if (place >= packets_.size() || (acks.bits & 1) == 0) return;

    const std::uint64_t newest = oldest() + place;
    for (std::uint64_t n = 0; n <= place && n < window; ++n) {
        if ((acks.bits >> n & 1) != 0 && !packet(newest - n).acknowledged) credit(newest - n);
    }
    for (; settled_ <= newest; ++settled_) {
        Packet& passed = packet(settled_);
        if (!passed.acknowledged) mark_lost(passed);
        settled_tick_ = passed.tick;
    }
    // What has fallen out of the window can never be acknowledged.
    while (packets_.size() > 0 && (packet(oldest()).acknowledged || oldest() + window <= newest)) {
        drop_oldest();
    }
}

void InFlight::credit(std::uint64_t number) {
    Packet& arrived = packet(number);
    arrived.acknowledged = true;
    if (arrived.is_head) acknowledged_heads_ = std::max(acknowledged_heads_, number + 1);
    if (number < timed_out_) {
        for_each_mask(arrived, [&](const PageMask& sent) { states_.confirm(sent, arrived.tick); });
    }
    if (!std::exchange(arrived.lost, false) || forgotten_loss_ == arrived.tick) return;

    // It was only overtaken. But a page may be in several snapshots of one tick.
    for_each_mask(arrived,
                  [&](const PageMask& sent) { states_.unmark_lost(sent.page, arrived.tick); });
    for (Packet& other : packets_.items()) {
        if (other.lost && other.tick == arrived.tick) mark_lost(other);
    }
}

void InFlight::mark_lost(Packet& packet) {
    packet.lost = true;
    for_each_mask(packet, [&](const PageMask& sent) { states_.mark_lost(sent.page, packet.tick); });
}

void InFlight::time_out(std::uint32_t patience) {
    while (!is_reliable_ && timed_out_ < count_) {
        const Packet& next = packet(timed_out_);
        if (ledger_.tick() - next.tick < patience && ledger_.round() - next.round < patience)
            return;
        time_out_next();
    }
}

void InFlight::time_out_next() {
    const Packet& overdue = packet(timed_out_++);
    if (overdue.acknowledged) return;
    for_each_mask(overdue,
                  [&](PageMask& sent) { sent.bodies = states_.time_out(sent, overdue.tick); });
}

void InFlight::drop_oldest() {
    Packet& first = packet(oldest());
    if (timed_out_ == oldest()) time_out_next();
    if (settled_ == oldest()) {
        ++settled_;
        mark_lost(first);
    }
    if (first.lost) forgotten_loss_ = first.tick;
    masks_.pop(first.masks);
    dropped_masks_ += first.masks;
    packets_.pop(1);
}

}  // namespace fulcrum::replication
