#include "control/rigid_body.hpp"

namespace fulcrum::control {

Mat3 inverse(const Mat3& m) {
    // Scaled first, so that the determinant of any body's inertia fits a float.
    const float scale = 1 / (m.x.x + m.y.y + m.z.z);
    const Matrix3<double> a{widen(m.x * scale), widen(m.y * scale), widen(m.z * scale)};
    const double factor = scale / dot(a.x, cross(a.y, a.z));
    return {narrow(cross(a.y, a.z) * factor), narrow(cross(a.z, a.x) * factor),
            narrow(cross(a.x, a.y) * factor)};
}

Mat3 without(const Mat3& inverse, Vec3 axis) {
    // W - (W e)(W e)^T / (e . W e)
    const Vec3 column = inverse * axis;
    const float along = dot(column, axis);
    if (along <= 1e-6f * (inverse.x.x + inverse.y.y + inverse.z.z)) return inverse;
    const Vec3 row = column / along;
    return {inverse.x - column * row.x, inverse.y - column * row.y, inverse.z - column * row.z};
}

Mat3 without(Mat3 inverse, AxisLocks locks) {
    if (locks.x && locks.y && locks.z) return {};
    if (locks.x) inverse = without(inverse, Vec3{1, 0, 0});
    if (locks.y) inverse = without(inverse, Vec3{0, 1, 0});
    if (locks.z) inverse = without(inverse, Vec3{0, 0, 1});
    return inverse;
}

RigidBody::RigidBody(const World& world, BodyId body, const BodyDef& def)
    : id(body), centre(def.position), velocity(def.velocity), spin(def.angular_velocity) {
    if (def.type == BodyType::static_) return;
    const MassProperties properties = world.mass_properties(body).value_or(MassProperties{});
    centre += widen(rotate(def.rotation, properties.centre_of_mass));
    if (def.type != BodyType::dynamic) return;

    mass = properties.mass;
    const Vec3 moments = properties.inertia.moments;
    const Mat3 axes = to_matrix(def.rotation * properties.inertia.rotation);
    inertia = axes * diagonal(moments) * transpose(axes);
    inverse_mass = without(identity * (1 / mass), def.lock_position);
    inverse_inertia =
        without(axes * diagonal({1 / moments.x, 1 / moments.y, 1 / moments.z}) * transpose(axes),
                def.lock_rotation);
}

Vec3 RigidBody::velocity_at(const DVec3& point) const {
    return velocity + cross(spin, narrow(point - centre));
}

Vec3 RigidBody::mean_velocity_at(const DVec3& point, float time) const {
    // Rodrigues' formula for a turn by a, with  sin(a) / a  and  (1 - cos a) / a^2  as series.
    const Vec3 tangent = cross(spin, narrow(point - centre));
    const float square = std::min(length_squared(spin) * time * time, 4.0f);
    return velocity + tangent * (1 - square / 6 * (1 - square / 20)) +
           cross(spin, tangent) * (time / 2 * (1 - square / 12 * (1 - square / 30)));
}

Mat3 RigidBody::inverse_mass_at(const DVec3& point) const {
    const Vec3 arm = narrow(point - centre);
    Mat3 gain = inverse_mass;
    for (int axis = 0; axis < 3; ++axis) {
        gain[axis] += cross(inverse_inertia * cross(arm, identity[axis]), arm);
    }
    return gain;
}

float RigidBody::inverse_mass_at(const DVec3& point, Vec3 direction) const {
    const Vec3 lever = cross(narrow(point - centre), direction);
    return dot(direction, inverse_mass * direction) + dot(lever, inverse_inertia * lever);
}

void RigidBody::apply_impulse(Vec3 impulse, const DVec3& point) {
    velocity += inverse_mass * impulse;
    spin += inverse_inertia * cross(narrow(point - centre), impulse);
}

void Timing::add(Effort& effort, Vec3 impulse, Vec3 arm) const {
    const Vec3 moment = cross(arm, impulse);
    const float rate = (1 - at_once) / dt;
    effort.impulse += impulse * at_once;
    effort.angular_impulse += moment * at_once;
    effort.force += impulse * rate;
    effort.torque += moment * rate;
}

bool is_firm(const BodyDef& other, const BodyDef& character) {
    constexpr float least_mass = 0.5f;  // Of the character's.
    return (other.filter.mask & character.filter.layers) != 0 &&
           (other.type != BodyType::dynamic || other.mass >= character.mass * least_mass);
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

}  // namespace fulcrum::control
