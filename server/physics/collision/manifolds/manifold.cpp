#include "physics/collision/manifolds/manifold.hpp"

namespace fulcrum::inline geometry {

namespace {

// Deviations, which are about the squares of angles.
constexpr float flush_face = 6e-4f;    // Within 1.4 degrees, a face gives the normal.
constexpr float leaning_face = 0.04f;  // Within 11 degrees, it may touch at more than one point.
constexpr float larger_face_bias = 2e-5f;
constexpr float parallel_ridges = 0.01f;

/// One piece's part in a contact.
struct Side {
    const Convex& piece;
    Facing face;
    std::uint32_t vertex;
};

/// A hull that stands on a blunt ridge tips from one of its faces to the other, for ever, unless
/// both hold it. So this adds the neighbours of the lowest vertex that are not on its face.
template <class Add>
void for_each_neighbour_off_face(const Side& side, const Add& add) {
    const physics::HullData& hull = *side.piece.hull;
    const auto& face = hull.faces[side.face.index];
    const std::span corners(hull.corners.data() + face.first, face.count);
    for (const auto& spoke : hull.spokes_of(side.vertex)) {
        if (std::find(corners.begin(), corners.end(), spoke.vertex) != corners.end()) continue;
        add(side.piece.origin + side.piece.basis * hull.vertex(spoke.vertex));
    }
}

/// Adds the points of `incident` that lie over the face of `reference`, as seen along `normal`,
/// which leads from that face. False if some are not on one face of `incident`.
bool clip_to_face(const Side& reference, const Side& incident, Vec3 normal, float margin,
                  PointList& points) {
    Outline rim;
    trace(reference.piece, reference.face, normal, reference.vertex, rim);
    Clipper clipper;
    trace(incident.piece, incident.face, -normal, incident.vertex, clipper.outline());

    const float slack = clipping_slack(reference.piece, incident.piece);
    const auto beyond_edge = [&](int i) {
        const Vec3 start = rim[i],
                   outward = cross(rim[i + 1 < rim.size() ? i + 1 : 0] - start, normal);
        const float allowance = slack * rough_length(outward);
        return [=](Vec3 point) { return dot(outward, point - start) - allowance; };
    };
    for (int i = 0; i < rim.size(); ++i) clipper.cut(beyond_edge(i));

    const Vec3 on_face = rim.empty() ? reference.piece.origin : rim[0];
    const Vec3 rise = reference.face.normal * (1 / dot(reference.face.normal, normal));
    const float radius = incident.piece.radius;
    const auto point_at = [&](Vec3 corner) -> ManifoldPoint {
        const float separation = dot(rise, corner - on_face) - radius;
        return {corner - normal * (radius + separation / 2), separation};
    };
    for (const Vec3 corner : clipper.outline()) {
        const ManifoldPoint point = point_at(corner);
        points.push_if(point.separation <= margin, point);
    }
    const int on_one_face = points.size();
    if (incident.piece.kind != Kind::hull || on_one_face < 2) return true;
    for_each_neighbour_off_face(incident, [&](Vec3 corner) {
        const ManifoldPoint point = point_at(corner);
        bool holds = point.separation <= margin / 2 && points.size() < PointList::capacity - 1;
        for (int i = 0; i < rim.size() && holds; ++i) holds = beyond_edge(i)(corner) <= 0;
        if (holds) points.push(point);
    });
    return points.size() == on_one_face;
}

/// Adds both ends of the stretch where a capsule or cylinder lies along an edge or along another.
void clip_ridges(const Convex& a, const Convex& b, const Gap& gap, float margin,
                 PointList& points) {
    const Vec3 normal = gap.normal;
    const auto lies_level = [&](const Convex& piece) {
        const float slope = dot(piece.basis.y, normal);
        return !rolls(piece) || slope * slope < leaning_face;
    };
    if (!lies_level(a) || !lies_level(b)) return;
    const Segment on_a = ridge(a, normal, gap.vertex_a), on_b = ridge(b, -normal, gap.vertex_b);
    const float cos = dot(on_a.axis, on_b.axis);
    if (1 - cos * cos > parallel_ridges) return;

    const float middle = dot(on_b.centre - on_a.centre, on_a.axis),
                half = on_b.half * std::abs(cos);
    const float low = greater(middle - half, -on_a.half), high = lesser(middle + half, on_a.half);
    if (high - low <= clipping_slack(a, b)) return;
    const auto roundness = [](const Convex& p) { return rolls(p) ? p.radius + p.half.x : 0.0f; };
    for (const float along : {low, high}) {
        const Vec3 point = on_a.centre + on_a.axis * along;
        const Vec3 across = on_b.centre + on_b.axis * ((along - middle) / cos) - point;
        // Where the two lines have drifted sideways by s, the surfaces curve apart by s^2 / 2 r.
        const float aside = dot(across, cross(normal, on_a.axis));
        const float separation = dot(across, normal) - a.radius - b.radius +
                                 aside * aside / (2 * (roundness(a) + roundness(b)));
        if (separation > margin) continue;
        points.push({point + normal * (a.radius + separation / 2), separation});
    }
}

void choose_points(const PointList& points, bool flat, float margin, Manifold& out) {
    flat || points.size() <= 4 ? geometry::choose_points(points, out)
                               : choose_spanning_points(points, margin / 20, out);
}

bool is_normal_of(const Facing& face, Vec3 normal) {
    return length_squared(face.normal - normal) < on_face_deviation;
}

}  // namespace

void choose_points(const PointList& points, Manifold& out) {
    // These lie in one plane, where the outer points hold the inner ones whatever their heights.
    constexpr float ample_slack = 100;
    if (points.size() > 4) return choose_spanning_points(points, ample_slack, out);
    out.count = 0;
    for (const ManifoldPoint& point : points) out.points[out.count++] = point;
}

void choose_spanning_points(const PointList& points, float slack, Manifold& out) {
    out.count = 0;
    const auto take = [&](const ManifoldPoint& point) { out.points[out.count++] = point; };
    // A slight lean makes one corner of a level patch the deepest, and the same one each tick.
    const Vec3 normal = out.normal, tangent = perpendicular(normal);
    const Vec3 lean = tangent * 1.6e-3f + cross(normal, tangent) * 1.2e-3f;
    const ManifoldPoint* deepest = points.begin();
    for (const ManifoldPoint& point : points) {
        const float rise = dot(lean, point.position - deepest->position);
        if (point.separation + rise < deepest->separation) deepest = &point;
    }
    take(*deepest);

    // A later point must win clearly, so that ties don't flicker.
    const float level = greater(deepest->separation, 0);
    const auto best_point = [&](auto score) {
        const ManifoldPoint* best = nullptr;
        float highest = 0;
        for (const ManifoldPoint& point : points) {
            const float value =
                score(point.position) / (slack + greater(point.separation - level, 0));
            if (value <= highest) continue;
            best = &point;
            highest = 1.005f * value;
        }
        return best;
    };

    const Vec3 a = deepest->position;
    const ManifoldPoint* farthest = best_point([&](Vec3 p) { return length_squared(p - a); });
    if (farthest == nullptr) return;
    take(*farthest);

    const Vec3 b = farthest->position, left = cross(normal, b - a);
    const float sliver = 1e-4f * length_squared(b - a);
    const ManifoldPoint* widest =
        best_point([&](Vec3 p) { return std::abs(dot(left, p - a)) - sliver; });
    if (widest == nullptr) {
        // They are in a line, and the deepest need not be at its end.
        const ManifoldPoint* end = best_point([&](Vec3 p) { return dot(a - b, p - a) - sliver; });
        if (end != nullptr) take(*end);
        return;
    }
    take(*widest);

    // The last adds the most area outside the triangle.
    const Vec3 c = widest->position, up = dot(left, c - a) > 0 ? normal : -normal;
    const Vec3 ab = cross(b - a, up), bc = cross(c - b, up), ca = cross(a - c, up);
    const ManifoldPoint* last = best_point([&](Vec3 p) {
        return greatest({dot(ab, p - a), dot(bc, p - b), dot(ca, p - c)}) - sliver;
    });
    if (last == nullptr) return;

    // Over a crease, a point within the triangle can lie below it, and so would be the first to
    // bear. It is worth more than a corner that is well clear.
    const float area = dot(ab, c - a);
    const auto depth_below = [&](const ManifoldPoint& point) {
        const Vec3 p = point.position;
        const float within = dot(bc, p - b) * deepest->separation +
                             dot(ca, p - c) * farthest->separation +
                             dot(ab, p - a) * widest->separation;
        return within / area - point.separation;
    };
    const float clear = last->separation - level;
    float most = slack;
    for (const ManifoldPoint& point : points) {
        if (4 * greater(point.separation - level, slack) >= clear) continue;
        if (const float depth = depth_below(point); depth > most) most = depth, last = &point;
    }
    take(*last);
}

void build_manifold(const Convex& a, const Convex& b, const Gap& gap, float margin, Manifold& out) {
    const Side side_a{a, facing(a, gap.normal, gap.vertex_a), gap.vertex_a};
    const Side side_b{b, facing(b, -gap.normal, gap.vertex_b), gap.vertex_b};
    const bool has_sphere = a.kind == Kind::sphere || b.kind == Kind::sphere;
    out.normal = gap.normal;

    PointList points;
    bool flat = true;
    if (!has_sphere) {
        const float bias = a.reach >= b.reach ? larger_face_bias : -larger_face_bias;
        const bool on_a = side_a.face.deviation - bias <= side_b.face.deviation;
        const Side& reference = on_a ? side_a : side_b;
        if (reference.face.deviation < leaning_face) {
            const float sign = on_a ? 1.0f : -1.0f;
            const bool flush = reference.face.deviation < flush_face;
            const Vec3 normal = flush ? reference.face.normal : gap.normal * sign;
            const Side& incident = on_a ? side_b : side_a;
            // A cylinder's gap is not exact, so it is always clipped.
            if (reference.piece.kind == Kind::cylinder ||
                !ends_in_point(incident.piece, -normal, incident.vertex, margin - gap.distance)) {
                flat = clip_to_face(reference, incident, normal, margin, points);
            }
            if (!points.empty()) out.normal = normal * sign;
        } else if (rolls(a) || rolls(b)) {
            clip_ridges(a, b, gap, margin, points);
        }
    }

    // Clipping misses the nearest point if that is on a curve, or beyond the face.
    float deepest = far_away;
    for (const ManifoldPoint& point : points) deepest = lesser(deepest, point.separation);
    if (deepest > gap.distance + clipping_slack(a, b)) {
        points.push({gap.point, gap.distance});
    }
    choose_points(points, flat, margin, out);
    out.on_face_a = is_normal_of(side_a.face, out.normal);
    out.on_face_b = is_normal_of(side_b.face, -out.normal);
}

void build_face_manifold(const Convex& a, const Facing& face, const Convex& b,
                         std::uint32_t vertex_b, float margin, Manifold& out) {
    const Side incident{b, facing(b, -face.normal, vertex_b), vertex_b};
    PointList points;
    const bool flat = clip_to_face({a, face, 0}, incident, face.normal, margin, points);
    out.normal = face.normal;
    out.on_face_a = true;
    out.on_face_b = incident.face.deviation < on_face_deviation;
    choose_points(points, flat, margin, out);
}

}  // namespace fulcrum::inline geometry
