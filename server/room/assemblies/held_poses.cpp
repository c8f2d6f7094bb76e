// Springs that hold a prefab's joints at given angles.
#include <algorithm>

#include <fulcrum/base/text.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

/// N m/rad for each kg. A leg buckles below about g times its length, and this is thrice that.
constexpr float standing_stiffness = 30;
/// s: damping over stiffness, which is about how long a limb takes to reach its angle.
constexpr float settling_time = 0.1f;

/// False for a kind that has no angles to hold.
bool set_springs(JointKind& kind, Vec3 angles, float stiffness) {
    const auto spring = [&](float target) {
        return Spring{stiffness, stiffness * settling_time, target};
    };
    if (auto* hinge = std::get_if<HingeJoint>(&kind)) {
        hinge->angle.spring = spring(angles.x);
    } else if (auto* ball = std::get_if<BallJoint>(&kind)) {
        ball->twist.spring = spring(angles.x);
        ball->swing.spring = spring(0);
    } else if (auto* six = std::get_if<SixAxisJoint>(&kind)) {
        for (int axis = 0; JointAxis & each : six->angular) each.spring = spring(angles[axis++]);
    } else {
        return false;
    }
    return true;
}

Status check_angles(const Room& room, BodyId body, const JointAngles& angles) {
    const std::vector<Part<JointId>> joints = joints_of_parts(room, body);
    const Instance* instance = Access::state(room).assemblies.instance_of(body);
    if (!instance) return Error{"body", "is not part of a prefab with several bodies"};
    std::vector<std::string_view> names;
    for (const SceneJoint& joint : prefab_of(room, *instance).joints)
        names.emplace_back(joint.name);
    for (const auto& [name, target] : angles) {
        if (std::ranges::count(names, name) == 0) {
            return Error{"pose", "has no joint " + in_quotes(name) + did_you_mean(name, names)};
        }
        if (!is_finite(target)) return Error{"pose." + name, "must be finite"};
        if (length(target) > 2 * pi)
            return Error{"pose." + name, "must be in radians, and at most a whole turn"};
        const auto joint = std::ranges::find(joints, name, &Part<JointId>::name);
        if (joint == joints.end()) continue;
        JointKind kind = room.world().joint_def(joint->id).value().kind;
        if (!set_springs(kind, target, 0)) return Error{"pose." + name, "has no angle to hold"};
        if (!std::holds_alternative<SixAxisJoint>(kind) && (target.y != 0 || target.z != 0)) {
            return Error{"pose." + name, "has only one angle to hold"};
        }
    }
    return {};
}

}  // namespace

Status hold_pose(Room& room, BodyId body, const JointAngles& angles,
                 std::optional<float> stiffness) {
    if (Status valid = check_angles(room, body, angles); !valid) return valid;
    float mass = 0;
    for (const auto& part : parts_of(room, body))
        mass += room.world().body_def(part.id).value().mass;
    const float strength = stiffness.value_or(standing_stiffness * mass);
    if (!(strength >= 0 && strength <= 1e15f)) return Error{"stiffness", "must be from 0 to 1e15"};
    for (const auto& [name, id] : joints_of_parts(room, body)) {
        JointDef def = room.world().joint_def(id).value();
        const auto given = angles.find(name);
        if (!set_springs(def.kind, given == angles.end() ? Vec3{} : given->second, strength)) {
            continue;
        }
        const Result<Made> done = room.apply(command::RedefineJoint{id, def});
        if (!done) return done.error();
    }
    return {};
}

}  // namespace fulcrum::room
