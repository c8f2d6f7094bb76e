#pragma once

#include <array>
#include <limits>
#include <variant>

#include <fulcrum/physics/body.hpp>

namespace fulcrum {

struct JointId {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< Never issued as 0, so `JointId{}` names nothing.
    friend auto operator<=>(JointId, JointId) = default;
};

inline constexpr float unlimited = std::numeric_limits<float>::infinity();

/// The range of a coordinate, in m or rad. Equal bounds lock it.
struct Limits {
    float min = -unlimited;
    float max = unlimited;
};

/// Drives a coordinate at `speed` (m/s or rad/s) with at most `max_force` (N or N m).
struct Motor {
    float speed = 0;
    float max_force = 0;  ///< 0 turns it off.
};

/// Pulls a coordinate x with the force: stiffness (target - x) - damping dx/dt.
struct Spring {
    float stiffness = 0;
    float damping = 0;
    float target = 0;
};

/// One way in which `b` can move relative to `a`.
struct JointAxis {
    Limits limits{};
    Motor motor{};
    Spring spring{};
};

inline constexpr JointAxis locked_axis{.limits = {0, 0}};

/// Holds the anchors together. Twist is about the frames' x axis, and swing is away from it.
struct BallJoint {
    JointAxis twist{};
    JointAxis swing{};  ///< `limits.max` is the half angle of the cone.
};

/// Turns about the frames' x axis. The angle counts whole turns.
struct HingeJoint {
    JointAxis angle{};
};

/// Slides along the frames' x axis.
struct SliderJoint {
    JointAxis travel{};
};

struct FixedJoint {};

/// Acts on the distance between the anchors: equal limits make a rod, an upper limit a rope.
struct DistanceJoint {
    JointAxis length{};
};

/// Travel along the x, y and z axes of `a`'s frame; then twist about x, and swing about y and z.
struct SixAxisJoint {
    std::array<JointAxis, 3> linear{locked_axis, locked_axis, locked_axis};
    std::array<JointAxis, 3> angular{locked_axis, locked_axis, locked_axis};
};

/// Ties the motion of `a` about its frame's x axis to that of `b`: a + ratio b stays the same.
/// `World::place_joint` takes the frames, and whether each slides, from the bodies' own joints.
struct GearJoint {
    float ratio = 1;
    bool a_slides = false, b_slides = false;  ///< Along the axis, as a rack does.
};

/// A rope from each anchor to its wheel. Its length is that on a's side, plus `ratio` times b's.
struct PulleyJoint {
    JointAxis length{};
    float ratio = 1;
    DVec3 wheel_a{}, wheel_b{};  ///< m; they are fixed in the world
};

using JointKind = std::variant<BallJoint, HingeJoint, SliderJoint, FixedJoint, DistanceJoint,
                               SixAxisJoint, GearJoint, PulleyJoint>;

struct JointDef {
    JointKind kind;
    BodyId a{};  ///< `BodyId{}` joins `b` to the world.
    BodyId b{};
    /// The joint's frame, relative to each body's shape. All coordinates are 0 where the two
    /// coincide. `World::place_joint` works them out from an anchor and an axis in the world.
    Pose frame_a{};
    Pose frame_b{};
    float break_force = unlimited;
    float break_torque = unlimited;
    bool collide = false;
    /// Where a hinge's angle or a twist starts. The poses give it only up to whole turns.
    float angle_hint = 0;
};

struct JointState {
    Vec3 travel{};  ///< m, along the frame's axes; a distance joint's or pulley's length is in x
    Vec3 angles{};  ///< rad: twist, hinge angle or a gear's slip, then the swing about y and z
    Vec3 force{};   ///< N, on `b`, world frame, averaged over the last step
    Vec3 torque{};  ///< N m, on `b` about its anchor, likewise
};

/// A frame at `anchor` whose x axis lies along `axis`, which must not be zero.
Pose joint_frame(const DVec3& anchor, Vec3 axis = {1, 0, 0});

namespace model {

template <>
inline constexpr auto fields<Limits> =
    table("limits", "", Field{"min", &Limits::min, no_key}, Field{"max", &Limits::max, no_key});

template <>
inline constexpr auto fields<Motor> =
    table("motor", "", Field{"speed", &Motor::speed, up_to(max_velocity), "m/s or rad/s"},
          // For an angle its key is `max_torque`.
          Field{"max_force", &Motor::max_force, non_negative | no_key});

template <>
inline constexpr auto fields<Spring> = table(
    "spring", "", Field{"stiffness", &Spring::stiffness, within(0, max_force), "N/m or N m/rad"},
    Field{"damping", &Spring::damping, within(0, max_force), "N s/m or N m s/rad"},
    Field{"target", &Spring::target, up_to(1e6), "m or rad"});

// The keys of the kinds depend on whether an axis is a length or an angle.
template <>
inline constexpr auto fields<JointAxis> =
    table("axis", "", Field{"limits", &JointAxis::limits, no_key},
          Field{"motor", &JointAxis::motor, no_key}, Field{"spring", &JointAxis::spring, no_key});
template <>
inline constexpr auto fields<BallJoint> =
    table("ball", "", Field{"twist", &BallJoint::twist, no_key},
          Field{"swing", &BallJoint::swing, no_key});
template <>
inline constexpr auto fields<HingeJoint> =
    table("hinge", "", Field{"angle", &HingeJoint::angle, no_key});
template <>
inline constexpr auto fields<SliderJoint> =
    table("slider", "", Field{"travel", &SliderJoint::travel, no_key});
template <>
inline constexpr auto fields<FixedJoint> = table("fixed", "");
template <>
inline constexpr auto fields<DistanceJoint> =
    table("distance", "a rod, a rope or a spring", Field{"length", &DistanceJoint::length, no_key});
template <>
inline constexpr auto fields<SixAxisJoint> =
    table("six_axis", "", Field{"linear", &SixAxisJoint::linear, no_key},
          Field{"angular", &SixAxisJoint::angular, no_key});
template <>
inline constexpr auto fields<GearJoint> =
    table("gear", "", Field{"ratio", &GearJoint::ratio, up_to(1e4) | no_key},
          Field{"a_slides", &GearJoint::a_slides, no_key},
          Field{"b_slides", &GearJoint::b_slides, no_key});
template <>
inline constexpr auto fields<PulleyJoint> =
    table("pulley", "", Field{"length", &PulleyJoint::length, no_key},
          Field{"ratio", &PulleyJoint::ratio, within(1e-3, 1e3) | no_key},
          Field{"wheel_a", &PulleyJoint::wheel_a, up_to(max_coordinate) | no_key},
          Field{"wheel_b", &PulleyJoint::wheel_b, up_to(max_coordinate) | no_key});

template <>
inline constexpr auto fields<JointDef> = table(
    "joint", "", Field{"kind", &JointDef::kind, no_key | no_slot}, Field{"a", &JointDef::a, no_key},
    Field{"b", &JointDef::b, no_key}, Field{"frame_a", &JointDef::frame_a, no_key},
    Field{"frame_b", &JointDef::frame_b, no_key},
    Field{"break_force", &JointDef::break_force, positive | no_slot,
          "N, averaged over a tick, above which the joint breaks"},
    Field{"break_torque", &JointDef::break_torque, positive | no_slot, "N m; as `break_force`"},
    Field{"collide", &JointDef::collide, any,
          "whether the two bodies still collide with each other"},
    Field{"angle_hint", &JointDef::angle_hint, up_to(1e7) | no_key});

}  // namespace model

}  // namespace fulcrum
