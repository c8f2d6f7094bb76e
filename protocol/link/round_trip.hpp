#pragma once

#include <chrono>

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

}  // namespace fulcrum::protocol
