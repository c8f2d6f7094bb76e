// What the `packed` coder carries from one body to the next within a datagram.
#pragma once

#include <cstdint>

#include <fulcrum/protocol/snapshot/quantise.hpp>

namespace fulcrum::snapshot {

/// Names a sample's tick and its baselines. A baseline is named by a bound, as "the newest sample
/// that you hold at or before this tick", so bodies that were sent on different ticks share one.
struct Timing {
    std::int32_t behind = 0;  ///< From the snapshot's tick back to the sample's.
    std::int32_t age = 1;     ///< From the sample's tick back to the newer baseline's bound.
    std::int32_t gap = 1;     ///< From the newer baseline's tick back to the older one's bound.
    friend bool operator==(const Timing&, const Timing&) = default;
};

enum class Baselines : std::uint8_t {
    none,
    one,
    two,
    adjacent,  ///< Two, with a gap of 1 whatever the timing says.
    wide,      ///< Two, with four times the gap.
};

constexpr std::int32_t gap_of(Baselines baselines, const Timing& timing) {
    if (baselines == Baselines::adjacent) return 1;
    return baselines == Baselines::wide ? 4 * timing.gap : timing.gap;
}

/// How the position is forecast. One that is held is expected to stay at the base's.
enum class Travel : std::uint8_t {
    unchanged,
    held,
    rising,   ///< Linear in height, and held across.
    falling,  ///< Ballistic in height, and held across.
    sliding,  ///< Held in height, and linear across.
    linear,
    ballistic,
};
enum class Turn : std::uint8_t { unchanged, held, spinning };

struct Context {
    std::uint32_t index = 0xffffffff;
    std::int32_t index_step = 0;
    Timing timing{};
    Timing other_timing{};  ///< The one that was in use before.
    Baselines baselines = Baselines::two;
    bool asleep = false;
    Travel travel = Travel::linear;
    std::uint32_t surprise = 0;  ///< Twice the size of recent residuals.
    QuantisedPose pose{};
    /// How far the last body with just one baseline was from it. Neighbours often wake together.
    std::array<std::int32_t, 3> first_move{};
};

}  // namespace fulcrum::snapshot
