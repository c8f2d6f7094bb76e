#include <algorithm>
#include <array>
#include <unordered_map>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>

#include "scene/format/format.hpp"

namespace fulcrum::scene {
namespace {

enum class JointType : std::uint8_t { ball, hinge, slider, fixed, distance, six_axis };
constexpr std::array<std::string_view, 6> joint_types{"ball",  "hinge",    "slider",
                                                      "fixed", "distance", "six_axis"};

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
        const std::string_view nearest = nearest_word(name.text(), names);
        name.refuse("no body is named " + in_quotes(name.text()) +
                    (nearest.empty() ? "" : "; did you mean " + in_quotes(nearest) + '?'));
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
        motor.read("speed", axis.motor.speed, as_float);
        axis.motor.max_force =
            as_non_negative(motor.require(motion == Motion::linear ? "max_force" : "max_torque"));
        motor.finish();
    }
    if (const std::optional<Value> value = fields.find("spring")) {
        Fields spring(*value);
        spring.read("stiffness", axis.spring.stiffness, as_non_negative);
        spring.read("damping", axis.spring.damping, as_non_negative);
        spring.read("target", axis.spring.target, as_float);
        spring.finish();
    }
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

BallJoint read_ball(Fields& fields, BallJoint ball = {}) {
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
    return ball;
}

/// A rod of the length that it has at load, unless a key says how that length may change.
DistanceJoint read_distance(Fields& fields, float length_at_load) {
    JointAxis length{.spring = {.target = length_at_load}};
    read_drives(fields, length, Motion::linear);
    const bool driven =
        length.motor.max_force > 0 || length.spring.stiffness > 0 || length.spring.damping > 0;
    if (!driven) length.limits = {length_at_load, length_at_load};
    fields.read("limits", length.limits, as_limits);
    return {length};
}

void read_frames(Fields& fields, JointType type, SceneJoint& joint) {
    if (type == JointType::distance) {
        joint.frame_a.position = as_point(fields.require("anchor_a"));
        joint.frame_b.position = as_point(fields.require("anchor_b"));
        return;
    }
    const DVec3 anchor = as_point(fields.require("anchor"));
    Vec3 axis{1, 0, 0};
    if (type == JointType::hinge || type == JointType::slider) {
        axis = as_direction(fields.require("axis"));
    } else if (type == JointType::ball) {
        fields.read("axis", axis, as_direction);
    }
    Pose frame = joint_frame(anchor, axis);
    if (type == JointType::six_axis) {
        frame.rotation = {};
        fields.read("rotation", frame.rotation, as_rotation);
    }
    joint.frame_a = joint.frame_b = frame;
}

SixAxisJoint read_six_axes(Fields& fields, SixAxisJoint six = {}) {
    fields.read("linear", six.linear, as_three_axes(Motion::linear));
    fields.read("angular", six.angular, as_three_axes(Motion::angular));
    return six;
}

JointKind read_kind(Fields& fields, JointType type, const SceneJoint& joint) {
    switch (type) {
        case JointType::ball: return read_ball(fields);
        case JointType::hinge: return HingeJoint{read_axis(fields, Motion::angular)};
        case JointType::slider: return SliderJoint{read_axis(fields, Motion::linear)};
        case JointType::fixed: return FixedJoint{};
        case JointType::distance:
            return read_distance(fields,
                                 length(narrow(joint.frame_b.position - joint.frame_a.position)));
        case JointType::six_axis: break;
    }
    return read_six_axes(fields);
}

void read_strength(Fields& fields, JointDef& def) {
    fields.read("break_force", def.break_force, as_positive);
    fields.read("break_torque", def.break_torque, as_positive);
    fields.read("collide", def.collide, as_bool);
}

JointType read_type(Fields& fields) {
    return word_for<JointType>(joint_types)(fields.require("type"));
}

/// Reads all but the type and the bodies, and finishes `fields`.
SceneJoint read_rest(Fields& fields, JointType type, SceneJoint joint) {
    fields.read("name", joint.name, as_text);
    read_frames(fields, type, joint);
    joint.def.kind = read_kind(fields, type, joint);
    read_strength(fields, joint.def);
    fields.finish();
    return joint;
}

SceneJoint read_joint(Value value, const BodyNames& body_named) {
    Fields fields(value);
    SceneJoint joint{.line = value.line()};
    const JointType type = read_type(fields);
    fields.read("a", joint.a, body_named);
    const Value b = fields.require("b");
    joint.b = body_named(b);
    if (joint.a == joint.b) b.refuse("is the same body as a");
    return read_rest(fields, type, std::move(joint));
}

}  // namespace

SceneJoint read_loose_joint(Value value) {
    Fields fields(value);
    return read_rest(fields, read_type(fields), {});
}

JointDef read_joint_changes(Value value, JointDef def) {
    Fields fields(value);
    if (auto* ball = std::get_if<BallJoint>(&def.kind)) {
        *ball = read_ball(fields, *ball);
    } else if (auto* hinge = std::get_if<HingeJoint>(&def.kind)) {
        hinge->angle = read_axis(fields, Motion::angular, hinge->angle);
    } else if (auto* slider = std::get_if<SliderJoint>(&def.kind)) {
        slider->travel = read_axis(fields, Motion::linear, slider->travel);
    } else if (auto* distance = std::get_if<DistanceJoint>(&def.kind)) {
        distance->length = read_axis(fields, Motion::linear, distance->length);
    } else if (auto* six = std::get_if<SixAxisJoint>(&def.kind)) {
        *six = read_six_axes(fields, *six);
    }
    read_strength(fields, def);
    fields.finish();
    return def;
}

void read_joints(std::optional<Value> list, Assembly& assembly, const std::string& origin) {
    const BodyNames names(assembly.bodies, origin);
    if (!list) return;
    for (const Value joint : list->items()) assembly.joints.push_back(read_joint(joint, names));
}

}  // namespace fulcrum::scene
