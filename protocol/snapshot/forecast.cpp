#include "protocol/snapshot/forecast.hpp"

#include <algorithm>
#include <cmath>

namespace fulcrum::snapshot {
namespace {

constexpr int ratio_bits = 10;
constexpr std::int32_t ratio_one = 1 << ratio_bits;
constexpr int unit_bits = 14;
constexpr std::int32_t unit = 1 << unit_bits;

constexpr std::int32_t shift_rounded(std::int32_t value, int bits) {
    return wrapping_add(value, (1 << bits) >> 1) >> bits;
}

/// The time to look ahead, over the time between the baselines.
std::int32_t look_ahead(const Sample& older, const Sample& newer, std::uint32_t tick) {
    return ticks_after(tick, newer.tick) * ratio_one / ticks_after(newer.tick, older.tick);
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
            const std::int32_t component =
                std::clamp(rotation.smallest[i] << shift_, -limit_, limit_);
            q[kept_component(largest, i)] = component;
            rest -= component * component;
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
std::int32_t arc_weight(std::int32_t t, std::int32_t e, std::int32_t t_squared_e) {
    std::int32_t series = unit;
    for (const std::int32_t i : {4, 3, 2, 1}) {
        series = unit - ((t_squared_e - i * i * e) / (i * (2 * i + 1)) * series >> unit_bits);
    }
    return t * series >> ratio_bits;
}

/// A steady spin follows the great circle through `from` and `to`. With a for the angle between,
///   q(r) = (sin((1 + r) a) to - sin(r a) from) / sin(a).
Steps4 extend_arc(const FineScale& scale, Steps4 from, const Steps4& to, std::int32_t ratio) {
    if (ratio > 16 * ratio_one) return to;
    std::int32_t dot = 0;
    for (std::size_t i = 0; i < 4; ++i) dot += from[i] * to[i];
    std::int32_t chord_squared = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        from[i] = dot < 0 ? -from[i] : from[i];
        chord_squared += (to[i] - from[i]) * (to[i] - from[i]);
    }
    const std::int32_t e =
        std::min(chord_squared / (scale.length_squared() >> (unit_bits - 1)), unit);
    const auto times_e = [e](std::int32_t t) { return (t * t >> 12) * e >> 8; };

    const std::int32_t whole = ratio + ratio_one;
    if (times_e(whole) > 4 * unit) return to;  // Beyond about a full turn the series is no use.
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

}  // namespace

TravelForecast forecast_travel(const PackedSettings& settings, const Sample& older,
                               const Sample& newer, std::uint32_t tick) {
    // Under gravity g, a body that moved by d over s ticks moves over the next a ticks by
    //   d a / s + g a (a + s) / 2.
    const std::int32_t ratio = look_ahead(older, newer, tick);
    const std::int32_t fall = 2 * ticks_after(tick, newer.tick) * ticks_after(tick, older.tick);
    TravelForecast travel;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int32_t ahead =
            wrapping_mul(wrapping_sub(newer.pose.position[axis], older.pose.position[axis]), ratio);
        travel.linear[axis] = shift_rounded(ahead, ratio_bits);
        travel.ballistic[axis] = shift_rounded(
            wrapping_add(ahead, wrapping_mul(settings.gravity[axis], fall)), ratio_bits);
    }
    return travel;
}

Forecast forecast(const PackedSettings& settings, const Sample& older, const Sample& newer,
                  std::uint32_t tick) {
    const FineScale scale(settings.rotation_bits);
    const Steps4 to = scale.expand(newer.pose.rotation);
    const Steps4 ahead =
        extend_arc(scale, scale.expand(older.pose.rotation), to, look_ahead(older, newer, tick));
    return {newer.pose, forecast_travel(settings, older, newer, tick), scale.reduce(to),
            scale.reduce(ahead)};
}

Forecast forecast(const PackedSettings& settings, const QuantisedPose& base) {
    const FineScale scale(settings.rotation_bits);
    const Steps4 held = scale.reduce(scale.expand(base.rotation));
    return {base, {}, held, held};
}

}  // namespace fulcrum::snapshot
