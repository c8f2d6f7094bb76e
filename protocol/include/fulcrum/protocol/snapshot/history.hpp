// What a client remembers of a body, so that a snapshot can be coded against earlier ones.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <fulcrum/protocol/snapshot/quantise.hpp>

namespace fulcrum::snapshot {

/// A snapshot refers to ticks that are fewer than this many before a sample's own.
inline constexpr std::int32_t baseline_window = 64;

/// How much later `a` is than `b`. Ticks wrap.
constexpr std::int32_t ticks_after(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::int32_t>(a - b);
}

/// A body at one tick.
struct Sample {
    std::uint32_t tick = 0;
    QuantisedPose pose{};
    bool asleep = false;
    std::uint8_t teleports = 0;  ///< Counts, and wraps. Never interpolate across a change.
    friend bool operator==(const Sample&, const Sample&) = default;
};

/// One body's samples within the window of its newest, and the last one before those. A client
/// records every sample of every snapshot that it acknowledges.
class History {
public:
    /// Takes samples in any order. One for a tick that is already held replaces it. It keeps
    /// `slack` ticks more, for the baselines of snapshots that were overtaken.
    void record(const Sample& sample, std::uint32_t slack = 0);

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const Sample& newest() const { return ring_[head_]; }
    /// The newest sample that is not later than `tick`, or null. It reads no sample of the window.
    [[nodiscard]] const Sample* at(std::uint32_t tick) const {
        const std::uint32_t later = count_after(tick);
        return later < size_ ? &ring_[place_of(later)] : nullptr;
    }

private:
    /// Of the sample that has this many newer ones.
    [[nodiscard]] std::uint32_t place_of(std::uint32_t later) const {
        return head_ - later + (later > head_ ? capacity_ : 0);
    }
    [[nodiscard]] std::uint32_t count_after(std::uint32_t tick) const {
        const std::int32_t age = std::max(ticks_after(newest_tick_, tick), 0);
        if (age >= baseline_window) return search(tick);
        const std::uint64_t span = (std::uint64_t{1} << age) - 1;
        const int later = (recent_ & span) == span ? age : std::popcount(recent_ & span);
        return std::min(static_cast<std::uint32_t>(later), size_);
    }
    [[nodiscard]] std::uint32_t search(std::uint32_t tick) const;
    void expire(std::uint32_t tick);
    void reallocate(std::uint32_t capacity);

    std::vector<Sample> ring_;
    std::uint32_t capacity_ = 0, size_ = 0;
    std::uint32_t head_ = 0;  ///< The newest sample's place.
    std::uint32_t newest_tick_ = 0;
    std::uint64_t recent_ = 0;  ///< Bit n is set if the tick n before the newest was recorded.
};

}  // namespace fulcrum::snapshot
