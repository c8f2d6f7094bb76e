#include "physics/solver/direct/row_solver.hpp"

#include <algorithm>
#include <cmath>

#include "physics/tuning.hpp"

namespace fulcrum::physics {
namespace {

double unbounded_impulse(const Row& row, double rate) {
    return row.centre - row.stiffness * rate;
}

/// Where a pair of impulses comes to lie on a disc.
struct OnDisc {
    double x, y;
    double kept = 1;  ///< The share of their length that is left.

    OnDisc(double first, double second, double radius) : x(first), y(second) {
        const double squared = x * x + y * y;
        if (squared < radius * radius) return;
        kept = squared > 0 ? radius / std::sqrt(squared) : 0;
        x *= kept, y *= kept;
    }
};

Six mixed(const Six& a, double of_a, const Six& b, double of_b) {
    Six sum{};
    add_scaled(sum, a, of_a), add_scaled(sum, b, of_b);
    return sum;
}

}  // namespace

double RowSolver::rate_of(const Row& row, const std::vector<Six>& velocities) const {
    const double rate = dot(row.on_first, velocities[row.first]);
    return row.second == none ? rate : rate + dot(row.on_second, velocities[row.second]);
}

void RowSolver::add_stiffness(const Row& row, const Six& on_first, const Six& on_second,
                              double stiffness) {
    matrix.add_outer(row.first, on_first, stiffness);
    if (row.second == none) return;
    matrix.add_outer(row.second, on_second, stiffness);
    matrix.add_outer(row.coupling, on_first, on_second, stiffness);
}

// A stiff row that held in the last sub-step is, by noise alone, as likely to look slack as not.
// So the first step trusts the guesses, and is usually the only one.
void RowSolver::linearise(bool trust_guesses) {
    matrix.set_identity();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Row& row = rows[i];
        Trial& trial = trials_[i];
        const bool trusted = trust_guesses && row.inside;
        const double wanted = unbounded_impulse(row, trial.rate);
        if (row.shape == Row::interval) {
            row.inside = trusted || (wanted > row.low && wanted < row.high);
            trial.impulse = row.inside ? wanted : std::min(std::max(wanted, row.low), row.high);
        } else if (row.shape == Row::disc_first) {
            Row& next = rows[i + 1];
            Trial& next_trial = trials_[i + 1];
            const double next_wanted = unbounded_impulse(next, next_trial.rate);
            const OnDisc disc(wanted, next_wanted, row.high);
            row.inside = next.inside = trusted || disc.kept == 1;
            trial.impulse = row.inside ? wanted : disc.x;
            next_trial.impulse = row.inside ? next_wanted : disc.y;
            trial.rim_stiffness = row.inside ? 0 : row.stiffness * disc.kept;
            if (trial.rim_stiffness > 0) {
                const double x = trial.along_rim = -disc.y / row.high;
                const double y = next_trial.along_rim = disc.x / row.high;
                add_stiffness(row, mixed(row.on_first, x, next.on_first, y),
                              mixed(row.on_second, x, next.on_second, y), trial.rim_stiffness);
            }
        }
        if (row.inside) add_stiffness(row, row.on_first, row.on_second, row.stiffness);
    }
}

void RowSolver::find_step() {
    step_.assign(changes.size(), {});
    for (std::size_t node = 0; node < changes.size(); ++node)
        add_scaled(step_[node], changes[node], -1);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row& row = rows[i];
        add_scaled(step_[row.first], row.on_first, trials_[i].impulse);
        if (row.second != none) add_scaled(step_[row.second], row.on_second, trials_[i].impulse);
    }
    matrix.solve(step_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Trial& trial = trials_[i];
        trial.rate_step = rate_of(rows[i], step_);
        if (rows[i].inside) trial.impulse -= rows[i].stiffness * trial.rate_step;
        if (rows[i].shape != Row::disc_second || !(trials_[i - 1].rim_stiffness > 0)) continue;
        Trial& before = trials_[i - 1];
        const double turn = before.rim_stiffness * (before.along_rim * before.rate_step +
                                                    trial.along_rim * trial.rate_step);
        before.impulse -= before.along_rim * turn, trial.impulse -= trial.along_rim * turn;
    }
}

// A row is met if either its impulse or its rate is wrong by too little to matter.
bool RowSolver::step_is_exact() const {
    const auto wanted_at = [&](std::size_t i) {
        return unbounded_impulse(rows[i], trials_[i].rate + trials_[i].rate_step);
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row& row = rows[i];
        const double wanted = wanted_at(i);
        double impulse_error = 0, rate_error = std::abs(wanted - trials_[i].impulse);
        if (row.shape == Row::interval) {
            impulse_error =
                std::abs(std::min(std::max(wanted, row.low), row.high) - trials_[i].impulse);
        } else {
            const double next_wanted = wanted_at(++i);
            const OnDisc disc(wanted, next_wanted, row.high);
            impulse_error = std::abs(disc.x - trials_[i - 1].impulse) +
                            std::abs(disc.y - trials_[i].impulse) -
                            tuning::slide_tolerance * row.high;
            rate_error += std::abs(next_wanted - trials_[i].impulse);
        }
        if (impulse_error * row.response > tuning::direct_tolerance &&
            (row.inside || rate_error > row.stiffness * tuning::direct_tolerance))
            return false;
    }
    return true;
}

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

// The share s of the impulses does the work  s sum(impulse rate) + s^2 |y|^2 / 2.
void RowSolver::keep_from_gaining_energy() {
    double gain = 0, squared = 0;
    for (const Row& row : rows) gain += row.impulse * row.rate;
    for (const Six& change : changes) squared += dot(change, change);
    const double share = gain < 0 ? std::min(-gain / squared, 1.0) : 0;
    for (Row& row : rows) row.impulse *= share;
    for (Six& change : changes) add_scaled(change, change, share - 1);
}

void RowSolver::solve() {
    trials_.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
        trials_[i].rate = rows[i].rate + rate_of(rows[i], changes);
    for (int iteration = 0; iteration < tuning::max_newton_steps; ++iteration) {
        linearise(iteration == 0);
        find_step();
        const bool exact = step_is_exact();
        const double fraction = exact || iteration == 0 ? 1 : best_fraction();
        for (std::size_t node = 0; node < changes.size(); ++node)
            add_scaled(changes[node], step_[node], fraction);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            trials_[i].rate += fraction * trials_[i].rate_step;
            rows[i].impulse += fraction * (trials_[i].impulse - rows[i].impulse);
        }
        if (exact) return;
    }
    keep_from_gaining_energy();
}

}  // namespace fulcrum::physics
