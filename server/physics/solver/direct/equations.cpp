#include "physics/solver/direct/equations.hpp"

#include <algorithm>
#include <cmath>

namespace fulcrum::physics {
namespace {

double over(double value, double divisor) {
    return divisor > 0 ? value / divisor : 0;
}

/// What is left of a pivot may be the rounding of the floats that it came from.
double root_of_pivot(double pivot, double diagonal) {
    return pivot > 1e-7 * diagonal ? std::sqrt(pivot) : 0;
}

}  // namespace

MassRoot::MassRoot(const VelocityRow& velocity, const InertiaRow& inertia)
    : linear_(widen(Vec3{std::sqrt(velocity.inverse_mass), std::sqrt(inertia.inverse_mass_y),
                         std::sqrt(inertia.inverse_mass_z)})) {
    const DVec3 diagonal = widen(inertia.diagonal), off = widen(inertia.off_diagonal);
    x_ = DVec3{diagonal.x, off.x, off.y} * over(1, root_of_pivot(diagonal.x, diagonal.x));
    yy_ = root_of_pivot(diagonal.y - x_.y * x_.y, diagonal.y);
    zy_ = over(off.z - x_.y * x_.z, yy_);
    zz_ = root_of_pivot(diagonal.z - x_.z * x_.z - zy_ * zy_, diagonal.z);
}

Six MassRoot::impulse_of(const Six& change) const {
    const double z = over(change[5], zz_), y = over(change[4] - zy_ * z, yy_);
    return {over(change[0], linear_.x),
            over(change[1], linear_.y),
            over(change[2], linear_.z),
            over(change[3] - x_.y * y - x_.z * z, x_.x),
            y,
            z};
}

void MassRoot::apply(VelocityRow& velocity, const Six& change, double factor) const {
    const DVec3 speed = scale(linear_, {change[0], change[1], change[2]});
    const DVec3 spin =
        x_ * change[3] + DVec3{0, yy_ * change[4], zy_ * change[4] + zz_ * change[5]};
    velocity.velocity = narrow(widen(velocity.velocity) + speed * factor);
    velocity.angular_velocity = narrow(widen(velocity.angular_velocity) + spin * factor);
}

// Bodies are ranked by their index in the world, since their rows depend on the thread count.
Index Equations::rank_of(const GroupView& group, Index row) const {
    if (row >= group.own_rows) return none;
    return static_cast<Index>(std::ranges::lower_bound(bodies_, group.bodies[row]) -
                              bodies_.begin());
}

void Equations::arrange(const GroupView& group, const AssemblyView& assembly) {
    const auto for_each_own_row = [&](const auto& visit) {
        for (const DirectSlot& slot : assembly) {
            for (const Index row : {slot.row_a, slot.row_b}) {
                if (row < group.own_rows) visit(row);
            }
        }
    };
    bodies_.clear(), pairs_.clear();
    for_each_own_row([&](Index row) { bodies_.push_back(group.bodies[row]); });
    std::ranges::sort(bodies_);
    bodies_.erase(std::unique(bodies_.begin(), bodies_.end()), bodies_.end());
    for (const DirectSlot& slot : assembly) {
        if (slot.row_a < group.own_rows && slot.row_b < group.own_rows)
            pairs_.push_back({rank_of(group, slot.row_a), rank_of(group, slot.row_b)});
    }
    solver.matrix.kernels = group.block_kernels;
    solver.matrix.arrange(static_cast<Index>(bodies_.size()), pairs_, places_);
    body_rows.resize(bodies_.size());
    for_each_own_row([&](Index row) { body_rows[places_[rank_of(group, row)]] = row; });
    roots.resize(nodes()), solver.changes.resize(nodes());
}

Coupling Equations::couple(const GroupView& group, const Slot& slot) const {
    const auto node_of = [&](Index row) {
        return row < group.own_rows ? places_[rank_of(group, row)] : none;
    };
    const Index a = node_of(slot.row_a), b = node_of(slot.row_b);
    const auto [first, second] = std::minmax(a, b);
    return {slot.row_a, slot.row_b, a, b,
            second == none ? none : solver.matrix.coupling(first, second)};
}

void Equations::find_roots(const GroupView& group) {
    for (Index node = 0; node < nodes(); ++node)
        roots[node] = {group.velocities[body_rows[node]], group.inertias[body_rows[node]]};
}

Row& Equations::add(const VelocityRow* velocities, const Coupling& coupling,
                    const Direction& direction, double target, double stiffness) {
    return add_row(
        coupling, {-direction.axis, -direction.lever_a}, {direction.axis, direction.lever_b},
        direction.rate(velocities[coupling.row_a], velocities[coupling.row_b]) - target, stiffness);
}

Row& Equations::add(const VelocityRow* velocities, const Coupling& coupling, const Wrench& on_a,
                    const Wrench& on_b, double target, double stiffness) {
    const VelocityRow &a = velocities[coupling.row_a], &b = velocities[coupling.row_b];
    const double rate =
        on_a.work(a.velocity, a.angular_velocity) + on_b.work(b.velocity, b.angular_velocity);
    return add_row(coupling, on_a, on_b, rate - target, stiffness);
}

inline Row& Equations::add_row(const Coupling& coupling, const Wrench& push_a, const Wrench& push_b,
                               double rate, double stiffness) {
    const auto [row_a, row_b, a, b, block] = coupling;
    Row& row = solver.rows.emplace_back();
    const auto put = [&](Six& side, Index node, const Wrench& push) {
        const Six part = node == none ? Six{} : roots[node].scaled(push.force, push.moment);
        side = part;
        return dot(part, part);
    };
    row.response = put(a < b ? row.on_first : row.on_second, a, push_a) +
                   put(a < b ? row.on_second : row.on_first, b, push_b);
    row.first = std::min(a, b), row.second = std::max(a, b), row.coupling = block;
    row.shape = Row::interval, row.inside = true;
    row.rate = rate;
    row.stiffness = stiffness * row.response > tuning::max_row_hardness
                        ? tuning::max_row_hardness / row.response
                        : stiffness;
    row.centre = row.impulse = 0;
    row.high = std::numeric_limits<double>::infinity(), row.low = -row.high;
    return row;
}

}  // namespace fulcrum::physics
