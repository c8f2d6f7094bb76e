// The paths that sweeps follow. Their time runs from 0 at the start of a step to 1 at its end.
#pragma once

#include <vector>

#include "physics/state/state.hpp"

namespace fulcrum::physics {

struct Step;

/// A straight line and a steady turn, from some time in the step to its end.
///
/// The solver leaves only the two ends of a path. Where one bounce explains them, the course bends
/// there. Otherwise it is the chord, which need not lie along the velocity, so the two are kept
/// apart.
struct Course {
    Index body = none;
    float time = 0;
    Pose pose;            ///< At `time`, of the centre of mass and the principal axes.
    Vec3 moved, turn;     ///< m and rad, at the rate of a whole step
    Vec3 velocity, spin;  ///< m/s and rad/s, that it will leave the step with
    float bend = 0;       ///< Before this time, it moves by `moved_before` instead.
    Vec3 moved_before;
    bool round = false;  ///< Turning does not change its outline, so its rotation is left alone.

    Index version = 0;  ///< Counts its changes, which outdate the hits foreseen for it.
    Index hits = 0;     ///< How much of `tuning::max_sweep_hits` it has used.
    bool may_turn = true;
    bool listed = false;      ///< It is in `SweepMemory::redirected`.
    Index linkage = none;     ///< The lowest of the bodies that it is joined to and moves with.
    Index crushed_by = none;  ///< A kinematic body that it has no room to get away from.
    Vec3 backing;             ///< The direction in which an obstacle last pushed it.
    DVec3 backed_at;          ///< Where it was then.

    [[nodiscard]] Pose at(float when) const;
    /// Starts it afresh from where it is at `when`, straight for its end.
    void advance_to(float when);
    [[nodiscard]] bool stopped() const { return hits >= tuning::max_sweep_hits; }
    /// It waits where it is for the next step, and keeps its velocity.
    void stop() { moved = turn = {}, hits = tuning::max_sweep_hits; }
};

/// A hit that is foreseen. It stands while both courses keep their versions.
struct SweepHit {
    float time = 0;
    Index body = none, other = none;
    Index body_version = 0, other_version = 0;
    friend auto operator<=>(const SweepHit&, const SweepHit&) = default;
};

/// Where a sweep changed a body's course.
struct Corner {
    Index body = none;
    Index order = 0;
    DVec3 position;  ///< Of its centre of mass.
};

/// An impulse that a sweep gave.
struct Strike {
    Index a = none, b = none;
    DVec3 point;
    Vec3 normal;        ///< From a to b.
    float impulse = 0;  ///< N s
};

struct SweepMemory {
    std::vector<Course> courses;    ///< Those that differ from the solver's.
    std::vector<Index> course_of;   ///< By body; `none` if it has none of those.
    std::vector<SweepHit> queue;    ///< A heap, with the earliest on top.
    std::vector<Index> stretched;   ///< Their boxes in the tree cover their paths, for now.
    std::vector<Index> redirected;  ///< By the hit in hand.
    std::vector<Strike> strikes;
    std::vector<Corner> corners;  ///< By body and then in order, from a sweep until the next.
};

/// The solver's, unless a hit has changed it.
Course course_of(const Step& step, Index body);
/// Keeps a dynamic body's course, so that it can be changed. Keeping another may move it in memory.
Course& kept_course(const Step& step, Index body);
/// m. The inner radius by which the depth of dynamic body `a` in `b` is judged.
inline float swept_thickness(const Collidable& a, const Collidable& b) {
    const float own = a.extent.inner_radius;
    return b.type == BodyType::dynamic ? std::min(own, b.extent.inner_radius) : own;
}
/// What a body can reach as its centre of mass goes from `position` by `travel`.
Aabb reach_of(const Collidable& collidable, const DVec3& position, Vec3 travel);
/// The same, over a course from `now` on.
Aabb reach_of(const Collidable& collidable, const Course& course, float now);
/// The solver's course without its turn, which most fast bodies never need worked out.
Course unturned_course_of(const Step& step, Index body);

}  // namespace fulcrum::physics
