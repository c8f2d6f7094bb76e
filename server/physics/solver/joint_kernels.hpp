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

    FULCRUM_KERNEL static void load(const GroupView& group, JointBatch& j,
                                    const Records<JointRows>& from, JointDrives& idle) {
        const Lanes h = all(group.h);
        load_lanes(group, j, from);
        const auto [anchor_a, mode] = from.read(offsetof(JointRows, anchor_a));
        const auto [anchor_b, cone] = from.read(offsetof(JointRows, anchor_b));
        j.anchor_a = anchor_a, j.anchor_b = anchor_b;
        j.mode = mode, j.cone = cone > all(0);
        j.pinned = !any(mode != all(linear_mode::point));
        j.frame_a = from.read(offsetof(JointRows, frame_a)).quaternion();
        j.frame_b = from.read(offsetof(JointRows, frame_b)).quaternion();
        j.twist = from.read(offsetof(JointRows, force)).w;
        j.total_impulse = j.total_couple = {};
        const auto load_axis = [&](int axis, const Lanes& lock, const Lanes& force) {
            j.locked[axis] = j.held[axis] = lock < all(no_lock);
            j.locked_value[axis] = select(j.locked[axis], lock, all(0));
            j.impulse[axis] = force * h;
            if (j.driven(axis)) j.drives[axis] = load_drive(drives(group, from, idle), axis, h);
        };
        for (int axis = 0; axis < j.axes(); axis += 2) {
            const auto [two, last_force] = from.read(axis_offset(axis));
            load_axis(axis, two.x, two.y), load_axis(axis + 1, two.z, last_force);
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
    template <class Form, int n = Form::n>
    FULCRUM_KERNEL static void linearise(const GroupView& group, JointBatch& j, bool carried) {
        Sides<GeneralSide> sides(group, j.rows);
        Vec3s impulse{}, moment_a{}, moment_b{};
        if (carried) {
            const JointBatch::Wrench old = j.held_wrench<Form>();
            j.total_impulse += old.impulse, j.total_couple += old.couple;
            impulse = old.impulse;
            moment_a = cross(j.jacobian.arm_a, old.impulse) + old.couple;
            moment_b = cross(j.jacobian.arm_b, old.impulse) + old.couple;
        }
        const JointPoses now = poses(group, j);
        measure_travel<Form>(now, j.mode, j.jacobian, j.coordinates);
        if constexpr (n > 3) {
            measure_angles(now, j.cone, j.jacobian, j.coordinates);
            j.follow_twist(now, sides, group, !carried);
        }
        if constexpr (!Form::pinned) j.shorten_torn_arm();
        j.limit_warm_start<Form>(sides, group.h);
        const JointBatch::Wrench held = j.held_wrench<Form>();
        sides.apply(held.impulse - impulse,
                    cross(j.jacobian.arm_a, held.impulse) + held.couple - moment_a,
                    cross(j.jacobian.arm_b, held.impulse) + held.couple - moment_b);
        sides.write(group, j.rows);

        measure_curvature<Form>(j.mode, sides.a, sides.b, all(group.h), j.jacobian, j.coordinates);
        if (!carried) j.least = least_response(sides);
        j.find_response<Form>(sides);
        j.find_bias<n>(group.h);
        j.eliminate_locks<n>(sides);
    }

    static void linearise(const GroupView& group, JointBatch& j, bool carried) {
        j.with_form([&]<class Form>(Form) { linearise<Form>(group, j, carried); });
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
            load(group, j, records(group, index, spare), idle);
            linearise(group, j, false);
        }
    }

    static void renew(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) linearise(group, batch(group, index), true);
    }

    /// The drift has turned the inertia. If that was far, a thin body would gain energy on the
    /// stale response.
    template <class Form>
    static void follow_inertia(JointBatch& j, const Sides<GeneralSide>& sides, float h) {
        const auto turned = [&](const GeneralSide& side) {
            return side.uniform_inertia < all(0) && whirls(side, h);
        };
        const Mask stale = turned(sides.a) || turned(sides.b);
        if (any(stale)) j.renew_response<Form>(sides, stale);
    }

    template <bool soft>
    FULCRUM_KERNEL static void iterate(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            JointBatch& j = batch(group, index);
            Sides<GeneralSide> sides(group, j.rows);
            j.with_form([&]<class Form>(Form) {
                if constexpr (!soft) follow_inertia<Form>(j, sides, group.h);
                j.solve<Form, soft>(sides, group.h);
            });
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
            JointBatch::Wrench last;
            j.with_form([&]<class Form>(Form) { last = j.held_wrench<Form>(); });
            to.write(offsetof(JointRows, force), (j.total_impulse + last.impulse) * inverse_step,
                     j.twist);
            to.write(offsetof(JointRows, torque), (j.total_couple + last.couple) * inverse_step,
                     all(0));
            const auto lock = [&](int i) {
                return select(j.locked[i], j.locked_value[i], all(no_lock));
            };
            const auto force = [&](int i) {
                return select(j.held[i], j.impulse[i] * inverse_h, all(0));
            };
            for (int axis = 0; axis < j.axes(); axis += 2) {
                to.write(axis_offset(axis), {lock(axis), force(axis), lock(axis + 1)},
                         force(axis + 1));
            }
            for (int axis = 0; axis < j.axes(); ++axis) {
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
