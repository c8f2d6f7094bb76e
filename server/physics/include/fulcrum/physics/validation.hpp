// Checks on what callers pass in. The bounds keep every product in the solver within a float.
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

inline constexpr double max_coordinate = 1e9;  ///< m
inline constexpr double max_velocity = 1e5;    ///< m/s or rad/s
inline constexpr double max_force = 1e18;      ///< N, N m, or their impulses

/// A quaternion within rounding of unit length is kept as it is, so that it can be read back.
inline Quat tidy_rotation(Quat q) {
    return std::abs(dot(q, q) - 1) < 1e-6f ? q : normalize(q);
}

}  // namespace fulcrum::physics
