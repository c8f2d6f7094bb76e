#include "physics/state/field_search.hpp"

#include <tuple>

#include "physics/shapes/interior.hpp"
#include "physics/state/graph.hpp"

namespace fulcrum::physics {
namespace {

Aabb box_of_field(const State& state, Index body) {
    const Pose pose = shape_pose(state, body);
    return bounds::placed(shape_bounds(state.collidables[body].shape, pose.rotation),
                          pose.position);
}

void wake_in_field(State& state, Index field, const Aabb& box) {
    std::vector<Index>& reached = state.force_fields.reached;
    state.movers.search(box, [&](Index body) {
        if (body != field &&
            can_meet(state.collidables[field].reach, state.collidables[body].reach))
            reached.push_back(body);
    });
    std::sort(reached.begin(), reached.end());
    for (const Index body : reached) wake(state, body);
    reached.clear();
}

/// Before the first step, bodies are asleep because their definitions say so.
void wake_for_change(State& state, Index field) {
    if (state.tick > 0) wake_in_field(state, field, box_of_field(state, field));
}

/// A gravity zone that holds a point.
struct Attraction {
    /// The lowest comes first. A client numbers bodies in its own way, so all else is tried first.
    std::tuple<float, bool, double, float, float, float, Index> rank;
    const GravityZone* zone;
    Vec3 acceleration;
};

DVec3 pull_of(const GravityZone& zone, const DVec3& point) {
    if (zone.acceleration) return widen(*zone.acceleration);
    const DVec3 inward = widen(zone.centre) - point;
    const double distance = length(inward), unit = zone.unit_distance;
    if (distance < 1e-6) return {};
    const double nearness =
        unit > 0 ? unit / std::max(distance, tuning::least_gravity_distance * unit) : 1;
    return inward * (zone.strength * nearness * nearness / distance);
}

std::optional<Attraction> attraction_of(const State& state, Index body, const GravityZone& zone,
                                        const DVec3& point, Filter filter, float time) {
    const Collidable& collidable = state.collidables[body];
    const Pose pose = shape_pose(state, body);
    const Quat q = pose.rotation;
    const Quaternion<double> rotation = normalize(Quaternion<double>{q.x, q.y, q.z, q.w});
    const DVec3 origin = pose.position + widen(state.motions[body].velocity * time);
    const DVec3 local = unrotate(rotation, point - origin);
    if (!holds_point(collidable.shape, collidable.filter, local, filter)) return std::nullopt;
    const Vec3 pull = narrow(rotate(rotation, pull_of(zone, local)));
    const double distance = length_squared(local - widen(zone.centre));
    return Attraction{
        {-zone.priority, !zone.additive, distance, pull.x, pull.y, pull.z, body}, &zone, pull};
}

}  // namespace

void add_field(State& state, Index body, const BodyDef& def) {
    if (!def.is_zone()) return;
    ForceFields& fields = state.force_fields;
    fields.all.insert(std::ranges::lower_bound(fields.all, body, {}, &ForceField::body),
                      {body, def.fluid, def.gravity, def.wind});
    if (def.type == BodyType::static_) {
        fields.fixed.insert(body, box_of_field(state, body));
    } else {
        fields.moving.insert(std::ranges::lower_bound(fields.moving, body), body);
    }
    wake_for_change(state, body);
}

void remove_field(State& state, Index body) {
    ForceFields& fields = state.force_fields;
    if (fields.of(body) == nullptr) return;
    wake_for_change(state, body);
    fields.all.erase(std::ranges::lower_bound(fields.all, body, {}, &ForceField::body));
    if (std::erase(fields.moving, body) == 0) fields.fixed.remove(body);
}

void note_field_placed(State& state, Index body) {
    if (state.force_fields.of(body) == nullptr) return;
    if (state.types[body] == BodyType::static_)
        state.force_fields.fixed.move(body, box_of_field(state, body));
    wake_for_change(state, body);
}

void wake_in_moving_fields(State& state) {
    if (state.force_fields.empty()) return;
    state.force_fields.fixed.tidy();
    for (const Index body : state.force_fields.moving) {
        const Motion& motion = state.motions[body];
        const float speed = length(motion.velocity) + length(motion.angular_velocity);
        if (speed <= (state.is_dynamic(body) ? tuning::still_field_speed : 0)) continue;
        const Vec3 travel = motion.velocity / state.def.tick_rate;
        wake_in_field(state, body, bounds::swept(box_of_field(state, body), travel));
    }
}

Aabb box_of_reach(const State& state, Index body, float time) {
    const Motion& motion = state.motions[body];
    const Aabb ball = bounds::grown({}, state.collidables[body].extent.outer_radius);
    return bounds::placed(bounds::swept(ball, motion.velocity * time), motion.position);
}

std::optional<Vec3> field_gravity(const State& state, const DVec3& point, Filter filter, float time,
                                  Index visitor) {
    // The first zone usually ends the sum, so each is searched for anew, and none is listed.
    std::optional<Attraction> last;
    Vec3 sum;
    while (!last || last->zone->additive) {
        std::optional<Attraction> next;
        const auto offer = [&](const ForceField& field) {
            if (!field.gravity) return;
            const auto found =
                attraction_of(state, field.body, *field.gravity, point, filter, time);
            if (found && (!last || last->rank < found->rank) && (!next || found->rank < next->rank))
                next = found;
        };
        for_each_field_near(state, bounds::placed({}, point), time, visitor, offer);
        if (!next) return last ? std::optional(sum + state.def.gravity) : std::nullopt;
        sum = (next->zone->replace ? Vec3{} : sum) + next->acceleration;
        last = next;
    }
    return sum;
}

std::optional<Vec3> field_gravity_on(const State& state, Index body, float time) {
    const Motion& motion = state.motions[body];
    return field_gravity(state, motion.position + widen(motion.velocity * (time / 2)),
                         state.collidables[body].reach, time / 2, body);
}

}  // namespace fulcrum::physics
