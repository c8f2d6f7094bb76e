// A pull F on an arm r turns a link back into line like a spring of stiffness F r. That is stepped
// explicitly, so a light link under a heavy load needs short sub-steps, and past the shortest,
// damping. See Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody
// Dynamics" (2017).
#include "physics/solver/direct/parts.hpp"

namespace fulcrum::physics {
namespace {

using Member = Assembly::Parts::Member;

/// 1/(kg m^2): the mean inverse inertia about the axes across an arm.
float turn_across(const InertiaRow& inertia, const Vec3& arm) {
    const lanes_1::Symmetric turn{inertia.diagonal, inertia.off_diagonal};
    const float along = dot(arm, turn * arm) / std::max(dot(arm, arm), 1e-12f);
    return std::max(inertia.diagonal.x + inertia.diagonal.y + inertia.diagonal.z - along, 0.0f) / 2;
}

Index row_of(const DirectJoint& joint, int side) {
    return side == 0 ? joint.coupling().row_a : joint.coupling().row_b;
}

/// Calls `visit(member, joint, side)` for each dynamic side of each joint.
template <class Visit>
void for_each_end(Assembly::Parts& parts, const Visit& visit) {
    for (const DirectJoint& joint : parts.joints) {
        for (int side = 0; side < 2; ++side) {
            const Index node = side == 0 ? joint.coupling().node_a : joint.coupling().node_b;
            if (node != none) visit(parts.members[node], joint, side);
        }
    }
}

/// An impact lasts one sub-step, and is no spring.
float lasting_tension(const Member& member) {
    return member.swing_inertia > 0 ? std::min(member.tension, member.last_tension) : 0;
}

/// Hz. A rope that snaps taut can hand the energy of the heaviest body to a light link, which then
/// whips round as much faster as the root of their masses' ratio.
float rate_for_snaps(const GroupView& group, Assembly::Parts& parts) {
    const float lead = 2 * group.h * static_cast<float>(group.substeps);
    const auto heaviest = static_cast<float>(parts.firmness.mass / tuning::borne_masses);
    float swing = 0;
    for_each_end(parts, [&](const Member&, const DirectJoint& joint, int side) {
        const float speed = joint.snapping_speed(group, lead), arm = length(joint.arm(side));
        const float ratio = heaviest * group.velocities[row_of(joint, side)].inverse_mass;
        if (ratio > tuning::jointed_crush_ratio && arm > 0)
            swing = std::max(swing, speed * std::sqrt(ratio) / arm);
    });
    return std::min(swing / tuning::swing_per_substep, tuning::fastest_blow_rate);
}

/// Hz. Links that whip faster than the sub-steps can follow open as the square of the sub-step.
float rate_for_gaps(const GroupView& group, const Assembly::Parts& parts) {
    float share = 0;
    for (const DirectJoint& joint : parts.joints) {
        const float size = length(joint.arm(0)) + length(joint.arm(1));
        share = std::max(
            share, joint.gap() / std::max(tuning::total_sag_share * size, tuning::least_total_sag));
    }
    return share > 1 ? std::min(std::sqrt(share) / group.h, tuning::fastest_blow_rate) : 0;
}

}  // namespace

// A link that turns also drags its neighbours' anchors, or itself round them. Neighbours may swing
// in step with it, so only half of that is counted on.
void find_swing_inertias(const GroupView& group, Assembly::Parts& parts) {
    for_each_end(parts, [&](Member& member, const DirectJoint& joint, int side) {
        const Index own = row_of(joint, side), other = row_of(joint, 1 - side);
        const Vec3 &arm = joint.arm(side), &other_arm = joint.arm(1 - side);
        if (const float turn = turn_across(group.inertias[own], arm);
            turn > 0 && member.swing_inertia == 0)
            member.swing_inertia = 1 / turn;
        const float yield =
            group.velocities[own].inverse_mass + group.velocities[other].inverse_mass +
            turn_across(group.inertias[other], other_arm) * dot(other_arm, other_arm);
        if (yield > 0) member.swing_inertia += dot(arm, arm) / (2 * yield);
    });
    for_each_end(parts, [](Member& member, const DirectJoint& joint, int) {
        if (joint.locks_all_angles()) member.swing_inertia = 0;
    });
}

void note_tensions(Assembly::Parts& parts) {
    for (Member& member : parts.members) member.last_tension = member.tension, member.tension = 0;
    for_each_end(parts, [](Member& member, const DirectJoint& joint, int side) {
        member.tension += joint.pull() * length(joint.arm(side));
    });
}

void add_sway_rows(const GroupView& group, Assembly::Parts& parts) {
    Equations& equations = parts.equations;
    for (Index node = 0; node < equations.nodes(); ++node) {
        const Member& member = parts.members[node];
        const float damping = group.h * lasting_tension(member) - member.swing_inertia;
        if (!(damping > 0)) continue;
        const Index row = equations.body_rows[node];
        for (const DVec3& axis : {DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}}) {
            equations.add(group.velocities, {row, row, none, node, none}, {{}, {}, axis}, 0,
                          damping);
        }
    }
}

float rate_for_links(const GroupView& group, Assembly::Parts& parts) {
    float most = 0;
    for (const Member& member : parts.members) {
        if (const float tension = lasting_tension(member); tension > 0)
            most = std::max(most, tension / (group.h * member.swing_inertia));
    }
    // A wheel on its axle has no arm, and needs none for its spin.
    float swing = 0;
    for_each_end(parts, [&](const Member&, const DirectJoint& joint, int side) {
        const VelocityRow& body = group.velocities[row_of(joint, side)];
        const Vec3 &arm = joint.arm(side), &turn = group.inertias[row_of(joint, side)].diagonal;
        const float gyration_squared =
            body.inverse_mass / std::max({turn.x, turn.y, turn.z, 1e-30f});
        swing = std::max(swing, length_squared(cross(body.angular_velocity, arm)) /
                                    std::max({dot(arm, arm), gyration_squared, 1e-12f}));
    });
    return std::max({std::sqrt(most) / tuning::sway_per_substep,
                     std::sqrt(swing) / tuning::swing_per_substep, rate_for_snaps(group, parts),
                     rate_for_gaps(group, parts)});
}

}  // namespace fulcrum::physics
