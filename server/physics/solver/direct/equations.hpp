// Turns constraints between some of a group's bodies into a `RowSolver`'s rows, and its answer back
// into velocities.
#pragma once

#include "physics/solver/direct/row_solver.hpp"
#include "physics/solver/kernels.hpp"

namespace fulcrum::physics {

/// A constraint's two bodies, as the group and as the matrix name them.
struct Coupling {
    Index row_a, row_b;
    Index node_a, node_b;  ///< `none` for an obstacle.
    Index block;
};

/// Its rate is  axis . (v_b - v_a) + lever_b . w_b - lever_a . w_a.
struct Direction {
    DVec3 axis, lever_a, lever_b;

    static Direction along(const Vec3& axis, const Vec3& arm_a, const Vec3& arm_b) {
        return {widen(axis), cross(widen(arm_a), widen(axis)), cross(widen(arm_b), widen(axis))};
    }
    static Direction about(const Vec3& axis) { return {{}, widen(axis), widen(axis)}; }

    [[nodiscard]] Direction reversed() const { return {-axis, -lever_a, -lever_b}; }

    [[nodiscard]] double rate(const VelocityRow& a, const VelocityRow& b) const {
        return dot(axis, widen(b.velocity) - widen(a.velocity)) +
               (dot(lever_b, widen(b.angular_velocity)) - dot(lever_a, widen(a.angular_velocity)));
    }
};

struct Wrench {
    DVec3 force, moment;

    [[nodiscard]] Wrench operator-() const { return {-force, -moment}; }
    /// Over a move and a turn; or its power, at a velocity and a spin.
    [[nodiscard]] double work(const Vec3& linear, const Vec3& angular) const {
        return dot(force, widen(linear)) + dot(moment, widen(angular));
    }
};

/// S, where S S^T is a body's inverse mass. A locked axis leaves a column of zeros.
class MassRoot {
public:
    MassRoot() = default;
    MassRoot(const VelocityRow& velocity, const InertiaRow& inertia);

    /// S^T times an impulse and its moment.
    [[nodiscard]] Six scaled(const DVec3& push, const DVec3& moment) const {
        return {linear_.x * push.x,
                linear_.y * push.y,
                linear_.z * push.z,
                dot(x_, moment),
                yy_ * moment.y + zy_ * moment.z,
                zz_ * moment.z};
    }
    [[nodiscard]] Six scaled(const Six& impulse) const {
        return scaled({impulse[0], impulse[1], impulse[2]}, {impulse[3], impulse[4], impulse[5]});
    }
    /// The reverse. Unlike a scaled change, an impulse means the same once the body has turned.
    [[nodiscard]] Six impulse_of(const Six& change) const;

    /// Adds `factor` S `change` to the velocities.
    void apply(VelocityRow& velocity, const Six& change, double factor) const;

private:
    DVec3 linear_;
    DVec3 x_;  ///< The angular part is lower triangular, and this is its first column.
    double yy_ = 0, zy_ = 0, zz_ = 0;
};

class Equations {
public:
    RowSolver solver;
    std::vector<Index> body_rows;  ///< By node.
    std::vector<MassRoot> roots;   ///< By node.

    /// Makes a node of each dynamic body that the slots name.
    void arrange(const GroupView& group, const AssemblyView& assembly);
    [[nodiscard]] Coupling couple(const GroupView& group, const Slot& slot) const;
    [[nodiscard]] Index nodes() const { return static_cast<Index>(body_rows.size()); }

    /// For when the bodies have turned.
    void find_roots(const GroupView& group);

    /// Adds an unbounded row that wants the bodies' rate, from `velocities`, to be `target`.
    Row& add(const VelocityRow* velocities, const Coupling& coupling, const Direction& direction,
             double target, double stiffness);
    /// The same, for a row whose impulses on the two bodies are not opposite.
    Row& add(const VelocityRow* velocities, const Coupling& coupling, const Wrench& on_a,
             const Wrench& on_b, double target, double stiffness);

private:
    Row& add_row(const Coupling& coupling, const Wrench& push_a, const Wrench& push_b, double rate,
                 double stiffness);

    std::vector<Index> bodies_, places_;
    std::vector<std::array<Index, 2>> pairs_;

    [[nodiscard]] Index rank_of(const GroupView& group, Index row) const;
};

}  // namespace fulcrum::physics
