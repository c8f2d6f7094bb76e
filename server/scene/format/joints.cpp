#include <algorithm>
#include <array>
#include <unordered_map>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/tables.hpp>

#include "scene/format/format.hpp"

namespace fulcrum::scene {
namespace {

/// Whether a coordinate is a length or an angle, which names its motor's strength.
enum class Motion : std::uint8_t { linear, angular };

/// Finds bodies by name, and makes sure that each name is given once.
class BodyNames {
public:
    BodyNames(const std::vector<SceneBody>& bodies, const std::string& origin) {
        for (std::uint32_t i = 0; i < bodies.size(); ++i) {
            const SceneBody& body = bodies[i];
            if (body.name.empty()) continue;
            const auto [first, added] = index_.emplace(body.name, i);
            if (added) continue;
            throw InputError(origin + ':' + std::to_string(body.line) + ": bodies[" +
                                 std::to_string(i) + "].name",
                             in_quotes(body.name) + " is already the name of the body on line " +
                                 std::to_string(bodies[first->second].line));
        }
    }

    std::uint32_t operator()(Value name) const {
        const auto found = index_.find(name.text());
        if (found != index_.end()) return found->second;
        std::vector<std::string_view> names;
        names.reserve(index_.size());
        for (const auto& entry : index_) names.push_back(entry.first);
        std::ranges::sort(names);
        name.refuse("no body is named " + in_quotes(name.text()) +
                    did_you_mean(name.text(), names));
    }

private:
    std::unordered_map<std::string_view, std::uint32_t> index_;
};

Limits as_limits(Value value) {
    if (value.kind() != Kind::list || value.items().size() != 2) {
        value.refuse("must be [min, max], with null for an end that is open");
    }
    Value::Children end = value.items();
    Limits limits;
    if ((*end).kind() != Kind::null) limits.min = as_float(*end);
    if ((*++end).kind() != Kind::null) limits.max = as_float(*end);
    if (limits.min > limits.max) value.refuse("the lower limit must come first");
    return limits;
}

/// The motor and the spring. A spring's target stays as it is unless the file gives one.
void read_drives(Fields& fields, JointAxis& axis, Motion motion) {
    if (const std::optional<Value> value = fields.find("motor")) {
        Fields motor(*value);
        json::read_fields(motor, axis.motor);
        axis.motor.max_force =
            as_non_negative(motor.require(motion == Motion::linear ? "max_force" : "max_torque"));
        motor.finish();
    }
    if (const auto spring = fields.find("spring")) json::read_object(*spring, axis.spring);
}

JointAxis read_axis(Fields& fields, Motion motion, JointAxis axis = {}) {
    fields.read("limits", axis.limits, as_limits);
    read_drives(fields, axis, motion);
    return axis;
}

auto as_axis(Motion motion) {
    return [=](Value value) {
        Fields fields(value);
        const JointAxis axis = read_axis(fields, motion);
        fields.finish();
        return axis;
    };
}

auto as_three_axes(Motion motion) {
    return [=](Value value) {
        Fields fields(value);
        std::array<JointAxis, 3> axes{locked_axis, locked_axis, locked_axis};
        fields.read("x", axes[0], as_axis(motion));
        fields.read("y", axes[1], as_axis(motion));
        fields.read("z", axes[2], as_axis(motion));
        fields.finish();
        return axes;
    };
}

// The keys of each kind that can be changed later.

void read_kind(Fields& fields, BallJoint& ball) {
    fields.read("cone", ball.swing.limits.max, [](Value value) {
        // Allows for pi typed to a few places, but not for degrees.
        return std::min(within(0, 3.15)(value), pi);
    });
    fields.read("twist", ball.twist, as_axis(Motion::angular));
    if (const std::optional<Value> value = fields.find("swing")) {
        Fields swing(*value);
        read_drives(swing, ball.swing, Motion::angular);
        swing.finish();
    }
}

void read_kind(Fields& fields, HingeJoint& hinge) {
    hinge.angle = read_axis(fields, Motion::angular, hinge.angle);
}

void read_kind(Fields& fields, SliderJoint& slider) {
    slider.travel = read_axis(fields, Motion::linear, slider.travel);
}

void read_kind(Fields& /*fields*/, FixedJoint& /*fixed*/) {}

void read_kind(Fields& fields, DistanceJoint& distance) {
    distance.length = read_axis(fields, Motion::linear, distance.length);
}

void read_kind(Fields& fields, SixAxisJoint& six) {
    fields.read("linear", six.linear, as_three_axes(Motion::linear));
    fields.read("angular", six.angular, as_three_axes(Motion::angular));
}

void read_kind(Fields& fields, GearJoint& gear) {
    fields.read("ratio", gear.ratio, as_float);
}

void read_kind(Fields& fields, PulleyJoint& pulley) {
    pulley.length = read_axis(fields, Motion::linear, pulley.length);
}

/// Places a new joint, and reads its kind's keys.
template <class Type>
JointKind read_new_kind(std::type_identity<Type> /*type*/, Fields& fields, SceneJoint& joint) {
    const DVec3 anchor = as_point(fields.require("anchor"));
    Vec3 axis{1, 0, 0};
    if constexpr (std::is_same_v<Type, HingeJoint> || std::is_same_v<Type, SliderJoint>) {
        axis = as_direction(fields.require("axis"));
    } else if constexpr (std::is_same_v<Type, BallJoint>) {
        fields.read("axis", axis, as_direction);
    }
    Pose frame = joint_frame(anchor, axis);
    if constexpr (std::is_same_v<Type, SixAxisJoint>) {
        frame.rotation = {};
        fields.read("rotation", frame.rotation, as_rotation);
    }
    joint.frame_a = joint.frame_b = frame;
    Type kind;
    read_kind(fields, kind);
    return kind;
}

/// `undriven` holds if no key says how the length may change.
JointAxis read_length(Fields& fields, float at_load, Limits undriven) {
    JointAxis axis{.spring = {.target = at_load}};
    read_drives(fields, axis, Motion::linear);
    const bool driven =
        axis.motor.max_force > 0 || axis.spring.stiffness > 0 || axis.spring.damping > 0;
    if (!driven) axis.limits = undriven;
    fields.read("limits", axis.limits, as_limits);
    return axis;
}

/// A rod of the length that it has at load, unless a key says how that length may change.
JointKind read_new_kind(std::type_identity<DistanceJoint> /*type*/, Fields& fields,
                        SceneJoint& joint) {
    joint.frame_a.position = as_point(fields.require("anchor_a"));
    joint.frame_b.position = as_point(fields.require("anchor_b"));
    const float at_load = length(narrow(joint.frame_b.position - joint.frame_a.position));
    return DistanceJoint{read_length(fields, at_load, {at_load, at_load})};
}

JointKind read_new_kind(std::type_identity<GearJoint> /*type*/, Fields& fields,
                        SceneJoint& /*joint*/) {
    GearJoint gear;
    read_kind(fields, gear);
    return gear;
}

/// A rope that is taut at load, unless a key says otherwise.
JointKind read_new_kind(std::type_identity<PulleyJoint> /*type*/, Fields& fields,
                        SceneJoint& joint) {
    joint.frame_a.position = as_point(fields.require("anchor_a"));
    joint.frame_b.position = as_point(fields.require("anchor_b"));
    PulleyJoint pulley{.wheel_a = as_point(fields.require("wheel_a")),
                       .wheel_b = as_point(fields.require("wheel_b"))};
    fields.read("ratio", pulley.ratio, within(1e-3, 1e3));
    const float at_load = length(narrow(joint.frame_a.position - pulley.wheel_a)) +
                          pulley.ratio * length(narrow(joint.frame_b.position - pulley.wheel_b));
    pulley.length = read_length(fields, at_load, {0, at_load});
    return pulley;
}

/// Reads all but the type and the bodies, and finishes `fields`.
SceneJoint read_rest(Fields& fields, std::size_t type, SceneJoint joint) {
    joint.def.kind = json::make_type<JointKind>(
        type, [&](auto kind) { return read_new_kind(kind, fields, joint); });
    json::read_fields(fields, joint);
    fields.finish();
    return joint;
}

SceneJoint read_joint(Value value, const BodyNames& body_named) {
    Fields fields(value);
    SceneJoint joint{.line = value.line()};
    const std::size_t type = json::read_type<JointKind>(fields);
    fields.read("a", joint.a, body_named);
    const Value b = fields.require("b");
    joint.b = body_named(b);
    if (joint.a == joint.b) b.refuse("is the same body as a");
    return read_rest(fields, type, std::move(joint));
}

}  // namespace

SceneJoint read_joint_alone(Value value) {
    Fields fields(value);
    return read_rest(fields, json::read_type<JointKind>(fields), {});
}

JointDef read_joint_changes(Value value, JointDef def) {
    Fields fields(value);
    std::visit([&](auto& kind) { read_kind(fields, kind); }, def.kind);
    json::read_fields(fields, def);
    fields.finish();
    return def;
}

void read_joints(std::optional<Value> list, Assembly& assembly, const std::string& origin) {
    const BodyNames names(assembly.bodies, origin);
    if (!list) return;
    for (const Value joint : list->items()) assembly.joints.push_back(read_joint(joint, names));
}

}  // namespace fulcrum::scene
