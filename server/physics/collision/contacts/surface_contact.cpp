// A solid's lowest point is usually over some triangle, which gives a contact and a cover at little
// cost. So such triangles are taken first, and the rest wait: most of them turn out to be covered.
#include "physics/collision/contacts/surface_contact.hpp"

#include "physics/collision/contacts/seams.hpp"
#include "physics/collision/contacts/triangle_cache.hpp"
#include "physics/collision/convex/triangle_run.hpp"

namespace fulcrum::inline geometry {

namespace {

/// A solid that is deeper than this share of its inner radius may be passing beside a triangle.
constexpr float passing_share = 0.5f;
/// Fewer triangles than this are sooner tried one by one.
constexpr int least_worth_a_roof = 7;

/// A triangle in range, in the surface's axes, measured from the solid's centre.
struct Candidate {
    Mat3 corners;
    Facing face;           ///< Its side towards the solid. The index is 1 for its back.
    float separation = 0;  ///< m, of the solid from its plane
    float time = 0;        ///< At which the solid reaches its plane; 0 if it does not.
    Support lowest;        ///< The solid's vertex that is nearest to the plane.
    /// m^2; for each edge, its length times how far outside it that vertex is at that time.
    Vec3 outside;
    std::uint32_t index = 0;

    [[nodiscard]] Convex convex() const {
        return make_convex({corners.x, corners.y, corners.z}, {});
    }
};

struct Touch {
    Mat3 corners;
    Manifold manifold;
};

template <class Surface>
class SurfaceContact {
public:
    SurfaceContact(const Surface& surface, const Part& frame, Role role, const Part& solid,
                   const Approach& approach, CollisionCache& cache, Patches& patches)
        : surface_(surface),
          frame_(frame),
          role_(role),
          patches_(patches),
          solid_(solid.seen_from(frame).convex()),
          centre_(std::exchange(solid_.origin, {})),
          travel_(unrotate(frame.rotation, role == Role::a ? approach.travel : -approach.travel)),
          margin_(approach.margin),
          touching_(touching_distance(solid_, solid_)),
          covers_(touching_ / 2),
          cache_(cache) {}

    float run() {
        const Aabb region = inflated(swept(moved(bounds_of(solid_), centre_), travel_), margin_);
        FixedList<Candidate, 48> waiting;
        bool overflowed = false;
        search(region, [&](const Candidate& candidate) {
            if (holds_lowest(candidate)) {
                touch_under_lowest(candidate);
            } else if (waiting.full()) {
                overflowed = true;
            } else {
                waiting.push(candidate);
            }
        });
        if (overflowed) {
            search(region, [&](const Candidate& candidate) {
                if (!holds_lowest(candidate)) take_waiting(candidate);
            });
        } else {
            for (const Candidate& candidate : waiting) take_waiting(candidate);
        }
        report();
        return clearance_;
    }

private:
    /// Whether the solid stays clear of a plane that it is `separation` above.
    bool clears(Vec3 normal, float separation) {
        if (separation <= margin_ || crosses(normal, separation, travel_, touching_)) return false;
        clearance_ = lesser(clearance_, separation);
        return true;
    }

    /// Where a run's triangles must lie to be reached.
    Aabb reach_into(const TriangleRun& run) {
        Roof roof = run.roof();
        roof.level += greater(-dot(roof.up, travel_), 0);
        const float range = margin_ + 2 * touching_;
        const float above = -extent_along(solid_, -roof.up) - roof.level;
        clearance_ = lesser(clearance_, greater(above, range));
        return above > range ? empty_box : swept(bounds_under(roof, solid_, range, above), travel_);
    }

    /// Calls `visit` for each triangle in `region` whose plane the solid is near, or will reach.
    template <class Visit>
    void search(const Aabb& region, Visit visit) {
        BoxProbe probe(region);
        TriangleRun::search(surface_, probe, centre_, [&](const TriangleRun& run) {
            const bool thinned = run.size() >= least_worth_a_roof;
            const Aabb reach = thinned ? reach_into(run) : Aabb{};
            for (const auto& [corners, index] : run) {
                if (thinned && gap_between(reach, bounds_of(corners.x, corners.y, corners.z)) > 0)
                    continue;
                if (const std::optional<Candidate> candidate = consider(corners, index))
                    visit(*candidate);
            }
        });
        clearance_ = lesser(clearance_, probe.clearance() + margin_);
    }

