#pragma once

#include <chrono>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

/// The smoothed round trip and deviation of RFC 6298, and the jitter of RFC 3550. A queue that
/// builds slowly moves the deviation but hardly the jitter, which is how the two are told apart.
struct RoundTrip {
    Duration smoothed{};
    Duration deviation{};
    Duration jitter{};
    Duration latest{};
    bool measured = false;

    void add(Duration sample) {
        if (measured) {
            deviation += (std::chrono::abs(sample - smoothed) - deviation) / 4;
            smoothed += (sample - smoothed) / 8;
            jitter += (std::chrono::abs(sample - latest) - jitter) / 16;
        } else {
            smoothed = sample;
            deviation = sample / 2;
        }
        latest = sample;
        measured = true;
    }
};

}  // namespace fulcrum::protocol
