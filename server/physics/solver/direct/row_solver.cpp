#include "physics/solver/direct/row_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/tuning.hpp"

namespace fulcrum::physics {
namespace {

Six mixed(const Six& a, double of_a, const Six& b, double of_b) {
    Six sum{};
    add_scaled(sum, a, of_a), add_scaled(sum, b, of_b);
    return sum;
}

/// As is the friction of a contact that does not push.
bool is_idle(const Row& row) {
    return row.high == 0 && (row.low == 0 || row.shape != Row::interval);
}

OuterProduct product_of(const Row& row) {
    return {&row.on_first, &row.on_second, row.first, row.second, row.coupling, row.stiffness};
}

inline void add_impulse(std::vector<Six>& sides, const Row& row, double impulse) {
    add_scaled(sides[row.first], row.on_first, impulse);
    if (row.second != none) add_scaled(sides[row.second], row.on_second, impulse);
}

}  // namespace

inline double RowSolver::rate_of(const Row& row, const std::vector<Six>& velocities) const {
    const double rate = dot(row.on_first, velocities[row.first]);
    return row.second == none ? rate : rate + dot(row.on_second, velocities[row.second]);
}

// Rows with no bounds, as most of a joint's are, need not be looked at between guesses. Nor need
// idle ones.
void RowSolver::sort_rows() {
    trials_.resize(rows.size());
    unbounded_.clear(), idle_.clear(), intervals_.clear(), discs_.clear(), products_.clear();
    for (Index i = 0; i < rows.size(); ++i) {
        const Row& row = rows[i];
        Trial& trial = trials_[i];
        trial.rate = row.rate + rate_of(row, changes), trial.rate_step = 0;
        trial.inside = row.inside;
        trial.start = trial.impulse = trial.kept = 0;
        if (row.shape == Row::disc_second) continue;
        if (row.shape == Row::interval && row.low == -no_lock && row.high == no_lock) {
            unbounded_.push_back(i), products_.push_back(product_of(row));
        } else if (is_idle(row)) {
            idle_.push_back(i), trial.inside = false;
        } else {
            (row.shape == Row::interval ? intervals_ : discs_).push_back(i);
        }
    }
    matrix.set_common(products_);
}

void RowSolver::follow_idle(Index index) {
    trials_[index].rate_step = rate_of(rows[index], step_);
    if (rows[index].shape == Row::disc_first)
        trials_[index + 1].rate_step = rate_of(rows[index + 1], step_);
}

void RowSolver::enlist_idle(bool mid_step) {
    std::erase_if(idle_, [&](Index i) {
        if (is_idle(rows[i])) return false;
        if (mid_step) follow_idle(i);
        (rows[i].shape == Row::interval ? intervals_ : discs_).push_back(i);
        return true;
    });
}

void RowSolver::sum_unbounded() {
    common_side_.assign(changes.size(), {});
    for (std::size_t node = 0; node < changes.size(); ++node)
        add_scaled(common_side_[node], changes[node], -1);
    for (const Index i : unbounded_) {
        trials_[i].start = unbounded_impulse(rows[i], trials_[i].rate);
        add_impulse(common_side_, rows[i], trials_[i].start);
    }
}

void RowSolver::factor() {
    products_.clear();
    for (const Index i : intervals_) {
        if (trials_[i].inside) products_.push_back(product_of(rows[i]));
    }
    along_rims_.resize(2 * discs_.size());
    Six* along_rim = along_rims_.data();
    for (const Index i : discs_) {
        const Row &row = rows[i], &next = rows[i + 1];
        if (trials_[i].inside) {
            products_.push_back(product_of(row)), products_.push_back(product_of(next));
        } else if (trials_[i].kept > 0) {
            const double x = -trials_[i + 1].outward, y = trials_[i].outward;
            along_rim[0] = mixed(row.on_first, x, next.on_first, y);
            along_rim[1] = mixed(row.on_second, x, next.on_second, y);
            products_.push_back({along_rim, along_rim + 1, row.first, row.second, row.coupling,
                                 row.stiffness * trials_[i].kept});
            along_rim += 2;
        }
    }
    matrix.factor(products_);
}

void RowSolver::find_step() {
    step_ = common_side_;
    const auto add_start = [&](Index i) {
        if (trials_[i].start != 0) add_impulse(step_, rows[i], trials_[i].start);
    };
    for (const Index i : intervals_) add_start(i);
    for (const Index i : discs_) add_start(i), add_start(i + 1);
    matrix.solve(step_);

    const auto follow = [&](Index i) {
        Trial& trial = trials_[i];
        trial.rate_step = rate_of(rows[i], step_);
        trial.impulse = trial.start - (trial.inside ? rows[i].stiffness : 0) * trial.rate_step;
    };
    for (const Index i : intervals_) follow(i);
    for (const Index i : discs_) {
        follow(i), follow(i + 1);
        Trial &trial = trials_[i], &next = trials_[i + 1];
        if (trial.inside || !(trial.kept > 0)) continue;
        const double turn = rows[i].stiffness * trial.kept *
                            (trial.outward * next.rate_step - next.outward * trial.rate_step);
        trial.impulse += next.outward * turn, next.impulse -= trial.outward * turn;
    }
}

void RowSolver::take_step(double fraction) {
    for (std::size_t node = 0; node < changes.size(); ++node)
        add_scaled(changes[node], step_[node], fraction);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Trial& trial = trials_[i];
        trial.rate += fraction * std::exchange(trial.rate_step, 0);
        rows[i].impulse += fraction * (trial.impulse - rows[i].impulse);
        rows[i].inside = trial.inside;
    }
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

void RowSolver::follow_others() {
    for (const Index i : unbounded_) {
        Trial& trial = trials_[i];
        trial.rate_step = rate_of(rows[i], step_);
        trial.impulse = trial.start - rows[i].stiffness * trial.rate_step;
    }
    for (const Index i : idle_) follow_idle(i);
}

bool RowSolver::renew_bounds(DependentBounds& bounds) {
    for (const Index i : intervals_) rows[i].impulse = trials_[i].impulse;
    for (const Index i : discs_)
        rows[i].impulse = trials_[i].impulse, rows[i + 1].impulse = trials_[i + 1].impulse;
    const bool outdated = bounds.follow(rows);
    enlist_idle(true);
    return outdated;
}

// Friction is bounded by the pushes that it changes, so the two are found in turn. Its bounds are
// renewed as soon as the pushes are right, since it would be a waste to solve it for the old ones.
bool RowSolver::guess(DependentBounds* bounds, int& round) {
    sum_unbounded();
    bool done = false;
    Choice choice = Choice::as_guessed;
    for (int count = 0; !done && count < tuning::max_guesses; ++count) {
        if (choose_models(choice) || count == 0) factor();
        find_step();
        const auto [exact, pushes_exact] = judge_step();
        choice = exact ? Choice::for_new_bounds : Choice::from_step;
        done = exact;
        const bool last_round = round >= tuning::max_friction_rounds;
        if (bounds == nullptr || !(last_round ? exact : pushes_exact)) continue;
        if (renew_bounds(*bounds) && !last_round) done = false;
        ++round;
    }
    follow_others();
    take_step(1);
    return done;
}

void RowSolver::descend() {
    for (int iteration = 0; iteration < tuning::max_newton_steps; ++iteration) {
        sum_unbounded();
        choose_models(Choice::tangent);
        factor();
        find_step();
        follow_others();
        const bool exact = judge_step().exact;
        take_step(exact ? 1 : best_fraction());
        if (exact) return;
    }
    keep_from_gaining_energy();
}

void RowSolver::solve(DependentBounds* bounds) {
    sort_rows();
    for (int round = 1; !guess(bounds, round); ++round) {
        descend();
        if (bounds == nullptr || !bounds->follow(rows) || round >= tuning::max_friction_rounds)
            return;
        enlist_idle(false);
    }
}

}  // namespace fulcrum::physics
