// A surface is made of triangles, but must feel like one piece. Two rules keep its seams hidden:
//
// - A normal from an edge counts only if it does not lean over the triangle across that edge.
// - A face that the solid lies wholly above is a cover. The solid cannot reach anything beneath a
//   cover's plane, so the triangles there are not examined, or only extend the same patch.
//
// The solid's lowest point is usually over some triangle, which makes that one a cover at little
// cost. So such triangles are taken first, and the rest wait.
#include "physics/collision/surface_contact.hpp"

namespace fulcrum::geometry {

namespace {

/// The sine of the angle by which an edge's normal may lean over the next triangle.
constexpr float lean_tolerance = 0.005f;
/// The sine of the angle beyond which an edge is a fold rather than a seam in one face.
constexpr float fold_threshold = 0.1f;
/// A solid that is deeper than this share of its inner radius may be passing beside a triangle.
constexpr float shallow_share = 0.5f;

/// A triangle in range, in the surface's axes, measured from the solid's centre.
struct Candidate {
    Mat3 corners;
    Facing face;               ///< Its side towards the solid.
    float separation = 0;      ///< m, of the solid from its plane
    float time = 0;            ///< At which the solid reaches its plane; 0 if it does not.
    std::uint32_t lowest = 0;  ///< The solid's vertex that is nearest to the plane.
    std::uint32_t index = 0;
    bool holds_lowest = false;  ///< Whether that vertex is over the triangle at that time.

    [[nodiscard]] Convex convex() const {
        return make_convex({corners.x, corners.y, corners.z}, {});
    }
};

struct Cover {
    Mat3 corners;
    Vec3 normal;
    float time = 0;
};

struct Touch {
    Mat3 corners;
    Manifold manifold;
};

/// What becomes of a normal from an edge or a corner.
enum class Verdict : std::uint8_t { keep, use_face, drop };

template <class Surface>
class SurfaceContact {
public:
    SurfaceContact(const Surface& surface, const Part& frame, Role role, const Part& solid,
                   const Approach& approach, Patches& patches)
        : surface_(surface),
          frame_(frame),
          role_(role),
          patches_(patches),
          placed_(solid.seen_from(frame)),
          solid_(placed_.convex()),
          centre_(std::exchange(solid_.origin, {})),
          travel_(unrotate(frame.rotation, role == Role::a ? approach.travel : -approach.travel)),
          margin_(approach.margin),
          touching_(touching_distance(solid_, solid_)) {}

    float run() {
        const Aabb region = inflated(swept(placed_.bounds(), travel_), margin_);
        FixedList<Candidate, 48> waiting;
        bool overflowed = false;
        search(region, [&](const Candidate& candidate) {
            if (candidate.holds_lowest) {
                touch_face(candidate, candidate.time);
                add_cover({candidate.corners, candidate.face.normal, candidate.time});
            } else if (waiting.full()) {
                overflowed = true;
            } else {
                waiting.push(candidate);
            }
        });
        if (overflowed) {
            search(region, [&](const Candidate& candidate) {
                if (!candidate.holds_lowest) take_waiting(candidate);
            });
        } else {
            for (const Candidate& candidate : waiting) take_waiting(candidate);
        }
        report();
        return clearance_;
    }

private:
    [[nodiscard]] Convex solid_at(float time) const {
        Convex moved = solid_;
        moved.origin = travel_ * time;
        return moved;
    }

    [[nodiscard]] bool is_beneath(const Mat3& corners, const Mat3& face, Vec3 normal) const {
        return greatest(unrotate(corners, normal)) <= dot(face.x, normal) + touching_ / 2;
    }

