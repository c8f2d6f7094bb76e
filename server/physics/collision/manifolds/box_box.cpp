// Two boxes are apart if they are apart along one of 15 axes: a face normal of either, or the
// cross product of an edge from each. The axis with the widest gap gives the normal.
#include "physics/collision/manifolds/manifold.hpp"

namespace fulcrum::inline geometry {

namespace {

/// A box, in the frame of another.
struct Relative {
    Mat3 axes;
    Vec3 centre, half;
};

struct EdgeAxis {
    float separation = 0;
    int axis_a = -1, axis_b = -1;
};

/// The pair of edges with the widest gap, if any has a wider one than `threshold`.
EdgeAxis widest_edge_axis(Vec3 half, const Relative& b, const Mat3& spread, float threshold) {
    EdgeAxis best{threshold};
    const auto try_edge = [&](int j, Vec3 u, Vec3 size, Vec3 extents_b) {
        // For the three axes e x u at once. They are not of length 1, so squares are compared.
        const Vec3 extents_a{half.y * size.z + half.z * size.y, half.z * size.x + half.x * size.z,
                             half.x * size.y + half.y * size.x};
        const Vec3 gaps = absolute(cross(u, b.centre)) - extents_a - extents_b;
        const Vec3 s = scale(u, u), squares{s.y + s.z, s.z + s.x, s.x + s.y};
        for (int i = 0; i < 3; ++i) {
            const float needed = best.separation * std::abs(best.separation) * squares[i];
            if (gaps[i] * std::abs(gaps[i]) > needed && squares[i] > 1e-5f) {
                best = {gaps[i] / std::sqrt(squares[i]), i, j};
            }
        }
    };
    try_edge(0, b.axes.x, spread.x, spread.z * b.half.y + spread.y * b.half.z);
    try_edge(1, b.axes.y, spread.y, spread.x * b.half.z + spread.z * b.half.x);
    try_edge(2, b.axes.z, spread.z, spread.y * b.half.x + spread.x * b.half.y);
    return best;
}

Gap edge_gap(const Convex& a, const Convex& b, const EdgeAxis& edges, Vec3 normal) {
    const std::uint32_t vertex_a = support(a, normal).index, vertex_b = support(b, -normal).index;
    const auto edge_of = [](const Convex& box, std::uint32_t vertex, int axis) {
        Vec3 middle = box_corner(box.half, vertex);
        middle[axis] = 0;
        return Segment{box.origin + box.basis * middle, box.basis[axis], box.half[axis]};
    };
    const auto [on_a, on_b] =
        nearest_between(edge_of(a, vertex_a, edges.axis_a), edge_of(b, vertex_b, edges.axis_b));
    return {normal, edges.separation, (on_a + on_b) * 0.5f, vertex_a, vertex_b};
}

/// Clips the nearest face of `other` to the face of `box` on `axis`. `role` is that of `box`.
void clip_faces(const Convex& box, Role role, int axis, const Relative& other, float slack,
                float margin, Manifold& out) {
    // Work in axes that put the face's normal on z.
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const float side = other.centre[axis] < 0 ? -1.0f : 1.0f;
    const auto turn = [&](Vec3 p) { return Vec3{p[u], p[v], p[axis] * side}; };
    const Mat3 axes{turn(other.axes.x), turn(other.axes.y), turn(other.axes.z)};
    const Vec3 centre = turn(other.centre), up{axes.x.z, axes.y.z, axes.z.z};

    const int incident = greatest_axis(absolute(up));
    Clipper clipper;
    for (const std::uint32_t corner : box_faces[2 * incident + (up[incident] < 0 ? 1 : 0)]) {
        clipper.outline().push(centre + axes * box_corner(other.half, corner));
    }

    const float width = box.half[u] + slack, depth = box.half[v] + slack;
    clipper.cut([&](Vec3 p) { return p.x - width; });
    clipper.cut([&](Vec3 p) { return -p.x - width; });
    clipper.cut([&](Vec3 p) { return p.y - depth; });
    clipper.cut([&](Vec3 p) { return -p.y - depth; });

    const Mat3 frame{box.basis[u], box.basis[v], box.basis[axis] * side};
    PointList points;
    for (const Vec3 p : clipper.outline()) {
        const float separation = p.z - box.half[axis];
        points.push_if(separation <= margin,
                       {box.origin + frame * Vec3{p.x, p.y, p.z - separation / 2}, separation});
    }
    const bool flush = length_squared(cross(axes[incident], {0, 0, 1})) < on_face_deviation;
    out.normal = role == Role::a ? frame.z : -frame.z;
    out.on_face_a = role == Role::a || flush;
    out.on_face_b = role == Role::b || flush;
    choose_points(points, out);
}

}  // namespace

std::optional<float> collide_boxes(const Convex& a, const Convex& b, const Approach& approach,
                                   Manifold& out) {
    const Vec3 offset = b.origin - a.origin;
    const Relative b_in_a{transpose(a.basis) * b.basis, unrotate(a.basis, offset), b.half};
    const Vec3 a_centre = unrotate(b.basis, -offset);
    const Mat3 spread = absolute(b_in_a.axes);
    const Vec3 gaps_a = absolute(b_in_a.centre) - a.half - spread * b.half;
    const Vec3 gaps_b = absolute(a_centre) - b.half - unrotate(spread, a.half);
    const float widest = greater(greatest(gaps_a), greatest(gaps_b));
    if (widest > approach.range()) return widest;

    // Near ties go to a face rather than edges, and to the larger box, so that they don't flicker.
    const float slack = clipping_slack(a, b), bias = a.reach >= b.reach ? slack / 4 : -slack / 4;
    const bool on_a = greatest(gaps_a) + bias >= greatest(gaps_b);
    const int axis = greatest_axis(on_a ? gaps_a : gaps_b);
    const EdgeAxis edges = widest_edge_axis(a.half, b_in_a, spread, widest + slack);
    const bool on_edges = edges.axis_a >= 0;

    const float separation = on_edges ? edges.separation : (on_a ? gaps_a : gaps_b)[axis];
    Vec3 normal = on_edges ? normalize(cross(a.basis[edges.axis_a], b.basis[edges.axis_b]))
                           : (on_a ? a : b).basis[axis];
    if (dot(normal, offset) < 0) normal = -normal;
    if (crosses(normal, separation, approach.travel, touching_distance(a, b))) return std::nullopt;
    if (separation > approach.margin) return separation;

    if (on_edges) {
        build_manifold(a, b, edge_gap(a, b, edges, normal), approach.margin, out);
    } else if (on_a) {
        clip_faces(a, Role::a, axis, b_in_a, slack, approach.margin, out);
    } else {
        const Relative a_in_b{transpose(b_in_a.axes), a_centre, a.half};
        clip_faces(b, Role::b, axis, a_in_b, slack, approach.margin, out);
    }
    // Boxes that meet corner to corner have no faces over each other.
    const bool closing = dot(normal, approach.travel) < -slack;
    if (out.count == 0 && (separation < -slack || closing)) return std::nullopt;
    return separation;
}

}  // namespace fulcrum::inline geometry
