// Forces, impulses and velocities.
#include <fulcrum/physics/validation.hpp>

#include "physics/state/body_setup.hpp"
#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

bool ignores_mass(ForceMode mode) {
    return mode == ForceMode::acceleration || mode == ForceMode::velocity_change;
}

Status check_target(const State& state, BodyId id, const char* field, Vec3 vector) {
    if (!state.contains(id)) return no_such_body();
    if (!state.is_dynamic(id.index)) return Error{"body", "only a dynamic body answers to forces"};
    return check_vector(field, widen(vector), max_force);
}

Vec3 in_world(const State& state, Index body, Vec3 vector, Frame frame) {
    return frame == Frame::body ? rotate(shape_pose(state, body).rotation, vector) : vector;
}

Vec3 capped(const DVec3& v, double limit) {
    const double size = length(v);
    return narrow(size > limit ? v * (limit / size) : v);
}

/// I^-1 L
DVec3 spin_from(const State& state, Index body, Vec3 angular_impulse) {
    return inverse_inertia(state.dynamics[body], state.motions[body].rotation) *
           widen(angular_impulse);
}

/// I w
Vec3 momentum_of(const State& state, Index body, Vec3 spin) {
    const Quat axes = state.motions[body].rotation;
    const Vec3 free = unlocked(spin, state.bodies[body].lock_rotation);
    return rotate(axes, scale(unrotate(axes, free), state.bodies[body].moments));
}

/// In the world frame, with mass already allowed for.
void apply(State& state, Index body, Vec3 linear, Vec3 angular, ForceMode mode) {
    if (linear == Vec3{} && angular == Vec3{}) return;
    wake(state, body);
    touch(state, body);
    // A body that is behind takes an impulse over the next step, or it would act in the past.
    const bool lasting = mode == ForceMode::force || mode == ForceMode::acceleration;
    if (lasting || state.activities[body].ticks_behind > 0) {
        const double rate = lasting ? 1 : state.def.tick_rate;
        return state.pushes.push_back({state.id_of(body), capped(widen(linear) * rate, max_force),
                                       capped(widen(angular) * rate, max_force)});
    }
    Motion& motion = state.motions[body];
    const Dynamics& dynamics = state.dynamics[body];
    const DVec3 gain = scale(widen(linear), widen(dynamics.inverse_mass));
    motion.velocity = capped(widen(motion.velocity) + gain, max_velocity);
    motion.angular_velocity =
        capped(widen(motion.angular_velocity) + spin_from(state, body, angular),
               dynamics.max_angular_speed);
}

void apply_at(State& state, Index body, Vec3 force, const DVec3& point, ForceMode mode) {
    const DVec3 push = widen(force) * (ignores_mass(mode) ? double{state.bodies[body].mass} : 1.0);
    const DVec3 torque = cross(point - state.motions[body].position, push);
    apply(state, body, capped(push, max_force), capped(torque, max_force), mode);
}

Status set_speed(State& state, BodyId id, const char* field, Vec3 value, Vec3 Motion::* speed,
                 AxisLocks Body::* locks) {
    if (!state.contains(id)) return no_such_body();
    if (state.collidables[id.index].type == BodyType::static_) {
        return Error{"body", "a static body cannot move; make it kinematic"};
    }
    if (Status status = check_vector(field, widen(value), max_velocity); !status) return status;
    cancel_kinematic_move(state, id);
    state.motions[id.index].*speed = unlocked(value, state.bodies[id.index].*locks);
    if (value != Vec3{} || state.activities[id.index].awake) wake(state, id.index);
    touch(state, id.index);
    return {};
}

}  // namespace

Status World::set_velocity(BodyId id, Vec3 velocity) {
    return set_speed(impl_->state, id, "velocity", velocity, &Motion::velocity,
                     &Body::lock_position);
}

Status World::set_angular_velocity(BodyId id, Vec3 angular_velocity) {
    return set_speed(impl_->state, id, "angular_velocity", angular_velocity,
                     &Motion::angular_velocity, &Body::lock_rotation);
}

Status World::add_force(BodyId id, Vec3 force, ForceMode mode, Frame frame) {
    State& state = impl_->state;
    if (Status status = check_target(state, id, "force", force); !status) return status;
    const float mass = ignores_mass(mode) ? state.bodies[id.index].mass : 1;
    apply(state, id.index, in_world(state, id.index, force, frame) * mass, {}, mode);
    return {};
}

Status World::add_torque(BodyId id, Vec3 torque, ForceMode mode, Frame frame) {
    State& state = impl_->state;
    if (Status status = check_target(state, id, "torque", torque); !status) return status;
    torque = in_world(state, id.index, torque, frame);
    if (ignores_mass(mode)) torque = momentum_of(state, id.index, capped(widen(torque), 1e9));
    apply(state, id.index, {}, torque, mode);
    return {};
}

Status World::add_force_at(BodyId id, Vec3 force, const DVec3& point, ForceMode mode, Frame frame) {
    State& state = impl_->state;
    if (Status status = check_target(state, id, "force", force); !status) return status;
    if (Status status = check_vector("point", point, max_coordinate); !status) return status;
    const Pose pose = shape_pose(state, id.index);
    const DVec3 where =
        frame == Frame::body ? pose.position + widen(rotate(pose.rotation, narrow(point))) : point;
    apply_at(state, id.index, in_world(state, id.index, force, frame), where, mode);
    return {};
}

Status World::add_radial_impulse(const RadialImpulse& blast) {
    if (Status status = check_fields(blast); !status) return status;
    State& state = impl_->state;
    std::vector<Index> reached;
    state.movers.search(bounds::placed(bounds::grown({}, blast.radius), blast.centre),
                        [&](Index body) { reached.push_back(body); });
    std::sort(reached.begin(), reached.end());

    constexpr float probe_radius = 1e-3f;
    const Shape probe = Sphere{probe_radius};
    ContactSet set;
    for (const Index body : reached) {
        const Collidable& collidable = state.collidables[body];
        const Pose pose = shape_pose(state, body);
        CollisionCache cache;
        find_contacts(
            {.a = {&probe, {}, {0xffffffff, blast.mask}},
             .b = {&collidable.shape, pose.rotation, {collidable.filter.layers, 0xffffffff}},
             .offset = narrow(pose.position - blast.centre),
             .margin = blast.radius - probe_radius},
            cache, set);
        if (set.count == 0 || collidable.sensor || (collidable.reach.layers & blast.mask) == 0)
            continue;
        const Manifold& nearest =
            *std::min_element(set.manifolds.begin(), set.manifolds.begin() + set.count,
                              [](const auto& a, const auto& b) {
                                  return a.points[0].separation < b.points[0].separation;
                              });
        const float distance = std::max(0.0f, nearest.points[0].separation + probe_radius);
        const float strength = blast.impulse * (blast.falloff ? 1 - distance / blast.radius : 1);
        // A blast within a body has no nearest point, so it pushes from itself to the centre of
        // mass.
        const Vec3 outward = narrow(state.motions[body].position - blast.centre);
        if (distance == 0 && length(outward) < probe_radius) continue;
        const Vec3 direction = distance > 0 ? nearest.normal : normalize(outward);
        apply_at(state, body, direction * strength, blast.centre + widen(direction * distance),
                 blast.mode);
    }
    return {};
}

}  // namespace fulcrum
