#include "control/rigid.hpp"

namespace fulcrum::control {

Rigid::Rigid(const World& world, BodyId body, const BodyDef& def)
    : id(body), centre(def.position), velocity(def.velocity), spin(def.angular_velocity) {
    const MassProperties mass = world.mass_properties(body).value_or(MassProperties{});
    centre += widen(rotate(def.rotation, mass.centre_of_mass));
    if (def.type != BodyType::dynamic) return;

    inverse_mass = 1 / mass.mass;
    const Vec3 moments = mass.inertia.moments;
    const Mat3 axes = to_matrix(def.rotation * mass.inertia.rotation);
    inverse_inertia =
        axes * diagonal({1 / moments.x, 1 / moments.y, 1 / moments.z}) * transpose(axes);
}

Vec3 Rigid::velocity_at(const DVec3& point) const {
    return velocity + cross(spin, narrow(point - centre));
}

float Rigid::mobility(const DVec3& point, Vec3 direction) const {
    const Vec3 lever = cross(narrow(point - centre), direction);
    return inverse_mass + dot(lever, inverse_inertia * lever);
}

void Rigid::take_impulse(Vec3 impulse, const DVec3& point) {
    velocity += impulse * inverse_mass;
    spin += inverse_inertia * cross(narrow(point - centre), impulse);
}

std::optional<Hit> feel(const World& world, const Ray& ray, BodyId self, Filter filter) {
    // A query knows nothing of the mask of what it finds, so such bodies are passed one by one.
    std::array<BodyId, 8> passed{self};
    for (std::size_t count = 1; count < passed.size(); ++count) {
        const auto hit = world.cast_ray(ray, {filter.mask, {passed.data(), count}});
        if (!hit || (world.body_def(hit->body)->filter.mask & filter.layers) != 0) return hit;
        passed[count] = hit->body;
    }
    return std::nullopt;
}

void react(World& world, const Rigid& ground, const DVec3& point, Vec3 force, float mass) {
    if (!ground.is_dynamic() || length_squared(force) < 1e-6f) return;
    // The force was worked out as if the ground held still, so all of it would fling a light body
    // away. With M for the ground's mass at the point, the share (M / (M + m))^2 tends to 1 for
    // heavy ground, and never moves any by more than a quarter of what the holder moved.
    const float ratio = 1 / (1 + mass * ground.mobility(point, normalize(force)));
    (void)world.add_force_at(ground.id, force * -(ratio * ratio), point);
}

}  // namespace fulcrum::control
