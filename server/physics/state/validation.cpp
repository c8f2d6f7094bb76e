#include <fulcrum/physics/validation.hpp>

#include <fulcrum/base/number_text.hpp>
#include <fulcrum/physics/shape_traits.hpp>

#include "physics/shapes/surfaces.hpp"

namespace fulcrum::physics {
namespace {

Status require(bool holds, const char* field, const char* cause) {
    return holds ? Status{} : Error{field, cause};
}

Status check_shape(const BodyDef& def) {
    if (Status status = inside("shape", validate(def.shape)); !status) return status;
    return first_failure({
        require(def.type == BodyType::static_ || !has_plane(def.shape), "shape",
                "a plane can only belong to a static body"),
        require(def.type != BodyType::dynamic || is_solid(def.shape), "shape",
                "a mesh or height field can only belong to a static or kinematic body"),
    });
}

Status check_zone(const BodyDef& def) {
    if (!def.is_zone()) return {};
    const char* const field = def.fluid ? "fluid" : def.gravity ? "gravity" : "wind";
    const GravityZone plain, zone = def.gravity.value_or(plain);
    const bool has_centre = zone.centre != plain.centre || zone.strength != plain.strength ||
                            zone.unit_distance != plain.unit_distance;
    return first_failure({
        require(def.sensor, field, "only a sensor can have this; set `sensor` to true"),
        require(!has_triangles(def.shape), field,
                "a mesh or height field has no inside; use convex shapes or a plane, or give the "
                "mesh `max_hulls`"),
        require(!def.fluid || !def.wind, "wind", "a sensor is full of fluid or of air, not both"),
        require(!zone.acceleration || !has_centre, "gravity.acceleration",
                "has one direction, so it takes no `centre`, `strength` or `unit_distance`"),
    });
}

/// As `check_value`, but with no `Status` for a number, which is most of what a body has.
template <class T>
bool is_valid(const T& value, model::Range range) {
    if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, DVec3>) {
        return is_valid(value.x, range) && is_valid(value.y, range) && is_valid(value.z, range);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return static_cast<double>(value) >= range.min && static_cast<double>(value) <= range.max;
    } else if constexpr (model::Optional<T>) {
        return !value || is_valid(*value, range);
    } else {
        return std::is_enum_v<T> || static_cast<bool>(check_value(value, range));
    }
}

struct JointRelations {
    Status operator()(const Limits& limits) const {
        return require(
            limits.min <= limits.max && limits.min < unlimited && limits.max > -unlimited, "",
            "must be two numbers, the lower one first");
    }
    Status operator()(const BallJoint& joint) const {
        return require(joint.swing.limits.max >= 0, "swing.limits", "a cone cannot be negative");
    }
    Status operator()(const DistanceJoint& joint) const {
        return require(joint.length.limits.max >= 0, "length.limits",
                       "a length cannot be negative");
    }
    Status operator()(const GearJoint& joint) const {
        return require(std::abs(joint.ratio) >= 1e-4f, "ratio", "must be at least 0.0001 from 0");
    }
    Status operator()(const PulleyJoint& joint) const {
        return require(joint.length.limits.max > 0, "length.limits", "a length must be positive");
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
    // So high a bound only keeps the arithmetic safe, and would distract from a wrong sign.
    const bool is_open = high >= max_velocity;
    if (is_open && low > 0 && value <= 0)
        return Error{field, "must be positive, not " + number_text(value)};
    if (is_open && low == 0 && value < 0)
        return Error{field, "must not be negative, and is " + number_text(value)};
    return Error{field, "must be from " + number_text(low) + " to " + number_text(high) + ", not " +
                            number_text(value)};
}

Status check_vector(const char* field, const DVec3& value, double limit) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!(std::abs(value[axis]) <= limit))
            return check_range(field, value[axis], -limit, limit);
    }
    return {};
}

Status check_rotation(const char* field, Quat rotation) {
    const float squared = dot(rotation, rotation);
    return require(squared > 1e-12f && squared < 1e12f, field,
                   "must be a quaternion of finite numbers, not all zero");
}

Status inside(std::string_view parent, const Status& status) {
    if (status) return {};
    const auto& [field, cause] = status.error();
    const bool joined = parent.empty() || field.empty() || field.starts_with('[');
    return Error{std::string(parent) + (joined ? "" : ".") + field, cause};
}

Status check(const Pose& pose) {
    return check_fields(pose);
}

Status check(const Inertia& inertia) {
    const Status status = check_fields(inertia);
    if (!status && status.error().field == "moments") return Error{"inertia", status.error().cause};
    return inside("inertia", status);
}

Status check(const WorldDef& def) {
    return check_fields(def, [](const TierDef& tiers) {
        return first_failure({
            check_range("far_distance", tiers.far_distance, tiers.middle_distance, max_coordinate),
            check_range("far_period", tiers.far_period, tiers.middle_period, 16),
        });
    });
}

Status check(const BodyDef& def) {
    if (def.type > BodyType::static_) return Error{"type", "must be dynamic, kinematic or static"};
    if (Status status = check_shape(def); !status) return status;
    if (def.type == BodyType::dynamic) {
        if (Status status = check_range("mass", def.mass, 1e-9, 1e12); !status) return status;
    }
    if (Status status = def.inertia ? check(*def.inertia) : Status{}; !status) return status;
    const bool valid = model::fields<BodyDef>.with_rows(
        [&](const auto&... row) { return (is_valid(def.*row.member, row.range) && ...); });
    if (Status status = valid ? Status{} : check_fields(def); !status) return status;
    if (Status status = check_name("material", def.material); !status) return status;
    if (Status status = check_zone(def); !status) return status;
    if (def.type != BodyType::static_) return {};
    const char* const cannot_move = "a static body cannot move; make it kinematic";
    return first_failure(
        {require(def.velocity == Vec3{}, "velocity", cannot_move),
         require(def.angular_velocity == Vec3{}, "angular_velocity", cannot_move)});
}

Status check(const JointDef& def) {
    return first_failure({
        require(def.a != def.b, "b", "a body cannot be joined to itself"),
        check_fields(def),
        std::visit([](const auto& kind) { return check_fields(kind, JointRelations{}); }, def.kind),
    });
}

}  // namespace fulcrum::physics
