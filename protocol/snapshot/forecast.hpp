// Where a body should be, judging by its baselines. Everything is in 32-bit integers that wrap, so
// that every language gets the same answer. An overflow only makes a forecast poor.
#pragma once

#include <array>
#include <cstdint>

#include "protocol/snapshot/packed.hpp"

namespace fulcrum::snapshot {

constexpr std::int32_t wrapping_add(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}
constexpr std::int32_t wrapping_sub(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) - static_cast<std::uint32_t>(b));
}
constexpr std::int32_t wrapping_mul(std::int32_t a, std::int32_t b) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) * static_cast<std::uint32_t>(b));
}
constexpr std::uint32_t magnitude(std::int32_t value) {
    return static_cast<std::uint32_t>(value < 0 ? wrapping_sub(0, value) : value);
}

using Steps3 = std::array<std::int32_t, 3>;
using Steps4 = std::array<std::int32_t, 4>;

/// How far the position moves from the newer baseline's.
struct TravelForecast {
    Steps3 linear{};
    Steps3 ballistic{};
};

struct Forecast {
    QuantisedPose base{};
    TravelForecast travel{};
    Steps4 held{};      ///< The base's quaternion, all four components.
    Steps4 spinning{};  ///< Likewise, after turning on at the same rate.
};

/// `older`, `newer` and `tick` follow each other by less than `baseline_window`.
TravelForecast forecast_travel(const PackedSettings& settings, const Sample& older,
                               const Sample& newer, std::uint32_t tick);
Forecast forecast(const PackedSettings& settings, const Sample& older, const Sample& newer,
                  std::uint32_t tick);
/// From one pose alone, nothing moves.
Forecast forecast(const PackedSettings& settings, const QuantisedPose& base);

/// The three components that `q` would have if `largest` were left out.
constexpr Steps3 smallest_three(const Steps4& q, std::size_t largest) {
    const std::int32_t sign = q[largest] < 0 ? -1 : 1;
    return {sign * q[kept_component(largest, 0)], sign * q[kept_component(largest, 1)],
            sign * q[kept_component(largest, 2)]};
}

}  // namespace fulcrum::snapshot
