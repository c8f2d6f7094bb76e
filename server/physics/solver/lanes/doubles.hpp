// Six doubles in registers. Every operation is element by element, so each target gives the same
// bits.
#pragma once

#include "physics/solver/blocks.hpp"
#include "physics/solver/lanes/lanes.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

template <class Low, class High = Low>
struct Joined {
    Low low;
    High high;

    friend Joined operator+(const Joined& a, const Joined& b) {
        return {a.low + b.low, a.high + b.high};
    }
    friend Joined operator*(const Joined& a, const Joined& b) {
        return {a.low * b.low, a.high * b.high};
    }
    friend Joined operator*(const Joined& a, double factor) {
        return {a.low * factor, a.high * factor};
    }
};

#if defined(__GNUC__)
using TwoDoubles = double __attribute__((vector_size(16)));
#else
using TwoDoubles = Joined<double>;
#endif
#if defined(__GNUC__) && FULCRUM_LANES >= 8
using FourDoubles = double __attribute__((vector_size(32)));
#else
using FourDoubles = Joined<TwoDoubles>;
#endif
using SixDoubles = Joined<TwoDoubles, FourDoubles>;

template <class Doubles>
void copy_in(Doubles& to, const double* from) {
    std::memcpy(&to, from, sizeof to);
}
template <class Low, class High>
void copy_in(Joined<Low, High>& to, const double* from) {
    copy_in(to.low, from), copy_in(to.high, from + sizeof(Low) / sizeof(double));
}

template <class Doubles>
void copy_out(double* to, const Doubles& from) {
    std::memcpy(to, &from, sizeof from);
}
template <class Low, class High>
void copy_out(double* to, const Joined<Low, High>& from) {
    copy_out(to, from.low), copy_out(to + sizeof(Low) / sizeof(double), from.high);
}

inline SixDoubles read(const Six& six) {
    SixDoubles doubles;
    copy_in(doubles, six.data());
    return doubles;
}

/// Leaves the first two alone if `from` is past them.
inline void write(Six& six, const SixDoubles& doubles, int from = 0) {
    if (from < 2) copy_out(six.data(), doubles.low);
    copy_out(six.data() + 2, doubles.high);
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
