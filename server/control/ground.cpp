#include "control/ground.hpp"

#include "control/steering.hpp"

namespace fulcrum::control {
namespace {

/// m/s^2. A wheel presses no body harder, so that a pebble is not fired through the road.
constexpr float max_press = 200;

}  // namespace

Ground::Ground(const World& world, const RigidBody& body, const RigidBody& rider)
    : body_(body),
      platform_(find_platform(world, body, rider.id)),
      rider_(rider.id),
      rider_mass_(rider.mass),
      pivot_(platform_.whole.centre) {}

Vec3 Ground::velocity_at(const DVec3& point) const {
    return body_.velocity_at(point) + platform_.whole.velocity_at(point);
}

Vec3 Ground::impulse_for(Vec3 change, const DVec3& point) const {
    if (platform_.members.empty()) return change * rider_mass_;
    return inverse(identity * (1 / rider_mass_) + platform_.whole.inverse_mass_at(point)) * change;
}

void Ground::advance(float time) {
    const Vec3 travel = velocity_at(body_.centre) * time;
    if (spin() != Vec3{}) turned_ = normalize(from_rotation_vector(spin() * time) * turned_);
    moved_ += travel;
    body_.centre += widen(travel);
    platform_.whole.centre += widen((platform_.velocity + platform_.whole.velocity) * time);
}

Ray Ground::to_start(const Ray& ray) const {
    const Vec3 arm = narrow(ray.origin - body_.centre);
    // Only the change is in floats, since the arm on a static level may be kilometres long.
    const Vec3 half = cross(arm, turned_.vector()) * 2.0f;
    const Vec3 change = half * turned_.w + cross(half, turned_.vector());
    return {ray.origin + widen(change - moved_), unrotate(turned_, ray.translation)};
}

void Ground::push(Vec3 impulse, const DVec3& point, Timing timing) {
    if (!body_.is_dynamic()) return;
    const Vec3 held = impulse - platform_.freedom * impulse;
    // The impulse was worked out as if the ground held still, so all of it would fling a light body
    // away. With M for the ground's mass at the point, the share (M / (M + m))^2 tends to 1 for
    // heavy ground, and never moves any by more than a quarter of what the rider moved.
    const Vec3 speed = held / rider_mass_;
    const float mobility =
        length_squared(speed) > 1e-20f ? body_.inverse_mass_at(point, normalize(speed)) : 0;
    const float ratio = 1 / (1 + rider_mass_ * mobility);
    owe(impulse, held * (ratio * ratio), point, timing);
}

void Ground::press(Vec3 impulse, const DVec3& point, Timing timing, float duration) {
    if (!body_.is_dynamic()) return;
    const Vec3 held = impulse - platform_.freedom * impulse;
    owe(impulse, capped(held, max_press * body_.mass * duration), point, timing);
}

void Ground::balance(Vec3 force, const DVec3& point) {
    on_body_.force += force;
    on_body_.torque += cross(narrow(point - body_.centre), force);
}

void Ground::owe(Vec3 impulse, Vec3 held, const DVec3& point, Timing timing) {
    timing.add(on_body_, held, narrow(point - body_.centre));
    timing.add(on_platform_, impulse, narrow(point - platform_.whole.centre));
}

void Ground::wake(World& world) const {
    if (body_.is_dynamic()) (void)world.wake(body_.id);
    for (const RigidBody& member : platform_.members) (void)world.wake(member.id);
}

void Ground::commit(World& world) const {
    world.take_stance({rider_, body_.id});
    if (!body_.is_dynamic()) return;
    world.exert(body_.id, on_body_);

    const RigidBody& whole = platform_.whole;
    const Vec3 kick = whole.inverse_mass * on_platform_.impulse;
    const Vec3 twist = whole.inverse_inertia * on_platform_.angular_impulse;
    const Vec3 acceleration = whole.inverse_mass * on_platform_.force;
    const Vec3 spin_up = whole.inverse_inertia * on_platform_.torque;
    for (const RigidBody& member : platform_.members) {
        const Vec3 arm = narrow(member.centre - pivot_);
        world.exert(member.id,
                    {(kick + cross(twist, arm)) * member.mass, member.inertia * twist,
                     (acceleration + cross(spin_up, arm)) * member.mass, member.inertia * spin_up});
    }
}

}  // namespace fulcrum::control
