#include "physics/collision/contacts/patches.hpp"

#include <span>

#include "physics/shapes/surfaces.hpp"

namespace fulcrum::inline geometry {

namespace {

bool same_material(const Shape& shape, physics::Spot one, physics::Spot other) {
    if (one.child == other.child && one.material == other.material) return true;
    const Material* a = physics::surface_at(shape, one).material;
    const Material* b = physics::surface_at(shape, other).material;
    return a == b || (a != nullptr && b != nullptr && *a == *b);
}

void join(Manifold& patch, const Manifold& more, float spacing) {
    PointList points;
    for (std::size_t i = 0; i < patch.count; ++i) points.push(patch.points[i]);
    for (std::size_t i = 0; i < more.count; ++i) {
        const ManifoldPoint& point = more.points[i];
        ManifoldPoint* const twin = std::find_if(points.begin(), points.end(), [&](const auto& p) {
            return length_squared(p.position - point.position) <= spacing * spacing;
        });
        if (twin == points.end()) {
            points.push(point);
        } else {
            twin->separation = lesser(twin->separation, point.separation);
        }
    }
    // A face's normal is exact, so it is preferred to an edge's. Otherwise the deeper one's is.
    const auto faces = [](const Manifold& m) { return int{m.on_face_a} + int{m.on_face_b}; };
    const bool better = faces(more) != faces(patch)
                            ? faces(more) > faces(patch)
                            : deepest_separation(more) < deepest_separation(patch);
    if (better) {
        patch.normal = more.normal;
        patch.on_face_a = more.on_face_a;
        patch.on_face_b = more.on_face_b;
    }
    choose_spanning_points(points, spacing / 20, patch);
}

}  // namespace

bool Patches::can_join(const Manifold& a, const Manifold& b, float spacing) const {
    // The edge of the next child must not slip into a face's patch, where it would be a bump.
    const bool same_children = a.child_a == b.child_a && a.child_b == b.child_b;
    if (length_squared(a.normal - b.normal) > (same_children ? 2 * (1 - same_normal) : 2e-6f))
        return false;
    if (std::abs(a.time - b.time) * rough_length(query_.travel) > spacing) return false;
    const Vec3 apart = b.points[0].position - a.points[0].position;
    const float step = std::abs(dot(apart, a.normal)) -
                       std::abs(b.points[0].separation - a.points[0].separation) / 2;
    return step <= query_.margin + spacing + 0.03f * rough_length(apart) &&
           same_material(*query_.a.shape, {a.child_a, a.material}, {b.child_a, b.material}) &&
           same_material(*query_.b.shape, {a.child_b, a.material}, {b.child_b, b.material});
}

void Patches::add(Manifold manifold, float spacing) {
    manifold.child_a = child_a_;
    manifold.child_b = child_b_;

    const std::span patches(out_.manifolds.data(), static_cast<std::size_t>(out_.count));
    for (Manifold& patch : patches) {
        if (!can_join(patch, manifold, spacing)) continue;
        join(patch, manifold, spacing);
        return;
    }
    if (out_.count < physics::max_manifolds) {
        out_.manifolds[static_cast<std::size_t>(out_.count++)] = manifold;
        return;
    }
    Manifold* least_urgent = patches.data();
    for (Manifold& patch : patches) {
        if (is_more_urgent(*least_urgent, patch)) least_urgent = &patch;
    }
    if (is_more_urgent(manifold, *least_urgent)) *least_urgent = manifold;
}

}  // namespace fulcrum::inline geometry
