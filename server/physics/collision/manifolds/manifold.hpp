// Turns the gap between two convex pieces into a patch of contact.
#pragma once

#include "physics/collision/manifolds/outline.hpp"

namespace fulcrum::inline geometry {

using physics::Manifold;
using physics::ManifoldPoint;

using PointList = FixedList<ManifoldPoint, 2 * max_face_corners + 1>;

/// A normal that deviates from a face's by less than this counts as the face's: 0.03 degrees.
inline constexpr float on_face_deviation = 2.5e-7f;

/// m; a corner this far outside a face still counts as on it, so that equal faces keep their
/// corners from tick to tick.
inline float clipping_slack(const Convex& a, const Convex& b) {
    return lesser(2e-3f * lesser(a.inner, b.inner), 1e-3f);
}

/// Sets the points of a manifold that has its normal: the deepest, and up to three more that add
/// most to the area. A point that is `slack` short of touching counts for half.
void choose_spanning_points(const PointList& points, float slack, Manifold& out);
/// The same for one flat face, but takes all of the points if they fit.
void choose_points(const PointList& points, Manifold& out);

/// Sets all but the time and the children. The gap must be no more than `margin`.
void build_manifold(const Convex& a, const Convex& b, const Gap& gap, float margin, Manifold& out);

/// The same, with the normal of a face of `a` whatever the gap's. There may be no points.
/// `vertex_b` is the vertex of `b` that lies lowest.
void build_face_manifold(const Convex& a, const Facing& face, const Convex& b,
                         std::uint32_t vertex_b, float margin, Manifold& out);

/// How far `b` will move, and how near counts as contact.
struct Approach {
    Vec3 travel;       ///< m; zero if it is within the margin, and so needs no sweep
    float margin = 0;  ///< m

    static Approach of(Vec3 travel, float margin) {
        return {length_squared(travel) > margin * margin ? travel : Vec3{}, margin};
    }
    /// m; pieces that are farther apart than this have no contact.
    [[nodiscard]] float range() const { return greater(margin, rough_length(travel)); }
};

/// Whether a sphere is so much larger than a piece that this lies on it as on a floor. It would
/// rock there at sqrt(g radius) over its radius of gyration, so for a small one less will do.
inline bool is_ground_for(float radius, float reach) {
    constexpr float quick_reach = 0.04f;  // m; it rocks through half a radian in a step on its like
    return radius > reach * lesser(greater(reach / quick_reach, 1.5f), 4.0f);
}

/// Sets all of `out` but its children; it has no points if there is no contact. Returns a lower
/// bound on the distance.
float collide(Convex a, Convex b, const Approach& approach, CollisionCache& cache, Manifold& out);

/// `collide` for two boxes, by separating axes. Empty if they need the general method.
std::optional<float> collide_boxes(const Convex& a, const Convex& b, const Approach& approach,
                                   Manifold& out);

}  // namespace fulcrum::inline geometry