    /// Calls `visit` for each triangle in `region` whose plane the solid is near, or will reach.
    template <class Visit>
    void search(const Aabb& region, Visit visit) {
        BoxProbe probe(region);
        surface_.search(probe, [&](std::uint32_t index, const Triangle& t) {
            const Mat3 corners{t[0] - centre_, t[1] - centre_, t[2] - centre_};
            const Vec3 front = triangle_normal(corners);
            const bool behind = dot(front, corners.x) > 0;
            const Vec3 normal = behind ? -front : front;
            const Support lowest = support(solid_, -normal);
            const float separation = dot(normal, lowest.point - corners.x) - solid_.radius;
            const bool arrives = crosses(normal, separation, travel_, touching_);
            if (separation > margin_ && !arrives) {
                clearance_ = lesser(clearance_, separation);
                return;
            }
            const float time = arrives ? (separation - touching_ / 2) / -dot(normal, travel_) : 0;
            const Vec3 foot = lowest.point + travel_ * time;
            const Vec3 shares =
                corner_shares(corners.x - foot, corners.y - foot, corners.z - foot, front);
            const bool holds = least(shares) >= 0 && separation > -shallow_share * solid_.inner;
            visit(Candidate{corners,
                            {normal, 0, behind ? 1U : 0U},
                            separation,
                            time,
                            lowest.index,
                            index,
                            holds});
        });
        clearance_ = lesser(clearance_, probe.clearance() + margin_);
    }

    void take_waiting(const Candidate& candidate) {
        for (const Cover& cover : covers_) {
            if (!is_beneath(candidate.corners, cover.corners, cover.normal)) continue;
            const bool extends = dot(cover.normal, candidate.face.normal) > same_normal;
            if (extends && solid_.kind != Kind::sphere) touch_face(candidate, cover.time);
            return;
        }
        examine(candidate);
    }

    /// The general case, in which an edge or corner may be nearest.
    void examine(const Candidate& candidate) {
        const Convex triangle = candidate.convex();
        Convex solid = solid_;
        CollisionCache cache;
        Gap gap = measure(triangle, solid, greater(margin_, rough_length(travel_)), cache);
        clearance_ = lesser(clearance_, gap.distance);
        Manifold manifold;
        if (crosses(gap.normal, gap.distance, travel_, touching_)) {
            const auto time = advance(triangle, solid, travel_, touching_, gap, cache);
            if (!time) return;
            manifold.time = *time;
        } else if (gap.distance > margin_) {
            return;
        }

        const Vec3 normal = candidate.face.normal;
        const float margin = greater(margin_, touching_);
        const Verdict verdict = judge(candidate, gap, solid.origin);
        if (verdict == Verdict::drop) return;
        if (verdict == Verdict::keep) {
            build_manifold(triangle, solid, gap, margin, manifold);
        } else {
            // Sliding on to a triangle, along its plane, is no new contact.
            if (manifold.time > 0 && -dot(normal, travel_) < touching_) return;
            build_face_manifold(triangle, candidate.face, solid, candidate.lowest, margin,
                                manifold);
            // What lies under the triangle without touching it is passing by.
            if (gap.distance > 0 && deepest_separation(manifold) < -touching_) return;
            if (manifold.count == 0) {
                if (gap.distance > touching_) return;
                const float height =
                    dot(normal, gap.point - candidate.corners.x) - gap.distance / 2;
                manifold.points[manifold.count++] = {gap.point - normal * height, gap.distance,
                                                     gap.feature};
            }
        }
        add_touch(candidate, manifold);

        const float lowest = candidate.separation + dot(normal, solid.origin);
        if (manifold.on_face_a && lowest >= deepest_separation(manifold) - touching_) {
            add_cover({candidate.corners, normal, manifold.time});
        }
    }

