// Where a body should be, judging by its baselines. Everything is in 32-bit integers that wrap, so
// that every language gets the same answer. An overflow only makes a forecast poor.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <fulcrum/protocol/snapshot/packed.hpp>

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
/// Negates `value` if `guide` is negative. Signs are random, so a branch would be mispredicted.
constexpr std::int32_t signed_like(std::int32_t value, std::int32_t guide) {
    return wrapping_sub(value ^ guide >> 31, guide >> 31);
}
constexpr std::uint32_t magnitude(std::int32_t value) {
    return static_cast<std::uint32_t>(signed_like(value, value));
}

using Steps3 = std::array<std::int32_t, 3>;
using Steps4 = std::array<std::int32_t, 4>;

/// In ticks, each from 1 to 63.
struct Spacing {
    std::int32_t ahead;    ///< From the newer baseline to the sample.
    std::int32_t between;  ///< From the older baseline to the newer.
};

/// How far the position moves from the base's.
struct TravelForecast {
    Steps3 linear{};
    Steps3 ballistic{};
};

/// All four components of a quaternion.
struct TurnForecast {
    Steps4 held{};      ///< The base's.
    Steps4 spinning{};  ///< After turning on at the same rate.
};

/// What a pose is coded against.
struct Reference {
    const QuantisedPose* base = nullptr;
    const QuantisedPose* older = nullptr;  ///< Null unless there are two baselines.
    Spacing spacing{1, 1};
};

inline constexpr int ratio_bits = 10;
inline constexpr std::int32_t ratio_one = 1 << ratio_bits;
inline constexpr int unit_bits = 14;
inline constexpr std::int32_t unit = 1 << unit_bits;

constexpr std::int32_t shift_rounded(std::int32_t value, int bits) {
    return wrapping_add(value, (1 << bits) >> 1) >> bits;
}

constexpr std::int32_t look_ahead(Spacing spacing) {
    return spacing.ahead * ratio_one / spacing.between;
}

/// Quaternions are worked on at the finest precision, where their length is about 2^14.5.
class FineScale {
public:
    explicit FineScale(int rotation_bits)
        : shift_(max_rotation_bits - rotation_bits),
          limit_(rotation_limit(rotation_bits) << shift_) {}

    [[nodiscard]] std::int32_t length_squared() const { return 2 * limit_ * limit_; }

    [[nodiscard]] Steps4 expand(const QuantisedRotation& rotation) const {
        const std::size_t largest = rotation.largest & 3u;
        Steps4 q{};
        std::int32_t rest = length_squared();
        for (std::size_t i = 0; i < 3; ++i) {
            const std::int32_t component = rotation.smallest[i] << shift_;
            q[kept_component(largest, i)] = component;
            rest = wrapping_sub(rest, wrapping_mul(component, component));
        }
        // A double's square root of a 32-bit integer rounds down to the exact integer root.
        q[largest] = static_cast<std::int32_t>(std::sqrt(static_cast<double>(std::max(rest, 0))));
        return q;
    }

    [[nodiscard]] Steps4 reduce(Steps4 q) const {
        for (std::int32_t& component : q) component = shift_rounded(component, shift_);
        return q;
    }

private:
    int shift_;
    std::int32_t limit_;
};

/// sin(t a) / sin(a), where e = 1 - cos(a), by the series in Eberly's "A Fast and Accurate
/// Algorithm for Computing SLERP":  t (1 - c1 (1 - c2 (1 - ...))),  ci = (t^2 - i^2) e / (i (2 i +
/// 1)).
inline std::int32_t arc_weight(std::int32_t t, std::int32_t e, std::int32_t t_squared_e) {
    const auto nest = [&](std::int32_t i, std::int32_t inner) {
        const std::int32_t c = (t_squared_e - i * i * e) * (unit / (i * (2 * i + 1))) >> unit_bits;
        return unit - (c * inner >> unit_bits);
    };
    const std::int32_t series = nest(1, nest(2, nest(3, unit)));
    return t * series >> ratio_bits;
}

/// A steady spin follows the great circle through `from` and `to`. With a for the angle between,
///   q(r) = (sin((1 + r) a) to - sin(r a) from) / sin(a).
inline Steps4 extend_arc(const FineScale& scale, Steps4 from, const Steps4& to,
                         std::int32_t ratio) {
    if (ratio > 16 * ratio_one) return to;
    std::int32_t dot = 0;
    for (std::size_t i = 0; i < 4; ++i) dot = wrapping_add(dot, wrapping_mul(from[i], to[i]));
    std::uint32_t chord_squared = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        from[i] = signed_like(from[i], dot);
        const auto side = static_cast<std::uint32_t>(to[i] - from[i]);
        chord_squared += side * side;
    }
    const auto divisor = static_cast<std::uint32_t>(scale.length_squared() >> (unit_bits - 1));
    const auto e =
        static_cast<std::int32_t>(std::min(chord_squared / divisor, std::uint32_t{unit}));
    const auto times_e = [e](std::int32_t t) { return (t * t >> 12) * e >> 8; };

    const std::int32_t whole = ratio + ratio_one;
    if (times_e(whole) > 3 * unit) return to;  // Near a full turn the series is no use.
    const std::int32_t to_weight = arc_weight(whole, e, times_e(whole));
    const std::int32_t from_weight = arc_weight(ratio, e, times_e(ratio));
    Steps4 q{};
    for (std::size_t i = 0; i < 4; ++i) {
        q[i] = shift_rounded(
            wrapping_sub(wrapping_mul(to_weight, to[i]), wrapping_mul(from_weight, from[i])),
            unit_bits);
    }
    return q;
}

inline TravelForecast forecast_travel(const PackedSettings& settings, const Reference& from) {
    // Under gravity g, a body that moved by d over s ticks moves over the next a ticks by
    //   d a / s + g a (a + s) / 2.
    const std::int32_t ratio = look_ahead(from.spacing);
    const std::int32_t fall = 2 * from.spacing.ahead * (from.spacing.ahead + from.spacing.between);
    TravelForecast travel;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int32_t ahead = wrapping_mul(
            wrapping_sub(from.base->position[axis], from.older->position[axis]), ratio);
        travel.linear[axis] = shift_rounded(ahead, ratio_bits);
        travel.ballistic[axis] = shift_rounded(
            wrapping_add(ahead, wrapping_mul(settings.gravity[axis], fall)), ratio_bits);
    }
    return travel;
}

inline TurnForecast forecast_turn(const PackedSettings& settings, const Reference& from) {
    const FineScale scale(settings.rotation_bits);
    const Steps4 to = scale.expand(from.base->rotation);
    const Steps4 held = scale.reduce(to);
    if (from.older == nullptr) return {held, held};
    const Steps4 older = scale.expand(from.older->rotation);
    return {held, scale.reduce(extend_arc(scale, older, to, look_ahead(from.spacing)))};
}

/// Of equals, the last.
constexpr std::uint32_t largest_of(const Steps4& q) {
    const auto rank = [&](std::uint32_t i) { return magnitude(q[i]) << 2 | i; };
    return std::max(std::max(rank(0), rank(1)), std::max(rank(2), rank(3))) & 3;
}

/// The three components that `q` would have if `largest` were left out.
constexpr Steps3 smallest_three(const Steps4& q, std::size_t largest) {
    return {signed_like(q[kept_component(largest, 0)], q[largest]),
            signed_like(q[kept_component(largest, 1)], q[largest]),
            signed_like(q[kept_component(largest, 2)], q[largest])};
}

}  // namespace fulcrum::snapshot
