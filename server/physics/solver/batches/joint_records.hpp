// Between the joints' stored records and a batch.
#pragma once

#include "physics/solver/batches/joint_batch.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

inline Records<JointDrives> drives_of(const GroupView& group, const Records<JointRows>& joints,
                                      JointDrives& spare) {
    Records<JointDrives> found;
    for (Index lane = 0; lane < width; ++lane) {
        const JointRows* joint = joints.of[lane];
        found.of[lane] = joint->driven_axes == 0 ? &spare : group.drives + (joint - group.joints);
    }
    return found;
}
constexpr std::size_t axis_offset(int axis) {
    return offsetof(JointRows, axes) + axis * sizeof(JointRows::Axis);
}
constexpr std::size_t drive_offset(int axis, std::size_t field) {
    return axis * sizeof(JointDrive) + field;
}

/// The part that differs too much from lane to lane to be worth vectors: flags and doubles.
inline void load_lanes(const GroupView& group, JointBatch& j, const Records<JointRows>& from) {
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

inline DriveBatch load_drive(const Records<JointDrives>& from, int axis, const Lanes& h) {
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

FULCRUM_KERNEL inline void load_joints(const GroupView& group, JointBatch& j,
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
        if (j.driven(axis)) j.drives[axis] = load_drive(drives_of(group, from, idle), axis, h);
    };
    for (int axis = 0; axis < j.axes(); axis += 2) {
        const auto [two, last_force] = from.read(axis_offset(axis));
        load_axis(axis, two.x, two.y), load_axis(axis + 1, two.z, last_force);
    }
}

inline JointPoses poses_of(const GroupView& group, const JointBatch& j) {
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

inline void store_joints(const GroupView& group, const JointBatch& j, const Records<JointRows>& to,
                         JointDrives& idle) {
    const Lanes inverse_h = all(1 / group.h);
    const Lanes inverse_step = all(1 / (group.h * static_cast<float>(group.substeps)));
    JointBatch::Wrench last;
    j.with_form([&]<class Terms>(Terms) { last = j.held_wrench<Terms>(); });
    to.write(offsetof(JointRows, force), (j.total_impulse + last.impulse) * inverse_step, j.twist);
    to.write(offsetof(JointRows, torque), (j.total_couple + last.couple) * inverse_step, all(0));
    const auto lock = [&](int i) { return select(j.locked[i], j.locked_value[i], all(no_lock)); };
    const auto force = [&](int i) { return select(j.held[i], j.impulse[i] * inverse_h, all(0)); };
    for (int axis = 0; axis < j.axes(); axis += 2)
        to.write(axis_offset(axis), {lock(axis), force(axis), lock(axis + 1)}, force(axis + 1));
    for (int axis = 0; axis < j.axes(); ++axis) {
        if (!j.driven(axis)) continue;
        const DriveBatch& d = j.drives[axis];
        drives_of(group, to, idle)
            .write(drive_offset(axis, offsetof(JointDrive, lower_force)),
                   Vec3s{d.lower, d.upper, d.motor} * inverse_h, d.spring * inverse_h);
    }
}

/// Finds the coordinates and the Jacobian for the bodies' present poses.
template <class Terms>
void measure_joints(const GroupView& group, JointBatch& j, const Sides<GeneralSide>& sides,
                    bool first) {
    const JointPoses now = poses_of(group, j);
    measure_travel<Terms>(now, j.mode, j.jacobian, j.coordinates);
    if constexpr (Terms::n > 3) {
        measure_angles(now, j.cone, j.jacobian, j.coordinates);
        j.follow_twist(now, sides, group, first);
    }
    if constexpr (!Terms::pinned) j.shorten_torn_arm();
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
