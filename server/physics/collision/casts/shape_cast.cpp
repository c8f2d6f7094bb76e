// Shape casts and overlaps.
#include <algorithm>
#include <tuple>

#include "physics/collision/convex/gap.hpp"
#include "physics/collision/convex/parts.hpp"

namespace fulcrum::physics {

namespace {

/// A cast stops short of its target by up to this share of the touching distance: 0.1 mm.
constexpr float cast_precision = 0.1f;

/// Contacts give a little, so a body at rest lies in its support. A shape rests on what it has sunk
/// into by no more than this many m, and no more than this share of its inner radius.
constexpr float resting_depth = 0.02f, resting_share = 0.5f;
/// rad. A body at rest also leans a little, so a path this near to a surface runs along it.
constexpr float grazing_angle = 0.005f;
/// Of a cylinder's reach. The distance from its rim to an edge may come out this much too small.
constexpr float rim_error = 2e-3f;
/// A shape on a fine mesh rests on many triangles. Lifts within 2.5 degrees count as one.
constexpr float same_direction = 0.999f;
constexpr std::size_t max_lifts = 8;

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

/// A piece that the shape passes when it is lifted off a support is a part of that support, such as
/// the next triangle of a floor. `frame` turns the pieces' axes into those of the lifts.
std::optional<Arrival> cast_lifted(const Convex& target, const Convex& moving, Vec3 translation,
                                   std::span<const Vec3> lifts, Quat frame) {
    std::optional<Arrival> latest = cast_piece(target, moving, translation);
    for (std::size_t i = 0; latest && i < lifts.size(); ++i) {
        Convex lifted = moving;
        lifted.origin += unrotate(frame, lifts[i]);
        const std::optional<Arrival> arrival = cast_piece(target, lifted, translation);
        if (!arrival || arrival->fraction > latest->fraction) latest = arrival;
    }
    return latest;
}

std::optional<Vec3> lift_off(const Convex& target, const Convex& moving, Vec3 translation) {
    const float touching = touching_distance(target, moving);
    const float deepest = lesser(resting_depth, resting_share * moving.inner);
    CollisionCache cache;
    const Gap gap = measure(target, moving, touching, cache);
    const float closing = -dot(gap.normal, translation);
    if (gap.distance >= touching || gap.distance < -deepest ||
        closing >= grazing_angle * length(translation)) {
        return std::nullopt;
    }
    const float clearance =
        touching + (moving.kind == Kind::cylinder ? rim_error * moving.reach : 0);
    return gap.normal * (clearance + lesser(greater(closing, 0.0f) - gap.distance, deepest));
}

/// Calls `visit(part, piece, material, mover)` for the pieces of the target that a collider of the
/// moving shape may meet. `probe(bounds, frame)` searches a part's frame for that collider's
/// bounds.
template <class Probe, class Visit>
void search_pairs(const Placed& target, const Placed& moving, Vec3 origin, const Probe& probe,
                  const Visit& visit) {
    const Part whole = Part::whole(target, {});
    for_each_collider(Part::whole(moving, origin), [&](const Part& mover) {
        if (!is_convex(*mover.shape)) return;
        const auto probe_in = [&](const Part& frame) {
            return probe(mover.seen_from(frame).bounds(), frame);
        };
        search_colliders(
            whole, [&] { return probe_in(whole); },
            [&](const Part& part) {
                if (!can_meet(part.filter, mover.filter)) return;
                const Convex placed = mover.seen_from(part).convex();
                search_pieces(*part.shape, probe_in(part),
                              [&](const Convex& piece, std::uint8_t material) {
                                  visit(part, piece, material, placed);
                              });
            });
    });
}

bool colliders_overlap(const Part& a, const Part& b) {
    bool found = false;
    const auto test = [&](const Convex& piece, const Aabb& bounds) {
        search_pieces(*a.shape, BoxProbe(bounds), [&](const Convex& other, std::uint8_t) {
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
    search_triangles(*b.shape, probe, [&](Triangle triangle, std::uint8_t) {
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

void find_lifts(const Placed& target, const Placed& moving, Vec3 origin, Vec3 translation,
                std::vector<Vec3>& lifts) {
    const auto probe = [](const Aabb& box, const Part& /*frame*/) {
        return BoxProbe({box.min - splat(support_reach), box.max + splat(support_reach)});
    };
    search_pairs(target, moving, origin, probe,
                 [&](const Part& part, const Convex& piece, std::uint8_t, const Convex& mover) {
                     const auto lift = lift_off(piece, mover, unrotate(part.rotation, translation));
                     if (lift) lifts.push_back(rotate(part.rotation, *lift));
                 });
}

void thin_out_lifts(std::vector<Vec3>& lifts) {
    const auto rank = [](Vec3 v) { return std::tuple(-length_squared(v), v.x, v.y, v.z); };
    std::sort(lifts.begin(), lifts.end(), [&](Vec3 a, Vec3 b) { return rank(a) < rank(b); });
    std::size_t kept = 0;
    for (std::size_t i = 0; i < lifts.size() && kept < max_lifts; ++i) {
        const auto is_alike = [&](Vec3 other) {
            return dot(other, lifts[i]) > same_direction * length(other) * length(lifts[i]);
        };
        if (std::none_of(lifts.data(), lifts.data() + kept, is_alike)) lifts[kept++] = lifts[i];
    }
    lifts.resize(kept);
}

std::optional<ShapeHit> cast_shape(const Placed& target, const Placed& moving, Vec3 origin,
                                   Vec3 translation, std::span<const Vec3> lifts) {
    std::optional<ShapeHit> first;
    float limit = 1;
    const auto probe = [&](const Aabb& box, const Part& frame) {
        return PathProbe(box, unrotate(frame.rotation, translation), limit);
    };
    const auto cast_at = [&](const Part& part, const Convex& piece, std::uint8_t material,
                             const Convex& mover) {
        const Vec3 path = unrotate(part.rotation, translation);
        const auto arrival = cast_lifted(piece, mover, path, lifts, part.rotation);
        if (!arrival || (first && arrival->fraction >= limit)) return;
        const Gap& gap = arrival->gap;
        const Vec3 point = gap.point - gap.normal * (gap.distance / 2);
        limit = arrival->fraction;
        first = {limit,
                 part.position + rotate(part.rotation, point),
                 rotate(part.rotation, gap.normal),
                 part.child,
                 false,
                 material};
    };
    search_pairs(target, moving, origin, probe, cast_at);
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
