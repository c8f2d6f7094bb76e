#pragma once

#include <bit>
#include <cstdint>

namespace fulcrum::snapshot {

/// Bodies are grouped by index into pages of this many, so that a set of them is one word.
inline constexpr std::uint32_t page_size = 64;
/// Bit n stands for the body `page_size * page + n`.
using BodyMask = std::uint64_t;

constexpr BodyMask bit_of(std::uint32_t index) {
    return BodyMask{1} << index % page_size;
}

/// Calls `visit` with the index of each body, in rising order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_body(std::uint32_t page, BodyMask bodies,
                                                 Visit&& visit) {
    for (; bodies != 0; bodies &= bodies - 1) {
        visit(page * page_size + static_cast<std::uint32_t>(std::countr_zero(bodies)));
    }
}

}  // namespace fulcrum::snapshot
