// Poses as integers. Both snapshot encodings carry these.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace fulcrum::snapshot {

inline constexpr std::uint32_t max_steps_per_metre = 65536;
inline constexpr std::uint8_t min_rotation_bits = 4;
inline constexpr std::uint8_t max_rotation_bits = 15;

struct Precision {
    /// Positions reach 2^31 steps each way from the origin: 4,194 km by default.
    std::uint32_t steps_per_metre = 512;
    std::uint8_t rotation_bits = 9;  ///< For each of a quaternion's three smallest components.

    [[nodiscard]] constexpr bool valid() const {
        return steps_per_metre >= 1 && steps_per_metre <= max_steps_per_metre &&
               rotation_bits >= min_rotation_bits && rotation_bits <= max_rotation_bits;
    }
};

/// What a component of 1 / sqrt(2) becomes. The number of levels is odd, so that zero is exact.
constexpr std::int32_t rotation_limit(int rotation_bits) {
    return (1 << (rotation_bits - 1)) - 1;
}

/// Where in (x, y, z, w) the `i`th of the three smallest components belongs.
constexpr std::size_t kept_component(std::size_t largest, std::size_t i) {
    return i + (i >= largest ? 1 : 0);
}

/// Unlike an array's `==`, this neither calls memcmp nor branches.
template <class T>
constexpr bool same(const std::array<T, 3>& a, const std::array<T, 3>& b) {
    return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0;
}

struct QuantisedRotation {
    /// The components of (x, y, z, w) other than the largest, in order.
    std::array<std::int16_t, 3> smallest{};
    std::uint8_t largest = 3;  ///< Which one was left out. It is positive.
    friend bool operator==(const QuantisedRotation& a, const QuantisedRotation& b) {
        return a.largest == b.largest && same(a.smallest, b.smallest);
    }
};

struct QuantisedPose {
    std::array<std::int32_t, 3> position{};
    QuantisedRotation rotation{};
    friend bool operator==(const QuantisedPose& a, const QuantisedPose& b) {
        return same(a.position, b.position) && a.rotation == b.rotation;
    }
};

/// `rotation` is a unit quaternion (x, y, z, w). A position out of reach stops at the edge.
QuantisedPose quantise(const std::array<double, 3>& position, const std::array<float, 4>& rotation,
                       Precision precision);
std::array<double, 3> position_of(const QuantisedPose& pose, Precision precision);
/// A unit quaternion (x, y, z, w), whatever `pose` holds.
std::array<float, 4> rotation_of(const QuantisedPose& pose, Precision precision);

}  // namespace fulcrum::snapshot
