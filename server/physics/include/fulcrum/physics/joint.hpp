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
    float stiffness = 0;  ///< N/m or N m/rad
    float damping = 0;    ///< N s/m or N m s/rad
    float target = 0;     ///< m or rad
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

using JointKind =
    std::variant<BallJoint, HingeJoint, SliderJoint, FixedJoint, DistanceJoint, SixAxisJoint>;

struct JointDef {
    JointKind kind;
    BodyId a{};  ///< `BodyId{}` joins `b` to the world.
    BodyId b{};
    /// The joint's frame, relative to each body's shape. All coordinates are 0 where the two
    /// coincide. `World::place_joint` works them out from an anchor and an axis in the world.
    Pose frame_a{};
    Pose frame_b{};
    float break_force = unlimited;   ///< N, averaged over a tick
    float break_torque = unlimited;  ///< N m, likewise
    bool collide = false;            ///< Whether `a` and `b` still collide with each other.
    /// Where a hinge's angle or a twist starts. The poses give it only up to whole turns.
    float angle_hint = 0;
};

struct JointState {
    Vec3 travel{};  ///< m, along the frame's axes; a distance joint's length is in x
    Vec3 angles{};  ///< rad: twist or hinge angle, then the swing about y and z
    Vec3 force{};   ///< N, on `b`, world frame, averaged over the last step
    Vec3 torque{};  ///< N m, on `b` about its anchor, likewise
};

/// A frame at `anchor` whose x axis lies along `axis`, which must not be zero.
Pose joint_frame(const DVec3& anchor, Vec3 axis = {1, 0, 0});

}  // namespace fulcrum
