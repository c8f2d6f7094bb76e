#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include <fulcrum/physics/shape.hpp>
#include <fulcrum/physics/zone.hpp>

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

/// Its table, below, gives each member's unit, range and meaning.
struct BodyDef {
    BodyType type = BodyType::dynamic;
    Shape shape;
    DVec3 position{};
    Quat rotation{};
    Vec3 velocity{};
    Vec3 angular_velocity{};
    float mass = 1;
    std::optional<Inertia> inertia;
    std::optional<Vec3> centre_of_mass;
    float friction = 0.5f;
    float restitution = 0;
    Combine restitution_combine = Combine::unspecified;
    Combine friction_combine = Combine::unspecified;
    Filter filter{};
    float linear_damping = 0;
    float angular_damping = 0;
    float max_angular_speed = 100;
    float gravity_scale = 1;
    AxisLocks lock_position{};
    AxisLocks lock_rotation{};
    Vec3 force{};
    Vec3 torque{};
    std::uint8_t min_substeps = 0;
    bool can_sleep = true;
    bool asleep = false;
    bool ccd = false;
    bool sensor = false;
    bool contact_events = false;
    bool important = false;
    Tiering tiering = Tiering::world;
    Vec3 surface_velocity{};
    float rolling_resistance = 0;
    std::string material{};
    std::optional<Fluid> fluid{};
    std::optional<GravityZone> gravity{};
    std::optional<Wind> wind{};

    [[nodiscard]] bool is_zone() const { return fluid || gravity || wind; }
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
    float radius = 1;
    float impulse = 0;
    bool falloff = true;
    ForceMode mode = ForceMode::impulse;
    std::uint32_t mask = 0xffffffff;
};

namespace model {

template <>
inline constexpr auto words<BodyType> = spelt("dynamic", "kinematic", "static");
template <>
inline constexpr auto words<Tiering> = spelt("world", "on", "off");
template <>
inline constexpr auto words<ForceMode> =
    spelt("force", "acceleration", "impulse", "velocity_change");
template <>
inline constexpr auto words<Frame> = spelt("world", "body");

template <>
inline constexpr auto fields<Inertia> =
    table("inertia", "",
          Field{"moments", &Inertia::moments, within(1e-18, 1e24) | required,
                "kg m², about the principal axes"},
          Field{"rotation", &Inertia::rotation, any, "turns the principal frame into the body's"});

template <>
inline constexpr auto fields<BodyDef> = table(
    "body", "",
    Field{"shape", &BodyDef::shape, required | by_hand | no_slot, "its solid or its surface"},
    Field{"type", &BodyDef::type, shown,
          "`dynamic` bodies obey forces, `kinematic` ones keep their velocity, `static` ones stay"},
    Field{"position", &BodyDef::position, up_to(max_coordinate), "m, of the shape's origin"},
    Field{"rotation", &BodyDef::rotation, any, "scaled to length 1"},
    Field{"velocity", &BodyDef::velocity, up_to(max_velocity),
          "m/s, of the centre of mass, world frame"},
    Field{"angular_velocity", &BodyDef::angular_velocity, up_to(max_velocity),
          "rad/s, world frame"},
    Field{"mass", &BodyDef::mass, within(0, 1e12) | by_hand | shown,
          "kg; a dynamic body's cannot be 0"},
    Field{"inertia", &BodyDef::inertia, any,
          "kg m², about the centre of mass, in the body frame: three principal moments, a "
          "symmetric 3 × 3 matrix, or `moments` and `rotation`. By default the shape's, at uniform "
          "density"},
    Field{"centre_of_mass", &BodyDef::centre_of_mass, up_to(1e6),
          "m, from the shape's origin. By default the shape's"},
    friction_row<BodyDef>, friction_combine_row<BodyDef>, restitution_row<BodyDef>,
    restitution_combine_row<BodyDef>,
    Field{"rolling_resistance", &BodyDef::rolling_resistance, within(0, 10) | kept | shown,
          "the most torque against rolling and spinning, over the normal force and the radius; a "
          "pair takes the greater"},
    Field{"surface_velocity", &BodyDef::surface_velocity, up_to(1e3) | kept | shown,
          "m/s, body frame, at which its surface slides along while the body stays, as a "
          "conveyor's does"},
    Field{"filter", &BodyDef::filter, inlined},
    Field{"linear_damping", &BodyDef::linear_damping, within(0, 1e6) | kept,
          "1/s; speed decays as exp(−damping × t)"},
    Field{"angular_damping", &BodyDef::angular_damping, within(0, 1e6) | kept,
          "1/s; the same for spin"},
    Field{"max_angular_speed", &BodyDef::max_angular_speed, within(0, max_velocity) | kept,
          "rad/s"},
    Field{"gravity_scale", &BodyDef::gravity_scale, up_to(1e3), "multiplies gravity"},
    Field{"lock_position", &BodyDef::lock_position, any,
          "world axes along which it cannot move; `true` is all"},
    Field{"lock_rotation", &BodyDef::lock_rotation, any,
          "world axes about which it cannot turn; `true` is all"},
    Field{"force", &BodyDef::force, up_to(max_force),
          "N, world frame, applied every tick; it keeps the body awake"},
    Field{"torque", &BodyDef::torque, up_to(max_force), "N m; as `force`"},
    Field{"can_sleep", &BodyDef::can_sleep, kept, "whether it may sleep at rest"},
    Field{"asleep", &BodyDef::asleep, any, "starts asleep, if it can"},
    Field{"ccd", &BodyDef::ccd, any,
          "sweeps it against dynamic bodies, as well as static and kinematic ones"},
    Field{"min_substeps", &BodyDef::min_substeps, within(0, 64),
          "the least that its island takes in a step"},
    Field{"sensor", &BodyDef::sensor, shown, "reports what overlaps it, and collides with nothing"},
    Field{"contact_events", &BodyDef::contact_events, any, "reports its contacts"},
    Field{"important", &BodyDef::important, any,
          "distance from such bodies sets the update tier of the others"},
    Field{"tiering", &BodyDef::tiering, any,
          "`on` or `off` overrides the scene's `tiers` for this body"},
    Field{"material", &BodyDef::material, shown,
          "a name for what it is made of, which casts and contacts report"},
    Field{"fluid", &BodyDef::fluid, shown, "fills a sensor, so that bodies float or sink in it"},
    Field{"gravity", &BodyDef::gravity, shown, "gives a sensor its own gravity"},
    Field{"wind", &BodyDef::wind, shown, "fills a sensor with air, which drags bodies along"});

template <>
inline constexpr auto fields<RadialImpulse> = table(
    "blast", "", Field{"centre", &RadialImpulse::centre, up_to(max_coordinate) | required, "m"},
    Field{"radius", &RadialImpulse::radius, within(1e-3, 1e6) | required, "m"},
    Field{"impulse", &RadialImpulse::impulse, up_to(max_force) | required,
          "N s at the centre; negative pulls"},
    Field{"falloff", &RadialImpulse::falloff, any, "fades linearly to nothing at `radius`"},
    Field{"mode", &RadialImpulse::mode, any, "what `impulse` is"},
    Field{"mask", &RadialImpulse::mask, layer_list, "the layers that it reaches"});

}  // namespace model

}  // namespace fulcrum
