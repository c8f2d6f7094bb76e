// What a `packed` datagram has besides its bodies' own codes.
#pragma once

#include <algorithm>
#include <cstdint>

#include <fulcrum/protocol/snapshot/history.hpp>

namespace fulcrum::snapshot {

inline constexpr std::uint32_t age_bits = 6;
static_assert(1 << age_bits == baseline_window);

/// Baselines close together magnify the rounding in them; far apart, they miss what has changed.
constexpr std::uint32_t usual_gap(std::uint32_t age) {
    return age / 5 + 1;
}
inline constexpr std::uint32_t wide_gap_factor = 4;

/// What may come next. A symbol from `first_step_symbol` on gives the bits in a step of the index.
inline constexpr std::uint32_t end_symbol = 0, skip_symbol = 1, first_step_symbol = 2;
inline constexpr std::uint32_t step_classes = 6;

/// The lengths of the last two steps in index, by which the next is modelled.
class StepContext {
public:
    [[nodiscard]] std::uint32_t row() const { return last_ * step_classes + before_; }
    void advance(std::uint32_t length) {
        before_ = last_;
        last_ = std::min(length, step_classes - 1);
    }

private:
    std::uint32_t last_ = 0, before_ = 0;
};

}  // namespace fulcrum::snapshot
