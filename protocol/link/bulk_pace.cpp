#include <fulcrum/protocol/link/bulk_pace.hpp>

#include <utility>

namespace fulcrum::protocol {
namespace {

using namespace std::chrono_literals;

/// Bytes a second. It starts at the least, since a slow path has no more to spare.
constexpr double min_rate = 8e3;
constexpr double max_rate = 2.5e6;

/// Every other tick at 60 Hz. Shorter bursts would be lost in the noise of the other end's frames.
constexpr Duration burst_interval = 30ms;
/// A longer pause, such as a stall, earns no more.
constexpr Duration max_interval = 100ms;
/// The share of the capacity that is used, and the s by which a delay may have been underestimated.
constexpr double share = 0.8;
constexpr double timing_error = 0.008;
/// Snapshots and events are left this many times what they have been taking.
constexpr double margin_for_others = 1.5;
/// s. A shaper lets a burst through at once, so no shorter delay is believed.
constexpr double min_delay = 0.015;
/// Noise only ever adds delay, so a revision goes by the best of these.
constexpr int samples_per_revision = 3;
constexpr double max_slowing = 0.7;
constexpr double max_growth = 2.0;
/// s without bulk data as the floor's period begins, lest its own queue be taken for the floor.
constexpr double draining_pause = 0.6;

}  // namespace

BulkPace::BulkPace(Instant now)
    : rate_(min_rate),
      credit_(min_rate * in_seconds(burst_interval)),
      advanced_(now),
      refilled_(now),
      others_(0.25, now),
      floor_(now) {}

void BulkPace::advance(Instant now) {
    if (now <= advanced_) return;
    advanced_ = now;
    burst_ = 0;
    if (now - refilled_ < burst_interval) return;
    // Debt is carried over and credit is not, since credit saved up would leave as one long burst.
    credit_ = std::min(credit_, 0.0) + rate_ * in_seconds(std::min(now - refilled_, max_interval));
    refilled_ = now;
}

void BulkPace::spend(std::size_t size) {
    credit_ -= static_cast<double>(size);
    burst_ += static_cast<std::uint32_t>(size);
}

void BulkPace::measured(Instant now, Duration sample, Duration jitter, std::uint32_t burst) {
    if (floor_.add(now, sample) && std::exchange(queueing_, false))
        credit_ -= rate_ * draining_pause;
    if (burst == 0) return;

    // The floor is a lucky sample, which the best of a few misses by a part of the jitter.
    const double delay =
        in_seconds(sample - floor_.value()) - in_seconds(jitter) / 4 + timing_error;
    const double capacity = burst / std::max(delay, min_delay / 2);
    const double usable = share * burst / std::max(delay, min_delay);
    // Snapshots may take all that they are left, so bulk is sure of half of its share.
    const double spare =
        std::max(capacity - margin_for_others * others_.rate(), share * capacity / 2);
    best_rate_ = std::max(best_rate_, std::min(usable, spare));
    drained_ |= delay < in_seconds(burst_interval);
    if (++samples_ < samples_per_revision) return;

    // A small burst that was soon through says nothing against a higher rate.
    const double least = drained_ ? rate_ : max_slowing * rate_;
    rate_ = std::clamp(std::clamp(best_rate_, least, max_growth * rate_), min_rate, max_rate);
    samples_ = 0;
    best_rate_ = 0.0;
    queueing_ = !std::exchange(drained_, false);
}

}  // namespace fulcrum::protocol