    /// Checks a normal against the triangles across the edges that hold the nearest point.
    [[nodiscard]] Verdict judge(const Candidate& candidate, const Gap& gap, Vec3 solid) const {
        const Vec3 normal = candidate.face.normal;
        if (gap.corners_a == 7)
            return dot(gap.normal, normal) > 0 ? Verdict::keep : Verdict::use_face;
        Verdict verdict = Verdict::keep;
        for (int edge = 0; edge < 3; ++edge) {
            const int next = (edge + 1) % 3, opposite = (edge + 2) % 3;
            if ((gap.corners_a >> opposite & 1) != 0) continue;
            const auto beyond = surface_.beyond(candidate.index, static_cast<std::size_t>(edge));
            if (!beyond) continue;
            const Vec3 start = candidate.corners[edge], along = candidate.corners[next] - start;
            const Vec3 neighbour = direction_or(cross(along, *beyond - centre_ - start), {});
            const Vec3 onward = direction_or(cross(neighbour, along), {});
            if (dot(gap.normal, onward) <= lean_tolerance) continue;

            // The neighbour is nearer. That is all for a sphere, or if it stands between the two.
            const bool shields = dot(neighbour, solid - start) *
                                     dot(neighbour, candidate.corners[opposite] - start) <
                                 0;
            const bool folded = std::abs(dot(onward, normal)) > fold_threshold;
            if (solid_.kind == Kind::sphere || (folded && shields)) return Verdict::drop;
            verdict = Verdict::use_face;
        }
        return verdict;
    }

    /// Adds the points of the solid that lie over the triangle.
    void touch_face(const Candidate& candidate, float time) {
        const Vec3 normal = candidate.face.normal;
        Manifold manifold{.normal = normal, .time = time, .on_face_a = true};
        if (solid_.kind == Kind::sphere) {
            const Vec3 centre = travel_ * time;
            const float separation = candidate.separation + dot(normal, centre);
            manifold.points[manifold.count++] = {centre - normal * (solid_.radius + separation / 2),
                                                 separation};
        } else {
            build_face_manifold(candidate.convex(), candidate.face, solid_at(time),
                                candidate.lowest, greater(margin_, touching_), manifold);
        }
        clearance_ = 0;
        if (manifold.count > 0) add_touch(candidate, manifold);
    }

    void add_touch(const Candidate& candidate, Manifold& manifold) {
        // The solid's own vertices keep their names as they pass from one triangle to the next.
        for (std::size_t i = 0; i < manifold.count && solid_.kind != Kind::sphere; ++i) {
            std::uint32_t& feature = manifold.points[i].feature;
            if (feature > 0xffff || feature % 2 != 0) feature += candidate.index * 0x2545f491U;
        }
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

    void add_cover(const Cover& cover) {
        for (const Cover& other : covers_) {
            const bool parallel = dot(other.normal, cover.normal) > same_normal;
            if (parallel && is_beneath(cover.corners, other.corners, other.normal)) return;
        }
        if (!covers_.full()) covers_.push(cover);
    }

    /// Whether a cover that was found later hides it, as a stair's tread does the riser below.
    [[nodiscard]] bool is_hidden(const Touch& touch) const {
        const Vec3 normal = touch.manifold.normal;
        return std::any_of(covers_.begin(), covers_.end(), [&](const Cover& cover) {
            return dot(cover.normal, normal) < same_normal &&
                   is_beneath(touch.corners, cover.corners, cover.normal) &&
                   !(touch.manifold.on_face_a && is_beneath(cover.corners, touch.corners, normal));
        });
    }

    /// Hands the touches over, in the frame and the order of the query.
    void report() {
        if (touches_.empty()) return;
        const Mat3 rotation = to_matrix(frame_.rotation);
        const Vec3 centre = frame_.position + rotation * centre_;
        for (Touch& touch : touches_) {
            if (is_hidden(touch)) continue;
            Manifold& manifold = touch.manifold;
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
    Part placed_;
    Convex solid_;
    Vec3 centre_;  ///< Of the solid, in the surface's frame.
    Vec3 travel_;  ///< Of the solid.
    float margin_, touching_;
    float clearance_ = far_away;

    FixedList<Cover, 8> covers_;
    FixedList<Touch, 32> touches_;
};

}  // namespace

float collide_surface(const Part& surface, Role surface_role, const Part& solid,
                      const Approach& approach, Patches& patches) {
    const auto collide_with = [&](const auto& data) {
        return SurfaceContact(data, surface, surface_role, solid, approach, patches).run();
    };
    if (const auto* mesh = std::get_if<Mesh>(surface.shape)) return collide_with(mesh->data());
    return collide_with(std::get<HeightField>(*surface.shape).data());
}

}  // namespace fulcrum::geometry
