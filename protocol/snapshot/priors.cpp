#include "protocol/snapshot/priors.hpp"

#include <stdexcept>

namespace fulcrum::snapshot {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): its rows are plain brace lists.
constexpr std::uint16_t frequencies[rows::residual.end()][max_symbols] = {
#include "protocol/snapshot/priors.inc"
};

consteval auto accumulate() {
    std::array<Distribution, rows::residual.end()> all{};
    for (const RowBlock& block : rows::all) {
        for (std::uint32_t row = block.first; row < block.end(); ++row) {
            auto& starts = all[row].starts;
            for (std::size_t s = 0; s < max_symbols; ++s) {
                if ((frequencies[row][s] != 0) != (s < block.symbols)) {
                    throw std::logic_error(
                        "every symbol of a row, and no other, needs a frequency");
                }
                starts[s + 1] = static_cast<std::uint16_t>(starts[s] + frequencies[row][s]);
            }
            if (starts.back() != probability_total) throw std::logic_error("a row's sum is wrong");
        }
    }
    return all;
}

}  // namespace

constinit const std::array<Distribution, rows::residual.end()> priors = accumulate();

}  // namespace fulcrum::snapshot
