// What a player says that their screen showed, as the integers that both forms of `Inputs` carry.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <fulcrum/control/input.hpp>

namespace fulcrum::wire {

inline constexpr float view_lag_steps = 16;  ///< To a tick.
inline constexpr std::uint32_t max_predicted = 128;
/// A predicted body is one number: its index, and then a share of the view's lag in these bits.
inline constexpr std::uint32_t share_bits = 8, whole_share = (1 << share_bits) - 1;

inline std::uint16_t quantise_view_lag(float ticks) {
    return static_cast<std::uint16_t>(
        std::lround(std::clamp<float>(ticks * view_lag_steps, 0, UINT16_MAX)));
}

inline float view_lag_of(std::uint16_t steps) {
    return static_cast<float>(steps) / view_lag_steps;
}

inline std::vector<std::uint32_t> quantise_predicted(const InputBatch& batch) {
    std::vector<std::uint32_t> list;
    for (const auto& [index, view_lag] : batch.predicted) {
        if (list.size() == max_predicted || !(batch.view_lag > 0)) break;
        const float share = std::clamp(1 - view_lag / batch.view_lag, 0.0f, 1.0f);
        if (index > UINT32_MAX >> share_bits) continue;
        list.push_back(index << share_bits |
                       static_cast<std::uint32_t>(std::lround(share * whole_share)));
    }
    return list;
}

inline PredictedBody predicted_body_of(std::uint32_t told, float view_lag) {
    const float share = static_cast<float>(told & whole_share) / whole_share;
    return {told >> share_bits, view_lag * (1 - share)};
}

}  // namespace fulcrum::wire
