// A glTF joint is a set of limits and drives on six axes. Each becomes the simplest of the engine's
// joints that does the same.
#include <algorithm>
#include <array>

#include "scene/gltf/axis_rules.hpp"
#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

using Axes = std::array<JointAxis, 3>;
using Rules = std::array<AxisRules, 3>;

/// What a joint's limits and drives add up to. An axis that none of them names is free.
struct JointAxes {
    Axes linear{}, angular{};
    std::optional<JointAxis> distance;  ///< Only if all else is free.
    std::optional<float> cone;          ///< rad; the half angle about `cone_axis`, of a ball joint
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

Axes sums(const Rules& rules) {
    return {rules[0].sum(), rules[1].sum(), rules[2].sum()};
}

/// Exporters write the largest float, or more, for an end that is open.
float as_bound(Value value) {
    const double number = value.number();
    return std::abs(number) < 1e18 ? static_cast<float>(number)
           : number < 0            ? -unlimited
                                   : unlimited;
}

class JointReader {
public:
    JointReader(File& file, const Node& node, Dialect dialect)
        : file_(file), node_(node), dialect_(dialect) {}

    void add_limit(Value json, const Limits& range) {
        if (range.min > range.max) json.refuse("its lower limit is above its upper limit");
        if (is_free({range})) return;
        limit(json, items(find(json, {"linearAxes"})), range, linear_);
        limit(json, items(find(json, {"angularAxes"})), range, angular_);
    }

    void add_drive(Value json, const BodyDef& driven) {
        constexpr std::array<std::string_view, 2> types{"linear", "angular"};
        const bool linear = word_among(json.at("type"), types) == 0;
        float weight = 1;
        if (member_or(json, "mode", std::string(), as_text) == "acceleration") {
            file_.warn(node_, "its drive's acceleration is turned into a force by one body's mass");
            const Mat3 per_kg = shape_mass(driven.shape).inertia_per_kg;
            weight = driven.mass * (linear ? 1 : (per_kg.x.x + per_kg.y.y + per_kg.z.z) / 3);
        }
        const SpringDrive pull{
            .stiffness = weight * member_or(json, "stiffness", 0.0f, as_non_negative),
            .damping = weight * member_or(json, "damping", 0.0f, as_non_negative),
            .position = member_or(json, "positionTarget", 0.0f, as_float),
            .speed = member_or(json, "velocityTarget", 0.0f, as_float),
            .max_force = member_or(json, "maxForce", unlimited, as_bound)};
        if (pull.max_force < 0) json.at("maxForce").refuse("must not be negative");
        if (pull.max_force == 0) return;
        if (pull.max_force < unlimited && (pull.stiffness != 0 || pull.speed == 0))
            file_.warn(node_, "its drive is a spring, with no maxForce");
        (linear ? linear_ : angular_)[as_axis(json.at("axis"))].add(pull);
    }

    /// Limits on several axes at once stay round where one of the engine's joints has their form.
    JointAxes add_up() {
        JointAxes freedom;
        const bool loose =
            std::ranges::all_of(sums(linear_), is_free) &&
            std::ranges::all_of(sums(angular_), is_free) &&
            std::ranges::all_of(cones_, [](float cone) { return cone == unlimited; });
        if (loose && !is_free(distance_.sum())) {
            for (const SpringDrive& pull : centring_) distance_.add(pull);
            freedom.distance = distance_.sum();
        } else {
            spread_distance();
            spread_cones(freedom);
        }
        freedom.linear = sums(linear_), freedom.angular = sums(angular_);
        report(distance_);
        for (std::size_t i = 0; i < 3; ++i) report(linear_[i]), report(angular_[i]);
        return freedom;
    }

private:
    static std::size_t as_axis(Value value) {
        return static_cast<std::size_t>(integer_within(value, 0, 2));
    }

    /// A limit on one axis bounds a coordinate. On several, it bounds a distance or a cone.
    void limit(Value json, const std::vector<Value>& named, Limits range, Rules& rules) {
        if (named.empty()) return;
        const bool several = named.size() > 1, linear = &rules == &linear_;
        const bool is_distance = linear && named.size() == 3;
        if (several) range = {std::max(range.min, 0.0f), std::max(range.max, 0.0f)};

        // Godot writes its solver's bias as the stiffness, so only Khronos's is in N/m.
        const bool soft = json.find("stiffness").has_value();
        // On several axes a spring rests at a distance, which is the same for each only at 0.
        if (soft && dialect_ == Dialect::khronos && range.min == range.max &&
            (!several || is_distance || range.max == 0)) {
            const SpringDrive pull{as_non_negative(json.at("stiffness")),
                                   member_or(json, "damping", 0.0f, as_non_negative), range.min};
            if (!is_distance) {
                for (const Value index : named) rules[as_axis(index)].add(pull);
            } else if (range.max == 0) {
                centring_.push_back(pull);
            } else {
                distance_.add(pull);
            }
            return;
        }
        if (soft) file_.warn(node_, "its soft limits are hard");
        if (is_distance && range.max > 0) return distance_.bound(range, soft);
        if (!linear && named.size() == 2 && range.min == 0 && range.max > 0) {
            float& cone = cones_[(6 - as_axis(named[0]) - as_axis(named[1])) % 3];
            if (range.max < pi) cone = std::min(cone, range.max);
            return;
        }
        if (several && range.max > 0) warn_of_corners();
        if (several) range.min = -range.max;
        for (const Value index : named) rules[as_axis(index)].bound(range, soft);
    }

