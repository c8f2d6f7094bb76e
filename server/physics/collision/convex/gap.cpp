#include "physics/collision/convex/gap.hpp"

#include "physics/collision/convex/nearest.hpp"

namespace fulcrum::inline geometry {

namespace {

constexpr int max_advances = 24;

/// `core_b` is the nearest point of `b`'s core, and `distance` is between the cores.
Gap rounded_gap(const Convex& a, const Convex& b, Vec3 normal, float distance, Vec3 core_b) {
    const float gap = distance - a.radius - b.radius;
    return {normal, gap, core_b - normal * (b.radius + gap / 2)};
}

/// Of spheres and capsules.
Gap between_segments(const Convex& a, const Convex& b) {
    const auto [on_a, on_b] =
        nearest_between({{}, a.basis.y, a.half.y}, {b.origin - a.origin, b.basis.y, b.half.y});
    const float distance = length(on_b - on_a);
    Vec3 normal;
    if (distance > 1e-5f * (a.reach + b.reach)) {
        normal = (on_b - on_a) / distance;
    } else {
        // The cores meet, so the way out is square to both.
        const Vec3 square = cross(a.basis.y, b.basis.y);
        normal = length_squared(square) > 1e-8f ? normalize(square) : a.basis.x;
    }
    return rounded_gap(a, b, normal, distance, a.origin + on_b);
}

/// A cylinder's side is a capsule's, so where that is what touches, the answer is exact.
std::optional<Gap> between_sides(Convex a, Convex b) {
    for (Convex* piece : {&a, &b}) piece->radius += piece->half.x;
    Gap gap = between_segments(a, b);
    for (const Convex* piece : {&a, &b}) {
        if (piece->kind != Kind::cylinder) continue;
        const bool beside = std::abs(dot(piece->basis.y, gap.normal)) < 1e-4f;
        if (!beside || gap.distance < -0.02f * piece->inner) return std::nullopt;
    }
    return gap;
}

Gap box_to_sphere(const Convex& box, const Convex& sphere) {
    const BoxGap gap = measure_from_box(box.half, unrotate(box.basis, sphere.origin - box.origin));
    return rounded_gap(box, sphere, box.basis * gap.normal, gap.distance, sphere.origin);
}

Gap cylinder_to_sphere(const Convex& cylinder, const Convex& sphere) {
    // In the plane through its axis and the sphere, a cylinder is a rectangle.
    const Vec3 centre = unrotate(cylinder.basis, sphere.origin - cylinder.origin);
    const Vec3 across{centre.x, 0, centre.z};
    const BoxGap gap = measure_from_box({cylinder.half.x, cylinder.half.y, far_away},
                                        {length(across), centre.y, 0});
    const Vec3 normal = direction_or(across, {1, 0, 0}) * gap.normal.x + Vec3{0, gap.normal.y, 0};
    return rounded_gap(cylinder, sphere, cylinder.basis * normal, gap.distance, sphere.origin);
}

Gap triangle_to_sphere(const Convex& triangle, const Convex& sphere) {
    const Vec3 offset = triangle.origin - sphere.origin;
    const Mat3& corners = triangle.basis;
    const auto [point, w] =
        nearest_on_triangle(corners.x + offset, corners.y + offset, corners.z + offset);
    const float distance = length(point);
    const Vec3 normal = distance > 1e-12f ? point / -distance : triangle_normal(corners);
    Gap gap = rounded_gap(triangle, sphere, normal, distance, sphere.origin);
    gap.corners_a = (w.x > 0 ? 1U : 0U) | (w.y > 0 ? 2U : 0U) | (w.z > 0 ? 4U : 0U);
    return gap;
}

Gap from_plane(const Convex& plane, const Convex& b) {
    const Vec3 normal = plane.basis.y;
    if (b.kind == Kind::plane) return {normal, far_away};
    const Support lowest = support(b, -normal);
    const float distance = dot(normal, b.origin - plane.origin) + dot(normal, lowest.point);
    Gap gap = rounded_gap(plane, b, normal, distance, b.origin + lowest.point);
    gap.vertex_b = lowest.index;
    return gap;
}

/// Most things that touch a much larger box stand on one of its faces, which makes it a plane.
std::optional<Gap> from_box_face(const Convex& box, const Convex& b) {
    if (box.kind != Kind::box || (box.reach < 3 * b.reach && b.kind != Kind::cylinder))
        return std::nullopt;
    const Vec3 centre = unrotate(box.basis, b.origin - box.origin);
    const int axis = greatest_axis(absolute(centre) - box.half);
    const float side = centre[axis] < 0 ? -1.0f : 1.0f;
    const Vec3 normal = box.basis[axis] * side;
    const Support lowest = support(b, -normal);
    const Vec3 point = centre + unrotate(box.basis, lowest.point);
    const float distance = point[axis] * side - box.half[axis];
    Vec3 outside = absolute(point) - box.half;
    outside[axis] = 0;
    if (greatest(outside) > 0 || distance < -shallow_share * lesser(box.inner, b.inner))
        return std::nullopt;
    Gap gap = rounded_gap(box, b, normal, distance, b.origin + lowest.point);
    gap.vertex_a = side > 0 ? 1U << axis : 0;
    gap.vertex_b = lowest.index;
    return gap;
}

/// Past this many faces, looking at each costs as much as a search.
constexpr std::size_t max_faces_tried = 48;

bool is_broad_hull(const Convex& piece, const Convex& other) {
    return piece.kind == Kind::hull && piece.reach > 2 * other.reach &&
           piece.hull->faces.size() <= max_faces_tried;
}

/// The one whose plane a point is highest above.
const physics::HullData::Face& nearest_face(const Convex& hull, Vec3 point) {
    const Vec3 local = unrotate(hull.basis, point - hull.origin);
    const physics::HullData::Face* nearest = hull.hull->faces.data();
    float highest = -far_away;
    for (const auto& face : hull.hull->faces) {
        const float height = dot(face.normal, local) - face.offset;
        nearest = height > highest ? &face : nearest;
        highest = greater(height, highest);
    }
    return *nearest;
}

/// As `from_box_face`. It also finds most of what is farther away than `limit`.
std::optional<Gap> from_hull_face(const Convex& hull, const Convex& b, float limit) {
    if (!is_broad_hull(hull, b)) return std::nullopt;
    const auto& face = nearest_face(hull, b.origin);
    const Vec3 normal = hull.basis * face.normal;
    const Support lowest = support(b, -normal);
    const Vec3 point = unrotate(hull.basis, b.origin - hull.origin + lowest.point);
    const float distance = dot(face.normal, point) - face.offset;
    if (distance - b.radius <= limit) {
        const Vec3 foot = point - face.normal * distance;
        float outside = -shallow_share * lesser(hull.inner, b.inner) - distance;
        for (const auto& other : hull.hull->faces) {
            if (&other != &face) outside = greater(outside, dot(other.normal, foot) - other.offset);
        }
        if (outside > 0) return std::nullopt;
    }
    Gap gap = rounded_gap(hull, b, normal, distance, b.origin + lowest.point);
    gap.vertex_a = hull.hull->corners[face.first];
    gap.vertex_b = lowest.index;
    return gap;
}

Gap reversed(const Gap& gap) {
    return {-gap.normal, gap.distance, gap.point, gap.vertex_b, gap.vertex_a};
}

Gap to_sphere(const Convex& a, const Convex& sphere) {
    if (a.kind == Kind::box) return box_to_sphere(a, sphere);
    if (a.kind == Kind::cylinder) return cylinder_to_sphere(a, sphere);
    return triangle_to_sphere(a, sphere);
}

Vec3 likely_normal(const Convex& a, const Convex& b) {
    const Vec3 offset = b.origin - a.origin;
    if (a.kind == Kind::triangle) {
        const Vec3 normal = triangle_normal(a.basis);
        return dot(normal, offset - a.basis.x) < 0 ? -normal : normal;
    }
    if (a.kind == Kind::box && a.reach > 2 * b.reach) {
        return a.basis * measure_from_box(a.half, unrotate(a.basis, offset)).normal;
    }
    if (b.kind == Kind::box && b.reach > 2 * a.reach) {
        return b.basis * -measure_from_box(b.half, unrotate(b.basis, -offset)).normal;
    }
    if (is_broad_hull(a, b)) return a.basis * nearest_face(a, b.origin).normal;
    if (is_broad_hull(b, a)) return b.basis * -nearest_face(b, a.origin).normal;
    return direction_or(offset, {0, 1, 0});
}

}  // namespace

Gap measure(const Convex& a, const Convex& b, float limit, CollisionCache& cache) {
    if (a.kind <= Kind::capsule && b.kind <= Kind::capsule) return between_segments(a, b);
    if (a.kind == Kind::plane) return from_plane(a, b);
    if (b.kind == Kind::plane) return reversed(from_plane(b, a));
    if (b.kind == Kind::sphere && a.kind != Kind::hull) return to_sphere(a, b);
    if (a.kind == Kind::sphere && b.kind != Kind::hull) return reversed(to_sphere(b, a));

    if (rolls(a) && rolls(b)) {
        if (const auto gap = between_sides(a, b)) return *gap;
    }

    if (const auto gap = from_box_face(a, b)) return *gap;
    if (a.kind != Kind::triangle) {
        if (const auto gap = from_box_face(b, a)) return reversed(*gap);
        if (!holds_simplex(cache)) {
            if (const auto gap = from_hull_face(a, b, limit)) return *gap;
            if (const auto gap = from_hull_face(b, a, limit)) return reversed(*gap);
        }
    }

    const Vec3 guess = cache.words[3] == 0 ? likely_normal(a, b) : Vec3{0, 1, 0};
    if (dwarfs(a, b)) return search_gap(trimmed(a, b.origin, b.reach), b, guess, limit, cache);
    if (dwarfs(b, a)) return search_gap(a, trimmed(b, a.origin, a.reach), guess, limit, cache);
    return search_gap(a, b, guess, limit, cache);
}

std::optional<float> advance(const Convex& a, Convex& b, Vec3 travel, float touching, Gap& gap,
                             CollisionCache& cache) {
    // The distance is a convex function of time, so Newton's method never steps past its root.
    const Vec3 start = b.origin;
    float time = 0;
    for (int step = 0; step < max_advances && gap.distance > touching; ++step) {
        const float closing = -dot(gap.normal, travel);
        if (closing * (1 - time) <= gap.distance - touching / 2) return std::nullopt;
        time += (gap.distance - touching / 2) / closing;
        b.origin = start + travel * time;
        gap = measure(a, b, far_away, cache);
    }
    return time;
}

}  // namespace fulcrum::inline geometry
