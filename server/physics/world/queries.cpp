// Rays, shape casts and overlaps. Ties go to the lowest body, so the trees' history leaves no
// trace.
#include <fulcrum/physics/validation.hpp>

#include "physics/state/contact_patch.hpp"
#include "physics/state/touches.hpp"
#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

constexpr std::uint32_t everything = 0xffffffff;

/// A body that a query has reached.
struct Target {
    Index body;
    DVec3 origin;
    Placed placed;
};

template <class Visit>
auto filtered(const State& state, const QueryFilter& filter, const Visit& visit) {
    return [&](Index body) {
        const Collidable& collidable = state.collidables[body];
        if ((collidable.reach.layers & filter.mask) == 0 || (collidable.sensor && !filter.sensors))
            return;
        const auto& ignore = filter.ignore;
        if (std::find(ignore.begin(), ignore.end(), state.id_of(body)) != ignore.end()) return;
        const Pose pose = shape_pose(state, body);
        visit(Target{body,
                     pose.position,
                     {&collidable.shape, pose.rotation, {collidable.filter.layers, everything}}});
    };
}

template <class Cast>
std::optional<Hit> first_hit(const State& state, const Aabb& box, Vec3 translation,
                             const QueryFilter& filter, const Cast& cast) {
    std::optional<Hit> first;
    float fraction = 1;
    Spot spot;
    const auto visit = [&](const Target& target) {
        const std::optional<ShapeHit> hit = cast(target);
        if (!hit) return;
        if (first &&
            std::pair(hit->fraction, target.body) > std::pair(fraction, first->body.index)) {
            return;
        }
        fraction = hit->fraction;
        first = {state.id_of(target.body), fraction, target.origin + widen(hit->point),
                 hit->normal};
        spot = {hit->child, hit->material};
    };
    for (const BoxTree* tree : {&state.obstacles, &state.movers}) {
        tree->search_along(box, translation, fraction, filtered(state, filter, visit));
    }
    if (first) describe_spot(state, first->body.index, spot, *first);
    return first;
}

bool is_usable(const Shape& shape, const Pose& pose) {
    return validate(shape) && is_solid(shape) && check(pose);
}

Aabb box_round(const Shape& shape, const Pose& pose) {
    return bounds::placed(shape_bounds(shape, tidy_rotation(pose.rotation)), pose.position);
}

Placed probe(const Shape& shape, const Pose& pose, const QueryFilter& filter) {
    return {&shape, tidy_rotation(pose.rotation), {everything, filter.mask}};
}

template <class Visit>
void search(const State& state, const Aabb& box, const QueryFilter& filter, const Visit& visit) {
    state.obstacles.search(box, filtered(state, filter, visit));
    state.movers.search(box, filtered(state, filter, visit));
}

}  // namespace

std::optional<Hit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
    if (!check_vector("origin", ray.origin, max_coordinate) ||
        !check_vector("translation", widen(ray.translation), max_coordinate)) {
        return std::nullopt;
    }
    return first_hit(impl_->state, bounds::placed({}, ray.origin), ray.translation, filter,
                     [&](const Target& target) {
                         return physics::cast_ray(target.placed, narrow(ray.origin - target.origin),
                                                  ray.translation, filter.mask);
                     });
}

std::optional<Hit> World::cast_shape(const ShapeCast& cast, const QueryFilter& filter) const {
    if (!is_usable(cast.shape, cast.start) ||
        !check_vector("translation", widen(cast.translation), max_coordinate)) {
        return std::nullopt;
    }
    const Placed moving = probe(cast.shape, cast.start, filter);
    const Aabb box = box_round(cast.shape, cast.start);
    const auto start = [&](const Target& target) {
        return narrow(cast.start.position - target.origin);
    };
    std::vector<Vec3> lifts;
    search(impl_->state, bounds::grown(box, support_reach), filter, [&](const Target& target) {
        find_lifts(target.placed, moving, start(target), cast.translation, lifts);
    });
    thin_out_lifts(lifts);
    return first_hit(impl_->state, box, cast.translation, filter, [&](const Target& target) {
        return physics::cast_shape(target.placed, moving, start(target), cast.translation, lifts);
    });
}

std::vector<BodyId> World::overlap(const Shape& shape, const Pose& pose,
                                   const QueryFilter& filter) const {
    std::vector<BodyId> found;
    if (!is_usable(shape, pose)) return found;
    search(impl_->state, box_round(shape, pose), filter, [&](const Target& target) {
        if (overlaps(probe(shape, pose, filter), target.placed,
                     narrow(target.origin - pose.position))) {
            found.push_back(impl_->state.id_of(target.body));
        }
    });
    std::sort(found.begin(), found.end());
    return found;
}

void World::collide(const Shape& shape, const Pose& pose, float margin, const QueryFilter& filter,
                    std::vector<ContactPoint>& out) const {
    if (!is_usable(shape, pose) || !check_range("margin", margin, 0, 1e6)) return;
    const auto first = static_cast<std::ptrdiff_t>(out.size());
    ContactSet set;
    const Aabb box = bounds::grown(box_round(shape, pose), margin);
    search(impl_->state, box, filter, [&](const Target& target) {
        CollisionCache cache;
        find_contacts({.a = probe(shape, pose, filter),
                       .b = target.placed,
                       .offset = narrow(target.origin - pose.position),
                       .margin = margin},
                      cache, set);
        const BodyId id = impl_->state.id_of(target.body);
        for (const Manifold& manifold : std::span(set.manifolds.data(), set.count)) {
            for (const ManifoldPoint& point : std::span(manifold.points.data(), manifold.count)) {
                const auto after = std::upper_bound(
                    out.begin() + first, out.end(), id,
                    [](BodyId body, const ContactPoint& other) { return body < other.b; });
                const DVec3 place = pose.position + widen(point.position);
                describe_spot(
                    impl_->state, target.body, {manifold.child_b, manifold.material},
                    *out.insert(after, {{}, id, place, manifold.normal, point.separation}));
            }
        }
    });
}

void World::contacts(BodyId id, std::vector<ContactPoint>& out) const {
    const State& state = impl_->state;
    if (!state.contains(id)) return;
    state.for_each_pair(id.index, [&](Index pair) {
        const BodyId other = state.id_of(state.pairs[pair].other(id.index));
        const int side = state.pairs[pair].side_of(id.index);
        const float sign = side == 0 ? 1 : -1;
        state.for_each_contact(pair, [&](Index index) {
            const Contact& contact = state.contacts[index];
            const int count = state.contact_nodes[index].count;
            for (int i = 0; i < count; ++i) {
                const float gap = count == 1 ? contact.separation_or_twist : contact.separation[i];
                const float force =
                    count == 1 ? dot(contact.force, contact.normal) : contact.normal_force[i];
                const DVec3 point =
                    contact_centre(state, index) + widen(point_offset(contact, count, i));
                if (!(gap < absent / 2)) continue;
                out.push_back({id, other, point, contact.normal * sign, gap, force});
                describe_spot(state, other.index, spot_of(state.contact_nodes[index], 1 - side),
                              out.back());
            }
        });
    });
}

}  // namespace fulcrum
