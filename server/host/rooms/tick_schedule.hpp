#pragma once

#include <cstdint>

#include <fulcrum/protocol/link/rates.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {

/// When each tick is due. Times are counted from one origin, not from the tick before, so neither
/// rounding nor lateness adds up.
class TickSchedule {
public:
    TickSchedule(double ticks_per_second, Instant first)
        : rate_(ticks_per_second), origin_(first) {}

    [[nodiscard]] Instant due() const {
        return origin_ + protocol::from_seconds(static_cast<double>(count_) / rate_);
    }

    /// Takes the tick that is due at `now`. Gives how many were dropped because they could not be
    /// caught up: trying to would leave an overloaded room ever further behind.
    std::uint64_t take(Instant now) {
        const auto behind = static_cast<std::uint64_t>(protocol::in_seconds(now - due()) * rate_);
        const std::uint64_t dropped =
            behind < max_catch_up_ticks ? 0 : behind + 1 - max_catch_up_ticks;
        count_ += 1 + dropped;
        return dropped;
    }

private:
    double rate_;
    Instant origin_;
    std::uint64_t count_ = 0;
};

}  // namespace fulcrum::host