    std::optional<Candidate> consider(const Mat3& corners, std::uint32_t index) {
        const Vec3 front = triangle_normal(corners);
        const bool behind = dot(front, corners.x) > 0;
        const Vec3 normal = behind ? -front : front;
        const Support lowest = support(solid_, -normal);
        const float separation = dot(normal, lowest.point - corners.x) - solid_.radius;
        if (clears(normal, separation)) return std::nullopt;

        const bool arrives = crosses(normal, separation, travel_, touching_);
        const float time = arrives ? (separation - touching_ / 2) / -dot(normal, travel_) : 0;
        const Vec3 foot = lowest.point + travel_ * time;
        const Vec3 outside =
            -corner_shares(corners.z - foot, corners.x - foot, corners.y - foot, front);
        return Candidate{corners, {normal, 0, behind ? 1U : 0U}, separation, time, lowest, outside,
                         index};
    }

    [[nodiscard]] bool holds_lowest(const Candidate& candidate) const {
        const float depth = -candidate.separation;
        if (greatest(candidate.outside) > 0 || depth >= passing_share * solid_.inner) return false;
        if (depth <= 0) return true;
        // One that is nearer to an edge than it is deep may have come over that edge, as a box
        // that overhangs a stair lies behind the top of the riser.
        for (int edge = 0; edge < 3; ++edge) {
            const Vec3 along = candidate.corners[(edge + 1) % 3] - candidate.corners[edge];
            const float inside = candidate.outside[edge];
            if (inside * inside < depth * depth * length_squared(along)) {
                return !only_grazes(candidate, solid_);
            }
        }
        return true;
    }

    void touch_under_lowest(const Candidate& candidate) {
        const Vec3 normal = candidate.face.normal, shift = travel_ * candidate.time;
        const float separation = candidate.separation + dot(normal, shift);
        covers_.add(Cover::of(candidate.corners, normal, candidate.time, true));
        if (!ends_in_point(solid_, -normal, candidate.lowest.index, margin_ - separation)) {
            touch_face(candidate, candidate.time);
            return;
        }
        const Vec3 point =
            candidate.lowest.point + shift - normal * (solid_.radius + separation / 2);
        Manifold manifold{.normal = normal, .time = candidate.time, .count = 1, .on_face_a = true};
        manifold.points[0] = {point, separation};
        add_touch(candidate, manifold);
    }

    /// Adds the points of the solid that lie over the triangle.
    void touch_face(const Candidate& candidate, float time) {
        Convex solid = solid_;
        solid.origin = travel_ * time;
        Manifold manifold{.time = time};
        build_face_manifold(candidate.convex(), candidate.face, solid, candidate.lowest.index,
                            greater(margin_, touching_), manifold);
        add_touch(candidate, manifold);
    }

    void take_waiting(const Candidate& candidate) {
        const Cover* cover = covers_.over(candidate.corners);
        if (cover != nullptr) {
            if (solid_.kind == Kind::sphere) return;
            if (!cover->is_reached_by(candidate.corners, cover->is_face ? 2 * touching_ : margin_))
                return;
        }
        if (is_out_of_reach(candidate)) return;
        if (cover != nullptr && cover->is_face &&
            dot(cover->normal, candidate.face.normal) > same_normal) {
            touch_face(candidate, cover->time);
        } else {
            examine(candidate);
        }
    }

    /// Tries the plane through the edge that the lowest point is beyond, tilted by twice the angle
    /// that would bring that point out of range. For a sphere, no other tilt is better.
    bool is_out_of_reach(const Candidate& candidate) {
        const int edge = greatest_axis(candidate.outside);
        const float outside = candidate.outside[edge];
        if (outside <= 0) return false;
        const Vec3 normal = candidate.face.normal, start = candidate.corners[edge];
        const Vec3 along = candidate.corners[(edge + 1) % 3] - start;
        const Vec3 outward = cross(along, candidate.face.index == 0 ? normal : -normal);
        const float lack = greater(margin_, -dot(normal, travel_)) - candidate.separation;
        const Vec3 axis = direction_or(normal * outside + outward * (2 * lack), normal);
        return clears(axis, -extent_along(solid_, -axis) - dot(axis, start));
    }

    /// The general case, in which an edge or corner may be nearest.
    void examine(const Candidate& candidate) {
        const Convex triangle = candidate.convex();
        const Vec3 face = candidate.face.normal;
        Convex solid = solid_;
        CollisionCache cache = cache_.recall(candidate.index);
        Gap gap = measure(triangle, solid, greater(margin_, rough_length(travel_)), cache);
        if (clears(gap.normal, gap.distance)) return;
        clearance_ = lesser(clearance_, gap.distance);
        cache_.keep(candidate.index, cache);
        Manifold manifold;
        if (crosses(gap.normal, gap.distance, travel_, touching_)) {
            const auto time = advance(triangle, solid, travel_, touching_, gap, cache);
            if (!time) return;
            manifold.time = *time;
        }

        const Verdict verdict = judge(candidate.corners, face, solid, gap, [&](std::size_t edge) {
            const std::optional<Vec3> corner = surface_.beyond(candidate.index, edge);
            return corner ? std::optional(*corner - centre_) : corner;
        });
        if (verdict == Verdict::drop) return;
        if (verdict == Verdict::keep) {
            build_manifold(triangle, solid, gap, greater(margin_, touching_), manifold);
        } else if (!turn_to_face(candidate, solid, gap, manifold)) {
            return;
        }
        if (manifold.count > 0 && deepest_separation(manifold) < -2 * touching_ &&
            only_grazes(candidate, solid)) {
            return;
        }
        add_touch(candidate, manifold);

        const float lowest = candidate.separation + dot(face, solid.origin);
        if (manifold.on_face_a && lowest >= deepest_separation(manifold) - touching_) {
            covers_.add(Cover::of(candidate.corners, face, manifold.time, true));
        } else if (verdict == Verdict::keep && gap.distance > -passing_share * solid_.inner) {
            covers_.add(Cover::of(candidate.corners, gap.normal, manifold.time, false));
        }
    }

