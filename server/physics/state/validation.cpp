#include <fulcrum/physics/validation.hpp>

#include <cstdio>

#include <fulcrum/physics/shape_traits.hpp>

namespace fulcrum::physics {
namespace {

std::string text(double value) {
    std::array<char, 32> buffer{};
    std::snprintf(buffer.data(), buffer.size(), "%g", value);
    return buffer.data();
}

Status within(const std::string& parent, const Status& status) {
    if (status) return {};
    const Error& error = status.error();
    return Error{error.field.empty() ? parent : parent + "." + error.field, error.cause};
}

Status require(bool holds, const char* field, const char* cause) {
    return holds ? Status{} : Error{field, cause};
}

Status check_rotation(const char* field, Quat rotation) {
    const float squared = dot(rotation, rotation);
    return require(squared > 1e-12f && squared < 1e12f, field,
                   "must be a quaternion of finite numbers, not all zero");
}

Status check_shape(const BodyDef& def) {
    if (Status status = within("shape", validate(def.shape)); !status) return status;
    return first_failure({
        require(def.type == BodyType::static_ || !has_plane(def.shape), "shape",
                "a plane can only belong to a static body"),
        require(def.type != BodyType::dynamic || is_solid(def.shape), "shape",
                "a mesh or height field can only belong to a static or kinematic body"),
    });
}

Status check_axis(const std::string& name, const JointAxis& axis) {
    const Limits& limits = axis.limits;
    return within(
        name,
        first_failure({
            require(limits.min <= limits.max && limits.min < unlimited && limits.max > -unlimited,
                    "limits", "must be two numbers, the lower one first"),
            check_range("motor.speed", axis.motor.speed, -max_velocity, max_velocity),
            require(axis.motor.max_force >= 0, "motor.max_force", "must not be negative"),
            check_range("spring.stiffness", axis.spring.stiffness, 0, max_force),
            check_range("spring.damping", axis.spring.damping, 0, max_force),
            check_range("spring.target", axis.spring.target, -1e6, 1e6),
        }));
}

struct KindCheck {
    Status operator()(const BallJoint& joint) const {
        return first_failure({
            check_axis("twist", joint.twist),
            check_axis("swing", joint.swing),
            require(joint.swing.limits.max >= 0, "swing.limits", "a cone cannot be negative"),
        });
    }
    Status operator()(const HingeJoint& joint) const { return check_axis("angle", joint.angle); }
    Status operator()(const SliderJoint& joint) const { return check_axis("travel", joint.travel); }
    Status operator()(const FixedJoint& /*joint*/) const { return {}; }
    Status operator()(const DistanceJoint& joint) const {
        return first_failure({
            check_axis("length", joint.length),
            require(joint.length.limits.max >= 0, "length.limits", "a length cannot be negative"),
        });
    }
    Status operator()(const SixAxisJoint& joint) const {
        for (int i = 0; i < 3; ++i) {
            const std::string index{'[', static_cast<char>('0' + i), ']'};
            Status status = first_failure({check_axis("linear" + index, joint.linear[i]),
                                           check_axis("angular" + index, joint.angular[i])});
            if (!status) return status;
        }
        return {};
    }
};

}  // namespace

Status first_failure(std::initializer_list<Status> checks) {
    for (const Status& status : checks) {
        if (!status) return status;
    }
    return {};
}

Status check_range(const char* field, double value, double low, double high) {
    // The bounds are also met by the floats nearest to them.
    if (value >= low - std::abs(low) * 1e-7 && value <= high + std::abs(high) * 1e-7) return {};
    if (!std::isfinite(value)) return Error{field, "must be a finite number"};
    if (low > 0 && value <= 0) return Error{field, "must be positive, not " + text(value)};
    if (low == 0 && value < 0) return Error{field, "must not be negative, not " + text(value)};
    return Error{field, "must be from " + text(low) + " to " + text(high) + ", not " + text(value)};
}

Status check_vector(const char* field, const DVec3& value, double limit) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!(std::abs(value[axis]) <= limit))
            return check_range(field, value[axis], -limit, limit);
    }
    return {};
}

Status check(const Pose& pose) {
    return first_failure({check_vector("position", pose.position, max_coordinate),
                          check_rotation("rotation", pose.rotation)});
}

Status check(const Inertia& inertia) {
    const auto moment = [](float value) { return check_range("inertia", value, 1e-18, 1e24); };
    return first_failure({moment(inertia.moments.x), moment(inertia.moments.y),
                          moment(inertia.moments.z),
                          check_rotation("inertia.rotation", inertia.rotation)});
}

Status check(const WorldDef& def) {
    const TierDef& tiers = def.tiers;
    return first_failure({
        check_range("tick_rate", def.tick_rate, 1, 1000),
        check_vector("gravity", widen(def.gravity), 1e4),
        check_range("tiers.middle_distance", tiers.middle_distance, 0, max_coordinate),
        check_range("tiers.far_distance", tiers.far_distance, tiers.middle_distance,
                    max_coordinate),
        check_range("tiers.middle_period", tiers.middle_period, 1, 16),
        check_range("tiers.far_period", tiers.far_period, tiers.middle_period, 16),
    });
}

Status check(const BodyDef& def) {
    const bool fixed = def.type == BodyType::static_;
    const char* const cannot_move = "a static body cannot move; make it kinematic";
    return first_failure({
        require(def.type <= BodyType::static_, "type", "must be dynamic, kinematic or static"),
        check_shape(def),
        check(Pose{def.position, def.rotation}),
        check_vector("velocity", widen(def.velocity), max_velocity),
        check_vector("angular_velocity", widen(def.angular_velocity), max_velocity),
        require(!fixed || def.velocity == Vec3{}, "velocity", cannot_move),
        require(!fixed || def.angular_velocity == Vec3{}, "angular_velocity", cannot_move),
        check_range("mass", def.mass, def.type == BodyType::dynamic ? 1e-9 : 0, 1e12),
        def.inertia ? check(*def.inertia) : Status{},
        check_vector("centre_of_mass", widen(def.centre_of_mass.value_or(Vec3{})), 1e6),
        check_range("friction", def.friction, 0, 1e6),
        check_range("restitution", def.restitution, 0, 1),
        check_range("linear_damping", def.linear_damping, 0, 1e6),
        check_range("angular_damping", def.angular_damping, 0, 1e6),
        check_range("max_angular_speed", def.max_angular_speed, 0, max_velocity),
        check_range("gravity_scale", def.gravity_scale, -1e3, 1e3),
        check_vector("force", widen(def.force), max_force),
        check_vector("torque", widen(def.torque), max_force),
        check_range("min_substeps", def.min_substeps, 0, 64),
    });
}

Status check(const JointDef& def) {
    return first_failure({
        require(def.a != def.b, "b", "a body cannot be joined to itself"),
        within("frame_a", check(def.frame_a)),
        within("frame_b", check(def.frame_b)),
        require(def.break_force > 0, "break_force", "must be positive"),
        require(def.break_torque > 0, "break_torque", "must be positive"),
        check_range("angle_hint", def.angle_hint, -1e7, 1e7),
        std::visit(KindCheck{}, def.kind),
    });
}

}  // namespace fulcrum::physics
