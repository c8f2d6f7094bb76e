#include "physics/collision/convex/triangle_run.hpp"

namespace fulcrum::inline geometry {

namespace {

/// Gathers the corners of the part of a core that is under a plane.
struct LowPart {
    const Mat3& basis;
    Vec3 up;  ///< In the core's frame.
    float level;
    Aabb box = empty_box;

    /// `for_each_neighbour(visit)` gives the other end of each edge.
    template <class Neighbours>
    void add_vertex(Vec3 vertex, const Neighbours& for_each_neighbour) {
        const float height = dot(up, vertex) - level;
        if (height > 0) return;
        box = joined(box, basis * vertex);
        for_each_neighbour([&](Vec3 end) {
            const float end_height = dot(up, end) - level;
            if (end_height <= 0) return;
            box = joined(box, basis * (vertex + (end - vertex) * (height / (height - end_height))));
        });
    }

    void add_hull(const physics::HullData& hull) {
        for (std::uint32_t i = 0; i < hull.vertex_count; ++i) {
            add_vertex(hull.vertex(i), [&](const auto& visit) {
                for (const auto& spoke : hull.spokes_of(i)) visit(hull.vertex(spoke.vertex));
            });
        }
    }

    /// `axes` has a bit for each axis along which it has any width.
    void add_box(Vec3 half, std::uint32_t axes) {
        for (std::uint32_t i = 0; i <= axes; ++i) {
            if ((i & ~axes) != 0) continue;
            add_vertex(box_corner(half, i), [&](const auto& visit) {
                for (const std::uint32_t bit : {1U, 2U, 4U}) {
                    if ((axes & bit) != 0) visit(box_corner(half, i ^ bit));
                }
            });
        }
    }
};

}  // namespace

Roof TriangleRun::roof() const {
    Vec3 area;
    for (const auto& [corners, index] : entries_)
        area += cross(corners.y - corners.x, corners.z - corners.x);
    const Vec3 front = direction_or(area, {0, 1, 0});
    Roof roof{dot(front, entries_[0].corners.x) > 0 ? -front : front, -far_away};
    for (const auto& [corners, index] : entries_)
        roof.level = greater(roof.level, greatest(unrotate(corners, roof.up)));
    return roof;
}

// Each point of the core stands for a ball, of which at most a cap is under the roof.
Aabb bounds_under(const Roof& roof, const Convex& solid, float margin, float clearance) {
    const float reach = solid.radius + margin;
    LowPart low{solid.basis, unrotate(solid.basis, roof.up), roof.level + reach};
    if (solid.kind == Kind::hull) {
        low.add_hull(*solid.hull);
    } else {
        low.add_box(solid.half, solid.kind == Kind::sphere    ? 0
                                : solid.kind == Kind::capsule ? 2
                                                              : 7);
    }
    const float rise = clamped(clearance + solid.radius, 0, reach);
    if (rise == 0) return inflated(low.box, reach);
    const Aabb rims =
        inflated(moved(low.box, roof.up * -rise), std::sqrt(reach * reach - rise * rise));
    return swept(rims, roof.up * (rise - reach));
}

}  // namespace fulcrum::inline geometry
