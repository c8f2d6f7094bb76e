// Which rows hold, which are at a bound, and whether a step has borne that out.
#include <algorithm>

#include "physics/solver/direct/row_solver.hpp"

namespace fulcrum::physics {

// A stiff row that held in the last sub-step is, by noise alone, as likely to look slack as not, so
// its guess is trusted. And one that a step takes from one bound to the other holds between them.
inline bool RowSolver::choose_for_interval(Index index, Choice choice) {
    const Row& row = rows[index];
    Trial& trial = trials_[index];
    const double wanted = unbounded_impulse(row, trial.rate + trial.rate_step);
    const double held = std::min(std::max(wanted, row.low), row.high);
    const bool was_inside = trial.inside;
    const bool trusted = choice == Choice::as_guessed
                             ? was_inside
                             : choice != Choice::tangent && !was_inside && held * trial.start < 0;
    trial.inside = trusted || (wanted > row.low && wanted < row.high);
    trial.start = trial.inside ? unbounded_impulse(row, trial.rate) : held;
    return trial.inside != was_inside;
}

inline bool RowSolver::choose_for_disc(Index index, Choice choice) {
    const Row &row = rows[index], &next_row = rows[index + 1];
    Trial &trial = trials_[index], &next = trials_[index + 1];
    const double x = unbounded_impulse(row, trial.rate + trial.rate_step);
    const double y = unbounded_impulse(next_row, next.rate + next.rate_step);
    const double limit = row.high, squared = x * x + y * y;
    const bool was_inside = trial.inside;
    const bool slid = choice != Choice::as_guessed && !was_inside && trial.kept > 0;
    bool inside = squared < limit * limit;
    if (choice == Choice::as_guessed) {
        inside |= was_inside;
    } else if (slid && choice != Choice::tangent) {
        inside |= limit > 0 && x * trial.outward + y * next.outward < 0;
    }
    trial.inside = next.inside = inside;
    trial.start = unbounded_impulse(row, trial.rate);
    next.start = unbounded_impulse(next_row, next.rate);
    if (inside) return !was_inside;
    if (!(limit > 0)) {
        trial.start = next.start = trial.kept = 0;
        return was_inside || slid;
    }

    const bool turns = choice != Choice::for_new_bounds || !slid;
    if (turns) {
        const double size = std::sqrt(squared);
        trial.outward = x / size, next.outward = y / size, trial.kept = limit / size;
    }
    const double along_rim = trial.kept * (trial.outward * next.start - next.outward * trial.start);
    trial.start = limit * trial.outward - along_rim * next.outward;
    next.start = limit * next.outward + along_rim * trial.outward;
    return turns;
}

bool RowSolver::choose_models(Choice choice) {
    bool changed = false;
    for (const Index i : intervals_) changed |= choose_for_interval(i, choice);
    for (const Index i : discs_) changed |= choose_for_disc(i, choice);
    return changed;
}

// A row is met if either its impulse or its rate is wrong by too little to matter.
RowSolver::Verdict RowSolver::judge_step() const {
    const auto wanted_at = [&](Index i) {
        return unbounded_impulse(rows[i], trials_[i].rate + trials_[i].rate_step);
    };
    const auto is_wrong = [&](Index i, double impulse_error, double rate_error) {
        return impulse_error * rows[i].response > tuning::direct_tolerance &&
               (trials_[i].inside || rate_error > rows[i].stiffness * tuning::direct_tolerance);
    };
    Verdict verdict;
    for (const Index i : intervals_) {
        const Row& row = rows[i];
        const double wanted = wanted_at(i), impulse = trials_[i].impulse;
        const double held = std::min(std::max(wanted, row.low), row.high);
        if (!is_wrong(i, std::abs(held - impulse), std::abs(wanted - impulse))) continue;
        if (row.low == 0 && row.high > 0) return {false, false};
        verdict.exact = false;
    }
    for (const Index i : discs_) {
        const double x = wanted_at(i), y = wanted_at(i + 1);
        const auto error_from = [&](double first, double second) {
            return std::abs(first - trials_[i].impulse) + std::abs(second - trials_[i + 1].impulse);
        };
        const OnDisc disc(x, y, rows[i].high);
        if (is_wrong(i, error_from(disc.x, disc.y) - tuning::slide_tolerance * rows[i].high,
                     error_from(x, y)))
            return {false, true};
    }
    return verdict;
}

}  // namespace fulcrum::physics
