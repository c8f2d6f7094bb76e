// Four lanes for WebAssembly, which xsimd does not know, on Clang's vector types.
#pragma once

#include <wasm_simd128.h>

#include "physics/solver/records.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

/// Every bit of a lane is set, or none is.
struct Mask {
    using Bits = int __attribute__((vector_size(16)));
    Bits bits;

    Mask() = default;
    explicit Mask(bool value) : bits(Bits{} - int{value}) {}
    explicit Mask(Bits value) : bits(value) {}

    friend Mask operator!(Mask a) { return Mask(~a.bits); }
    friend Mask operator&&(Mask a, Mask b) { return Mask(a.bits & b.bits); }
    friend Mask operator||(Mask a, Mask b) { return Mask(a.bits | b.bits); }
};

struct Lanes {
    using Floats = float __attribute__((vector_size(16)));
    Floats floats;

    Lanes() = default;
    // NOLINTBEGIN(*-explicit-*): a number stands for itself in every lane, as it does in xsimd.
    Lanes(float value) : floats{value, value, value, value} {}
    Lanes(Floats value) : floats(value) {}
    // NOLINTEND(*-explicit-*)

    friend Lanes operator-(Lanes a) { return -a.floats; }
    friend Lanes operator+(Lanes a, Lanes b) { return a.floats + b.floats; }
    friend Lanes operator-(Lanes a, Lanes b) { return a.floats - b.floats; }
    friend Lanes operator*(Lanes a, Lanes b) { return a.floats * b.floats; }
    friend Lanes operator/(Lanes a, Lanes b) { return a.floats / b.floats; }
    Lanes& operator+=(Lanes other) { return *this = *this + other; }
    Lanes& operator-=(Lanes other) { return *this = *this - other; }
    Lanes& operator*=(Lanes other) { return *this = *this * other; }
    Lanes& operator/=(Lanes other) { return *this = *this / other; }

    friend Mask operator==(Lanes a, Lanes b) { return Mask(a.floats == b.floats); }
    friend Mask operator!=(Lanes a, Lanes b) { return Mask(a.floats != b.floats); }
    friend Mask operator<(Lanes a, Lanes b) { return Mask(a.floats < b.floats); }
    friend Mask operator>(Lanes a, Lanes b) { return Mask(a.floats > b.floats); }
    friend Mask operator<=(Lanes a, Lanes b) { return Mask(a.floats <= b.floats); }
    friend Mask operator>=(Lanes a, Lanes b) { return Mask(a.floats >= b.floats); }

    friend Lanes sqrt(Lanes a) { return __builtin_elementwise_sqrt(a.floats); }
    friend Lanes select(Mask mask, Lanes a, Lanes b) {
        return __builtin_bit_cast(
            Floats, wasm_v128_bitselect(__builtin_bit_cast(v128_t, a.floats),
                                        __builtin_bit_cast(v128_t, b.floats), mask.bits));
    }
};

inline bool any(Mask mask) {
    return wasm_v128_any_true(mask.bits);
}
// Unlike `min` and `max`, these instructions are defined as a compare and a select.
inline Lanes smaller(Lanes a, Lanes b) {
    return __builtin_wasm_pmin_f32x4(b.floats, a.floats);
}
inline Lanes larger(Lanes a, Lanes b) {
    return __builtin_wasm_pmax_f32x4(b.floats, a.floats);
}

inline Lanes load_lanes(const void* from) {
    return __builtin_bit_cast(Lanes::Floats, wasm_v128_load(from));
}
inline void store_lanes(void* to, Lanes lanes) {
    wasm_v128_store(to, __builtin_bit_cast(v128_t, lanes.floats));
}

inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const auto low = [](Lanes p, Lanes q) -> Lanes {
        return __builtin_shufflevector(p.floats, q.floats, 0, 4, 1, 5);
    };
    const auto high = [](Lanes p, Lanes q) -> Lanes {
        return __builtin_shufflevector(p.floats, q.floats, 2, 6, 3, 7);
    };
    const Lanes ac_low = low(a, c), ac_high = high(a, c), bd_low = low(b, d), bd_high = high(b, d);
    a = low(ac_low, bd_low), b = high(ac_low, bd_low);
    c = low(ac_high, bd_high), d = high(ac_high, bd_high);
}

template <class Address>
void load_transposed(const Address& address, Lanes& x, Lanes& y, Lanes& z, Lanes& w) {
    x = load_lanes(address(0)), y = load_lanes(address(1));
    z = load_lanes(address(2)), w = load_lanes(address(3));
    transpose(x, y, z, w);
}

template <class Address>
void store_transposed(const Address& address, Lanes x, Lanes y, Lanes z, Lanes w) {
    transpose(x, y, z, w);
    store_lanes(address(0), x), store_lanes(address(1), y);
    store_lanes(address(2), z), store_lanes(address(3), w);
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
