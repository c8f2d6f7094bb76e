#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <fulcrum/physics/body.hpp>
#include <fulcrum/physics/events.hpp>
#include <fulcrum/physics/executor.hpp>
#include <fulcrum/physics/joint.hpp>
#include <fulcrum/physics/query.hpp>
#include <fulcrum/physics/stance.hpp>

namespace fulcrum {

namespace physics {
struct Access;
}

/// Changes whenever the same inputs give different bits.
inline constexpr std::uint32_t engine_revision = 2;

/// Islands far from every important body are stepped less often, with a longer step.
struct TierDef {
    bool enabled = false;
    float middle_distance = 40;
    float far_distance = 100;
    std::uint8_t middle_period = 2;
    std::uint8_t far_period = 10;
};

struct WorldDef {
    float tick_rate = 60;
    Vec3 gravity{0, -9.81f, 0};
    bool contact_events = false;
    TierDef tiers{};
};

namespace model {

template <>
inline constexpr auto fields<TierDef> = table(
    "tiers", "",
    Field{"enabled", &TierDef::enabled, no_slot, "for all bodies whose `tiering` is `world`"},
    Field{"middle_distance", &TierDef::middle_distance, within(0, max_coordinate),
          "m from the nearest `important` body"},
    Field{"far_distance", &TierDef::far_distance, within(0, max_coordinate),
          "m; at least `middle_distance`"},
    Field{"middle_period", &TierDef::middle_period, within(1, 16),
          "ticks from one step to the next"},
    Field{"far_period", &TierDef::far_period, within(1, 16), "ticks; at least `middle_period`"});

template <>
inline constexpr auto fields<WorldDef> = table(
    "world", "", Field{"tick_rate", &WorldDef::tick_rate, within(1, 1000), "Hz: steps a second"},
    Field{"gravity", &WorldDef::gravity, up_to(1e4), "m/s²"},
    Field{"contact_events", &WorldDef::contact_events, any,
          "reports every contact, not only those of bodies that ask"},
    Field{"tiers", &WorldDef::tiers, by_hand | flattened,
          "steps far islands less often: `true`, or an object"});

}  // namespace model

/// How a step is carried out. Nothing here changes its outcome.
struct StepOptions {
    Executor* executor = nullptr;
    unsigned max_lanes = 0;  ///< Caps the vector width; 0 takes the best that the processor has.
};

struct WorldStats {
    std::uint32_t bodies = 0, awake_bodies = 0, joints = 0, pairs = 0, contacts = 0, islands = 0;
    std::uint32_t max_substeps = 0;  ///< The most that any island took in the last step.
    std::uint32_t lanes = 0;         ///< The vector width of the last step.
};

/// A fixed-step rigid-body world. It is a value: a copy steps exactly as the original does, and
/// assigning the copy back restores it. One thread may change it, or many may read it.
///
/// A call that fails names the argument at fault and leaves the world unchanged.
class World {
public:
    /// A world with the default definition.
    World();
    static Result<World> create(const WorldDef& def);
    World(const World& other);
    World(World&& other) noexcept;
    World& operator=(const World& other);
    World& operator=(World&& other) noexcept;
    ~World();

    /// Advances one tick. The outcome is the same, bit for bit, on any number of threads.
    void step(const StepOptions& options = {});
    /// How many steps have been taken.
    [[nodiscard]] std::uint64_t tick() const;
    /// Of the last step, and of the calls between it and the one before.
    [[nodiscard]] const Events& events() const;
    /// Every living body that was made, moved, changed, woken or put to sleep over the same span.
    [[nodiscard]] std::span<const BodyId> changed_bodies() const;
    /// Covers the whole simulation state, so its cost follows the size of the world.
    [[nodiscard]] std::uint64_t hash() const;
    /// Covers `changed_bodies`, so it is cheap enough for every tick.
    [[nodiscard]] std::uint64_t tick_hash() const;
    [[nodiscard]] WorldStats stats() const;
    [[nodiscard]] const WorldDef& def() const;
    Status set_gravity(Vec3 gravity);
    void set_contact_events(bool for_all_bodies);

    // Bodies

    Result<BodyId> create_body(const BodyDef& def);
    /// Also destroys its joints, and wakes what it touched.
    Status destroy_body(BodyId id);
    [[nodiscard]] bool contains(BodyId id) const;
    /// Every body, by index.
    [[nodiscard]] std::vector<BodyId> bodies() const;
    /// Empty once the body has been destroyed.
    [[nodiscard]] std::optional<BodyState> state(BodyId id) const;
    /// What would create the body again as it is now.
    [[nodiscard]] std::optional<BodyDef> body_def(BodyId id) const;
    /// Changes anything about a body, keeping its id and its joints. Start from `body_def`.
    Status redefine_body(BodyId id, const BodyDef& def);

    [[nodiscard]] std::optional<MassProperties> mass_properties(BodyId id) const;
    Status set_inertia(BodyId id, const Inertia& inertia);
    /// Goes back to the inertia that follows from the shape.
    Status reset_inertia(BodyId id);

    Status set_velocity(BodyId id, Vec3 velocity);
    Status set_angular_velocity(BodyId id, Vec3 angular_velocity);
    /// Puts a body of any type somewhere else, without passing through what lies between.
    Status teleport(BodyId id, const Pose& pose);
    /// Carries a kinematic body to `target` over the next step, after which it stops.
    Status move_kinematic(BodyId id, const Pose& target);
    Status wake(BodyId id);

