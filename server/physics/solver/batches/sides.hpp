// The two bodies of each constraint in a batch, held in registers while it is solved.
#pragma once

#include "physics/solver/lanes/lanes.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

struct RowIndices {
    Index a[width], b[width];

    void load(const Slot* slots) {
        for (Index lane = 0; lane < width; ++lane) {
            a[lane] = slots[lane].row_a;
            b[lane] = slots[lane].row_b;
        }
    }
};

/// A velocity and an angular velocity, or a small move and a small turn.
struct Twist {
    Vec3s linear, angular;

    [[nodiscard]] Vec3s at(const Vec3s& arm) const { return linear + cross(angular, arm); }
};

/// See `ShiftRow`.
struct Shift : Twist {
    Lanes inertia_noted;

    Shift(const GroupView& group, const Index* rows) {
        const Four first = gather([&](Index lane) { return &group.shifts[rows[lane]].moved; });
        linear = first.xyz, inertia_noted = first.w;
        angular = gather([&](Index lane) { return &group.shifts[rows[lane]].turned; }).xyz;
    }
};

/// Bodies whose mass and inertia are the same in every direction, such as balls and cubes.
struct UniformSide : Twist {
    Lanes inverse_mass, uniform_inertia;

    UniformSide(const VelocityRow* table, const Index* rows) {
        const Four first = gather([&](Index lane) { return &table[rows[lane]].velocity; });
        const Four second = gather([&](Index lane) { return &table[rows[lane]].angular_velocity; });
        linear = first.xyz, inverse_mass = first.w;
        angular = second.xyz, uniform_inertia = second.w;
    }
    UniformSide(const GroupView& group, const Index* rows) : UniformSide(group.velocities, rows) {}

    [[nodiscard]] Vec3s push(const Vec3s& impulse) const { return impulse * inverse_mass; }
    [[nodiscard]] Vec3s spin(const Vec3s& impulse) const { return impulse * uniform_inertia; }
    [[nodiscard]] Vec3s turn_diagonal() const {
        return {uniform_inertia, uniform_inertia, uniform_inertia};
    }

    void write(const GroupView& group, const Index* rows) const {
        VelocityRow discarded;
        Records<VelocityRow> out;
        FULCRUM_UNROLL
        for (Index lane = 0; lane < width; ++lane) {
            out.of[lane] = rows[lane] < group.own_rows ? group.velocities + rows[lane] : &discarded;
        }
        out.write(offsetof(VelocityRow, velocity), linear, inverse_mass);
        out.write(offsetof(VelocityRow, angular_velocity), angular, uniform_inertia);
    }
};

/// Any bodies. It gives uniform ones the same bits, so the choice can be made batch by batch.
struct GeneralSide : UniformSide {
    Vec3s inverse_masses;
    Symmetric inverse_inertia;

    GeneralSide(const GroupView& group, const Index* rows) : UniformSide(group, rows) {
        const InertiaRow* table = group.inertias;
        const Four first = gather([&](Index lane) { return &table[rows[lane]].diagonal; });
        const Four second = gather([&](Index lane) { return &table[rows[lane]].off_diagonal; });
        inverse_masses = {inverse_mass, first.w, second.w};
        inverse_inertia = {first.xyz, second.xyz};
    }

    /// Takes the noted inertia, but in the lanes that must be `exact`.
    void use_noted_inertia(const GroupView& group, const Index* rows, const Mask& exact) {
        const InertiaRow* table = group.noted_inertias;
        const Symmetric noted{
            gather([&](Index lane) { return &table[rows[lane]].diagonal; }).xyz,
            gather([&](Index lane) { return &table[rows[lane]].off_diagonal; }).xyz};
        inverse_inertia = choose(exact, inverse_inertia, noted);
    }

    [[nodiscard]] Vec3s push(const Vec3s& impulse) const { return scale(impulse, inverse_masses); }
    [[nodiscard]] Vec3s spin(const Vec3s& impulse) const { return inverse_inertia * impulse; }
    [[nodiscard]] Vec3s turn_diagonal() const { return inverse_inertia.diagonal; }
};

template <class Side>
struct Sides {
    Side a, b;

    Sides(const GroupView& group, const RowIndices& rows) : a(group, rows.a), b(group, rows.b) {}

    /// Gives b the impulse and takes it from a. The moments are about each centre of mass.
    void apply(const Vec3s& impulse, const Vec3s& moment_a, const Vec3s& moment_b) {
        a.linear -= a.push(impulse);
        a.angular -= a.spin(moment_a);
        b.linear += b.push(impulse);
        b.angular += b.spin(moment_b);
    }

    void turn(const Vec3s& couple) {
        a.angular -= a.spin(couple);
        b.angular += b.spin(couple);
    }

    void write(const GroupView& group, const RowIndices& rows) const {
        a.write(group, rows.a);
        b.write(group, rows.b);
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
