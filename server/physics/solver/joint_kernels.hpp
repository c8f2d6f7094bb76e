// The passes that a step makes over joints.
#pragma once

#include "physics/solver/joint_batch.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

class JointKernels {
public:
    static constexpr ConstraintKernels table() {
        return {sizeof(JointBatch), prepare, renew, iterate<true>, iterate<false>, store};
    }

private:
    static JointBatch& batch(const GroupView& group, Index index) {
        return static_cast<JointBatch*>(group.batches[joint_rows])[index];
    }
    static Records<JointRows> records(const GroupView& group, Index index, JointRows& spare) {
        return records_of(group.slots[joint_rows] + std::size_t{index} * width, group.joints,
                          spare);
    }
    static Records<JointDrives> drives(const GroupView& group, const Records<JointRows>& joints,
                                       JointDrives& spare) {
        Records<JointDrives> found;
        for (Index lane = 0; lane < width; ++lane) {
            const JointRows* joint = joints.of[lane];
            found.of[lane] =
                joint->driven_axes == 0 ? &spare : group.drives + (joint - group.joints);
        }
        return found;
    }
    static constexpr std::size_t axis_offset(int axis) {
        return offsetof(JointRows, axes) + axis * sizeof(JointRows::Axis);
    }
    static constexpr std::size_t drive_offset(int axis, std::size_t field) {
        return axis * sizeof(JointDrive) + field;
    }

    /// The part that differs too much from lane to lane to be worth vectors: flags and doubles.
    static void load_lanes(const GroupView& group, JointBatch& j, const Records<JointRows>& from) {
        float lanes[width][4];
        j.angular = false, j.driven_axes = 0;
        for (Index lane = 0; lane < width; ++lane) {
            const JointRows& joint = *from.of[lane];
            const DVec3& origin = joint.world_anchor;
            const DVec3& a = joint.body_a == none ? origin : group.motions[joint.body_a].position;
            const DVec3& b = joint.body_b == none ? origin : group.motions[joint.body_b].position;
            lanes[lane][0] = static_cast<float>(b.x - a.x);
            lanes[lane][1] = static_cast<float>(b.y - a.y);
            lanes[lane][2] = static_cast<float>(b.z - a.z);
            lanes[lane][3] = joint.angular ? 1 : 0;
            j.angular |= joint.angular;
            j.driven_axes |= joint.driven_axes;
        }
        const auto [offset, angular] = gather([&](Index lane) { return lanes[lane]; });
        j.offset = offset;
        j.tracks_twist = angular > all(0);
    }

    static DriveBatch load_drive(const Records<JointDrives>& from, int axis, const Lanes& h) {
        const auto [range, max_force] = from.read(drive_offset(axis, offsetof(JointDrive, min)));
        const auto [spring, used] = from.read(drive_offset(axis, offsetof(JointDrive, stiffness)));
        const auto [forces, spring_force] =
            from.read(drive_offset(axis, offsetof(JointDrive, lower_force)));
        return {.min = range.x,
                .max = range.y,
                .speed = range.z,
                .max_impulse = max_force * h,
                .stiffness = spring.x,
                .damping = spring.y,
                .target = spring.z,
                .used = used > all(0),
                .lower = forces.x * h,
                .upper = forces.y * h,
                .motor = forces.z * h,
                .spring = spring_force * h};
    }

    static void load(const GroupView& group, JointBatch& j, const Records<JointRows>& from,
                     JointDrives& idle) {
        const Lanes h = all(group.h);
        load_lanes(group, j, from);
        const auto [anchor_a, mode] = from.read(offsetof(JointRows, anchor_a));
        const auto [anchor_b, cone] = from.read(offsetof(JointRows, anchor_b));
        j.anchor_a = anchor_a, j.anchor_b = anchor_b;
        j.mode = mode, j.cone = cone > all(0);
        j.frame_a = from.read(offsetof(JointRows, frame_a)).quaternion();
        j.frame_b = from.read(offsetof(JointRows, frame_b)).quaternion();
        j.twist = from.read(offsetof(JointRows, force)).w;
        j.total_impulse = j.total_couple = {};
        for (int axis = 0; axis < (j.angular ? joint_axes : 3); ++axis) {
            const Vec3s row = from.read(axis_offset(axis)).xyz;
            j.locked[axis] = row.x > all(0), j.locked_value[axis] = row.y;
            j.impulse[axis] = row.z * h;
            if (j.driven(axis)) j.drives[axis] = load_drive(drives(group, from, idle), axis, h);
        }
    }

    static JointPoses poses(const GroupView& group, const JointBatch& j) {
        const auto rotation = [&](const Index* rows) {
            return gather([&](Index lane) { return &group.rotations[rows[lane]]; }).quaternion();
        };
        const auto moved = [&](const Index* rows) {
            return gather([&](Index lane) { return &group.shifts[rows[lane]].moved; }).xyz;
        };
        const Quats a = rotation(j.rows.a), b = rotation(j.rows.b);
        return {j.offset + (moved(j.rows.b) - moved(j.rows.a)), rotate(a, j.anchor_a),
                rotate(b, j.anchor_b), a * j.frame_a, b * j.frame_b};
    }

