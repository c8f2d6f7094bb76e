// Shape casts and overlaps.
#include "physics/collision/gap.hpp"
#include "physics/collision/parts.hpp"

namespace fulcrum::physics {

namespace {

/// A cast stops short of its target by up to this share of the touching distance: 0.1 mm.
constexpr float cast_precision = 0.1f;

struct Arrival {
    float fraction = 0;
    Gap gap;
};

std::optional<Arrival> cast_piece(const Convex& target, Convex moving, Vec3 translation) {
    CollisionCache cache;
    Gap gap = measure(target, moving, far_away, cache);
    const float rounding = 2e-7f * (rough_length(moving.origin) + rough_length(translation));
    const float precision = cast_precision * touching_distance(target, moving) + rounding;
    if (gap.distance < 0) return Arrival{0, gap};
    // What starts against the target may still slide along it or leave.
    if (-dot(gap.normal, translation) <= gap.distance + precision / 2 &&
        gap.distance <= precision) {
        return std::nullopt;
    }
    const auto fraction = advance(target, moving, translation, precision, gap, cache);
    if (!fraction) return std::nullopt;
    return Arrival{*fraction, gap};
}

bool colliders_overlap(const Part& a, const Part& b) {
    bool found = false;
    const auto test = [&](const Convex& piece, const Aabb& bounds) {
        search_pieces(*a.shape, BoxProbe(bounds), [&](const Convex& other) {
            CollisionCache cache;
            found = found || measure(other, piece, 0, cache).distance <= 0;
        });
    };
    const Part placed = b.seen_from(a);
    if (is_convex(*b.shape)) {
        test(placed.convex(), placed.bounds());
        return found;
    }
    BoxProbe probe(a.seen_from(b).bounds());
    search_triangles(*b.shape, probe, [&](Triangle triangle) {
        if (found) return;
        for (Vec3& corner : triangle) corner = placed.position + rotate(placed.rotation, corner);
        // Between two things with no thickness, no overlap is shallow enough to take on trust.
        Convex piece = make_convex(triangle, triangle[0]);
        piece.inner = 0;
        test(piece, bounds_of(triangle[0], triangle[1], triangle[2]));
    });
    return found;
}

}  // namespace

std::optional<ShapeHit> cast_shape(const Placed& target, const Placed& moving, Vec3 origin,
                                   Vec3 translation) {
    std::optional<ShapeHit> first;
    float limit = 1;
    const auto probe_in = [&](const Part& frame, const Part& mover) {
        return PathProbe(mover.seen_from(frame).bounds(), unrotate(frame.rotation, translation),
                         limit);
    };
    const auto cast_at = [&](const Part& part, const Part& mover) {
        if (!can_meet(part.filter, mover.filter)) return;
        const Convex piece = mover.seen_from(part).convex();
        const Vec3 path = unrotate(part.rotation, translation);
        search_pieces(*part.shape, probe_in(part, mover), [&](const Convex& other) {
            const auto arrival = cast_piece(other, piece, path);
            if (!arrival || (first && arrival->fraction >= limit)) return;
            const Gap& gap = arrival->gap;
            const Vec3 point = gap.point - gap.normal * (gap.distance / 2);
            limit = arrival->fraction;
            first = {limit, part.position + rotate(part.rotation, point),
                     rotate(part.rotation, gap.normal), part.child};
        });
    };
    const Part whole = Part::whole(target, {});
    for_each_collider(Part::whole(moving, origin), [&](const Part& mover) {
        if (!is_convex(*mover.shape)) return;
        search_colliders(
            whole, [&] { return probe_in(whole, mover); },
            [&](const Part& part) { cast_at(part, mover); });
    });
    return first;
}

bool overlaps(const Placed& a, const Placed& b, Vec3 offset) {
    const Part whole_a = Part::whole(a, {}), whole_b = Part::whole(b, offset);
    bool found = false;
    const auto meet_b = [&](const Part& part_a) {
        search_colliders(
            whole_b, [&] { return BoxProbe(part_a.seen_from(whole_b).bounds()); },
            [&](const Part& part_b) {
                if (found || !can_meet(part_a.filter, part_b.filter)) return;
                found = is_convex(*part_b.shape) ? colliders_overlap(part_a, part_b)
                                                 : colliders_overlap(part_b, part_a);
            });
    };
    search_colliders(
        whole_a, [&] { return BoxProbe(whole_b.seen_from(whole_a).bounds()); }, meet_b);
    return found;
}

}  // namespace fulcrum::physics
