// The passes that a step makes over joints.
#pragma once

#include "physics/solver/batches/joint_records.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

class JointKernels {
public:
    static constexpr ConstraintKernels table() {
        return {sizeof(JointBatch), prepare, renew,          nullptr,
                iterate<true>,      nullptr, iterate<false>, store};
    }

private:
    static JointBatch& batch(const GroupView& group, Index index) {
        return static_cast<JointBatch*>(group.batches[joint_rows])[index];
    }
    static Records<JointRows> records(const GroupView& group, Index index, JointRows& spare) {
        return records_of(group.slots[joint_rows] + std::size_t{index} * width, group.joints,
                          spare);
    }

    /// Sets a sub-step up. The bodies have carried the last one's impulses over as they acted
    /// then, so only the difference that the new Jacobian makes is applied.
    template <class Terms, int n = Terms::n>
    FULCRUM_KERNEL static void linearise(const GroupView& group, JointBatch& j, bool carried) {
        Sides<GeneralSide> sides(group, j.rows);
        Vec3s impulse{}, moment_a{}, moment_b{};
        if (carried) {
            const JointBatch::Wrench old = j.held_wrench<Terms>();
            j.total_impulse += old.impulse, j.total_couple += old.couple;
            impulse = old.impulse;
            moment_a = cross(j.jacobian.arm_a, old.impulse) + old.couple;
            moment_b = cross(j.jacobian.arm_b, old.impulse) + old.couple;
        }
        measure_joints<Terms>(group, j, sides, !carried);
        j.limit_warm_start<Terms>(sides, group.h);
        const JointBatch::Wrench held = j.held_wrench<Terms>();
        sides.apply(held.impulse - impulse,
                    cross(j.jacobian.arm_a, held.impulse) + held.couple - moment_a,
                    cross(j.jacobian.arm_b, held.impulse) + held.couple - moment_b);
        sides.write(group, j.rows);

        measure_curvature<Terms>(j.mode, sides.a, sides.b, all(group.h), j.jacobian, j.coordinates);
        if (!carried) j.least = least_response(sides);
        j.find_response<Terms>(sides);
        j.find_bias<n>(group.h);
        j.eliminate_locks<n>(sides);
    }

    static void linearise(const GroupView& group, JointBatch& j, bool carried) {
        j.with_form([&]<class Terms>(Terms) { linearise<Terms>(group, j, carried); });
    }

    static void prefetch(const GroupView& group, Index index) {
        JointRows spare;
        for (const JointRows* joint : records(group, index, spare).of)
            prefetch_front<sizeof(JointRows)>(joint);
    }

    static void prepare(const GroupView& group, Index begin, Index end) {
        JointRows spare{};
        JointDrives idle{};
        for (Index index = begin; index < end; ++index) {
            if (index + 1 < end) prefetch(group, index + 1);
            JointBatch& j = batch(group, index);
            j.rows.load(group.slots[joint_rows] + std::size_t{index} * width);
            load_joints(group, j, records(group, index, spare), idle);
            linearise(group, j, false);
        }
    }

    static void renew(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) linearise(group, batch(group, index), true);
    }

    /// The drift has turned the inertia. If that was far, a thin body would gain energy on the
    /// stale response.
    template <class Terms>
    static void follow_inertia(JointBatch& j, const Sides<GeneralSide>& sides, float h) {
        const auto turned = [&](const GeneralSide& side) {
            return side.uniform_inertia < all(0) && whirls(side, h);
        };
        const Mask stale = turned(sides.a) || turned(sides.b);
        if (any(stale)) j.renew_response<Terms>(sides, stale);
    }

    template <bool soft>
    FULCRUM_KERNEL static void iterate(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            JointBatch& j = batch(group, index);
            Sides<GeneralSide> sides(group, j.rows);
            j.with_form([&]<class Terms>(Terms) {
                if constexpr (!soft) follow_inertia<Terms>(j, sides, group.h);
                j.solve<Terms, soft>(sides, group.h);
            });
            sides.write(group, j.rows);
        }
    }

    static Lanes bend_of(const JointBatch& j) {
        Lanes bend = all(0);
        for (int axis = 3; axis < j.axes(); ++axis) {
            const Lanes& angle = j.coordinates.value[axis];
            bend = larger(bend,
                          select(j.locked[axis], magnitude(angle - j.locked_value[axis]), all(0)));
            if (!j.driven(axis)) continue;
            const DriveBatch& drive = j.drives[axis];
            bend = larger(bend,
                          select(drive.used, larger(drive.min - angle, angle - drive.max), all(0)));
        }
        return bend;
    }

    FULCRUM_KERNEL static void store(const GroupView& group, Index begin, Index end) {
        JointRows spare;
        JointDrives idle;
        for (Index index = begin; index < end; ++index) {
            JointBatch& j = batch(group, index);
            store_joints(group, j, records(group, index, spare), idle);
            for (int axis = 0; axis < j.axes(); ++axis) {
                if (!j.driven(axis)) continue;
                const Lanes give = j.drives[axis].strain() * j.at(axis, axis);
                j.load = larger(j.load, give * all(axis < 3 ? 1 : tuning::angle_arm));
            }
            store_lanes(group.bends + std::size_t{index} * width, bend_of(j));
            store_lanes(group.loads[joint_rows] + std::size_t{index} * width,
                        j.load * all(1 / group.h));
        }
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
