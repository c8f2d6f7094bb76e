// Finds the impulses of many bounded constraints at once, by Newton's method on the velocities.
//
// Velocities are scaled by the root of the mass, so that a change y holds the energy |y|^2 / 2.
// Each row is a stiff damper whose impulse is clamped to its bounds:
//   impulse = clamp(centre - stiffness (rate + j . y)),  and  y = the sum of j impulse.
// That is the minimum of a convex function, so an exact line search always makes progress, and
// redundant rows share their load. See Castro, Permenter and Han, "An Unconstrained Convex
// Formulation of Compliant Contact" (2022).
#pragma once

#include "physics/solver/direct/block_matrix.hpp"

namespace fulcrum::physics {

struct Row {
    /// A disc is two rows, whose impulses together are at most `high` long.
    enum Shape : std::uint8_t { interval, disc_first, disc_second };

    Six on_first, on_second;  ///< j
    Index first, second;      ///< Nodes of the matrix. Only the later, `second`, may be `none`.
    Index coupling;
    Shape shape;
    bool inside;      ///< Whether it is within its bounds; a guess, until it is solved.
    double response;  ///< |j|^2
    double rate;      ///< With no impulse, less the rate that is wanted.
    double stiffness, centre, low, high;
    double impulse;

    Row() {}  // NOLINT(modernize-use-equals-default): zeroing it first costs as much as filling it.
};

class RowSolver {
public:
    BlockMatrix matrix;
    std::vector<Row> rows;
    std::vector<Six> changes;  ///< y, by node. It starts as a guess.

    /// Leaves `changes` the sum of the rows' impulses, even if it runs out of iterations.
    void solve();

private:
    /// A row's part in one Newton step.
    struct Trial {
        double rate, rate_step;
        double impulse;  ///< As the linear model has it.
        /// For a disc at its rim: the direction along the rim, and the stiffness that way.
        double along_rim, rim_stiffness;
    };

    /// Of the function along a Newton step, by the fraction of the step.
    struct Slope {
        double at_start = 0, rise = 0;
        double own_rise = 0;  ///< The bodies' part of `rise`.
    };

    [[nodiscard]] double rate_of(const Row& row, const std::vector<Six>& velocities) const;
    void linearise(bool trust_guesses);
    void add_stiffness(const Row& row, const Six& on_first, const Six& on_second, double stiffness);
    void find_step();
    [[nodiscard]] bool step_is_exact() const;
    /// Lists in `kinked_` the rows that it leaves out.
    [[nodiscard]] Slope split_slope();
    [[nodiscard]] double best_fraction();
    void keep_from_gaining_energy();

    std::vector<Trial> trials_;
    std::vector<Six> step_;
    std::vector<Index> kinked_;  ///< Rows that meet a bound along the step, or slide.
};

}  // namespace fulcrum::physics
