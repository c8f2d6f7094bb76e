#include "physics/state/joint_setup.hpp"

#include <fulcrum/physics/validation.hpp>

#include "physics/state/graph.hpp"

namespace fulcrum::physics {
namespace {

struct Layout {
    std::array<JointAxis, joint_axes> axes{locked_axis, locked_axis, locked_axis,
                                           locked_axis, locked_axis, locked_axis};
    bool distance = false, cone = false, transmits = false;
    std::uint8_t first_axis = 0;
};

bool is_locked(const JointAxis& axis) {
    return axis.limits.min == axis.limits.max;
}

struct LayOut {
    Layout operator()(const BallJoint& joint) const {
        Layout layout;
        layout.axes[3] = joint.twist;
        if (joint.swing.limits.max == 0) return layout;
        layout.cone = true;
        layout.axes[4] = joint.swing;
        layout.axes[4].limits.min = -unlimited;
        // Friction and damping also resist a swing that goes round the cone.
        layout.axes[5] = {.motor = {0, joint.swing.motor.max_force},
                          .spring = {0, joint.swing.spring.damping}};
        return layout;
    }
    Layout operator()(const HingeJoint& joint) const {
        Layout layout;
        layout.axes[3] = joint.angle;
        return layout;
    }
    Layout operator()(const SliderJoint& joint) const {
        Layout layout;
        layout.axes[0] = joint.travel;
        return layout;
    }
    Layout operator()(const FixedJoint& /*joint*/) const { return {}; }
    Layout operator()(const DistanceJoint& joint) const {
        // A rod of no length has no direction, and is a ball joint.
        if (joint.length.limits.max == 0) return (*this)(BallJoint{});
        Layout layout{.axes = {joint.length}, .distance = true};
        // A length is never negative, and a stop at 0 would brake an anchor that passes near the
        // other.
        if (joint.length.limits.min <= 0) layout.axes[0].limits.min = -unlimited;
        return layout;
    }
    Layout operator()(const GearJoint& /*joint*/) const {
        return {.axes = {locked_axis}, .distance = true, .transmits = true};
    }
    Layout operator()(const PulleyJoint& joint) const {
        Layout layout{.axes = {joint.length}, .distance = true, .transmits = true};
        if (joint.length.limits.min <= 0) layout.axes[0].limits.min = -unlimited;
        return layout;
    }
    /// Only twist can pass half a turn, so the axis with the widest range is made the twist axis.
    Layout operator()(const SixAxisJoint& joint) const {
        Layout layout;
        const auto range = [&](int i) {
            return joint.angular[i].limits.max - joint.angular[i].limits.min;
        };
        for (std::uint8_t i = 1; i < 3; ++i) {
            const bool alone = is_locked(joint.angular[0]) && is_locked(joint.angular[3 - i]);
            if (range(i) > std::max(range(0), range(3 - i)) && (alone || range(i) > 2 * pi)) {
                layout.first_axis = i;
            }
        }
        for (int i = 0; i < 3; ++i) {
            layout.axes[i] = joint.linear[(i + layout.first_axis) % 3];
            layout.axes[3 + i] = joint.angular[(i + layout.first_axis) % 3];
        }
        return layout;
    }
};

void write_frame(const State& state, Index body, const Pose& frame, int first_axis, Vec3& anchor,
                 Quat& rotation) {
    rotation = tidy_rotation(frame.rotation);
    // This turn takes x to y, y to z and z to x.
    for (int i = 0; i < first_axis; ++i) rotation = rotation * Quat{0.5f, 0.5f, 0.5f, 0.5f};
    anchor = {};
    if (body == none) return;
    const Collidable& collidable = state.collidables[body];
    anchor = unrotate(collidable.principal, narrow(frame.position) - collidable.centre);
    rotation = conjugate(collidable.principal) * rotation;
}

void write_axis(JointRows& rows, JointDrive& drive, int i, const JointAxis& axis) {
    const bool locked = is_locked(axis);
    rows.axes[i] =
        locked ? JointRows::Axis{axis.limits.min, rows.axes[i].force} : JointRows::Axis{};
    const bool driven = axis.limits.min > -unlimited || axis.limits.max < unlimited ||
                        axis.motor.max_force > 0 || axis.spring.stiffness + axis.spring.damping > 0;

    if (locked || !driven) {
        drive = {};
    } else {
        constexpr float open = 1e9f;
        drive.min = std::max(axis.limits.min, -open), drive.max = std::min(axis.limits.max, open);
        drive.speed = axis.motor.speed;
        drive.max_force = std::min(axis.motor.max_force, static_cast<float>(max_force));
        drive.stiffness = axis.spring.stiffness, drive.damping = axis.spring.damping;
        drive.target = axis.spring.target;
        drive.used = 1;
        rows.driven_axes |= 1U << i;
    }
    rows.angular |= i >= 3 && (locked || driven);
}

}  // namespace

void keep_joint_def(State& state, Index index, const JointDef& def) {
    KeptJointDef& kept = state.joint_defs[index] = {.frame_a = def.frame_a,
                                                    .frame_b = def.frame_b,
                                                    .break_force = def.break_force,
                                                    .break_torque = def.break_torque};
    const auto keep_kind = [&]<class Kind>(const Kind& kind) {
        if constexpr (requires { kept.kind = kind; }) {
            kept.kind = kind;
        } else {
            if (state.rare_kinds.size() <= index) state.rare_kinds.resize(index + 1);
            state.rare_kinds[index] = kind;
            kept.rare = true;
        }
    };
    std::visit(keep_kind, def.kind);
    state.joints[index].collide = def.collide;
    state.joints[index].breakable = def.break_force < unlimited || def.break_torque < unlimited;
}

JointDef read_joint_def(const State& state, Index index) {
    const Joint& joint = state.joints[index];
    const KeptJointDef& kept = state.joint_defs[index];
    const auto widened = [](const auto& kind) { return JointKind{kind}; };
    return {.kind = kept.rare ? state.rare_kinds[index] : std::visit(widened, kept.kind),
            .a = state.id_of(joint.bodies[0]),
            .b = state.id_of(joint.bodies[1]),
            .frame_a = kept.frame_a,
            .frame_b = kept.frame_b,
            .break_force = kept.break_force,
            .break_torque = kept.break_torque,
            .collide = joint.collide,
            .angle_hint = state.joint_rows[index].twist};
}

void write_joint_rows(State& state, Index index) {
    Joint& joint = state.joints[index];
    JointRows& rows = state.joint_rows[index];
    const JointDef def = read_joint_def(state, index);
    const Layout layout = std::visit(LayOut{}, def.kind);
    joint.first_axis = layout.first_axis;

    rows.body_a = joint.bodies[0], rows.body_b = joint.bodies[1];
    rows.break_impulse = def.break_force / state.def.tick_rate;
    rows.break_couple = def.break_torque / state.def.tick_rate;
    rows.world_anchor = def.frame_a.position;
    write_frame(state, rows.body_a, def.frame_a, layout.first_axis, rows.anchor_a, rows.frame_a);
    write_frame(state, rows.body_b, def.frame_b, layout.first_axis, rows.anchor_b, rows.frame_b);

    const bool pinned =
        std::all_of(layout.axes.begin(), layout.axes.begin() + 3,
                    [](const auto& axis) { return is_locked(axis) && axis.limits.min == 0; });
    rows.mode = layout.distance ? linear_mode::distance
                : pinned        ? linear_mode::point
                                : linear_mode::frame;
    rows.cone = layout.cone ? 1 : 0;
    joint.transmits = rows.transmits = layout.transmits;
    JointDrives drives = rows.driven_axes != 0 ? state.joint_drives[index] : JointDrives{};
    rows.driven_axes = 0, rows.angular = false;
    for (int i = 0; i < joint_axes; ++i) write_axis(rows, drives[i], i, layout.axes[i]);
    if (rows.driven_axes != 0) {
        if (state.joint_drives.size() <= index) state.joint_drives.resize(index + 1);
        state.joint_drives[index] = drives;
    }
    joint.slide_lag = joint.turn_lag = 0;
    for (int i = 0; i < joint_axes; ++i) {
        float& lag = i < 3 ? joint.slide_lag : joint.turn_lag;
        if (drives[i].stiffness > 0) lag = std::max(lag, drives[i].damping / drives[i].stiffness);
    }
    joint.running = std::any_of(drives.begin(), drives.end(), [](const JointDrive& drive) {
        return drive.speed != 0 && drive.max_force > 0;
    });
    ++state.membership_version;
}

void remove_joint(State& state, Index index) {
    Joint& joint = state.joints[index];
    const std::array<Index, 2> bodies = joint.bodies;
    for (const Index body : bodies) {
        if (body == none) continue;
        if (state.is_dynamic(body)) wake(state, body);
        Index* awake_contact = &state.bodies[body].first_joint;
        while (*awake_contact != index)
            awake_contact =
                &state.joints[*awake_contact].next[state.joints[*awake_contact].side_of(body)];
        *awake_contact = joint.next[joint.side_of(body)];
    }
    joint.alive = false;
    state.free_joints.push_back(index);
    update_muting(state, bodies[0], bodies[1]);
    ++state.membership_version;
}

}  // namespace fulcrum::physics
