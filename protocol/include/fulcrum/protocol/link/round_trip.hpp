#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

/// The smoothed round trip and deviation of RFC 6298, and the jitter. A queue that builds or drains
/// moves the deviation but not the jitter, which is how the two are told apart.
struct RoundTrip {
    Duration smoothed{};
    Duration deviation{};
    Duration jitter{};
    Duration latest{};
    Duration previous{};
    bool measured = false;

    void add(Duration sample) {
        if (measured) {
            deviation += (std::chrono::abs(sample - smoothed) - deviation) / 4;
            smoothed += (sample - smoothed) / 8;
            // A second difference is blind to a trend, and is sqrt(3) times a first one in noise.
            const Duration bend = sample - 2 * latest + previous;
            jitter += (std::chrono::abs(bend) * 4 / 7 - jitter) / 16;
        } else {
            smoothed = sample;
            deviation = sample / 2;
        }
        previous = measured ? latest : sample;
        latest = sample;
        measured = true;
    }
};

/// The round trip with no queue: the least of the last one or two periods, to follow a new route.
class RoundTripFloor {
public:
    explicit RoundTripFloor(Instant now) : period_start_(now) {}

    /// True if a new period has begun.
    bool add(Instant now, Duration sample) {
        const bool begins = now - period_start_ > std::chrono::seconds(5);
        if (begins) {
            last_period_ = std::exchange(this_period_, sample);
            period_start_ = now;
        }
        this_period_ = std::min(this_period_, sample);
        return begins;
    }

    [[nodiscard]] Duration value() const { return std::min(last_period_, this_period_); }

private:
    Duration last_period_ = Duration::max();
    Duration this_period_ = Duration::max();
    Instant period_start_;
};

}  // namespace fulcrum::protocol
