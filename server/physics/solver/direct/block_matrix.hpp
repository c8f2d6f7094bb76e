// A sparse symmetric matrix of 6 x 6 blocks, solved by Gaussian elimination. It has a block for
// each body and for each pair that a constraint couples, so a tree of joints takes linear time, as
// in Baraff, "Linear-Time Dynamics using Lagrange Multipliers" (1996), and a few loops add little.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/solver/blocks.hpp"

namespace fulcrum::physics {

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
    const BlockKernels* kernels = nullptr;

    /// Chooses an order of elimination that adds few blocks. `places` gets each node's place in
    /// it, by which all the other calls name the nodes.
    void arrange(Index nodes, std::span<const std::array<Index, 2>> couplings,
                 std::vector<Index>& places);

    /// The block that couples node `first` to the later node `second`.
    [[nodiscard]] Index coupling(Index first, Index second) const;

    /// The products that every later `factor` shares.
    void set_common(std::span<const OuterProduct> products);
    void factor(std::span<const OuterProduct> more_products);
    /// Replaces a right-hand side by the solution.
    void solve(std::span<Six> sides);

private:
    void list_fills();
    [[nodiscard]] SparseBlocks sparse();

    Index nodes_ = 0;
    std::vector<Block> common_, factored_;
    std::vector<Index> first_coupling_, later_nodes_, fills_;  ///< See `SparseBlocks`.
    std::vector<std::uint64_t> neighbours_;
    std::vector<Index> degrees_;  ///< Twice the neighbours, plus 1 for those of the last to go.
};

}  // namespace fulcrum::physics
