// Gaussian elimination on a sparse matrix of 6 x 6 blocks.
//
// A factored node keeps, in row p of its own block, 1 / pivot on the diagonal, and after that the
// multiples of row p that were added to the later rows. Its couplings have had the same done to
// them.
#pragma once

#include "physics/solver/lanes/doubles.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

class BlockElimination {
public:
    static constexpr BlockKernels table() { return {add, factor, solve}; }

private:
    template <bool symmetric>
    static void add_outer(Block& block, const Six& left, const SixDoubles& right) {
        FULCRUM_UNROLL
        for (int r = 0; r < 6; ++r)
            write(block.rows[r], read(block.rows[r]) + right * left[r], symmetric ? r : 0);
    }

    FULCRUM_KERNEL static void add(Block* blocks, const OuterProduct* products, std::size_t count) {
        for (const OuterProduct* end = products + count; products != end; ++products) {
            const auto [on_first, on_second, first, second, coupling, weight] = *products;
            add_outer<true>(blocks[first], *on_first, read(*on_first) * weight);
            if (second == none) continue;
            const SixDoubles scaled = read(*on_second) * weight;
            add_outer<true>(blocks[second], *on_second, scaled);
            add_outer<false>(blocks[coupling], *on_first, scaled);
        }
    }

    static void factor_own(Block& own) {
        double upper[6][6];
        FULCRUM_UNROLL
        for (int p = 0; p < 6; ++p) {
            FULCRUM_UNROLL
            for (int r = p; r < 6; ++r) {
                upper[p][r] = own.rows[p][r];
                FULCRUM_UNROLL
                for (int k = 0; k < p; ++k) upper[p][r] += own.rows[k][p] * upper[k][r];
            }
            const double inverse = own.rows[p][p] = 1 / (upper[p][p] > 1 ? upper[p][p] : 1);
            FULCRUM_UNROLL
            for (int r = p + 1; r < 6; ++r) own.rows[p][r] = upper[p][r] * -inverse;
        }
    }

    static void reduce(const Block& own, Block& coupling) {
        SixDoubles rows[6];
        FULCRUM_UNROLL
        for (int r = 0; r < 6; ++r) {
            rows[r] = read(coupling.rows[r]);
            FULCRUM_UNROLL
            for (int p = 0; p < r; ++p) rows[r] = rows[r] + rows[p] * own.rows[p][r];
            write(coupling.rows[r], rows[r]);
        }
    }

    /// Adds left^T right.
    template <bool symmetric>
    static void add_product(Block& sum, const Block& left, const SixDoubles (&right)[6]) {
        FULCRUM_UNROLL
        for (int r = 0; r < 6; ++r) {
            SixDoubles row = read(sum.rows[r]);
            FULCRUM_UNROLL
            for (int p = 0; p < 6; ++p) row = row + right[p] * left.rows[p][r];
            write(sum.rows[r], row, symmetric ? r : 0);
        }
    }

    FULCRUM_KERNEL static void factor(const SparseBlocks& matrix) {
        Block* const blocks = matrix.blocks;
        const Index* fill = matrix.fills;
        for (Index node = 0; node < matrix.nodes; ++node) {
            Block& own = blocks[node];
            factor_own(own);
            const Index begin = matrix.first_coupling[node], end = matrix.first_coupling[node + 1];
            for (Index j = begin; j < end; ++j) {
                reduce(own, blocks[j]);
                SixDoubles scaled[6];
                FULCRUM_UNROLL
                for (int p = 0; p < 6; ++p) scaled[p] = read(blocks[j].rows[p]) * -own.rows[p][p];
                for (Index i = begin; i < j; ++i)
                    add_product<false>(blocks[*fill++], blocks[i], scaled);
                add_product<true>(blocks[matrix.later_nodes[j]], blocks[j], scaled);
            }
        }
    }

    /// Leaves each side divided by its pivots.
    static void sweep_forward(const SparseBlocks& matrix, Index node, Six* sides) {
        const Block& own = matrix.blocks[node];
        double side[6];
        FULCRUM_UNROLL
        for (int r = 0; r < 6; ++r) {
            side[r] = sides[node][r];
            FULCRUM_UNROLL
            for (int p = 0; p < r; ++p) side[r] += own.rows[p][r] * side[p];
        }
        FULCRUM_UNROLL
        for (int p = 0; p < 6; ++p) sides[node][p] = side[p] *= own.rows[p][p];
        for (Index i = matrix.first_coupling[node]; i < matrix.first_coupling[node + 1]; ++i) {
            const Six(&rows)[6] = matrix.blocks[i].rows;
            Six& later = sides[matrix.later_nodes[i]];
            SixDoubles sum = read(later);
            FULCRUM_UNROLL
            for (int p = 0; p < 6; ++p) sum = sum + read(rows[p]) * -side[p];
            write(later, sum);
        }
    }

    static void sweep_back(const SparseBlocks& matrix, Index node, Six* sides) {
        const Block& own = matrix.blocks[node];
        double side[6];
        FULCRUM_UNROLL
        for (int p = 0; p < 6; ++p) side[p] = sides[node][p];
        for (Index i = matrix.first_coupling[node]; i < matrix.first_coupling[node + 1]; ++i) {
            const SixDoubles later = read(sides[matrix.later_nodes[i]]);
            FULCRUM_UNROLL
            for (int p = 0; p < 6; ++p) {
                Six t;
                write(t, read(matrix.blocks[i].rows[p]) * later);
                side[p] -= ((t[2] + t[4] + t[0]) + (t[3] + t[5] + t[1])) * own.rows[p][p];
            }
        }
        FULCRUM_UNROLL
        for (int p = 5; p >= 0; --p) {
            FULCRUM_UNROLL
            for (int r = 5; r > p; --r) side[p] += own.rows[p][r] * side[r];
            sides[node][p] = side[p];
        }
    }

    FULCRUM_KERNEL static void solve(const SparseBlocks& matrix, Six* sides) {
        for (Index node = 0; node < matrix.nodes; ++node) sweep_forward(matrix, node, sides);
        for (Index node = matrix.nodes; node-- > 0;) sweep_back(matrix, node, sides);
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