    /// Whether the solid lies beyond one of the edges, however far it reaches behind the plane.
    [[nodiscard]] bool only_grazes(const Candidate& candidate, const Convex& solid) const {
        const Vec3 front = triangle_normal(candidate.corners);
        for (int edge = 0; edge < 3; ++edge) {
            const Vec3 start = candidate.corners[edge];
            const Vec3 along = candidate.corners[(edge + 1) % 3] - start;
            const Vec3 inward = direction_or(cross(front, along), {});
            const float reach = extent_along(solid_, inward) + dot(inward, solid.origin - start);
            if (inward != Vec3{} && reach < 2 * touching_) return true;
        }
        return false;
    }

    /// Makes a contact that has the face's normal in place of the gap's. False if there is none.
    bool turn_to_face(const Candidate& candidate, const Convex& solid, const Gap& gap,
                      Manifold& manifold) const {
        const Vec3 normal = candidate.face.normal;
        // Sliding on to a triangle, along its plane, is no new contact.
        if (manifold.time > 0 && -dot(normal, travel_) < touching_) return false;
        build_face_manifold(candidate.convex(), candidate.face, solid, candidate.lowest.index,
                            greater(margin_, touching_), manifold);
        // What lies under the triangle without touching it is passing by.
        if (manifold.count > 0)
            return gap.distance <= 0 || deepest_separation(manifold) >= -touching_;
        if (gap.distance > touching_) return false;
        const float height = dot(normal, gap.point - candidate.corners.x) - gap.distance / 2;
        manifold.points[manifold.count++] = {gap.point - normal * height, gap.distance};
        return true;
    }

    void add_touch(const Candidate& candidate, Manifold& manifold) {
        clearance_ = 0;
        if (manifold.count == 0) return;
        manifold.material = surface_.material(candidate.index);
        if (solid_.kind == Kind::sphere) {
            for (Touch& touch : touches_) {
                if (dot(touch.manifold.normal, manifold.normal) < same_normal) continue;
                if (is_more_urgent(manifold, touch.manifold)) touch = {candidate.corners, manifold};
                return;
            }
        }
        if (touches_.full()) report();
        touches_.push({candidate.corners, manifold});
    }

    /// Hands the touches over, in the frame and the order of the query.
    void report() {
        if (touches_.empty()) return;
        const Mat3 rotation = to_matrix(frame_.rotation);
        const Vec3 centre = frame_.position + rotation * centre_;
        for (Touch& touch : touches_) {
            Manifold& manifold = touch.manifold;
            if (covers_.overrule(touch.corners, manifold)) continue;
            // If the solid is `a`, it is the surface that has moved by the time they touch.
            const Vec3 shift = role_ == Role::a ? Vec3{} : travel_ * manifold.time;
            for (std::size_t i = 0; i < manifold.count; ++i) {
                Vec3& position = manifold.points[i].position;
                position = centre + rotation * (position - shift);
            }
            manifold.normal = rotation * (role_ == Role::a ? manifold.normal : -manifold.normal);
            if (role_ == Role::b) std::swap(manifold.on_face_a, manifold.on_face_b);
            patches_.add(manifold, 5 * clipping_slack(solid_, solid_));
        }
        touches_.clear();
    }

    const Surface& surface_;
    const Part& frame_;
    Role role_;
    Patches& patches_;
    Convex solid_;
    Vec3 centre_;  ///< Of the solid, in the surface's frame.
    Vec3 travel_;  ///< Of the solid.
    float margin_, touching_;
    float clearance_ = far_away;
    Covers covers_;
    TriangleCache cache_;
    FixedList<Touch, 32> touches_;
};

}  // namespace

float collide_surface(const Part& surface, Role surface_role, const Part& solid,
                      const Approach& approach, CollisionCache& cache, Patches& patches) {
    return with_triangles(*surface.shape, [&](const auto& data) {
        return SurfaceContact(data, surface, surface_role, solid, approach, cache, patches).run();
    });
}

}  // namespace fulcrum::inline geometry
