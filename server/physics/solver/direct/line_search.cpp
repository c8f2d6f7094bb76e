// How far to go along a Newton step.
#include <algorithm>

#include "physics/solver/direct/row_solver.hpp"

namespace fulcrum::physics {

// Most rows stay on one side of their bounds along the whole step, so their slope is a line.
RowSolver::Slope RowSolver::split_slope() {
    Slope line;
    for (std::size_t node = 0; node < changes.size(); ++node) {
        line.at_start += dot(changes[node], step_[node]);
        line.own_rise += dot(step_[node], step_[node]);
    }
    line.rise = line.own_rise;
    kinked_.clear();
    const auto add_held = [&](std::size_t i, double impulse) {
        const double step = trials_[i].rate_step;
        line.at_start -= impulse * step, line.rise += rows[i].stiffness * step * step;
    };
    const auto ends_of = [&](std::size_t i) {
        const double first = unbounded_impulse(rows[i], trials_[i].rate);
        return std::pair(first, first - rows[i].stiffness * trials_[i].rate_step);
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row& row = rows[i];
        const auto [first, last] = ends_of(i);
        if (row.shape == Row::disc_first) {
            const auto [next_first, next_last] = ends_of(i + 1);
            const double most = std::max(first * first + next_first * next_first,
                                         last * last + next_last * next_last);
            if (most < row.high * row.high) {
                add_held(i, first), add_held(i + 1, next_first);
            } else if (row.high > 0) {
                kinked_.push_back(static_cast<Index>(i));
            }
            ++i;
        } else if (const auto [least, most] = std::minmax(first, last); most <= row.low) {
            line.at_start -= row.low * trials_[i].rate_step;
        } else if (least >= row.high) {
            line.at_start -= row.high * trials_[i].rate_step;
        } else if (least > row.low && most < row.high) {
            add_held(i, first);
        } else {
            kinked_.push_back(static_cast<Index>(i));
        }
    }
    return line;
}

// The root of the function's slope along the step, by Newton's method within a bracket.
double RowSolver::best_fraction() {
    const Slope line = split_slope();
    double low = 0, high = 1, fraction = 1;
    for (int round = 0; round < tuning::max_line_search_rounds; ++round) {
        double slope = line.at_start + fraction * line.rise, curvature = line.rise;
        const auto wanted_at = [&](std::size_t i) {
            return unbounded_impulse(rows[i], trials_[i].rate + fraction * trials_[i].rate_step);
        };
        for (const Index i : kinked_) {
            const Row& row = rows[i];
            const double wanted = wanted_at(i), step = trials_[i].rate_step;
            if (row.shape == Row::interval) {
                slope -= std::min(std::max(wanted, row.low), row.high) * step;
                if (wanted > row.low && wanted < row.high) curvature += row.stiffness * step * step;
                continue;
            }
            const OnDisc disc(wanted, wanted_at(i + 1), row.high);
            const double next_step = trials_[i + 1].rate_step;
            const double along = disc.x * step + disc.y * next_step;
            const double outward = disc.kept < 1 ? along / row.high : 0;
            slope -= along;
            curvature += row.stiffness * disc.kept *
                         (step * step + next_step * next_step - outward * outward);
        }
        (slope > 0 ? high : low) = fraction;
        if (low == 1 || !(std::abs(slope) > 1e-3 * fraction * line.own_rise)) break;
        fraction -= slope / curvature;
        if (!(fraction > low && fraction < high)) fraction = (low + high) / 2;
    }
    return fraction;
}

}  // namespace fulcrum::physics
