// All that a world keeps between steps. Records refer to each other by index, never by pointer,
// so a plain copy is an exact snapshot.
#pragma once

#include <vector>

#include <fulcrum/physics/shape_traits.hpp>
#include <fulcrum/physics/world.hpp>

#include "physics/broad_phase/box_tree.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/state/body_settings.hpp"
#include "physics/state/force_fields.hpp"
#include "physics/tuning.hpp"

namespace fulcrum::physics {

using tuning::contact_margin;

/// What collision needs to know of a body.
struct alignas(64) Collidable {
    Shape shape;
    Filter filter;
    float margin = contact_margin;
    BodyType type = BodyType::static_;
    bool sensor = false, ccd = false;
    bool reframed = false;  ///< Whether `centre` or `principal` sets `Motion` apart from the shape.
    bool surface_effects = false;  ///< It has a surface velocity or rolling resistance.
    Material material;
    ShapeExtent extent;
    Filter reach;    ///< Every layer and mask bit that any of its colliders has.
    Vec3 centre;     ///< m, of mass, from the shape's origin
    Quat principal;  ///< Turns the principal frame into the shape's.
};

/// What is seldom needed.
struct Body {
    Index first_pair = none, first_joint = none;
    Index pair_count = 0;
    Index obstacle_pairs = 0;  ///< Those of its pairs that are with static or kinematic bodies.
    // The definition's own figures, which a body that is not dynamic keeps but does not use.
    float mass = 1, gravity_scale = 1;
    Vec3 moments;
    Vec3 constant_force, constant_torque;
    AxisLocks lock_position, lock_rotation;
    bool alive = false, own_inertia = false, own_centre = false;
    bool contact_events = false, important = false;
    BodySettings settings;
};

/// A bit beside a count of sub-steps, by which a world is made to follow another.
inline constexpr std::uint8_t solved_directly = 0x80;

/// How a body is being stepped.
struct Activity {
    float still_time = 0;  ///< s
    float last_load = 0;   ///< m/s^2, the most that a constraint on it bore in its last step
    float mean_load = 0;   ///< Its running mean.
    float load = 0;        ///< What its sub-steps are chosen for.
    float rate = 0;        ///< Hz, the least rate of sub-steps that a blow or a taut link calls for
    float surprise = 0;    ///< m that its surface moved beyond what pairs have been charged for
    float spin = 0;        ///< m that its surface is expected to move by turning
    float box_room = -1;   ///< m that it can surely move before it leaves its box
    std::uint8_t min_substeps = 0;
    std::uint8_t steps_direct = 0;  ///< For how many more steps a blow has it solved directly.
    std::uint8_t ticks_behind = 0;
    std::uint8_t forecast_span = 0;  ///< How many ticks its `Forecast` is for.
    Tier tier = Tier::near, wanted_tier = Tier::near;
    Tiering tiering = Tiering::world;
    bool awake = false, can_sleep = true;
    bool direct = false;       ///< It was solved directly in its last step.
    bool driven = false;       ///< A constant force or torque keeps it awake.
    bool constrained = false;  ///< It had a contact or a joint in its last step.
    bool touched = false;      ///< It is listed in `State::touched`.
    bool placed = false;       ///< A call has put it somewhere since the last step.
};

/// How a body's surface is expected to move in its next step.
struct alignas(16) Forecast {
    Vec3 travel;       ///< m
    float spread = 0;  ///< m beyond `travel`, by turning and by the last step's surprise
};

struct Proxy {
    Aabb box = bounds::empty;     ///< Loose, so that it seldom has to change.
    Aabb paired = bounds::empty;  ///< The box for which it has all its pairs.
    bool moved = false;           ///< It is listed in `State::moved`.
};

/// Two bodies whose boxes overlap. Unless one is a sensor, `a` is dynamic.
struct Pair {
    std::array<Index, 2> bodies{none, none};
    std::array<Index, 2> next{none, none}, previous{none, none};  ///< In each body's list.
    Index first_contact = none;
    Index active = none;  ///< Its place in `State::active` or `State::watching`.
    CollisionCache cache;
    bool sensor = false;    ///< Body `a` is a sensor.
    bool muted = false;     ///< A joint keeps them from colliding.
    bool reported = false;  ///< A begin or an enter has been reported, and not yet its end.
    bool yields = false;    ///< In this step, kinematic body `b` passes into what it crushes.

