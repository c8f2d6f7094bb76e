// Finds the impulses of many bounded constraints at once, by Newton's method on the velocities.
//
// Velocities are scaled by the root of the mass, so that a change y holds the energy |y|^2 / 2.
// Each row is a stiff damper whose impulse is clamped to its bounds:
//   impulse = clamp(centre - stiffness (rate + j . y)),  and  y = the sum of j impulse.
// That is the minimum of a convex function, so an exact line search always makes progress, and
// redundant rows share their load. See Castro, Permenter and Han, "An Unconstrained Convex
// Formulation of Compliant Contact" (2022).
//
// A line search passes only one bound or so in each step. So it first guesses which rows hold, and
// corrects all the wrong guesses at once (the primal-dual active set method), which seldom fails.
#pragma once

#include "physics/solver/direct/block_matrix.hpp"
#include "physics/solver/direct/row.hpp"

namespace fulcrum::physics {

/// Bounds that follow from the impulses, as those of friction do.
class DependentBounds {
public:
    /// True if they have changed by enough to call for a new solve.
    virtual bool follow(std::span<Row> rows) = 0;

protected:
    ~DependentBounds() = default;
};

class RowSolver {
public:
    BlockMatrix matrix;
    std::vector<Row> rows;
    std::vector<Six> changes;  ///< y, by node. It starts as a guess.

    /// Leaves `changes` the sum of the rows' impulses, even if it runs out of iterations.
    /// `bounds` has followed the last of them.
    void solve(DependentBounds* bounds = nullptr);

private:
    /// A row's linear model, and its part in one Newton step.
    struct Trial {
        double rate, rate_step;
        double start;    ///< The model's impulse before the step.
        double impulse;  ///< And after it.
        /// For a disc at its rim: the way out, and the share of its stiffness along the rim.
        double outward, kept;
        bool inside;
    };
    /// How the models are chosen.
    enum class Choice : std::uint8_t {
        as_guessed,
        from_step,       ///< By where the last step ended.
        for_new_bounds,  ///< The same, but a disc that still slides keeps its direction.
        tangent          ///< By where the step begins, as Newton's method does.
    };
    struct Verdict {
        bool exact = true;
        bool pushes_exact = true;  ///< Of the rows that can only push.
    };

    /// Of the function along a Newton step, by the fraction of the step.
    struct Slope {
        double at_start = 0, rise = 0;
        double own_rise = 0;  ///< The bodies' part of `rise`.
    };

    [[nodiscard]] double rate_of(const Row& row, const std::vector<Six>& velocities) const;
    void sort_rows();
    void sum_unbounded();
    void factor();
    void find_step();
    /// The rows that `find_step` leaves out.
    void follow_others();
    void follow_idle(Index index);
    /// Those that new bounds have given room.
    void enlist_idle(bool mid_step);
    void take_step(double fraction);
    bool renew_bounds(DependentBounds& bounds);
    /// False if it has not found the solution.
    bool guess(DependentBounds* bounds, int& round);
    void descend();
    void keep_from_gaining_energy();

    // row_models.cpp; the first three return whether the matrix has changed.
    bool choose_models(Choice choice);
    bool choose_for_interval(Index index, Choice choice);
    bool choose_for_disc(Index index, Choice choice);
    [[nodiscard]] Verdict judge_step() const;

    // line_search.cpp
    /// Lists in `kinked_` the rows that it leaves out.
    [[nodiscard]] Slope split_slope();
    [[nodiscard]] double best_fraction();

    std::vector<Trial> trials_;
    std::vector<Index> unbounded_, idle_, intervals_, discs_;
    std::vector<OuterProduct> products_;
    std::vector<Six> along_rims_;
    std::vector<Six> common_side_, step_;
    std::vector<Index> kinked_;  ///< Rows that meet a bound along the step, or slide.
};

}  // namespace fulcrum::physics
