#include "physics/collision/manifolds/manifold.hpp"

namespace fulcrum::inline geometry {

namespace {

float collide_near_origin(const Convex& a, Convex& b, const Approach& approach,
                          CollisionCache& cache, Manifold& out) {
    if (a.kind == Kind::box && b.kind == Kind::box) {
        if (const auto distance = collide_boxes(a, b, approach, out)) return *distance;
    }
    Gap gap = measure(a, b, approach.range(), cache);
    const float distance = gap.distance, touching = touching_distance(a, b);
    if (crosses(gap.normal, distance, approach.travel, touching)) {
        const auto time = advance(a, b, approach.travel, touching, gap, cache);
        if (!time) return distance;
        out.time = *time;
    } else if (distance > approach.margin) {
        return distance;
    }
    build_manifold(a, b, gap, greater(approach.margin, touching), out);
    return distance;
}

}  // namespace

float collide(Convex a, Convex b, const Approach& approach, CollisionCache& cache, Manifold& out) {
    out.count = 0;
    out.time = 0;
    // Floats are finest near zero, so that is where the smaller piece goes.
    const Vec3 origin = a.reach < b.reach ? a.origin : b.origin;
    a.origin -= origin;
    b.origin -= origin;
    if (dwarfs(a, b)) {
        a = trimmed(a, {}, b.reach + approach.range());
    } else if (dwarfs(b, a)) {
        b = trimmed(b, {}, a.reach + approach.range());
    }
    const float distance = collide_near_origin(a, b, approach, cache, out);
    for (std::size_t i = 0; i < out.count; ++i) out.points[i].position += origin;
    return distance;
}

}  // namespace fulcrum::inline geometry