    [[nodiscard]] int side_of(Index body) const { return bodies[0] == body ? 0 : 1; }
    [[nodiscard]] Index other(Index body) const { return bodies[1 - side_of(body)]; }
};

/// A pair with an awake body. This is all that most of them touch in a step.
struct ActivePair {
    Index a, b, pair;
    float slack;  ///< m of relative motion that its contacts, or its lack of any, are good for
};

/// The bookkeeping for a `Contact`.
struct ContactNode {
    Index pair = none, next = none;
    Index awake_contact = none;  ///< Its place in `State::awake_contacts`; `none` while asleep.
    std::uint16_t child_a = 0, child_b = 0;
    std::uint8_t count = 0;
    bool on_face_b = false;
    std::uint8_t material = 0;  ///< Among those of body b's triangles.
};

inline constexpr std::uint8_t colour_count = 32;

/// An awake contact, as an edge of the constraint graph.
struct AwakeContact {
    Index a, b, contact;
    /// No dynamic body has two contacts of one colour. `colour_count` is for when none was free.
    std::uint8_t colour;
    BodyType type_b;
    bool patch;  ///< It has more than one point.
    bool bouncy;
};

struct Joint {
    std::uint32_t generation = 0;
    std::array<Index, 2> bodies{none, none}, next{none, none};
    /// s, for travel and for angles: the damping over the stiffness of its slowest spring.
    float slide_lag = 0, turn_lag = 0;
    std::uint8_t first_axis = 0;  ///< Which of the definition's axes the solver calls x.
    bool alive = false;
    bool running = false;  ///< A motor is trying to move it.
    bool breakable = false, collide = false, transmits = false;

    [[nodiscard]] int side_of(Index body) const { return bodies[0] == body ? 0 : 1; }
    [[nodiscard]] Index other(Index body) const { return bodies[1 - side_of(body)]; }
};

/// What only a joint's definition says. The rare kinds would double its size, so are kept apart.
struct KeptJointDef {
    std::variant<BallJoint, HingeJoint, SliderJoint, FixedJoint, DistanceJoint> kind;
    bool rare = false;
    Pose frame_a, frame_b;
    float break_force = unlimited, break_torque = unlimited;
};

/// A force and a torque for the next step only.
struct Push {
    BodyId body;
    Vec3 force, torque;
    bool allows_sleep = false;
};

struct KinematicMove {
    BodyId body;
    Motion target;
};

/// A long tick is cut into equal steps. The slowest tick rate, 1 Hz, takes the most.
struct StepTiming {
    explicit StepTiming(float tick_rate)
        : per_tick(
              static_cast<unsigned>(std::max(1.0f, tuning::usual_step_rate / tick_rate + 0.5f))),
          rate(tick_rate * static_cast<float>(per_tick)),
          length(1 / rate) {}

    unsigned per_tick;
    float rate;    ///< Hz
    float length;  ///< s. A body on a slower tier takes steps that are its span times as long.
};

struct State {
    WorldDef def;
    StepTiming steps{def.tick_rate};
    std::uint64_t tick = 0;

    // By body index.
    std::vector<std::uint32_t> generations;
    std::vector<Body> bodies;
    std::vector<Collidable> collidables;
    std::vector<BodyType> types;  ///< As in `collidables`, but dense, for walks over the graph.
    std::vector<Motion> motions;
    std::vector<Dynamics> dynamics;
    std::vector<Activity> activities;
    std::vector<Forecast> forecasts;
    std::vector<Proxy> proxies;
    std::vector<std::uint32_t> colours;  ///< A bit for each colour among its awake contacts.
    std::vector<Index> free_bodies;
    std::vector<std::string> material_names;  ///< Reaches only as far as the last that had one.

    /// Until `tidy_awake`, it may be out of order, and have repeats and bodies that now sleep.
    std::vector<Index> awake;
    bool awake_untidy = false;
    std::vector<Index> touched;  ///< Changed by a call since the last step.
    std::vector<Index> moved;    ///< Their boxes have changed since pairs were last looked for.
    std::vector<Index> important;
    std::vector<DVec3> viewpoints;  ///< Where those were when this step began.
    std::vector<Push> pushes;
    std::vector<KinematicMove> kinematic_moves;
    std::vector<Stance> stances, coming_stances;
    Index reporting_bodies = 0, ccd_bodies = 0, tiered_bodies = 0, lagging_bodies = 0;
    Index surface_bodies = 0;  ///< Those with a mesh or a height field.
    Index surface_effect_bodies = 0;

    BoxTree obstacles;  ///< Static and kinematic bodies.
    BoxTree movers;     ///< Dynamic ones.
    ForceFields force_fields;

