// Making, changing, reading and removing joints.
#include <utility>

#include <fulcrum/physics/validation.hpp>

#include "physics/state/gears.hpp"
#include "physics/state/joint_setup.hpp"
#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

bool exists(const State& state, JointId id) {
    return id.index < state.joints.size() && state.joints[id.index].alive &&
           state.joints[id.index].generation == id.generation;
}

Error no_such_joint() {
    return {"joint", "names no joint; it may have been destroyed"};
}

Status check_bodies(const State& state, const JointDef& def) {
    if (def.a != BodyId{} && !state.contains(def.a)) return no_such_body("a");
    if (!state.contains(def.b)) return no_such_body("b");
    return {};
}

Pose pose_or_world(const State& state, BodyId id) {
    return id == BodyId{} ? Pose{} : shape_pose(state, id.index);
}

/// A joint between sleepers lets them sleep, so that a world can start at rest.
void settle_in(State& state, Index index, bool disturb) {
    write_joint_rows(state, index);
    const auto [a, b] = state.joints[index].bodies;
    update_muting(state, a, b);
    disturb |= state.joints[index].running || state.activities[b].awake ||
               (a != none && state.activities[a].awake);
    for (const Index body : {a, b}) {
        if (disturb && state.is_dynamic(body)) wake(state, body);
    }
}

/// A load is measured only after a joint has given under it. Until then, it is taken that the
/// heavier body hangs from the lighter.
void expect_load(State& state, const Joint& joint) {
    const auto [a, b] = joint.bodies;
    if (!state.is_dynamic(a) || !state.is_dynamic(b)) return;
    const float ratio = state.bodies[a].mass / state.bodies[b].mass;
    const float load = length(state.def.gravity) * (1 + std::max(ratio, 1 / ratio));
    Activity& activity = state.activities[b];
    activity.load = std::max(activity.load, 4 * load * joint_load_scale);
    activity.mean_load = std::max(activity.mean_load, load * joint_load_scale);
}

/// The same coordinates that the solver's kernels measure.
JointState measure(const State& state, Index index) {
    const JointRows& rows = state.joint_rows[index];
    const Motion a =
        rows.body_a == none ? Motion{.position = rows.world_anchor} : state.motions[rows.body_a];
    const Motion& b = state.motions[rows.body_b];
    if (rows.transmits) {
        JointState result{.force = rows.force, .torque = rows.torque};
        if (const auto* pulley = std::get_if<PulleyJoint>(&state.rare_kinds[index])) {
            const auto reach = [](const Motion& body, Vec3 anchor, const DVec3& wheel) {
                return length(narrow(body.position - wheel) + rotate(body.rotation, anchor));
            };
            result.travel.x = reach(a, rows.anchor_a, pulley->wheel_a) +
                              pulley->ratio * reach(b, rows.anchor_b, pulley->wheel_b);
        } else {
            result.angles.x = rows.twist;
        }
        return result;
    }
    const Quat frame_a = a.rotation * rows.frame_a;
    const Vec3 gap = narrow(b.position - a.position) + rotate(b.rotation, rows.anchor_b) -
                     rotate(a.rotation, rows.anchor_a);
    const Vec3 travel =
        rows.mode == linear_mode::distance ? Vec3{length(gap), 0, 0} : unrotate(frame_a, gap);

    const Quat relative = conjugate(frame_a) * b.rotation * rows.frame_b;
    float twist = 2 * arc_tangent(relative.x, relative.w);
    Vec3 angles = rotation_vector(relative * from_axis_angle({1, 0, 0}, -twist));
    twist += 2 * pi * std::floor((rows.twist - twist) / (2 * pi) + 0.5f);
    angles.x = twist;

    JointState result{.force = rows.force, .torque = rows.torque};
    for (int i = 0; i < 3; ++i) {
        const int axis = (i + state.joints[index].first_axis) % 3;
        result.travel[axis] = travel[i], result.angles[axis] = angles[i];
    }
    return result;
}

}  // namespace

Pose joint_frame(const DVec3& anchor, Vec3 axis) {
    const Vec3 x = narrow(normalize(widen(axis)));
    // The shortest turn from x to the axis, or half a turn about y if they are opposed.
    const float sin_squared = x.y * x.y + x.z * x.z;
    if (x.x < 0 && sin_squared < 1e-14f) return {anchor, {0, 1, 0, 0}};
    return {anchor, normalize(Quat{0, -x.z, x.y, x.x < 0 ? sin_squared / (1 - x.x) : 1 + x.x})};
}

Status World::place_joint(JointDef& def, const Pose& frame_a, const Pose& frame_b) const {
    const State& state = impl_->state;
    Status status = first_failure({check_bodies(state, def), check(frame_a), check(frame_b)});
    if (!status) return status;
    if (std::holds_alternative<GearJoint>(def.kind)) return mount_gear(state, def);
    const auto local = [&](BodyId id, const Pose& frame) {
        if (id == BodyId{}) return frame;
        const Pose pose = pose_or_world(state, id);
        return Pose{widen(unrotate(pose.rotation, narrow(frame.position - pose.position))),
                    conjugate(pose.rotation) * tidy_rotation(frame.rotation)};
    };
    def.frame_a = local(def.a, frame_a);
    def.frame_b = local(def.b, frame_b);
    return {};
}

Result<JointId> World::create_joint(const JointDef& def) {
    State& state = impl_->state;
    if (const Status status = first_failure({check_bodies(state, def), check(def)}); !status) {
        return status.error();
    }
    const Index index = take_joint_slot(state);
    Joint& joint = state.joints[index];
    joint = {.generation = std::max(joint.generation + 1, 1U),
             .bodies = {def.a == BodyId{} ? none : def.a.index, def.b.index},
             .alive = true};
    keep_joint_def(state, index, def);
    for (int side = 0; side < 2; ++side) {
        if (joint.bodies[side] == none) continue;
        joint.next[side] = std::exchange(state.bodies[joint.bodies[side]].first_joint, index);
    }
    state.joint_rows[index] = {.twist = def.angle_hint};
    expect_load(state, joint);
    settle_in(state, index, state.tick > 0);
    return JointId{index, joint.generation};
}

Status World::destroy_joint(JointId id) {
    if (!exists(impl_->state, id)) return no_such_joint();
    remove_joint(impl_->state, id.index);
    return {};
}

std::vector<JointId> World::joints() const {
    std::vector<JointId> ids;
    for (Index index = 0; index < impl_->state.joints.size(); ++index) {
        const Joint& joint = impl_->state.joints[index];
        if (joint.alive) ids.push_back({index, joint.generation});
    }
    return ids;
}

std::optional<JointDef> World::joint_def(JointId id) const {
    if (!exists(impl_->state, id)) return std::nullopt;
    return read_joint_def(impl_->state, id.index);
}

Status World::redefine_joint(JointId id, const JointDef& def) {
    State& state = impl_->state;
    if (!exists(state, id)) return no_such_joint();
    const JointDef held = read_joint_def(state, id.index);
    if (def.a != held.a || def.b != held.b) {
        return Error{def.a != held.a ? "a" : "b", "cannot change; make a new joint instead"};
    }
    if (Status status = check(def); !status) return status;
    JointRows& rows = state.joint_rows[id.index];
    if (def.kind.index() != held.kind.index()) rows = {};
    rows.twist = def.angle_hint;
    keep_joint_def(state, id.index, def);
    settle_in(state, id.index, true);
    return {};
}

std::optional<JointState> World::joint_state(JointId id) const {
    if (!exists(impl_->state, id)) return std::nullopt;
    return measure(impl_->state, id.index);
}

}  // namespace fulcrum
