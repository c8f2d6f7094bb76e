// Each reduces its argument and sums a Taylor series. Infinities, zeros and other special cases are
// left to the C library, since the standard gives their results exactly.
#include "script/portable_math.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace fulcrum::lua::portable {
namespace {

/// A number of about 106 bits, as the sum of two that do not overlap (Dekker, 1971).
struct Wide {
    double high = 0, low = 0;
};

Wide exact_sum(double a, double b) {
    const double sum = a + b, part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
}

Wide exact_product(double a, double b) {
    const auto halves = [](double x) {
        const double scaled = x * (0x1p27 + 1), high = scaled - (scaled - x);
        return Wide{high, x - high};
    };
    const Wide p = halves(a), q = halves(b);
    const double product = a * b;
    return {product,
            ((p.high * q.high - product) + p.high * q.low + p.low * q.high) + p.low * q.low};
}

Wide operator-(Wide a) {
    return {-a.high, -a.low};
}

Wide operator+(Wide a, Wide b) {
    const Wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Wide operator*(Wide a, Wide b) {
    const Wide product = exact_product(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
    const double first = a.high / b.high;
    return exact_sum(first, (a + -(b * Wide{first})).high / b.high);
}

constexpr Wide ln_2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide ln_10{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr Wide half_pi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr Wide third{0x1.5555555555555p-2, 0x1.5555555555555p-56};

/// 1 / n!
constexpr auto inverse_factorials = [] {
    std::array<double, 20> terms{1};
    double factorial = 1;
    for (std::size_t n = 1; n < terms.size(); ++n) {
        factorial *= static_cast<double>(n);
        terms[n] = 1 / factorial;
    }
    return terms;
}();

/// 1/first! + x/(first + step)! + x^2/(first + 2 step)! + ... up to `last`.
double factorial_series(double x, std::size_t first, std::size_t step, std::size_t last) {
    double sum = 0;
    for (std::size_t n = last; n >= first; n -= step) sum = sum * x + inverse_factorials[n];
    return sum;
}

/// 1/first + x/(first + 2) + x^2/(first + 4) + ... up to `last`.
double odd_series(double x, int first, int last) {
    double sum = 0;
    for (int n = last; n >= first; n -= 2) sum = sum * x + 1.0 / n;
    return sum;
}

bool is_ordinary(double x) {
    return std::isfinite(x) && x != 0;
}

/// Of a positive, finite number.
Wide wide_log(double x) {
    int exponent = 0;
    double m = std::frexp(x, &exponent);
    if (m < std::numbers::sqrt2 / 2) m *= 2, --exponent;
    // ln m = 2 (s + s^3/3 + s^5/5 + ...), with s = (m - 1) / (m + 1), so |s| < 0.172.
    const Wide s = Wide{m - 1} / exact_sum(m, 1), square = s * s;
    const Wide tail = third + Wide{square.high * odd_series(square.high, 5, 27)};
    return Wide{2} * (s + s * square * tail) + ln_2 * Wide{static_cast<double>(exponent)};
}

double wide_exp(Wide x) {
    if (std::abs(x.high) > 800) return x.high > 0 ? HUGE_VAL : 0;
    // e^x = 2^k e^r, with |r| < 0.347.
    const double k = std::floor(x.high / ln_2.high + 0.5);
    const Wide r = x + -(ln_2 * Wide{k});
    const Wide tail = exact_sum(0.5, r.high * factorial_series(r.high, 3, 1, 17));
    return std::ldexp((Wide{1} + r + r * r * tail).high, static_cast<int>(k));
}

/// sin(x + quarters pi/2)
double shifted_sin(double x, unsigned quarters) {
    // Neighbouring numbers are a tenth of a radian apart by here, so no phase is left to lose.
    if (std::abs(x) > 0x1p49) x = std::fmod(x, 4 * half_pi.high);
    const double k = std::floor(x / half_pi.high + 0.5);
    const Wide r = Wide{x} + -exact_product(k, half_pi.high) + -exact_product(k, half_pi.low);
    quarters += static_cast<unsigned>(static_cast<std::int64_t>(k) & 3);
    const double square = r.high * r.high;
    const double value =
        quarters % 2 == 0 ? r.high + (r.low - r.high * square * factorial_series(-square, 3, 2, 19))
                          : 1 - (square * factorial_series(-square, 2, 2, 18) + r.high * r.low);
    return (quarters & 2U) != 0 ? -value : value;
}

/// Of a number from 0 to 1.
Wide wide_atan(double x) {
    // atan x = pi/4 + atan((x - 1) / (x + 1)), which keeps the series' argument under 0.415.
    const bool is_large = x > std::numbers::sqrt2 - 1;
    const Wide t = is_large ? exact_sum(x, -1) / exact_sum(x, 1) : Wide{x};
    const double square = t.high * t.high;
    const Wide angle = t + Wide{-t.high * square * odd_series(-square, 3, 43)};
    return is_large ? angle + half_pi * Wide{0.5} : angle;
}

}  // namespace

double sin(double x) {
    return is_ordinary(x) ? shifted_sin(x, 0) : x * 0;
}

double cos(double x) {
    return std::isfinite(x) ? shifted_sin(x, 1) : x * 0;
}

double tan(double x) {
    return sin(x) / cos(x);
}

double asin(double x) {
    return atan2(x, std::sqrt((1 - x) * (1 + x)));
}

double acos(double x) {
    return atan2(std::sqrt((1 - x) * (1 + x)), x);
}

double atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return x + y;
    const double across = std::abs(x), up = std::abs(y);
    Wide angle;
    if (up > across) {
        angle = half_pi + -wide_atan(across / up);
    } else if (up > 0) {
        angle = wide_atan(up == across ? 1 : up / across);
    }
    if (std::signbit(x)) angle = half_pi * Wide{2} + -angle;
    return std::copysign(angle.high, y);
}

double exp(double x) {
    return std::isnan(x) ? x : wide_exp({x});
}

double log(double x) {
    return x > 0 && std::isfinite(x) ? wide_log(x).high : std::log(x);
}

double log2(double x) {
    return x > 0 && std::isfinite(x) ? (wide_log(x) / ln_2).high : std::log(x);
}

double log10(double x) {
    return x > 0 && std::isfinite(x) ? (wide_log(x) / ln_10).high : std::log(x);
}

double pow(double base, double exponent) {
    if (exponent == 2) return base * base;
    if (!is_ordinary(base) || !is_ordinary(exponent) || std::abs(base) == 1) {
        return std::pow(base, exponent);
    }
    if (base < 0 && exponent != std::floor(exponent)) return NAN;
    const double sign = base < 0 && std::fmod(exponent, 2) != 0 ? -1 : 1;
    const Wide logarithm = wide_log(std::abs(base));
    const double roughly = logarithm.high * exponent;
    // Splitting a huge exponent would overflow.
    return sign * wide_exp(std::abs(roughly) > 800 ? Wide{roughly} : logarithm * Wide{exponent});
}

}  // namespace fulcrum::lua::portable