    std::vector<Pair> pairs;
    std::vector<Index> free_pairs;
    std::vector<ActivePair> active, watching;  ///< `watching` has the pairs of sensors.

    std::vector<Contact> contacts;
    std::vector<ContactNode> contact_nodes;
    std::vector<SurfaceEffect> surface_effects;  ///< By contact; empty while no body has any.
    std::vector<Index> free_contacts;
    std::vector<AwakeContact> awake_contacts;
    Index unsorted_contacts = 0;

    std::vector<Joint> joints;
    std::vector<JointRows> joint_rows;
    std::vector<JointDrives> joint_drives;  ///< Reaches only as far as the last joint that had any.
    std::vector<KeptJointDef> joint_defs;
    std::vector<JointKind> rare_kinds;  ///< Reaches only as far as the last joint of such a kind.
    std::vector<Index> free_joints;

    std::uint64_t membership_version = 0;  ///< Counts changes to the joints, and to who is awake.
    std::uint64_t contact_version = 0;     ///< Counts changes to `awake_contacts`.

    Events events, coming_events;
    std::vector<BodyId> changed;
    WorldStats last_step;

    [[nodiscard]] BodyId id_of(Index body) const {
        return body == none ? BodyId{} : BodyId{body, generations[body]};
    }
    [[nodiscard]] bool contains(BodyId id) const {
        return id.index < bodies.size() && generations[id.index] == id.generation &&
               bodies[id.index].alive;
    }
    [[nodiscard]] bool is_dynamic(Index body) const {
        return body != none && types[body] == BodyType::dynamic;
    }
    [[nodiscard]] bool uses_tiers() const {
        return def.tiers.enabled || tiered_bodies + lagging_bodies > 0;
    }
    [[nodiscard]] BoxTree& tree_of(Index body) { return is_dynamic(body) ? movers : obstacles; }

    /// `visit` may destroy the pair that it is given.
    template <class Visit>
    void for_each_pair(Index body, const Visit& visit) const {
        for (Index pair = bodies[body].first_pair; pair != none;) {
            const Index next = pairs[pair].next[pairs[pair].side_of(body)];
            visit(pair);
            pair = next;
        }
    }
    template <class Visit>
    void for_each_contact(Index pair, const Visit& visit) const {
        for (Index contact = pairs[pair].first_contact; contact != none;) {
            const Index next = contact_nodes[contact].next;
            visit(contact);
            contact = next;
        }
    }
    template <class Visit>
    void for_each_joint(Index body, const Visit& visit) const {
        for (Index joint = bodies[body].first_joint; joint != none;) {
            const Index next = joints[joint].next[joints[joint].side_of(body)];
            visit(joint);
            joint = next;
        }
    }
};

/// Where the shape stands, for a centre of mass and principal axes at `motion`.
inline Pose shape_pose(const Collidable& collidable, const Motion& motion) {
    if (!collidable.reframed) return {motion.position, motion.rotation};
    const Quat rotation = motion.rotation * conjugate(collidable.principal);
    return {motion.position - widen(rotate(rotation, collidable.centre)), rotation};
}

inline Pose shape_pose(const State& state, Index body) {
    return shape_pose(state.collidables[body], state.motions[body]);
}

/// m/s, in the world frame.
inline Vec3 surface_velocity(const State& state, Index body) {
    if (!state.collidables[body].surface_effects) return {};
    return rotate(shape_pose(state, body).rotation,
                  state.bodies[body].settings.get<&BodyDef::surface_velocity>());
}

/// Takes a freed slot, or adds one to the end of each array.
template <class First, class... Rest>
Index take_slot(std::vector<Index>& free, std::vector<First>& first, std::vector<Rest>&... rest) {
    if (free.empty()) {
        first.emplace_back();
        (rest.emplace_back(), ...);
        return static_cast<Index>(first.size() - 1);
    }
    const Index slot = free.back();
    free.pop_back();
    return slot;
}

inline Index take_body_slot(State& s) {
    return take_slot(s.free_bodies, s.generations, s.bodies, s.collidables, s.types, s.motions,
                     s.dynamics, s.activities, s.forecasts, s.proxies, s.colours);
}

inline Index take_joint_slot(State& s) {
    return take_slot(s.free_joints, s.joints, s.joint_rows, s.joint_defs);
}

template <class T>
Index size_of(const std::vector<T>& list) {
    return static_cast<Index>(list.size());
}

}  // namespace fulcrum::physics