    void spread_distance() {
        for (AxisRules& axis : linear_) {
            for (const SpringDrive& pull : centring_) axis.add(pull);
        }
        const JointAxis distance = distance_.sum();
        if (distance.limits.min > 0) file_.warn(node_, "its least distance is left out");
        square_off(distance.limits.max, {&linear_[0], &linear_[1], &linear_[2]}, false);
        if (!is_driven(distance)) return;
        file_.warn(node_, "its soft limits are hard");
        square_off(distance.spring.target, {&linear_[0], &linear_[1], &linear_[2]}, true);
    }

    /// A ball joint keeps the narrowest cone, if nothing else acts on its swing.
    void spread_cones(JointAxes& freedom) {
        const auto spread = [&](std::size_t axis) {
            square_off(cones_[axis], {&angular_[(axis + 1) % 3], &angular_[(axis + 2) % 3]}, false);
        };
        const auto axis =
            static_cast<std::size_t>(std::ranges::min_element(cones_) - cones_.begin());
        spread((axis + 1) % 3), spread((axis + 2) % 3);
        const Axes angular = sums(angular_);
        if (cones_[axis] == unlimited || !std::ranges::all_of(sums(linear_), is_locked) ||
            !is_free(angular[(axis + 1) % 3]) || !is_free(angular[(axis + 2) % 3])) {
            return spread(axis);
        }
        freedom.cone = cones_[axis];
        freedom.cone_axis = axis;
    }

    /// This is exact if all but one of the axes are locked.
    void square_off(float reach, std::initializer_list<AxisRules*> axes, bool soft) {
        if (reach == unlimited) return;
        const auto is_open = [](const AxisRules* axis) { return !is_locked(axis->sum()); };
        if (std::ranges::count_if(axes, is_open) > 1) warn_of_corners();
        for (AxisRules* axis : axes) axis->bound({-reach, reach}, soft);
    }

    void warn_of_corners() {
        file_.warn(node_, "a limit on several axes at once holds for each alone");
    }

    void report(const AxisRules& axis) {
        if (axis.is_contradictory())
            file_.warn(node_, "two of its limits exclude each other, so it is held between them");
        if (axis.sum().motor.max_force > 0)
            file_.warn(node_, "its drive is a motor, at full force until it reaches its speed");
    }

    File& file_;
    const Node& node_;
    Dialect dialect_;
    Rules linear_, angular_;
    AxisRules distance_;
    std::vector<SpringDrive>
        centring_;  ///< Towards a distance of 0, which is the same as on each axis.
    std::array<float, 3> cones_{unlimited, unlimited, unlimited};  ///< rad, about each axis
};

void turn_frames(SceneJoint& joint, JointAxes& freedom, std::size_t axis) {
    constexpr Quat x_to_y_to_z{0.5f, 0.5f, 0.5f, 0.5f};
    for (; axis > 0; --axis) {
        for (Pose* frame : {&joint.frame_a, &joint.frame_b})
            frame->rotation = frame->rotation * x_to_y_to_z;
        for (Axes* axes : {&freedom.linear, &freedom.angular})
            std::ranges::rotate(*axes, axes->begin() + 1);
    }
}

/// Also turns the joint's frames, so that the axis that matters is x.
void choose_kind(SceneJoint& joint, JointAxes freedom) {
    const Axes &linear = freedom.linear, &angular = freedom.angular;
    const auto locked = [](const Axes& axes) { return std::ranges::count_if(axes, is_locked); };
    const auto open_axis = [](const Axes& axes) {
        return static_cast<std::size_t>(std::ranges::find_if_not(axes, is_locked) - axes.begin());
    };
    const bool pinned = locked(linear) == 3, aligned = locked(angular) == 3;
    const bool slides = aligned && locked(linear) == 2, turns = locked(angular) == 2;
    turn_frames(joint, freedom,
                slides  ? open_axis(linear)
                : turns ? open_axis(angular)
                        : freedom.cone_axis);

    if (freedom.distance) {
        joint.def.kind = DistanceJoint{*freedom.distance};
    } else if (pinned && aligned) {
        joint.def.kind = FixedJoint{};
    } else if (pinned && turns) {
        joint.def.kind = HingeJoint{angular[0]};
    } else if (slides) {
        joint.def.kind = SliderJoint{linear[0]};
    } else if (pinned && is_free(angular[1]) && is_free(angular[2])) {
        joint.def.kind =
            BallJoint{angular[0], {.limits = {.max = freedom.cone.value_or(unlimited)}}};
    } else {
        joint.def.kind = SixAxisJoint{linear, angular};
    }
}

/// Makes the joint say the same with its two bodies exchanged.
void reverse(File& file, const Node& node, JointAxes& freedom) {
    const auto all_locked = [](const Axes& axes) { return std::ranges::all_of(axes, is_locked); };
    const bool slides =
        !std::ranges::all_of(freedom.linear, is_free) && !all_locked(freedom.linear);
    if (slides && !all_locked(freedom.angular))
        file.warn(node, "its travel is measured along the world's frame, not the body's");
    for (Axes* axes : {&freedom.linear, &freedom.angular}) {
        for (JointAxis& axis : *axes) {
            axis.limits = {-axis.limits.max, -axis.limits.min};
            axis.motor.speed *= -1;
            axis.spring.target *= -1;
        }
    }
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
    JointAxes freedom = reader.add_up();
    if (!b) {
        reverse(file, node, freedom);
        std::swap(a, b);
        std::swap(joint.frame_a, joint.frame_b);
    }
    joint.a = a;
    joint.b = *b;
    choose_kind(joint, freedom);
    return joint;
}

}  // namespace fulcrum::scene::gltf
