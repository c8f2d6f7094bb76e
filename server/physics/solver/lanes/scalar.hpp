// One lane, for processors without vector instructions that the kernels know.
#pragma once

#include <array>
#include <cmath>
#include <cstring>

#include "physics/solver/records.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

using Lanes = float;
using Mask = bool;

using std::sqrt;

inline bool any(Mask mask) {
    return mask;
}
inline Lanes smaller(Lanes a, Lanes b) {
    return a < b ? a : b;
}
inline Lanes larger(Lanes a, Lanes b) {
    return a > b ? a : b;
}
inline void store_lanes(float* to, Lanes lanes) {
    *to = lanes;
}

template <class Address>
void load_transposed(const Address& address, Lanes& x, Lanes& y, Lanes& z, Lanes& w) {
    std::array<float, 4> four{};
    std::memcpy(four.data(), address(0), sizeof four);
    x = four[0], y = four[1], z = four[2], w = four[3];
}

template <class Address>
void store_transposed(const Address& address, Lanes x, Lanes y, Lanes z, Lanes w) {
    const std::array<float, 4> four{x, y, z, w};
    std::memcpy(static_cast<void*>(address(0)), four.data(), sizeof four);
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
