// What the kernels need to solve a sparse symmetric matrix of 6 x 6 blocks.
#pragma once

#include <array>
#include <cstddef>

#include "physics/solver/records.hpp"

namespace fulcrum::physics {

/// Three linear components, then three angular ones.
using Six = std::array<double, 6>;

/// Of one on the diagonal, only the upper triangle means anything.
struct alignas(32) Block {
    Six rows[6];
};

/// `weight` times the outer product of a vector with itself. The vector has one part, or two.
struct OuterProduct {
    const Six *on_first, *on_second;
    Index first, second, coupling;  ///< Blocks. `second` is `none` if it has one part.
    double weight;
};

/// Block i is node i's own. The blocks that couple it to later nodes come after all of those.
struct SparseBlocks {
    Index nodes;
    Block* blocks;
    const Index* first_coupling;  ///< By node, and one more.
    const Index* later_nodes;     ///< By block.
    /// The block that each two of a node's couplings change as it is eliminated, in that order.
    const Index* fills;
};

struct BlockKernels {
    void (*add)(Block* blocks, const OuterProduct* products, std::size_t count);
    /// In place, into L D L^T. No pivot is taken to be below 1.
    void (*factor)(const SparseBlocks& matrix);
    /// Replaces a right-hand side by the solution.
    void (*solve)(const SparseBlocks& factored, Six* sides);
};

}  // namespace fulcrum::physics
