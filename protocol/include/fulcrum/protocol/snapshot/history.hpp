// What each end remembers of a body, so that a snapshot can be coded against earlier ones.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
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

/// One body's samples within the window of its newest, and the last one before those. A room keeps
/// one history a body for all its clients, and records a sample on each tick that changes it. A
/// client records every sample of every snapshot that it acknowledges.
class History {
public:
    /// Takes samples in any order. One for a tick that is already held replaces it, so a room must
    /// not record at or before a tick for which it has already sent the body.
    /// A client keeps `slack` ticks more, for the baselines of snapshots that were overtaken.
    void record(const Sample& sample, std::uint32_t slack = 0);
    /// Frees what no snapshot from `tick` on can refer to. For bodies that have come to rest.
    void shrink(std::uint32_t tick);

    [[nodiscard]] bool empty() const { return samples_.empty(); }
    [[nodiscard]] const Sample& newest() const { return samples_.back(); }
    /// The newest sample that is not later than `tick`, or null.
    [[nodiscard]] const Sample* at(std::uint32_t tick) const;
    /// Oldest first.
    [[nodiscard]] std::span<const Sample> samples() const {
        return std::span(samples_).subspan(first_);
    }

private:
    [[nodiscard]] const Sample* search(std::uint32_t tick) const;
    void expire(std::uint32_t tick);
    void erase_expired();

    std::vector<Sample> samples_;
    std::size_t first_ = 0;     ///< Those before have expired, and are erased in batches.
    std::uint64_t recent_ = 0;  ///< Bit n is set if the tick n before the newest was recorded.
};

/// The ticks for which one client was sent one body, and which of them it has acknowledged. Start
/// afresh when the body enters the client's interest, when its id is used again, and on reconnect.
class Deliveries {
public:
    /// A sample that the client holds, and that is the last it was sent up to and at `until`.
    struct Held {
        std::uint32_t tick = 0;
        std::uint32_t until = 0;
    };

    /// Ticks must not go backwards.
    void sent(std::uint32_t tick);
    void acknowledged(std::uint32_t tick);

    /// Whether a sample for `tick` or later was acknowledged. With the tick of the history's newest
    /// sample, this tells whether the client is up to date.
    [[nodiscard]] bool acknowledged_since(std::uint32_t tick) const;
    /// The newest acknowledged sample that is not later than `tick`. `until` is at most `tick`.
    [[nodiscard]] std::optional<Held> held(std::uint32_t tick) const;
    /// Whether `newer` is the newest tick that was acknowledged, and the one `gap` before it was
    /// too.
    [[nodiscard]] bool holds_pair(std::uint32_t newer, std::uint32_t gap) const {
        const std::uint32_t bit = newest_ - newer;
        return bit < mask_bits - gap &&
               acknowledged_ << (mask_bits - 1 - bit) == std::uint64_t{1} << 63 &&
               (acknowledged_ >> (bit + gap) & 1) != 0;
    }

private:
    static constexpr std::uint32_t mask_bits = 64;
    static_assert(mask_bits == baseline_window);

    // Bit n stands for the tick `newest_ - n`.
    std::uint64_t sent_ = 0;
    std::uint64_t acknowledged_ = 0;
    std::uint32_t newest_ = 0;
    std::uint32_t expired_ = 0;  ///< The last tick sent that has left the masks.
    bool has_expired_ = false;
    bool expired_acknowledged_ = false;
};

// The encoder calls these two several times for each body.

inline const Sample* History::at(std::uint32_t tick) const {
    if (empty()) return nullptr;
    const std::int32_t age = std::max(ticks_after(newest().tick, tick), 0);
    if (age >= baseline_window) return search(tick);
    const std::uint64_t span = (std::uint64_t{1} << age) - 1;
    const auto later =
        static_cast<std::size_t>((recent_ & span) == span ? age : std::popcount(recent_ & span));
    return later < samples_.size() - first_ ? &newest() - later : nullptr;
}

inline std::optional<Deliveries::Held> Deliveries::held(std::uint32_t tick) const {
    const auto first = static_cast<std::uint32_t>(std::max(0, ticks_after(newest_, tick)));
    if (first >= mask_bits) return std::nullopt;

    const std::uint64_t not_later = ~std::uint64_t{0} << first;
    const std::uint64_t candidates = acknowledged_ & not_later;
    if (candidates == 0 && !expired_acknowledged_) return std::nullopt;
    const std::uint32_t found =
        candidates == 0 ? expired_
                        : newest_ - static_cast<std::uint32_t>(std::countr_zero(candidates));

    // The client may or may not hold what was sent after it, so a reference must stop short of
    // that.
    const std::uint64_t after = sent_ & not_later & (candidates - 1) & ~candidates;
    const auto until =
        after == 0 ? tick : newest_ - static_cast<std::uint32_t>(std::bit_width(after));
    return Held{found, until};
}

}  // namespace fulcrum::snapshot
