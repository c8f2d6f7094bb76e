// The stored form of what the solver works on. Fields are laid out in fours, because the kernels
// load four floats from each of several records at once and transpose them into vector lanes.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include <fulcrum/physics/math.hpp>

#include "physics/tuning.hpp"

namespace fulcrum::physics {

using Index = std::uint32_t;
inline constexpr Index none = 0xffffffff;

/// Asks for memory that will be needed shortly.
inline void prefetch_line([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
    // GCC takes a function that only prefetches to have no effect, and drops the calls to it.
    asm volatile("");
#endif
}

/// The same, for a record that lies on at most two cache lines.
template <class Record>
void prefetch_record(const Record& record) {
    prefetch_line(&record);
    prefetch_line(reinterpret_cast<const char*>(&record + 1) - 1);
}

/// For such a record that will be written. It also takes its lines from any other core.
template <class Record>
void prefetch_to_write(const Record& record) {
    const char* const first = reinterpret_cast<const char*>(&record);
    for ([[maybe_unused]] const char* const byte : {first, first + sizeof record - 1}) {
#if defined(__GNUC__) && defined(__x86_64__)
        asm volatile("prefetchw %a0" : : "r"(byte));
#else
        prefetch_line(byte);
#endif
    }
}

/// A body's centre of mass and principal axes.
struct alignas(64) Motion {
    Quat rotation;
    Vec3 velocity;
    Vec3 angular_velocity;
    DVec3 position;
};
static_assert(sizeof(Motion) == 64);

/// How a body answers to forces. As it starts, it does not answer at all.
struct alignas(16) Dynamics {
    Vec3 inverse_mass;  ///< 1/kg along each world axis; 0 where locked
    float gravity_scale = 0;
    Vec3 inverse_moments;  ///< 1/(kg m^2), about the principal axes
    float max_angular_speed = 1e9f;
    Vec3 force;
    float linear_damping = 0;
    Vec3 torque;
    float angular_damping = 0;
    Vec3 turn_freedom{1, 1, 1};  ///< 0 about each world axis that is locked
    /// The inverse inertia, if it and the mass are the same in every direction; otherwise -1.
    float uniform_inertia = 0;
};

/// The separation of a point that a manifold does not have. It is too far to ever push.
inline constexpr float absent = 1e6f;

/// A manifold's points lie on its rim. With the load spread evenly, as over a disc, each resists a
/// twist with this share of mu N r.
inline constexpr float twist_arm_share = 2.0f / 3;

/// A manifold, in world axes. One of a single point uses only the first cache line.
struct alignas(64) Contact {
    Vec3 normal;  ///< From body a to body b.
    float friction = 0;
    Vec3 arm_a;  ///< m, from a's centre of mass to the centre of the patch
    float restitution = 0;
    Vec3 arm_b;
    float separation_or_twist = 0;  ///< m for a single point; else the friction torque, N m
    Vec3 force;                     ///< N on b in the last sub-step, friction included
    float impulse = 0;              ///< N s along the normal, over the last step

    std::array<float, 4> x{}, y{};  ///< m, from the centre, along the tangent and the bitangent
    std::array<float, 4> separation{};
    std::array<float, 4> normal_force{};
};
static_assert(sizeof(Contact) == 128);

/// What a conveyor, or rolling resistance, adds to a contact.
struct alignas(32) SurfaceEffect {
    Vec3 slip;              ///< m/s, of b's surface past a's while both bodies stand still
    float rolling_arm = 0;  ///< m: the most torque against turning, over the normal force
    Vec3 rolling_torque;    ///< N m on b in the last sub-step
    float padding = 0;
};

constexpr float select(bool condition, float when_true, float when_false) {
    return condition ? when_true : when_false;
}

/// The tangent that a contact's points are measured along; the bitangent is normal x tangent.
/// From Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
template <class T>
Vector3<T> tangent_of(const Vector3<T>& normal) {
    const T sign = select(normal.z >= T(0), T(1), T(-1));
    const T k = normal.x / (sign + normal.z);
    return {T(1) - sign * normal.x * k, -(sign * normal.y * k), -(sign * normal.x)};
}

/// A contact's arm, after the part of a small turn that is about its normal.
inline Vec3 turned_arm(const Vec3& arm, const Vec3& normal, const Vec3& turn) {
    const float about = dot(turn, normal), most = tuning::max_arm_turn;
    const float angle = about < -most ? -most : about > most ? most : about;
    const Vec3 across = cross(normal, arm) * angle;
    return arm + across + cross(normal, across) * (angle * 2 / 3);
}

/// Limits, motor and spring on one of a joint's coordinates.
struct alignas(16) JointDrive {
    float min = 0, max = 0, speed = 0, max_force = 0;
    float stiffness = 0, damping = 0, target = 0, used = 0;
    float lower_force = 0, upper_force = 0, motor_force = 0, spring_force = 0;
};

inline constexpr int joint_axes = 6;
inline constexpr float no_lock = std::numeric_limits<float>::infinity();

using JointDrives = std::array<JointDrive, joint_axes>;

/// What a joint's three linear coordinates measure.
namespace linear_mode {
inline constexpr float point = 0;     ///< The gap between the anchors, in world axes.
inline constexpr float frame = 1;     ///< The same gap, in the axes of a's frame.
inline constexpr float distance = 2;  ///< Its length, in the first coordinate.
}  // namespace linear_mode

/// Every kind of joint, as six coordinates that are each locked, driven or free: three of travel,
/// then twist about x and swing about y and z.
struct alignas(64) JointRows {
    Vec3 anchor_a;  ///< m, from the centre of mass, in the principal frame
    float mode = linear_mode::point;
    Vec3 anchor_b;
    float cone = 0;  ///< 1 if the swings are the whole swing angle, and the way round the cone.
    Quat frame_a, frame_b;

    struct Axis {
        float lock = no_lock;  ///< m or rad, where it is locked
        float force = 0;       ///< N or N m, that the lock needed in the last sub-step
    };
    std::array<Axis, joint_axes> axes{};

    Vec3 force;       ///< N on b, averaged over the last step
    float twist = 0;  ///< rad, with whole turns counted; or a gear's slip
    Vec3 torque;      ///< N m on b about its anchor, likewise
    float padding = 0;

    Index body_a = none, body_b = none;
    std::uint8_t driven_axes = 0;  ///< A bit for each drive in use.
    bool angular = false;          ///< Whether any angle is locked or driven.
    /// A gear or a pulley. Its one coordinate is the first, and only an assembly can solve it.
    bool transmits = false;
    DVec3 world_anchor;  ///< Stands in for a's centre of mass when a is the world.
    /// N s and N m s: its ratings, held for a tick.
    float break_impulse = no_lock, break_couple = no_lock;
};
static_assert(sizeof(JointRows) == 192);

}  // namespace fulcrum::physics
