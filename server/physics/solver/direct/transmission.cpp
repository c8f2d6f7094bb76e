#include "physics/solver/direct/transmission.hpp"

namespace fulcrum::physics {
namespace {

/// Where a body's centre of mass began the step.
const DVec3& start_of(const GroupView& group, const JointRows& joint, Index body) {
    return body == none ? joint.world_anchor : group.motions[body].position;
}

/// A shaft's motion at unit rate, as the wrench that does the most work on it.
Wrench unit_motion(const Shaft& shaft, Vec3 to_point) {
    const DVec3 axis = widen(shaft.axis);
    return shaft.slides ? Wrench{axis, {}} : Wrench{cross(axis, widen(to_point)), axis};
}

Wrench about_centre(const Wrench& wrench, Vec3 to_point, double factor) {
    return {wrench.force * factor, (wrench.moment + cross(widen(to_point), wrench.force)) * factor};
}

}  // namespace

// With the unit motions A and B, the wrench W must have  W . B = ratio  and  W . A = -1.  The least
// such W is a sum of A and B. For spur gears it is the force along the tangent at the pitch point.
std::optional<Wrench> tooth_wrench(const Shaft& a, const Shaft& b, Vec3 gap, float ratio) {
    const Wrench of_a = unit_motion(a, gap / 2.0f), of_b = unit_motion(b, gap / -2.0f);
    const double weight = 4 / std::max<double>(length_squared(gap), 1e-6);  // 1/m^2
    const auto product = [&](const Wrench& one, const Wrench& other) {
        return weight * dot(one.force, other.force) + dot(one.moment, other.moment);
    };
    const double aa = product(of_a, of_a), ab = product(of_a, of_b), bb = product(of_b, of_b);
    const double determinant = aa * bb - ab * ab;
    if (!(determinant > tuning::least_freedom * aa * bb)) return std::nullopt;
    const double x = -(bb + ratio * ab) / determinant, y = (ratio * aa + ab) / determinant;
    return Wrench{(of_a.force * x + of_b.force * y) * weight, of_a.moment * x + of_b.moment * y};
}

Transmission::Transmission(const GroupView& group, const Slot& slot)
    : value(group.joints[slot.record].twist), slot_(slot) {}

void Transmission::measure(const GroupView& group) {
    const JointRows& joint = group.joints[slot_.record];
    const ShiftRow &a = group.shifts[slot_.row_a], &b = group.shifts[slot_.row_b];
    // A gear has no angle of its own to read, so its slip is summed.
    value += static_cast<float>(on_a.work(a.moved - shift_a_.moved, a.turned - shift_a_.turned) +
                                on_b.work(b.moved - shift_b_.moved, b.turned - shift_b_.turned));
    shift_a_ = a, shift_b_ = b;
    arm_a = rotate(group.rotations[slot_.row_a], joint.anchor_a);
    arm_b = rotate(group.rotations[slot_.row_b], joint.anchor_b);
    const JointKind& kind = group.kinds[slot_.record];
    if (const auto* pulley = std::get_if<PulleyJoint>(&kind)) return measure_pulley(group, *pulley);
    const DVec3 apart = start_of(group, joint, joint.body_b) - start_of(group, joint, joint.body_a);
    measure_gear(group, std::get<GearJoint>(kind), narrow(apart) + (b.moved - a.moved));
}

void Transmission::measure_gear(const GroupView& group, const GearJoint& gear, Vec3 offset) {
    const JointRows& joint = group.joints[slot_.record];
    const Shaft a{rotate(group.rotations[slot_.row_a] * joint.frame_a, Vec3{1, 0, 0}),
                  gear.a_slides};
    const Shaft b{rotate(group.rotations[slot_.row_b] * joint.frame_b, Vec3{1, 0, 0}),
                  gear.b_slides};
    const Vec3 gap = offset + arm_b - arm_a;
    if (const std::optional<Wrench> tooth = tooth_wrench(a, b, gap, gear.ratio)) {
        on_a = about_centre(*tooth, arm_a + gap / 2.0f, -1);
        on_b = about_centre(*tooth, arm_b - gap / 2.0f, 1);
    } else {  // The world bears the difference.
        on_a = about_centre(unit_motion(a, {}), arm_a, 1);
        on_b = about_centre(unit_motion(b, {}), arm_b, gear.ratio);
    }
}

void Transmission::measure_pulley(const GroupView& group, const PulleyJoint& pulley) {
    const JointRows& joint = group.joints[slot_.record];
    value = curvature = 0;
    const auto add_side = [&](Index body, Index row, Vec3 arm, const DVec3& wheel, float share) {
        const Vec3 rope =
            narrow(start_of(group, joint, body) - wheel) + group.shifts[row].moved + arm;
        const float reach = length(rope);
        if (!(reach > 1e-6f)) return Wrench{};
        const Vec3 along = rope / reach, spin = group.velocities[row].angular_velocity;
        const float across =
            length(cross(group.velocities[row].velocity + cross(spin, arm), along));
        const float outward = dot(cross(spin, cross(spin, arm)), along) +
                              across * across / std::max(reach, across * group.h);
        value += share * reach, curvature += share * outward * group.h / 2;
        return about_centre({widen(along), {}}, arm, share);
    };
    on_a = add_side(joint.body_a, slot_.row_a, arm_a, pulley.wheel_a, 1);
    on_b = add_side(joint.body_b, slot_.row_b, arm_b, pulley.wheel_b, pulley.ratio);
}

}  // namespace fulcrum::physics