    /// Sets a sub-step up. The bodies have carried the last one's impulses over as they acted
    /// then, so only the difference that the new Jacobian makes is applied.
    template <int n>
    static void linearise(const GroupView& group, JointBatch& j, bool carried) {
        Sides<GeneralSide> sides(group, j.rows);
        Vec3s impulse{}, moment_a{}, moment_b{};
        if (carried) {
            const JointBatch::Wrench old = j.held_wrench<n>();
            j.total_impulse += old.impulse, j.total_couple += old.couple;
            impulse = old.impulse;
            moment_a = cross(j.jacobian.arm_a, old.impulse) + old.couple;
            moment_b = cross(j.jacobian.arm_b, old.impulse) + old.couple;
        }
        const JointPoses now = poses(group, j);
        measure_travel(now, j.mode, j.jacobian, j.coordinates);
        if constexpr (n > 3) {
            measure_angles(now, j.cone, j.twist, j.jacobian, j.coordinates);
            j.twist = select(j.tracks_twist, j.coordinates.value[3], j.twist);
        }
        j.shorten_torn_arm();
        j.limit_warm_start<n>(sides, group.h);
        const JointBatch::Wrench held = j.held_wrench<n>();
        sides.apply(held.impulse - impulse,
                    cross(j.jacobian.arm_a, held.impulse) + held.couple - moment_a,
                    cross(j.jacobian.arm_b, held.impulse) + held.couple - moment_b);
        sides.write(group, j.rows);

        measure_curvature(j.mode, sides.a, sides.b, all(group.h), j.jacobian, j.coordinates);
        if (!carried) j.least = least_response(sides);
        j.find_response<n>(sides);
        j.find_bias<n>(group.h);
        j.eliminate_locks<n>(sides);
    }

    FULCRUM_KERNEL static void linearise(const GroupView& group, JointBatch& j, bool carried) {
        j.angular ? linearise<joint_axes>(group, j, carried) : linearise<3>(group, j, carried);
    }

    FULCRUM_KERNEL static void prepare(const GroupView& group, Index begin, Index end) {
        JointRows spare{};
        JointDrives idle{};
        for (Index index = begin; index < end; ++index) {
            JointBatch& j = batch(group, index);
            j.rows.load(group.slots[joint_rows] + std::size_t{index} * width);
            load(group, j, records(group, index, spare), idle);
            linearise(group, j, false);
        }
    }

    static void renew(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) linearise(group, batch(group, index), true);
    }

    /// The drift has turned the inertia. If that was far, a thin body would gain energy on the
    /// stale response.
    static void follow_inertia(JointBatch& j, const Sides<GeneralSide>& sides, float h) {
        const auto turned = [&](const GeneralSide& side) {
            return side.uniform_inertia < all(0) && whirls(side, h);
        };
        const Mask stale = turned(sides.a) || turned(sides.b);
        if (!any(stale)) return;
        j.angular ? j.renew_response<joint_axes>(sides, stale) : j.renew_response<3>(sides, stale);
    }

    template <bool soft>
    FULCRUM_KERNEL static void iterate(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            JointBatch& j = batch(group, index);
            Sides<GeneralSide> sides(group, j.rows);
            if constexpr (!soft) follow_inertia(j, sides, group.h);
            j.angular ? j.solve<joint_axes, soft>(sides, group.h)
                      : j.solve<3, soft>(sides, group.h);
            sides.write(group, j.rows);
        }
    }

    FULCRUM_KERNEL static void store(const GroupView& group, Index begin, Index end) {
        const Lanes inverse_h = all(1 / group.h);
        const Lanes inverse_step = all(1 / (group.h * static_cast<float>(group.substeps)));
        JointRows spare;
        JointDrives idle;
        for (Index index = begin; index < end; ++index) {
            JointBatch& j = batch(group, index);
            const Records<JointRows> to = records(group, index, spare);
            const JointBatch::Wrench last =
                j.angular ? j.held_wrench<joint_axes>() : j.held_wrench<3>();
            to.write(offsetof(JointRows, force), (j.total_impulse + last.impulse) * inverse_step,
                     j.twist);
            to.write(offsetof(JointRows, torque), (j.total_couple + last.couple) * inverse_step,
                     all(0));
            for (int axis = 0; axis < (j.angular ? joint_axes : 3); ++axis) {
                const Lanes locked = select(j.locked[axis], all(1), all(0));
                const Lanes force = select(j.held[axis], j.impulse[axis] * inverse_h, all(0));
                to.write(axis_offset(axis), {locked, j.locked_value[axis], force}, all(0));
                if (!j.driven(axis)) continue;
                const DriveBatch& d = j.drives[axis];
                drives(group, to, idle)
                    .write(drive_offset(axis, offsetof(JointDrive, lower_force)),
                           Vec3s{d.lower, d.upper, d.motor} * inverse_h, d.spring * inverse_h);
                const Lanes give = (d.lower + d.upper) * j.at(axis, axis);
                j.load = larger(j.load, give * all(axis < 3 ? 1 : angle_arm));
            }
            store_lanes(group.loads[joint_rows] + std::size_t{index} * width, j.load * inverse_h);
        }
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
