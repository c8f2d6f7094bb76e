#pragma once

#include <algorithm>
#include <chrono>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

inline double in_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

inline Duration from_seconds(double seconds) {
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// Allows `rate` a second, and `burst` at once. It starts full.
class RateLimit {
public:
    RateLimit(double rate, double burst, Instant now)
        : rate_(rate), burst_(burst), level_(burst), filled_(now) {}

    /// Takes nothing unless it can take all.
    [[nodiscard]] bool take(Instant now, double amount = 1.0) {
        if (now > filled_) {
            level_ = std::min(burst_, level_ + rate_ * in_seconds(now - filled_));
            filled_ = now;
        }
        if (level_ < amount) return false;
        level_ -= amount;
        return true;
    }

    [[nodiscard]] bool is_full(Instant now) const {
        return level_ + rate_ * in_seconds(now - filled_) >= burst_;
    }

private:
    double rate_;
    double burst_;
    double level_;
    Instant filled_;
};

/// An amount a second, in which the past fades over `memory` seconds.
class RateMeter {
public:
    RateMeter(double memory, Instant now) : memory_(memory), updated_(now) {}

    // An implicit Euler step of r' = (flow - r) / memory, which is exact for any steady flow.
    void add(Instant now, double amount) {
        const double elapsed = std::max(0.0, in_seconds(now - updated_));
        rate_ = (rate_ * memory_ + amount) / (memory_ + elapsed);
        updated_ = std::max(updated_, now);
    }

    [[nodiscard]] double rate() const { return rate_; }

private:
    double memory_;
    double rate_ = 0.0;
    Instant updated_;
};

}  // namespace fulcrum::protocol
