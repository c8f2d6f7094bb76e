#include "physics/state/gears.hpp"

#include "physics/solver/direct/transmission.hpp"

namespace fulcrum::physics {
namespace {

struct Mount {
    Pose frame;  ///< On the body's shape.
    Shaft shaft;
    DVec3 anchor;  ///< In the world.
    bool on_moving_body;
};

Mount read_mount(const State& state, Index body, Index joint) {
    const KeptJointDef& kept = state.joint_defs[joint];
    const Pose& frame = state.joints[joint].side_of(body) == 0 ? kept.frame_a : kept.frame_b;
    const Pose pose = shape_pose(state, body);
    const Index housing = state.joints[joint].other(body);
    return {frame,
            {rotate(pose.rotation * frame.rotation, Vec3{1, 0, 0}),
             std::holds_alternative<SliderJoint>(kept.kind)},
            pose.position + widen(rotate(pose.rotation, narrow(frame.position))),
            housing != none && state.types[housing] != BodyType::static_};
}

}  // namespace

Index mount_of(const State& state, Index body) {
    std::array<Index, 2> oldest{none, none};  // By the body's side of the joint.
    if (body == none) return none;
    state.for_each_joint(body, [&](Index joint) {
        const KeptJointDef& kept = state.joint_defs[joint];
        if (std::holds_alternative<HingeJoint>(kept.kind) ||
            std::holds_alternative<SliderJoint>(kept.kind))
            oldest[state.joints[joint].side_of(body)] = joint;
    });
    return oldest[1] != none ? oldest[1] : oldest[0];
}

Status mount_gear(const State& state, JointDef& def) {
    const Index joint_a = def.a == BodyId{} ? none : mount_of(state, def.a.index);
    const Index joint_b = mount_of(state, def.b.index);
    if (joint_a == none || joint_b == none) {
        return Error{joint_a == none ? "a" : "b",
                     "must be a body with a hinge or a slider, which comes before the gear"};
    }
    const Mount a = read_mount(state, def.a.index, joint_a);
    const Mount b = read_mount(state, def.b.index, joint_b);
    GearJoint& gear = std::get<GearJoint>(def.kind);
    if ((a.on_moving_body || b.on_moving_body) &&
        !tooth_wrench(a.shaft, b.shaft, narrow(b.anchor - a.anchor), gear.ratio)) {
        return Error{"b",
                     "moves on the same axis as a, which only a housing that is fixed in the world "
                     "can bear; join the two through a third gear beside them"};
    }
    gear.a_slides = a.shaft.slides, gear.b_slides = b.shaft.slides;
    def.frame_a = a.frame, def.frame_b = b.frame;
    return {};
}

}  // namespace fulcrum::physics
