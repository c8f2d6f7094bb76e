// The vector type that the kernels are written over. FULCRUM_LANES gives its width, and
// FULCRUM_TARGET a namespace that keeps each instruction set's code apart from the others'.
#pragma once

#include <cstring>

#include "physics/solver/kernels.hpp"

#if FULCRUM_LANES == 1
#include "physics/solver/lanes/scalar.hpp"
#elif defined(__wasm__)
#include "physics/solver/lanes/wasm.hpp"
#else
#include "physics/solver/lanes/simd.hpp"
#endif

// A kernel is one straight run of vector code, which calls between its parts would spill.
#if defined(__wasm__)
#define FULCRUM_KERNEL
#define FULCRUM_UNROLL _Pragma("GCC unroll 16")
#elif defined(__GNUC__)
#define FULCRUM_KERNEL __attribute__((flatten))
#define FULCRUM_UNROLL _Pragma("GCC unroll 16")
#else
#define FULCRUM_KERNEL
#define FULCRUM_UNROLL
#endif

namespace fulcrum::physics::FULCRUM_TARGET {

inline constexpr Index width = FULCRUM_LANES;

using Vec3s = Vector3<Lanes>;
using Quats = Quaternion<Lanes>;
using Mat3s = Matrix3<Lanes>;

/// A pass that reads only the front of each batch strides too far for the processor to foresee.
template <std::size_t bytes>
void prefetch_front(const void* batch) {
    FULCRUM_UNROLL
    for (std::size_t at = 0; at < bytes; at += 64)
        prefetch_line(static_cast<const char*>(batch) + at);
}

/// Four floats from each lane's record.
struct Four {
    Vec3s xyz;
    Lanes w;

    [[nodiscard]] Quats quaternion() const { return {xyz.x, xyz.y, xyz.z, w}; }
};

/// `address(lane)` gives the first of that lane's four floats.
template <class Address>
Four gather(const Address& address) {
    Four four;
    load_transposed(address, four.xyz.x, four.xyz.y, four.xyz.z, four.w);
    return four;
}

template <class Address>
void scatter(const Address& address, const Vec3s& xyz, const Lanes& w) {
    store_transposed(address, xyz.x, xyz.y, xyz.z, w);
}

/// One record for each lane, to be read or written a field at a time.
template <class Record>
struct Records {
    Record* of[width];

    /// `offset` is in bytes.
    [[nodiscard]] Four read(std::size_t offset) const {
        return gather([&](Index lane) { return reinterpret_cast<const char*>(of[lane]) + offset; });
    }
    void write(std::size_t offset, const Vec3s& xyz, const Lanes& w) const {
        scatter([&](Index lane) { return reinterpret_cast<char*>(of[lane]) + offset; }, xyz, w);
    }
};

/// The records that one batch's slots name, with `spare` standing in for padding.
template <class Record>
Records<Record> records_of(const Slot* slots, Record* all, Record& spare) {
    Records<Record> records;
    for (Index lane = 0; lane < width; ++lane) {
        records.of[lane] = slots[lane].record == none ? &spare : all + slots[lane].record;
    }
    return records;
}

inline Lanes all(float value) {
    return Lanes(value);
}
inline Lanes clamp(const Lanes& value, const Lanes& low, const Lanes& high) {
    return larger(low, smaller(value, high));
}
inline Lanes magnitude(const Lanes& value) {
    return larger(value, -value);
}
/// 1 / value, or 0 for a constraint that neither body can answer.
inline Lanes inverse_or_zero(const Lanes& value) {
    return select(value > all(0), all(1) / value, all(0));
}
inline Vec3s choose(const Mask& mask, const Vec3s& a, const Vec3s& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}
inline Quats choose(const Mask& mask, const Quats& a, const Quats& b) {
    const Vec3s xyz = choose(mask, a.vector(), b.vector());
    return {xyz.x, xyz.y, xyz.z, select(mask, a.w, b.w)};
}

/// A symmetric 3 x 3 matrix.
struct Symmetric {
    Vec3s diagonal;
    Vec3s off;  ///< xy, xz, yz

    [[nodiscard]] Vec3s column(int i) const {
        return i == 0   ? Vec3s{diagonal.x, off.x, off.y}
               : i == 1 ? Vec3s{off.x, diagonal.y, off.z}
                        : Vec3s{off.y, off.z, diagonal.z};
    }

    friend Vec3s operator*(const Symmetric& m, const Vec3s& v) {
        return {m.diagonal.x * v.x + m.off.x * v.y + m.off.y * v.z,
                m.off.x * v.x + m.diagonal.y * v.y + m.off.z * v.z,
                m.off.y * v.x + m.off.z * v.y + m.diagonal.z * v.z};
    }
};

inline Symmetric choose(const Mask& mask, const Symmetric& a, const Symmetric& b) {
    return {choose(mask, a.diagonal, b.diagonal), choose(mask, a.off, b.off)};
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
