#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include <fulcrum/protocol/link/rates.hpp>

namespace fulcrum::replication {

/// Finds how far a room falls short of its tick rate, so that its clients can slow down with it.
class SlowdownMeter {
public:
    explicit SlowdownMeter(float tick_rate) : tick_rate_(tick_rate) { reset(); }

    void reset() {
        gaps_.fill(1);
        last_.reset();
    }

    /// Call it at each tick. It gives a percentage.
    std::uint8_t observe(Instant now) {
        gaps_[next_++ % gaps_.size()] = last_ ? protocol::in_seconds(now - *last_) * tick_rate_ : 1;
        last_ = now;
        auto sorted = gaps_;
        std::ranges::sort(sorted);
        const double mean = std::accumulate(sorted.begin(), sorted.end() - stalls, 0.0) /
                            static_cast<double>(sorted.size() - stalls);
        if (mean < least_noticed) return 0;
        return static_cast<std::uint8_t>(std::min(100.5 - 100 / mean, 99.0));
    }

private:
    /// The longest gaps are left out, since a room goes on at full speed after a stall.
    static constexpr std::size_t stalls = 3;
    static constexpr double least_noticed = 1.05;

    double tick_rate_;
    std::array<double, 24> gaps_{};  ///< Between the last ticks, in tick periods.
    std::size_t next_ = 0;
    std::optional<Instant> last_;
};

}  // namespace fulcrum::replication
