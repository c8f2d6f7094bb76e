#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum {

/// Names a body. The generation makes a stale handle miss instead of finding its slot's next owner.
/// Indices are dense: a new world issues 0, 1, 2 and so on, and freed ones are used again.
struct BodyId {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< Never issued as 0, so `BodyId{}` names nothing.
    friend auto operator<=>(BodyId, BodyId) = default;
};

enum class BodyType : std::uint8_t { dynamic, kinematic, static_ };

/// How often a body is stepped.
enum class Tier : std::uint8_t { near, middle, far };

/// Whether a body may be stepped less often when it is far from every important body.
enum class Tiering : std::uint8_t {
    world,  ///< As `WorldDef::tiers` says.
    on,
    off,
};

/// World axes along or about which a body may not move.
struct AxisLocks {
    bool x = false, y = false, z = false;
    friend bool operator==(AxisLocks, AxisLocks) = default;
};

/// An inertia tensor about the centre of mass, in the body frame.
struct Inertia {
    Vec3 moments{1, 1, 1};  ///< kg m^2, about the principal axes
    Quat rotation{};        ///< Turns the principal frame into the body frame.

    /// Refuses a matrix that is not symmetric and positive definite.
    static Result<Inertia> from_matrix(const Mat3& tensor);
    [[nodiscard]] Mat3 matrix() const;
};

struct BodyDef {
    BodyType type = BodyType::dynamic;
    Shape shape;
    DVec3 position{};  ///< m, of the shape's origin
    Quat rotation{};
    Vec3 velocity{};                     ///< m/s, of the centre of mass, world frame
    Vec3 angular_velocity{};             ///< rad/s, world frame
    float mass = 1;                      ///< kg
    std::optional<Inertia> inertia;      ///< From the shape, if empty.
    std::optional<Vec3> centre_of_mass;  ///< m, from the shape's origin; the shape's own if empty
    float friction = 0.5f;  ///< Coulomb's; a pair that names no rule takes the geometric mean.
    float restitution = 0;  ///< Impacts under 1 m/s do not bounce.
    Combine restitution_combine = Combine::unspecified;
    Combine friction_combine = Combine::unspecified;
    Filter filter{};
    float linear_damping = 0;       ///< 1/s; speed decays as exp(-damping t)
    float angular_damping = 0;      ///< 1/s
    float max_angular_speed = 100;  ///< rad/s
    float gravity_scale = 1;
    AxisLocks lock_position{};
    AxisLocks lock_rotation{};
    Vec3 force{};                   ///< N, world frame, applied every tick; keeps the body awake
    Vec3 torque{};                  ///< N m, likewise
    std::uint8_t min_substeps = 0;  ///< The least that its island takes in a tick, up to 64.
    bool can_sleep = true;
    bool asleep = false;          ///< Starts asleep, if it can.
    bool ccd = false;             ///< Is swept against dynamic bodies too.
    bool sensor = false;          ///< Reports what overlaps it, and collides with nothing.
    bool contact_events = false;  ///< Reports its contacts even if the world does not report all.
    bool important = false;       ///< Distance from such bodies sets the update tier of the others.
    Tiering tiering = Tiering::world;
};

struct BodyState {
    DVec3 position{};  ///< m, of the shape's origin
    Quat rotation{};
    Vec3 velocity{};          ///< m/s, of the centre of mass, world frame
    Vec3 angular_velocity{};  ///< rad/s, world frame
    bool asleep = false;      ///< Never true of a static body.
    Tier tier = Tier::near;
    std::uint8_t ticks_behind = 0;  ///< Time that a body on a slower tier has yet to make up.
};

struct MassProperties {
    float mass = 0;         ///< kg
    Vec3 centre_of_mass{};  ///< m, from the shape's origin, body frame
    Inertia inertia{};
};

/// Unity's four modes. With F for the vector, the velocity changes by:
enum class ForceMode : std::uint8_t {
    force,            ///< F dt / m, over the next step
    acceleration,     ///< F dt, over the next step
    impulse,          ///< F / m, at once
    velocity_change,  ///< F, at once
};

enum class Frame : std::uint8_t { world, body };

/// An explosion: pushes each dynamic body away from `centre`, at its nearest point.
struct RadialImpulse {
    DVec3 centre{};
    float radius = 1;     ///< m
    float impulse = 0;    ///< N s at the centre; negative pulls
    bool falloff = true;  ///< Fades linearly to nothing at `radius`.
    ForceMode mode = ForceMode::impulse;
    std::uint32_t mask = 0xffffffff;  ///< The layers that it reaches.
};

}  // namespace fulcrum
