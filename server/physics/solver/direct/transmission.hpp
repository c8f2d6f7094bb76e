// The one coordinate of a gear or a pulley, which acts on each of its bodies along another line.
#pragma once

#include <optional>

#include "physics/solver/direct/equations.hpp"

namespace fulcrum::physics {

/// The axis that a gear turns about, or slides along.
struct Shaft {
    Vec3 axis;
    bool slides;
};

/// What gives the rate  a' + ratio b'  from the motion of b relative to a, at the point midway
/// between their anchors, which are `gap` apart. It is the push of one tooth on the other, so it
/// holds on a housing that moves. Shafts that are in line have none.
std::optional<Wrench> tooth_wrench(const Shaft& a, const Shaft& b, Vec3 gap, float ratio);

class Transmission {
public:
    Transmission(const GroupView& group, const Slot& slot);

    /// For the bodies' present poses. `group` has the velocities of the last sub-step.
    void measure(const GroupView& group);

    /// On b, about its anchor, for a unit impulse.
    [[nodiscard]] Vec3 couple() const {
        return narrow(on_b.moment) - cross(arm_b, narrow(on_b.force));
    }

    Wrench on_a, on_b;    ///< About each centre of mass, for a unit impulse.
    Vec3 arm_a, arm_b;    ///< m, to the anchors
    float value = 0;      ///< A pulley's length, or how far a gear has slipped.
    float curvature = 0;  ///< See `JointCoordinates`.

private:
    void measure_gear(const GroupView& group, const GearJoint& gear, Vec3 offset);
    void measure_pulley(const GroupView& group, const PulleyJoint& pulley);

    Slot slot_;
    ShiftRow shift_a_{}, shift_b_{};  ///< As last measured.
};

}  // namespace fulcrum::physics
