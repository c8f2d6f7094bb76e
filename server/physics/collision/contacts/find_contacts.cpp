#include <fulcrum/physics/shape_traits.hpp>

#include "physics/collision/contacts/surface_contact.hpp"
#include "physics/collision/narrow_phase.hpp"

namespace fulcrum::physics {

namespace {

/// Completes a pair with one point, whose `normal` and `distance` are known. `a_depth` is how far
/// the point on `a`'s surface lies along the normal from `anchor`. False if it needs a sweep.
inline bool finish_single(const ContactQuery& query, const Vec3& normal, float distance,
                          const Vec3& anchor, float a_depth, ContactSet& out) {
    if (crosses(normal, distance, query.travel, 0) &&
        length_squared(query.travel) > query.margin * query.margin) {
        return false;
    }
    out.clearance = greater(distance, 0);
    out.count = distance <= query.margin ? 1 : 0;
    Manifold& manifold = out.manifolds[0];
    manifold.normal = normal;
    manifold.time = 0;
    manifold.points[0] = {anchor + normal * (a_depth + distance / 2), distance};
    manifold.child_a = manifold.child_b = manifold.material = 0;
    manifold.count = 1;
    manifold.on_face_a = manifold.on_face_b = false;
    return true;
}

/// The commonest pairs, spheres with spheres or boxes, skip the general machinery.
bool try_sphere_pair(const ContactQuery& query, ContactSet& out) {
    const auto* sphere_a = std::get_if<Sphere>(query.a.shape);
    const auto* sphere_b = std::get_if<Sphere>(query.b.shape);
    if (sphere_a != nullptr && sphere_b != nullptr) {
        const float range = length(query.offset);
        const Vec3 normal = range > 1e-12f ? query.offset * (1 / range) : Vec3{0, 1, 0};
        const float distance = range - sphere_a->radius - sphere_b->radius;
        return finish_single(query, normal, distance, {}, sphere_a->radius, out);
    }
    const bool sphere_first = sphere_a != nullptr;
    const Sphere* sphere = sphere_first ? sphere_a : sphere_b;
    const Placed& other = sphere_first ? query.b : query.a;
    const auto* box = std::get_if<Box>(other.shape);
    if (sphere == nullptr || box == nullptr) return false;
    if (is_ground_for(sphere->radius, length(box->half_extents))) return false;

    const Vec3 centre = unrotate(other.rotation, sphere_first ? -query.offset : query.offset);
    const BoxGap gap = measure_from_box(box->half_extents, centre);
    const Vec3 normal = rotate(other.rotation, gap.normal);
    const float distance = gap.distance - sphere->radius;
    const bool done =
        sphere_first ? finish_single(query, -normal, distance, {}, sphere->radius, out)
                     : finish_single(query, normal, distance, query.offset, -gap.distance, out);
    (sphere_first ? out.manifolds[0].on_face_b : out.manifolds[0].on_face_a) = gap.on_face;
    return done;
}

/// Without it, children that rest on each other would be taken for a deep overlap at first.
CollisionCache first_guess(const ContactQuery& query, const Part& a, const Part& b) {
    for (const KnownNormal& known : query.known_normals) {
        if (known.child_a == a.child && known.child_b == b.child)
            return cache_of_normal(known.normal);
    }
    return {};
}

/// Returns a lower bound on the distance.
float collide_colliders(const ContactQuery& query, const Part& a, const Part& b,
                        const Approach& approach, CollisionCache& cache, Patches& patches) {
    if (!can_meet(a.filter, b.filter)) return far_away;
    patches.set_children(a.child, b.child);
    if (is_convex(*a.shape) && is_convex(*b.shape)) {
        const Convex piece_a = a.convex(), piece_b = b.convex();
        CollisionCache guess = first_guess(query, a, b);
        Manifold manifold;
        const float distance = collide(piece_a, piece_b, approach, guess, manifold);
        if (manifold.count > 0) patches.add(manifold, 5 * clipping_slack(piece_a, piece_b));
        return distance;
    }
    if (is_solid(*b.shape)) return collide_surface(a, Role::a, b, approach, cache, patches);
    if (is_solid(*a.shape)) return collide_surface(b, Role::b, a, approach, cache, patches);
    return 0;
}

/// For compounds, meshes and height fields.
void collide_parts(const ContactQuery& query, const Approach& approach, CollisionCache& cache,
                   ContactSet& out) {
    // Finds what `moving` can reach in `frame`.
    const auto probe = [&](const Part& frame, const Part& moving, Vec3 travel) {
        const Aabb box = swept(moving.seen_from(frame).bounds(), unrotate(frame.rotation, travel));
        return BoxProbe(inflated(box, query.margin));
    };
    out.count = 0;
    Patches patches(query, out);
    const Part whole_a = Part::whole(query.a, {}), whole_b = Part::whole(query.b, query.offset);
    float clearance = far_away;
    const auto note = [&](float distance) { clearance = lesser(clearance, distance); };
    const auto meet_b = [&](const Part& a) {
        note(query.margin + search_colliders(
                                whole_b, [&] { return probe(whole_b, a, -approach.travel); },
                                [&](const Part& b) {
                                    note(collide_colliders(query, a, b, approach, cache, patches));
                                }));
    };
    note(query.margin +
         search_colliders(
             whole_a, [&] { return probe(whole_a, whole_b, approach.travel); }, meet_b));
    out.clearance = greater(clearance, 0);
}

}  // namespace

void find_contacts(const ContactQuery& query, CollisionCache& cache, ContactSet& out) {
    if (try_sphere_pair(query, out)) return;
    const Approach approach = Approach::of(query.travel, query.margin);
    if (!is_convex(*query.a.shape) || !is_convex(*query.b.shape)) {
        collide_parts(query, approach, cache, out);
        return;
    }
    Manifold& manifold = out.manifolds[0];
    manifold.child_a = manifold.child_b = manifold.material = 0;
    const float distance = collide(make_convex(*query.a.shape, {}, query.a.rotation),
                                   make_convex(*query.b.shape, query.offset, query.b.rotation),
                                   approach, cache, manifold);
    out.count = manifold.count > 0 ? 1 : 0;
    out.clearance = greater(distance, 0);
}

}  // namespace fulcrum::physics
