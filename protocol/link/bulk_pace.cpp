#include "protocol/link/bulk_pace.hpp"

#include <utility>

#include "protocol/link/rates.hpp"

namespace fulcrum::protocol {
namespace {

using namespace std::chrono_literals;

constexpr double min_rate = 8e3;  // Bytes a second, as are the next two.
constexpr double initial_rate = 24e3;
constexpr double max_rate = 2.5e6;

/// Every other tick at 60 Hz. Shorter bursts would be lost in the noise of the other end's frames.
constexpr Duration burst_interval = 30ms;
/// A longer pause, such as a stall, earns no more.
constexpr Duration max_interval = 100ms;
/// The share of the capacity that is used, and the s by which a delay may have been underestimated.
constexpr double share = 0.8;
constexpr double timing_error = 0.008;
/// s. A shaper lets a burst through at once, so this bounds the growth to a doubling each round
/// trip.
constexpr double min_delay = 0.015;
/// Noise only ever adds delay, so a revision goes by the best of these.
constexpr int samples_per_revision = 3;
constexpr double max_slowing = 0.7;
/// The floor is the least round trip of the last one or two of these, so it follows a new route.
constexpr Duration floor_period = 5s;
/// s without bulk data as a period begins, lest a queue of its own making be taken for the floor.
constexpr double draining_pause = 0.6;

}  // namespace

BulkPace::BulkPace(Instant now)
    : rate_(initial_rate),
      credit_(initial_rate * in_seconds(burst_interval)),
      advanced_(now),
      refilled_(now),
      floors_{Duration::max(), Duration::max()},
      floor_period_start_(now) {}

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
    if (now - floor_period_start_ > floor_period) {
        floors_ = {floors_[1], Duration::max()};
        floor_period_start_ = now;
        if (std::exchange(queueing_, false)) credit_ -= rate_ * draining_pause;
    }
    floors_[1] = std::min(floors_[1], sample);
    if (burst == 0) return;

    // The floor is a lucky sample, which the best of a few misses by a part of the jitter.
    const double delay =
        in_seconds(sample - std::ranges::min(floors_)) - in_seconds(jitter) / 4 + timing_error;
    best_rate_ = std::max(best_rate_, share * burst / std::max(delay, min_delay));
    drained_ |= delay < in_seconds(burst_interval);
    if (++samples_ < samples_per_revision) return;

    // A small burst that was soon through says nothing against a higher rate.
    const double least = drained_ ? rate_ : max_slowing * rate_;
    rate_ = std::clamp(std::max(best_rate_, least), min_rate, max_rate);
    samples_ = 0;
    best_rate_ = 0.0;
    queueing_ = !std::exchange(drained_, false);
}

}  // namespace fulcrum::protocol
