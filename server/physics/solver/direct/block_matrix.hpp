// A sparse symmetric matrix of 6 x 6 blocks, solved by Gaussian elimination. It has a block for
// each body and for each pair that a constraint couples, so a tree of joints takes linear time, as
// in Baraff, "Linear-Time Dynamics using Lagrange Multipliers" (1996), and a few loops add little.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/solver/records.hpp"

namespace fulcrum::physics {

/// Three linear components, then three angular ones.
using Six = std::array<double, 6>;

inline double dot(const Six& a, const Six& b) {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

inline void add_scaled(Six& sum, const Six& term, double factor) {
    const Six copy = term;  // Tells the compiler that the two do not overlap.
    for (int i = 0; i < 6; ++i) sum[i] += copy[i] * factor;
}

/// Holds the identity plus a sum of outer products, so no pivot is below 1.
class BlockMatrix {
public:
    using Block = std::array<Six, 6>;

    /// Chooses an order of elimination that adds few blocks. `places` gets each node's place in
    /// it, by which all the other calls name the nodes.
    void arrange(Index nodes, std::span<const std::array<Index, 2>> couplings,
                 std::vector<Index>& places);

    /// The block that couples node `first` to the later node `second`.
    [[nodiscard]] Index coupling(Index first, Index second) const;

    void set_identity();
    /// Adds `weight` times the outer product of a vector that has one part, or two.
    void add_outer(Index node, const Six& part, double weight);
    void add_outer(Index coupling, const Six& first, const Six& second, double weight);

    /// Replaces a right-hand side by the solution, and uses the matrix up.
    void solve(std::span<Six> sides);

private:
    void eliminate(Index node, std::span<Six> sides);
    void substitute(Index node, std::span<Six> sides) const;

    std::vector<Block> diagonal_, above_;
    std::vector<Six> inverse_pivots_;
    std::vector<Index> first_above_;  ///< By node, and one more: where its blocks begin.
    std::vector<Index> columns_;      ///< By block above the diagonal.
    std::vector<std::uint64_t> neighbours_;
    std::vector<Index> degrees_;
};

}  // namespace fulcrum::physics
