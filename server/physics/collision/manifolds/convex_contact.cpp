#include "physics/collision/manifolds/manifold.hpp"

namespace fulcrum::inline geometry {

namespace {

/// m by which a planet may fall away within its flat spot: about a step's fall at 60 Hz.
constexpr float flat_spot_depth = 0.003f;
constexpr float flat_spot_share = 0.02f;  // Of its radius, at most.

/// On a large sphere one point of contact would race across a flat face at the least tilt, too fast
/// for a step to follow. So the sphere is given a flat spot at the nearest point.
void spread_on_sphere(const Convex& a, const Convex& b, float margin, Manifold& out) {
    const bool on_a = a.kind == Kind::sphere;
    const Convex &ground = on_a ? a : b, &piece = on_a ? b : a;
    if (ground.kind != Kind::sphere || piece.kind == Kind::sphere || out.time > 0 ||
        out.count != 1 || !is_ground_for(ground.radius, piece.reach)) {
        return;
    }
    const Vec3 up = on_a ? out.normal : -out.normal;
    const float depth = lesser(flat_spot_depth, flat_spot_share * ground.radius);
    const float radius = lesser(std::sqrt(2 * ground.radius * depth), 2 * piece.reach);
    const Vec3 level = piece.basis[greatest_axis(-absolute(unrotate(piece.basis, up)))];
    const Vec3 across = normalize(cross(up, level));
    const ManifoldPoint nearest = out.points[0];
    const Convex spot{.basis = {across, up, cross(across, up)},
                      .origin = nearest.position - up * (nearest.separation / 2 + radius),
                      .half = splat(radius),
                      .inner = radius,
                      .reach = 2 * radius,
                      .kind = Kind::box};
    Manifold patch;
    build_face_manifold(spot, facing(spot, up, 0), piece, support(piece, -up).index, margin, patch);
    if (patch.count > 1) out.points = patch.points, out.count = patch.count;
}

float collide_near_origin(const Convex& a, Convex& b, const Approach& approach,
                          CollisionCache& cache, Manifold& out) {
    if (a.kind == Kind::box && b.kind == Kind::box) {
        if (const auto distance = collide_boxes(a, b, approach, out)) return *distance;
    }
    Gap gap = measure(a, b, approach.range(), cache);
    const float distance = gap.distance, touching = touching_distance(a, b);
    if (crosses(gap.normal, distance, approach.travel, touching)) {
        const Vec3 start = b.origin;
        const auto time = advance(a, b, approach.travel, touching, gap, cache);
        // A slow graze keeps the plane that it passes, since the solver may yet bring the two
        // together, as when a ball rolls from one plank of a bridge to the next.
        const float travel = length(approach.travel);
        const bool grazes = distance <= approach.margin && travel < lesser(a.reach, b.reach);
        if (!time && !grazes) return distance;
        out.time = time.value_or(length(b.origin - start) / travel);
    } else if (distance > approach.margin) {
        return distance;
    }
    build_manifold(a, b, gap, greater(approach.margin, touching), out);
    spread_on_sphere(a, b, greater(approach.margin, touching), out);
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
