#include "wire/packed_series.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include <fulcrum/wire/packed_inputs.hpp>

namespace fulcrum::wire {
namespace {

constexpr unsigned width_bits = 5;
/// So that the difference of two has at most 31 bits with its sign.
constexpr int max_integer_bits = 29;
constexpr unsigned exponent_order = 4;
constexpr std::uint32_t max_exponent_code = 300;

/// Which columns are in use, then the first row, and then each row less the one before.
template <std::size_t Columns, class Value>
void write_integers(BitWriter& out, std::size_t rows, Value&& value) {
    const auto code = [&](std::size_t row, std::size_t column) {
        return zigzag(value(row, column) - (row == 0 ? 0 : value(row - 1, column)));
    };
    std::array<bool, Columns> used{};
    std::array<unsigned, 2> widths{};  // Of the first row, and of the rest.
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < Columns; ++column) {
            const auto width = static_cast<unsigned>(std::bit_width(code(row, column)));
            used[column] = used[column] || width != 0;
            widths[row == 0 ? 0 : 1] = std::max(widths[row == 0 ? 0 : 1], width);
        }
    }
    for (const bool is_used : used) out.flag(is_used);
    for (std::size_t row = 0; row < rows; ++row) {
        const unsigned width = widths[row == 0 ? 0 : 1];
        if (row < 2) out.bits(width_bits, width);
        for (std::size_t column = 0; column < Columns; ++column) {
            if (used[column]) out.bits(width, code(row, column));
        }
    }
}

template <std::size_t Columns, class Store>
void read_integers(BitReader& in, std::size_t rows, Store&& store) {
    std::array<bool, Columns> used{};
    for (bool& is_used : used) is_used = in.flag();
    std::array<std::uint32_t, Columns> sums{};
    unsigned width = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        if (row < 2) width = in.bits(width_bits);
        for (std::size_t column = 0; column < Columns; ++column) {
            if (used[column]) sums[column] += static_cast<std::uint32_t>(unzigzag(in.bits(width)));
            store(row, column, static_cast<std::int32_t>(sums[column]));
        }
    }
}

/// The greatest e for which every component is a whole and not too large multiple of 2^e.
std::optional<int> common_exponent(std::span<const Vec3> series) {
    constexpr int digits = 24;
    int lowest = INT32_MAX, highest = INT32_MIN;
    for (const Vec3& vector : series) {
        for (const float value : {vector.x, vector.y, vector.z}) {
            if (!std::isfinite(value)) return {};
            if (value == 0) continue;
            int exponent = 0;
            const float whole = std::ldexp(std::frexp(std::abs(value), &exponent), digits);
            highest = std::max(highest, exponent);
            lowest = std::min(
                lowest, exponent - digits + std::countr_zero(static_cast<std::uint32_t>(whole)));
        }
    }
    return highest - lowest <= max_integer_bits ? std::optional(lowest) : std::nullopt;
}

template <class T>
bool has_any(std::span<const T> series) {
    return std::ranges::any_of(series, [](const T& item) { return item != T{}; });
}

}  // namespace

void write_series(BitWriter& out, std::span<const Axes> series) {
    if (!out.flag(has_any(series))) return;
    write_integers<6>(out, series.size(), [&](std::size_t row, std::size_t column) {
        return std::int32_t{series[row][column]};
    });
}

void read_series(BitReader& in, std::span<Axes> series) {
    if (!in.flag()) return std::fill(series.begin(), series.end(), Axes{});
    read_integers<6>(in, series.size(),
                     [&](std::size_t row, std::size_t column, std::int32_t value) {
                         series[row][column] = static_cast<std::int16_t>(value);
                     });
}

void write_series(BitWriter& out, std::span<const Vec3> series) {
    if (!out.flag(has_any(series))) return;
    const std::optional<int> exponent = common_exponent(series);
    if (out.flag(exponent.has_value())) {
        out.golomb(exponent_order, zigzag(*exponent));
        return write_integers<3>(out, series.size(), [&](std::size_t row, std::size_t column) {
            return static_cast<std::int32_t>(
                std::ldexp(double{series[row][static_cast<int>(column)]}, -*exponent));
        });
    }
    for (const Vec3& vector : series) {
        for (const float value : {vector.x, vector.y, vector.z}) {
            if (out.flag(value != 0)) out.bits(32, std::bit_cast<std::uint32_t>(value));
        }
    }
}

void read_series(BitReader& in, std::span<Vec3> series) {
    if (!in.flag()) return std::fill(series.begin(), series.end(), Vec3{});
    if (in.flag()) {
        const int exponent = unzigzag(in.golomb(exponent_order, max_exponent_code));
        return read_integers<3>(in, series.size(),
                                [&](std::size_t row, std::size_t column, std::int32_t value) {
                                    series[row][static_cast<int>(column)] =
                                        std::ldexp(static_cast<float>(value), exponent);
                                });
    }
    for (Vec3& vector : series) {
        for (float* value : {&vector.x, &vector.y, &vector.z}) {
            *value = in.flag() ? std::bit_cast<float>(in.bits(32)) : 0;
        }
    }
}

void write_series(BitWriter& out, std::span<const Aim> series) {
    write_integers<2>(out, series.size(), [&](std::size_t row, std::size_t column) {
        return column == 0 ? series[row].yaw : series[row].pitch;
    });
}

void read_series(BitReader& in, std::span<Aim> series) {
    read_integers<2>(in, series.size(),
                     [&](std::size_t row, std::size_t column, std::int32_t value) {
                         (column == 0 ? series[row].yaw : series[row].pitch) = value;
                     });
}

Vec3 round_for_packing(Vec3 vector) {
    constexpr int kept_bits = 12;
    if (!is_finite(vector)) return vector;
    int exponent = 0;
    std::frexp(std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)}), &exponent);
    Vec3 rounded;
    for (int axis = 0; axis < 3; ++axis) {
        // Adding zero turns -0 into 0, which is how it arrives.
        const float steps = std::round(std::ldexp(vector[axis], kept_bits - exponent)) + 0.0f;
        rounded[axis] = std::ldexp(steps, exponent - kept_bits);
    }
    return is_finite(rounded) ? rounded : vector;
}

}  // namespace fulcrum::wire
