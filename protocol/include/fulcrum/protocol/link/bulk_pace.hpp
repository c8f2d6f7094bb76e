#pragma once

#include <cstddef>
#include <cstdint>

#include <fulcrum/protocol/link/rates.hpp>
#include <fulcrum/protocol/link/round_trip.hpp>

namespace fulcrum::protocol {

/// A rate for bulk data that leaves the bottleneck's queue empty for events. Probing until a queue
/// stands would delay them, so it measures the capacity from below, as packet trains do: the data
/// goes in short bursts, and if b bytes lengthen a round trip by d, the path takes b/d or more.
class BulkPace {
public:
    explicit BulkPace(Instant now);

    void advance(Instant now);
    [[nodiscard]] bool allows() const { return credit_ > 0.0; }
    void spend(std::size_t size);
    /// Counts what else is sent on the path, which leaves that much less for bulk.
    void note_other(std::size_t size) { others_.add(advanced_, static_cast<double>(size)); }
    /// The bytes spent since the time last advanced.
    [[nodiscard]] std::uint32_t burst() const { return burst_; }

    /// Something that left behind `burst` bytes of bulk, or none, made the round trip in `sample`.
    void measured(Instant now, Duration sample, Duration jitter, std::uint32_t burst);

private:
    double rate_;  ///< Bytes a second.
    double credit_;
    std::uint32_t burst_ = 0;
    Instant advanced_;
    Instant refilled_;
    RateMeter others_;

    RoundTripFloor floor_;
    bool queueing_ = false;  ///< The last revision saw no burst drain.

    // Since the rate was last revised.
    int samples_ = 0;
    double best_rate_ = 0.0;
    bool drained_ = false;  ///< A burst was through before the next was due.
};

}  // namespace fulcrum::protocol
