// The distributions of the `packed` encoding. Each kind of symbol has a block of rows, one for each
// context. tests/bench/snapshots/train_priors.cpp writes their frequencies to priors.inc.
#pragma once

#include <array>
#include <cstdint>

#include <fulcrum/protocol/snapshot/framing.hpp>
#include <fulcrum/protocol/snapshot/range_coder.hpp>

namespace fulcrum::snapshot {

/// Integers of up to this many bits have a symbol for their sign and length.
inline constexpr std::uint32_t short_integer_bits = 10;
inline constexpr std::uint32_t long_integer_symbol = 2 * short_integer_bits + 1;
inline constexpr std::uint32_t integer_symbols = long_integer_symbol + 1;

inline constexpr std::uint32_t speed_classes = 9;
/// No baseline, one, and with two each speed in each of four manners.
inline constexpr std::uint32_t motion_classes = 2 + 4 * speed_classes;
inline constexpr std::uint32_t surprise_classes = 9;

struct RowBlock {
    const char* name;
    std::uint32_t first;
    std::uint32_t rows;
    std::uint32_t symbols;

    [[nodiscard]] constexpr std::uint32_t end() const { return first + rows; }
};

namespace rows {
inline constexpr RowBlock length{"length", 0, 1, 32 - short_integer_bits};
inline constexpr RowBlock index{"index", length.end(), step_classes* step_classes,
                                first_step_symbol + 25};
inline constexpr RowBlock form{"form", index.end(), 1, 20};
inline constexpr RowBlock behind{"behind", form.end(), 1, integer_symbols};
inline constexpr RowBlock teleports{"teleports", behind.end(), 1, integer_symbols};
inline constexpr RowBlock mode{"mode", teleports.end(), 2 + 2 * 7 * 4 * 3, 21};
inline constexpr RowBlock largest{"largest", mode.end(), 4 * 3, 4};
inline constexpr RowBlock residual{"residual", largest.end(), 4 * motion_classes* surprise_classes,
                                   integer_symbols};
inline constexpr std::array all{length, index, form, behind, teleports, mode, largest, residual};
}  // namespace rows

extern const std::array<Distribution, rows::residual.end()> priors;

inline const Distribution& odds_after(const StepContext& steps) {
    return priors[rows::index.first + steps.row()];
}

}  // namespace fulcrum::snapshot
