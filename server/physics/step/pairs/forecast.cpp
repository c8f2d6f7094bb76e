#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

bool refit(State& state, Index body, Vec3 travel, float spin) {
    const Collidable& collidable = state.collidables[body];
    const Pose pose = shape_pose(state, body);
    const Aabb tight =
        bounds::grown(bounds::placed(shape_bounds(collidable.shape, pose.rotation), pose.position),
                      collidable.margin / 2);
    Aabb& box = state.proxies[body].box;
    if (collidable.type == BodyType::static_) return box = tight, true;

    // A very fast body would gather pairs along a path that it seldom keeps to.
    const float reach = collidable.extent.outer_radius, distance = bounds::taxicab(travel);
    const float ahead =
        std::clamp(4 * reach / std::max(distance, 1e-9f), 1.0f, tuning::steps_ahead);
    const float spare = 2.5f * collidable.margin + std::min(1.5f * spin, reach);
    const Aabb roomy = bounds::grown(bounds::swept(tight, travel * ahead), spare);

    const Aabb needed = bounds::grown(bounds::swept(tight, travel), std::min(spin, reach));
    const float excess = bounds::greatest((box.max - box.min) - (roomy.max - roomy.min));
    const bool changes = bounds::room(box, needed) < 0 || excess > 2 * spare + distance;
    if (changes) box = roomy;
    state.activities[body].box_room = bounds::room(box, tight);
    return changes;
}

inline Vec3 travel_in(const State& state, Index body, float time) {
    const Activity& activity = state.activities[body];
    const Vec3 travel = state.motions[body].velocity * time;
    if (!activity.awake || activity.constrained) return travel;
    const Dynamics& dynamics = state.dynamics[body];
    Vec3 fall = state.def.gravity * (dynamics.gravity_scale * time * time / 2);
    for (int axis = 0; axis < 3; ++axis) {
        if (dynamics.inverse_mass[axis] == 0) fall[axis] = 0;
    }
    // Until the step ends, the force includes that of the fields, and so a zone's gravity.
    return travel + fall + scale(dynamics.force, dynamics.inverse_mass) * (time * time / 2);
}

}  // namespace

bool forecast(State& state, Index body, unsigned span) {
    Activity& activity = state.activities[body];
    const Motion& motion = state.motions[body];
    const float time = static_cast<float>(span) * state.steps.length;
    activity.forecast_span = static_cast<std::uint8_t>(span);
    const Vec3 travel = travel_in(state, body, time);
    const float turn_radius = activity.awake ? state.collidables[body].extent.turn_radius : 0;
    activity.spin = length(motion.angular_velocity) * time * turn_radius;
    state.forecasts[body] = {
        travel, activity.awake ? activity.spin + activity.surprise + tuning::ageing : 0};

    // Tiers are chosen once a tick, from the pairs, so with them a box covers all of its steps.
    const auto steps = static_cast<float>(state.uses_tiers() ? state.steps.per_tick : 1);
    const Vec3 covered = steps > 1 ? travel_in(state, body, time * steps) : travel;
    return activity.box_room <= bounds::taxicab(covered) + activity.spin * steps &&
           refit(state, body, covered, activity.spin * steps);
}

void commit_box(State& state, Index body) {
    Proxy& proxy = state.proxies[body];
    state.tree_of(body).move(body, proxy.box);
    if (!proxy.moved) state.moved.push_back(body);
    proxy.moved = true;
}

void forget_forecast(State& state, Index body) {
    state.activities[body].box_room = -1;
    if (forecast(state, body, 1)) commit_box(state, body);
    state.for_each_pair(body, [&](Index pair) { activate_pair(state, pair); });
}

}  // namespace fulcrum::physics
