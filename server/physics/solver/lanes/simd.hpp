// Lanes on xsimd. It has no transposing load, and its min and max treat signed zeros differently
// from one processor to the next, so those few operations are spelled out here for each.
#pragma once

#include <xsimd/xsimd.hpp>

#include "physics/solver/records.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

inline const float* floats(const void* address) {
    return static_cast<const float*>(address);
}
inline float* floats(void* address) {
    return static_cast<float*>(address);
}

// `load_fours` puts the records of lanes k, k + 4, k + 8 and so on side by side in one register.
// A 4 x 4 transpose within each 128 bits then finishes the job with no shuffle across them.

#if FULCRUM_LANES == 16
using Lanes = xsimd::batch<float, xsimd::avx512f>;
#define FULCRUM_X86(name) _mm512_##name

template <class Address>
Lanes load_fours(const Address& address, Index k) {
    __m512 all = _mm512_broadcast_f32x4(_mm_loadu_ps(floats(address(k))));
    all = _mm512_mask_broadcast_f32x4(all, 0x00f0, _mm_loadu_ps(floats(address(k + 4))));
    all = _mm512_mask_broadcast_f32x4(all, 0x0f00, _mm_loadu_ps(floats(address(k + 8))));
    return _mm512_mask_broadcast_f32x4(all, 0xf000, _mm_loadu_ps(floats(address(k + 12))));
}
template <class Address>
void store_fours(const Address& address, Index k, const Lanes& all) {
    _mm_storeu_ps(floats(address(k)), _mm512_castps512_ps128(all));
    _mm_storeu_ps(floats(address(k + 4)), _mm512_extractf32x4_ps(all, 1));
    _mm_storeu_ps(floats(address(k + 8)), _mm512_extractf32x4_ps(all, 2));
    _mm_storeu_ps(floats(address(k + 12)), _mm512_extractf32x4_ps(all, 3));
}

#elif FULCRUM_LANES == 8
using Lanes = xsimd::batch<float, xsimd::avx2>;
#define FULCRUM_X86(name) _mm256_##name

template <class Address>
Lanes load_fours(const Address& address, Index k) {
    return _mm256_loadu2_m128(floats(address(k + 4)), floats(address(k)));
}
template <class Address>
void store_fours(const Address& address, Index k, const Lanes& all) {
    _mm256_storeu2_m128(floats(address(k + 4)), floats(address(k)), all);
}

#else
#if defined(__aarch64__) || defined(_M_ARM64)
using Lanes = xsimd::batch<float, xsimd::neon64>;
#else
using Lanes = xsimd::batch<float, xsimd::sse2>;
#define FULCRUM_X86(name) _mm_##name
#endif

template <class Address>
Lanes load_fours(const Address& address, Index k) {
    return Lanes::load_unaligned(floats(address(k)));
}
template <class Address>
void store_fours(const Address& address, Index k, const Lanes& all) {
    all.store_unaligned(floats(address(k)));
}
#endif

using Mask = Lanes::batch_bool_type;

#if defined(FULCRUM_X86)
// These instructions are defined as a compare and a select.
inline Lanes smaller(const Lanes& a, const Lanes& b) {
    return FULCRUM_X86(min_ps)(a, b);
}
inline Lanes larger(const Lanes& a, const Lanes& b) {
    return FULCRUM_X86(max_ps)(a, b);
}
inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const auto ab_low = FULCRUM_X86(shuffle_ps)(a, b, 0x44);
    const auto ab_high = FULCRUM_X86(shuffle_ps)(a, b, 0xee);
    const auto cd_low = FULCRUM_X86(shuffle_ps)(c, d, 0x44);
    const auto cd_high = FULCRUM_X86(shuffle_ps)(c, d, 0xee);
    a = FULCRUM_X86(shuffle_ps)(ab_low, cd_low, 0x88);
    b = FULCRUM_X86(shuffle_ps)(ab_low, cd_low, 0xdd);
    c = FULCRUM_X86(shuffle_ps)(ab_high, cd_high, 0x88);
    d = FULCRUM_X86(shuffle_ps)(ab_high, cd_high, 0xdd);
}
#undef FULCRUM_X86
#else
inline Lanes smaller(const Lanes& a, const Lanes& b) {
    return select(a < b, a, b);
}
inline Lanes larger(const Lanes& a, const Lanes& b) {
    return select(a > b, a, b);
}
inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const float32x4x2_t ac = vzipq_f32(a, c), bd = vzipq_f32(b, d);
    const float32x4x2_t low = vzipq_f32(ac.val[0], bd.val[0]);
    const float32x4x2_t high = vzipq_f32(ac.val[1], bd.val[1]);
    a = low.val[0], b = low.val[1], c = high.val[0], d = high.val[1];
}
#endif

inline void store_lanes(float* to, const Lanes& lanes) {
    lanes.store_unaligned(to);
}

template <class Address>
void load_transposed(const Address& address, Lanes& x, Lanes& y, Lanes& z, Lanes& w) {
    x = load_fours(address, 0), y = load_fours(address, 1);
    z = load_fours(address, 2), w = load_fours(address, 3);
    transpose(x, y, z, w);
}

template <class Address>
void store_transposed(const Address& address, Lanes x, Lanes y, Lanes z, Lanes w) {
    transpose(x, y, z, w);
    store_fours(address, 0, x), store_fours(address, 1, y);
    store_fours(address, 2, z), store_fours(address, 3, w);
}

}  // namespace fulcrum::physics::FULCRUM_TARGET

#if defined(__aarch64__) || defined(_M_ARM64)
// On Arm, xsimd divides floats and takes their roots by refining an estimate, which rounds
// differently from every other processor. These put the exact instructions in their place.
namespace xsimd {

template <>
inline batch<float, neon64>& batch<float, neon64>::operator/=(const batch& other) noexcept {
    return *this = vdivq_f32(*this, other);
}

inline batch<float, neon64> sqrt(const batch<float, neon64>& value) noexcept {
    return vsqrtq_f32(value);
}

}  // namespace xsimd
#endif