    // Forces act on dynamic bodies, wake them unless zero, and clear after the step.

    Status add_force(BodyId id, Vec3 force, ForceMode mode = ForceMode::force,
                     Frame frame = Frame::world);
    Status add_torque(BodyId id, Vec3 torque, ForceMode mode = ForceMode::force,
                      Frame frame = Frame::world);
    /// In the body frame, `point` is measured from the shape's origin. The two modes that ignore
    /// mass act as a force or impulse of mass times `force`.
    Status add_force_at(BodyId id, Vec3 force, const DVec3& point,
                        ForceMode mode = ForceMode::force, Frame frame = Frame::world);
    Status add_radial_impulse(const RadialImpulse& blast);

    // Joints

    /// Sets both of `def`'s frames from frames in the world, at the bodies' present poses. A gear
    /// takes those of its bodies' hinges or sliders instead, which must exist.
    Status place_joint(JointDef& def, const Pose& frame_a, const Pose& frame_b) const;
    Result<JointId> create_joint(const JointDef& def);
    Status destroy_joint(JointId id);
    [[nodiscard]] std::vector<JointId> joints() const;
    [[nodiscard]] std::optional<JointDef> joint_def(JointId id) const;
    /// Changes limits, motors, springs or frames, but not the bodies. Start from `joint_def`.
    Status redefine_joint(JointId id, const JointDef& def);
    [[nodiscard]] std::optional<JointState> joint_state(JointId id) const;
    /// The joints of one body, the newest first.
    [[nodiscard]] std::vector<JointDef> joints_of(BodyId id) const;

    // For controllers

    /// Neither wakes the body nor keeps it awake. A sleeper takes no impulse, and takes the force
    /// only if something wakes it within the step.
    void exert(BodyId id, const Effort& effort);
    /// Holds for the next step. Both bodies wake if the rider is then removed or no longer driven.
    void take_stance(Stance stance);
    /// Those of the last step, in order.
    [[nodiscard]] std::span<const Stance> stances() const;
    /// In the next step, no liquid lifts or drags the body.
    void ignore_liquids(BodyId id);
    /// m/s, in the world frame. The body must exist.
    [[nodiscard]] Vec3 surface_velocity(BodyId id) const;
    /// The greatest coefficient among the contacts of two living bodies, or 0 if they have none.
    [[nodiscard]] float friction_between(BodyId a, BodyId b) const;

    // For a world that follows another, as a client's does. Its bodies are put back in place on
    // every tick, so they never show the rest or the load that the other's did.

    /// Stops a body and puts it to sleep, with all that it touches or is joined to.
    void put_to_sleep(BodyId id);
    /// How many the body's island took in the last step, plus 128 if the body was solved directly.
    /// It is 0 for a sleeper, and only a guess for a body that has woken since.
    [[nodiscard]] std::uint8_t last_substeps(BodyId id) const;
    /// Makes that the body's least, and disturbs nothing. False if it had that value already.
    bool set_min_substeps(BodyId id, std::uint8_t count);
    /// Of the centre of mass and the principal axes. These are the bits that a step works on, which
    /// the shape's pose rounds if the two frames differ. The body must exist.
    [[nodiscard]] Pose principal_pose(BodyId id) const;
    /// A teleport that loses no bit of such a pose.
    Status set_principal_pose(BodyId id, const Pose& pose);
    /// Appends, in no order, the dynamic and kinematic bodies on the layers of `mask` that a body
    /// may pass within `margin` of as it moves by `travel`. It asks only the broad phase.
    void bodies_near(BodyId id, Vec3 travel, float margin, std::uint32_t mask,
                     std::vector<BodyId>& out) const;

    // Gravity and fluids. A point is in the zones that a collider with that filter would meet.

    /// m/s^2
    [[nodiscard]] Vec3 gravity_at(const DVec3& point, Filter filter = {}) const;
    /// m/s^2 that the next step gives a body, with its `gravity_scale`.
    [[nodiscard]] Vec3 gravity_on(BodyId id) const;
    [[nodiscard]] std::optional<FluidSample> fluid_at(const DVec3& point, Filter filter = {}) const;
    /// Empty if no part of the body is in a fluid.
    [[nodiscard]] std::optional<FluidSample> fluid_on(BodyId id) const;
    /// Appends, in no order, the sensors with a fluid, gravity or wind that a body may meet within
    /// `time` seconds.
    void zones_near(BodyId id, float time, std::vector<BodyId>& out) const;

    // Queries. One with a number that is not finite, or a shape that is not valid, finds nothing.

    [[nodiscard]] std::optional<Hit> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
    [[nodiscard]] std::optional<Hit> cast_shape(const ShapeCast& cast,
                                                const QueryFilter& filter = {}) const;
    /// The bodies that overlap a convex shape or a compound of them, by index.
    [[nodiscard]] std::vector<BodyId> overlap(const Shape& shape, const Pose& pose,
                                              const QueryFilter& filter = {}) const;
    /// Appends the points at which such a shape, as `a`, is within `margin` of a body.
    void collide(const Shape& shape, const Pose& pose, float margin, const QueryFilter& filter,
                 std::vector<ContactPoint>& out) const;
    /// Appends the contact points of one body, with that body as `a`.
    void contacts(BodyId id, std::vector<ContactPoint>& out) const;

private:
    friend struct physics::Access;
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum
