// A glTF joint is a set of limits and drives on six axes. Each becomes the simplest of the engine's
// joints that does the same.
#include <algorithm>
#include <array>

#include "scene/levels/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

using Axes = std::array<JointAxis, 3>;

/// What a joint's limits and drives add up to. An axis that none of them names is free.
struct Freedom {
    Axes linear{}, angular{};
    std::optional<Limits> distance;
    std::optional<Spring> distance_spring;  ///< In place of `distance`, if nothing else holds.
    std::optional<float> cone;              ///< rad; the half angle about `cone_axis`
    std::size_t cone_axis = 0;
};

bool is_driven(const JointAxis& axis) {
    return axis.motor.max_force > 0 || axis.spring.stiffness > 0 || axis.spring.damping > 0;
}
bool is_locked(const JointAxis& axis) {
    return axis.limits.min == 0 && axis.limits.max == 0;
}
bool is_free(const JointAxis& axis) {
    return axis.limits.min == -unlimited && axis.limits.max == unlimited && !is_driven(axis);
}

class JointReader {
public:
    JointReader(File& file, const Node& node, Dialect dialect)
        : file_(file), node_(node), dialect_(dialect) {}

    void add_limit(Value json, const Limits& range) {
        if (range.min > range.max) json.refuse("its lower limit is above its upper limit");
        if (is_free({range})) return;
        // Godot writes its solver's bias as the stiffness, so only Khronos's is in N/m.
        const bool soft = json.find("stiffness").has_value();
        bool spring = soft && dialect_ == Dialect::khronos && range.min == range.max;
        JointAxis axis{range};
        if (spring) {
            const Spring pull{as_non_negative(json.at("stiffness")),
                              member_or(json, "damping", 0.0f, as_non_negative), range.min};
            // On several axes it rests at a distance, which is the same for each only at 0.
            const std::size_t linear = items(find(json, {"linearAxes"})).size();
            if (range.min == 0 || linear + items(find(json, {"angularAxes"})).size() == 1) {
                axis = {.spring = pull};
            } else if (linear == 3) {
                freedom_.distance_spring = pull;
            } else {
                spring = false;
            }
        }
        if (soft && !spring) file_.warn(node_, "its soft limits are hard");
        limit(json, "linearAxes", axis, freedom_.linear);
        limit(json, "angularAxes", axis, freedom_.angular);
    }

    /// The force is stiffness (position - x) + damping (speed - dx/dt).
    void add_drive(Value json, const BodyDef& driven) {
        constexpr std::array<std::string_view, 2> types{"linear", "angular"};
        const bool linear = word_among(json.at("type"), types) == 0;
        const auto number = [&](std::string_view key) {
            return member_or(json, key, 0.0f, as_float);
        };
        float weight = 1;
        if (member_or(json, "mode", std::string(), as_text) == "acceleration") {
            file_.warn(node_, "its drive's acceleration is turned into a force by one body's mass");
            const Mat3 per_kg = shape_mass(driven.shape).inertia_per_kg;
            weight = driven.mass * (linear ? 1 : (per_kg.x.x + per_kg.y.y + per_kg.z.z) / 3);
        }
        const float stiffness = weight * number("stiffness"), damping = weight * number("damping");
        const float speed = number("velocityTarget");
        const float max_force = member_or(json, "maxForce", unlimited, [](Value value) {
            return static_cast<float>(std::min(value.number(), 1e30));
        });
        JointAxis& axis = (linear ? freedom_.linear : freedom_.angular)[as_axis(json.at("axis"))];
        if (stiffness == 0 && speed != 0) {
            file_.warn(node_, "its drive is a motor, at full force until it reaches its speed");
            axis.motor = {speed, std::min(max_force, damping * std::abs(speed))};
            return;
        }
        if (max_force < 1e18f) file_.warn(node_, "its drive is a spring, with no maxForce");
        axis.spring = {stiffness, damping,
                       number("positionTarget") + (speed == 0 ? 0 : damping * speed / stiffness)};
    }

    /// Sets the joint's kind, and turns its frames so that the axis that matters is x.
    void finish(SceneJoint& joint) {
        Axes& linear = freedom_.linear;
        Axes& angular = freedom_.angular;
        const auto locked = [](const Axes& axes) { return std::ranges::count_if(axes, is_locked); };
        const auto open_axis = [](const Axes& axes) {
            return static_cast<std::size_t>(std::ranges::find_if_not(axes, is_locked) -
                                            axes.begin());
        };
        const bool pinned = locked(linear) == 3, aligned = locked(angular) == 3;
        const bool slides = aligned && locked(linear) == 2, turns = locked(angular) == 2;
        turn_frames(joint, slides  ? open_axis(linear)
                           : turns ? open_axis(angular)
                                   : freedom_.cone_axis);

        const bool loose =
            std::ranges::all_of(linear, is_free) && std::ranges::all_of(angular, is_free);
        if (freedom_.distance && loose && !freedom_.cone) {
            const std::optional<Spring>& spring = freedom_.distance_spring;
            joint.def.kind = DistanceJoint{spring ? JointAxis{.spring = *spring}
                                                  : JointAxis{*freedom_.distance}};
        } else if (pinned && aligned) {
            joint.def.kind = FixedJoint{};
        } else if (pinned && turns) {
            joint.def.kind = HingeJoint{angular[0]};
        } else if (slides) {
            joint.def.kind = SliderJoint{linear[0]};
        } else if (pinned && is_free(angular[1]) && is_free(angular[2])) {
            joint.def.kind =
                BallJoint{angular[0], {.limits = {.max = freedom_.cone.value_or(unlimited)}}};
        } else {
            if (freedom_.distance) square_off(freedom_.distance->max, linear);
            if (freedom_.cone) square_off(*freedom_.cone, std::span(angular).subspan(1));
            joint.def.kind = SixAxisJoint{linear, angular};
        }
    }

    /// Makes the joint say the same with its two bodies exchanged.
    void reverse() {
        const auto all_locked = [](const Axes& axes) {
            return std::ranges::all_of(axes, is_locked);
        };
        const bool slides =
            !std::ranges::all_of(freedom_.linear, is_free) && !all_locked(freedom_.linear);
        if (slides && !all_locked(freedom_.angular))
            file_.warn(node_, "its travel is measured along the world's frame, not the body's");
        for (Axes* axes : {&freedom_.linear, &freedom_.angular}) {
            for (JointAxis& axis : *axes) {
                axis.limits = {-axis.limits.max, -axis.limits.min};
                axis.motor.speed *= -1;
                axis.spring.target *= -1;
            }
        }
    }

private:
    static std::size_t as_axis(Value value) {
        return static_cast<std::size_t>(integer_within(value, 0, 2));
    }

    /// A limit on one axis bounds a coordinate. On several, it bounds a distance or a cone.
    void limit(Value json, std::string_view key, JointAxis axis, Axes& axes) {
        const std::vector<Value> named = items(find(json, {key}));
        const bool linear = &axes == &freedom_.linear;
        const bool round = named.size() > 1 && axis.limits.max > 0 && !is_free({axis.limits});
        if (round && linear && named.size() == 3) {
            freedom_.distance = {std::max(axis.limits.min, 0.0f), axis.limits.max};
            return;
        }
        if (round && !linear && named.size() == 2 && axis.limits.min <= 0) {
            if (axis.limits.max < pi) freedom_.cone = axis.limits.max;
            freedom_.cone_axis = (6 - as_axis(named[0]) - as_axis(named[1])) % 3;
            return;
        }
        if (round) file_.warn(node_, "a limit on several axes at once holds for each alone");
        const float reach = std::max(axis.limits.max, 0.0f);
        if (named.size() > 1) axis.limits = {-reach, reach};
        for (const Value index : named) axes[as_axis(index)] = axis;
    }

    void square_off(float reach, std::span<JointAxis> axes) {
        file_.warn(node_, "a limit on several axes at once holds for each alone");
        for (JointAxis& axis : axes)
            axis.limits = {std::max(axis.limits.min, -reach), std::min(axis.limits.max, reach)};
    }

    void turn_frames(SceneJoint& joint, std::size_t axis) {
        constexpr Quat x_to_y_to_z{0.5f, 0.5f, 0.5f, 0.5f};
        for (; axis > 0; --axis) {
            for (Pose* frame : {&joint.frame_a, &joint.frame_b})
                frame->rotation = frame->rotation * x_to_y_to_z;
            for (Axes* axes : {&freedom_.linear, &freedom_.angular})
                std::ranges::rotate(*axes, axes->begin() + 1);
        }
    }

    File& file_;
    const Node& node_;
    Dialect dialect_;
    Freedom freedom_;
};

/// Exporters write the largest float, or more, for an end that is open.
float as_bound(Value value) {
    const double number = value.number();
    return std::abs(number) < 1e18 ? static_cast<float>(number)
           : number < 0            ? -unlimited
                                   : unlimited;
}

}  // namespace

std::optional<SceneJoint> read_joint(File& file, const Node& node, const BodyOfNode& body_of,
                                     const Assembly& assembly) {
    const std::optional<Value> khronos =
        find(node.json, {"extensions", "KHR_physics_rigid_bodies", "joint"});
    const std::string_view extension = khronos ? "KHR_physics_rigid_bodies" : "OMI_physics_joint";
    const std::optional<Value> json =
        khronos ? khronos : find(node.json, {"extensions", extension});
    if (!json) return std::nullopt;

    // OMI's earlier form has one frame, and names both bodies.
    const std::optional<Value> constraints = json->find("constraints");
    const Node& first = constraints ? file.node(json->at("nodeA")) : node;
    const Node& second = file.node(json->at(constraints ? "nodeB" : "connectedNode"));
    std::optional<std::uint32_t> a = body_of(first), b = body_of(second);
    if (a == b) {
        file.warn(node, "its joint is left out, since both its ends move as one");
        return std::nullopt;
    }
    SceneJoint joint{.frame_a = rigid_part(node.world),
                     .frame_b = rigid_part((constraints ? node : second).world)};
    joint.def.collide = member_or(json, "enableCollision", false, as_bool);

    JointReader reader(file, node, khronos ? Dialect::khronos : Dialect::omi);
    for (const Value index : items(constraints)) {
        const Value limit = file.entry(index, {"extensions", extension, "constraints"});
        reader.add_limit(limit, {member_or(limit, "lowerLimit", 0.0f, as_bound),
                                 member_or(limit, "upperLimit", 0.0f, as_bound)});
    }
    if (!constraints) {
        const Value settings =
            file.entry(json->at("joint"), {"extensions", extension, "physicsJoints"});
        for (const Value limit : items(find(settings, {"limits"}))) {
            reader.add_limit(limit, {member_or(limit, "min", -unlimited, as_bound),
                                     member_or(limit, "max", unlimited, as_bound)});
        }
        const bool drives_b = b && (!a || assembly.bodies[*b].def.type == BodyType::dynamic);
        for (const Value drive : items(find(settings, {"drives"})))
            reader.add_drive(drive, assembly.bodies[drives_b ? *b : *a].def);
    }
    if (!b) {
        reader.reverse();
        std::swap(a, b);
        std::swap(joint.frame_a, joint.frame_b);
    }
    joint.a = a;
    joint.b = *b;
    reader.finish(joint);
    return joint;
}

}  // namespace fulcrum::scene::gltf
