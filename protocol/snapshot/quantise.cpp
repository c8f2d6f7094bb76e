#include <fulcrum/protocol/snapshot/quantise.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace fulcrum::snapshot {
namespace {

/// The nearest integer within +-`limit`. NaN gives zero.
std::int32_t nearest(double value, double limit) {
    if (std::isnan(value)) return 0;
    const double clamped = std::clamp(value, -limit, limit);
    return static_cast<std::int32_t>(clamped + std::copysign(0.5, clamped));
}

double steps_per_unit(Precision precision) {
    return rotation_limit(precision.rotation_bits) * std::numbers::sqrt2;
}

}  // namespace

QuantisedPose quantise(const std::array<double, 3>& position, const std::array<float, 4>& rotation,
                       Precision precision) {
    QuantisedPose pose;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        pose.position[axis] = nearest(position[axis] * precision.steps_per_metre,
                                      std::numeric_limits<std::int32_t>::max());
    }

    std::uint8_t largest = 3;
    for (std::uint8_t i = 0; i < 3; ++i) {
        if (std::abs(rotation[i]) > std::abs(rotation[largest])) largest = i;
    }
    // q and -q are the same rotation, so the sign of the largest component need not be sent.
    const double scale = std::copysign(steps_per_unit(precision), rotation[largest]);
    pose.rotation.largest = largest;
    for (std::size_t i = 0; i < 3; ++i) {
        pose.rotation.smallest[i] = static_cast<std::int16_t>(nearest(
            rotation[kept_component(largest, i)] * scale, rotation_limit(precision.rotation_bits)));
    }
    return pose;
}

std::array<double, 3> position_of(const QuantisedPose& pose, Precision precision) {
    const double steps = precision.steps_per_metre;
    return {pose.position[0] / steps, pose.position[1] / steps, pose.position[2] / steps};
}

std::array<float, 4> rotation_of(const QuantisedPose& pose, Precision precision) {
    const std::size_t largest = pose.rotation.largest & 3u;
    std::array<double, 4> q{};
    double sum = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const double component = pose.rotation.smallest[i] / steps_per_unit(precision);
        q[kept_component(largest, i)] = component;
        sum += component * component;
    }
    q[largest] = std::sqrt(std::max(0.0, 1 - sum));
    const double length = std::sqrt(std::max(1.0, sum));
    return {static_cast<float>(q[0] / length), static_cast<float>(q[1] / length),
            static_cast<float>(q[2] / length), static_cast<float>(q[3] / length)};
}

}  // namespace fulcrum::snapshot
