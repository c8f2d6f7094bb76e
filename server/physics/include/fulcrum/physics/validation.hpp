// Checks on what callers pass in.
#pragma once

#include <initializer_list>

#include <fulcrum/physics/world.hpp>

namespace fulcrum::physics {

Status check(const WorldDef& def);
Status check(const BodyDef& def);
Status check(const Inertia& inertia);
/// All but whether its bodies exist.
Status check(const JointDef& def);
Status check(const Pose& pose);

Status check_range(const char* field, double value, double low, double high);
/// Each component must lie within plus or minus `limit`.
Status check_vector(const char* field, const DVec3& value, double limit);
Status first_failure(std::initializer_list<Status> checks);

Status check_rotation(const char* field, Quat rotation);
/// Puts `parent` in front of the error's field.
Status inside(std::string_view parent, const Status& status);

using model::max_coordinate;
using model::max_force;
using model::max_velocity;

template <model::Described T, class Relations = std::nullptr_t>
Status check_fields(const T& value, const Relations& relations = {});

/// The error's field is relative to the value.
template <class T, class Relations = std::nullptr_t>
Status check_value(const T& value, model::Range range, const Relations& relations = {}) {
    if constexpr (model::Optional<T>) {
        if (value) return check_value(*value, range, relations);
    } else if constexpr (model::Described<T>) {
        return check_fields(value, relations);
    } else if constexpr (model::List<T>) {
        if (!check_range("", static_cast<double>(value.size()), range.min, range.max)) {
            return Error{"", "must hold from " + std::to_string(static_cast<int>(range.min)) +
                                 " to " + std::to_string(static_cast<int>(range.max))};
        }
        for (std::size_t i = 0; i < value.size(); ++i) {
            const Status status = check_value(value[i], {}, relations);
            if (!status) return inside('[' + std::to_string(i) + ']', status);
        }
    } else if constexpr (std::is_same_v<T, Quat>) {
        return check_rotation("", value);
    } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, DVec3>) {
        for (int axis = 0; axis < 3; ++axis) {
            if (Status status = check_value(value[axis], range); !status) return status;
        }
    } else if constexpr (std::is_arithmetic_v<T>) {
        const auto number = static_cast<double>(value);
        if (range.is_bounded() && !(number >= range.min && number <= range.max)) {
            return check_range("", number, range.min, range.max);
        }
    }
    return {};
}

/// Holds a struct and all that is in it to their tables. What a range cannot say is left to
/// `relations`, which is called with each struct that it can take.
template <model::Described T, class Relations>
Status check_fields(const T& value, const Relations& relations) {
    Status first;
    model::for_each_field<T>([&]<class Row>(const Row& row) {
        const Status status = check_value(value.*row.member, row.range, relations);
        if (!status && first) first = inside(Row::is(model::inlined) ? "" : row.name, status);
    });
    if constexpr (std::is_invocable_v<Relations, T>) {
        if (first) return relations(value);
    }
    return first;
}

/// A quaternion within rounding of unit length is kept as it is, so that it can be read back.
inline Quat tidy_rotation(Quat q) {
    return std::abs(dot(q, q) - 1) < 1e-6f ? q : normalize(q);
}

}  // namespace fulcrum::physics
