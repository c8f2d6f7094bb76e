#include "physics/solver/direct/block_matrix.hpp"

#include <algorithm>
#include <bit>

#include "physics/solver/lanes/lanes.hpp"

namespace fulcrum::physics {
namespace {

/// Of a symmetric block only the upper triangle is kept, with what pairs of columns overlap it.
void add_from(int diagonal, Six& sum, const Six& term, double factor) {
    const Six copy = term;
    for (int i = diagonal & ~1; i < 6; ++i) sum[i] += copy[i] * factor;
}

}  // namespace

// The node with the fewest neighbours goes next, and leaves them all coupled to each other.
void BlockMatrix::arrange(Index nodes, std::span<const std::array<Index, 2>> couplings,
                          std::vector<Index>& places) {
    const std::size_t words = (nodes + 63) / 64;
    neighbours_.assign(nodes * words, 0);
    const auto set_of = [&](Index node) {
        return std::span(neighbours_).subspan(node * words, words);
    };
    const auto bit = [](Index node) { return std::uint64_t{1} << node % 64; };
    const auto count = [&](Index node) {
        degrees_[node] = 0;
        for (const std::uint64_t word : set_of(node)) degrees_[node] += std::popcount(word);
    };
    for (const auto [a, b] : couplings) set_of(a)[b / 64] |= bit(b), set_of(b)[a / 64] |= bit(a);
    degrees_.resize(nodes), places.resize(nodes);
    for (Index node = 0; node < nodes; ++node) count(node);

    columns_.clear(), first_above_.assign(1, 0);
    for (Index place = 0; place < nodes; ++place) {
        const auto node = static_cast<Index>(std::ranges::min_element(degrees_) - degrees_.begin());
        places[node] = place, degrees_[node] = none;
        for (Index word = 0; word < words; ++word) {
            for (std::uint64_t bits = set_of(node)[word]; bits != 0; bits &= bits - 1) {
                const Index other = 64 * word + std::countr_zero(bits);
                columns_.push_back(other);
                for (Index i = 0; i < words; ++i) set_of(other)[i] |= set_of(node)[i];
                for (const Index gone : {node, other}) set_of(other)[gone / 64] &= ~bit(gone);
                count(other);
            }
        }
        first_above_.push_back(static_cast<Index>(columns_.size()));
    }
    for (Index& column : columns_) column = places[column];
    for (Index node = 0; node < nodes; ++node)
        std::sort(columns_.begin() + first_above_[node], columns_.begin() + first_above_[node + 1]);
    diagonal_.resize(nodes), inverse_pivots_.resize(nodes), above_.resize(columns_.size());
}

Index BlockMatrix::coupling(Index first, Index second) const {
    Index block = first_above_[first];
    while (columns_[block] != second) ++block;
    return block;
}

void BlockMatrix::set_identity() {
    static constexpr Block zero{},
        identity{{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 1}}};
    for (Block& block : above_) block = zero;
    for (Block& block : diagonal_) block = identity;
}

void BlockMatrix::add_outer(Index node, const Six& part, double weight) {
    const Six copy = part;
    Block& block = diagonal_[node];
    FULCRUM_UNROLL
    for (int i = 0; i < 6; ++i) add_from(i, block[i], copy, copy[i] * weight);
}

void BlockMatrix::add_outer(Index coupling, const Six& first, const Six& second, double weight) {
    const Six left = first, right = second;
    Block& block = above_[coupling];
    FULCRUM_UNROLL
    for (int i = 0; i < 6; ++i) add_scaled(block[i], right, left[i] * weight);
}

void BlockMatrix::eliminate(Index node, std::span<Six> sides) {
    Block& own = diagonal_[node];
    Six &inverse = inverse_pivots_[node], &side = sides[node];
    const Index begin = first_above_[node], end = first_above_[node + 1];
    Block factors;
    FULCRUM_UNROLL
    for (int p = 0; p < 6; ++p) {
        inverse[p] = 1 / std::max(1.0, own[p][p]);
        FULCRUM_UNROLL
        for (int r = p + 1; r < 6; ++r) {
            factors[p][r] = -own[p][r] * inverse[p];
            add_from(r, own[r], own[p], factors[p][r]);
            side[r] += side[p] * factors[p][r];
        }
    }
    for (Index i = begin; i < end; ++i) {
        FULCRUM_UNROLL
        for (int r = 1; r < 6; ++r) {
            Six row = above_[i][r];
            for (int p = 0; p < r; ++p) add_scaled(row, above_[i][p], factors[p][r]);
            above_[i][r] = row;
        }
    }
    for (Index i = begin; i < end; ++i) {
        const Index later = columns_[i];
        Block scaled;
        for (int p = 0; p < 6; ++p) {
            for (int r = 0; r < 6; ++r) scaled[p][r] = above_[i][p][r] * -inverse[p];
            add_scaled(sides[later], scaled[p], side[p]);
        }
        for (Index j = i; j < end; ++j) {
            Block& changed = j == i ? diagonal_[later] : above_[coupling(later, columns_[j])];
            for (int r = 0; r < 6; ++r) {
                Six row = changed[r];
                for (int p = 0; p < 6; ++p) add_scaled(row, above_[j][p], scaled[p][r]);
                changed[r] = row;
            }
        }
    }
}

void BlockMatrix::substitute(Index node, std::span<Six> sides) const {
    Six& side = sides[node];
    for (Index i = first_above_[node]; i < first_above_[node + 1]; ++i) {
        for (int p = 0; p < 6; ++p) side[p] -= dot(above_[i][p], sides[columns_[i]]);
    }
    for (int p = 5; p >= 0; --p) {
        for (int r = 5; r > p; --r) side[p] -= diagonal_[node][p][r] * side[r];
        side[p] *= inverse_pivots_[node][p];
    }
}

void BlockMatrix::solve(std::span<Six> sides) {
    const auto nodes = static_cast<Index>(diagonal_.size());
    for (Index node = 0; node < nodes; ++node) eliminate(node, sides);
    for (Index node = nodes; node-- > 0;) substitute(node, sides);
}

}  // namespace fulcrum::physics
