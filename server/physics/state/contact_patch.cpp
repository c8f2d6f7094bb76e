#include "physics/state/contact_patch.hpp"

#include "physics/shapes/surfaces.hpp"
#include "physics/state/materials.hpp"

namespace fulcrum::physics {
namespace {

const Material& material_of(const Collidable& collidable, Spot spot) {
    const Material* own = surface_at(collidable.shape, spot).material;
    return own != nullptr ? *own : collidable.material;
}

/// Where friction acts: among the points that touch, not those that merely might.
ManifoldPoint patch_centre(const Manifold& manifold, float margin) {
    const std::span points(manifold.points.data(), manifold.count);
    float deepest = absent, total = 0;
    for (const ManifoldPoint& point : points) deepest = std::min(deepest, point.separation);
    Vec3 sum;
    for (const ManifoldPoint& point : points) {
        const float weight = std::max(0.0f, margin / 2 - (point.separation - deepest));
        sum += (point.position - points[0].position) * weight;
        total += weight;
    }
    return {total > 0 ? points[0].position + sum / total : points[0].position, deepest};
}

}  // namespace

void make_contact(const PairView& view, const Manifold& manifold, Contact& contact) {
    const Material& a = material_of(*view.collidable_a, {manifold.child_a});
    const Material& b = material_of(*view.collidable_b, {manifold.child_b, manifold.material});
    contact.friction = combined_friction(a, b);
    contact.restitution = combined_restitution(a, b);
    contact.force = {};
    contact.impulse = 0;

    // A manifold from later in the step keeps its arms, and is set back along its normal to now.
    const float margin = view.query.margin;
    const Vec3 normal = contact.normal = manifold.normal;
    const Vec3 travelled = view.query.travel * manifold.time;
    const float still_to_close = -dot(travelled, normal);
    const ManifoldPoint centre =
        manifold.count == 1 ? manifold.points[0] : patch_centre(manifold, margin);
    const Vec3 to_surface = normal * (std::clamp(centre.separation, -margin, margin) / 2);
    contact.arm_a = centre.position - to_surface - view.centre_a;
    contact.arm_b = centre.position + to_surface - (view.centre_b + travelled);
    // Friction would send the rider of a turntable off along the tangent in each step, and so ever
    // outwards. At its arm in mid-step, it moves along the chord.
    if (contact.friction > 0) {
        contact.arm_a = turned_arm(contact.arm_a, normal, view.half_turn_a);
        contact.arm_b = turned_arm(contact.arm_b, normal, view.half_turn_b);
    }
    if (manifold.count == 1) {
        contact.separation_or_twist = centre.separation + still_to_close;
        return;
    }

    contact.separation_or_twist = 0;
    const Vec3 tangent = tangent_of(normal), bitangent = cross(normal, tangent);
    for (int i = 0; i < 4; ++i) {
        const bool real = i < manifold.count;
        const Vec3 offset = real ? manifold.points[i].position - centre.position : Vec3{};
        contact.x[i] = dot(offset, tangent);
        contact.y[i] = dot(offset, bitangent);
        contact.separation[i] = real ? manifold.points[i].separation + still_to_close : absent;
        contact.normal_force[i] = 0;
    }
}

void steady_arms(const PairView& view, const Contact& old, Contact& contact) {
    if (bounds::taxicab(view.half_turn_a) + bounds::taxicab(view.half_turn_b) > tuning::steady_turn)
        return;
    const Quat& axes = view.query.a.rotation;
    const float least = tuning::arm_hysteresis * view.query.margin;
    const auto steady = [&](const Vec3& before, Vec3& arm) {
        Vec3 change = unrotate(axes, arm - before);
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(change[axis]) < least) change[axis] = 0;
        }
        arm = before + rotate(axes, change);
    };
    steady(old.arm_a, contact.arm_a), steady(old.arm_b, contact.arm_b);
}

void inherit_forces(const Contact& old, int old_count, Contact& contact, int count) {
    const float pressure = dot(old.force, old.normal);
    const Vec3 friction = old.force - old.normal * pressure;
    contact.force = friction + contact.normal * (pressure - dot(friction, contact.normal));
    if (count == 1 || pressure <= 0) return;

    // The normal turns little, so the old points are taken as they lie in the new plane.
    if (old_count > 1) contact.separation_or_twist = old.separation_or_twist;
    const Vec3 tangent = tangent_of(contact.normal), bitangent = cross(contact.normal, tangent);
    const Vec3 old_tangent = tangent_of(old.normal), old_bitangent = cross(old.normal, old_tangent);
    for (int i = 0; i < old_count; ++i) {
        Vec3 offset = old.arm_a - contact.arm_a;
        if (old_count > 1) offset += old_tangent * old.x[i] + old_bitangent * old.y[i];
        const float x = dot(offset, tangent), y = dot(offset, bitangent);
        int nearest = 0;
        float least = bounds::far_away;
        for (int k = 0; k < count; ++k) {
            const float dx = contact.x[k] - x, dy = contact.y[k] - y, squared = dx * dx + dy * dy;
            nearest = squared < least ? k : nearest;
            least = std::min(least, squared);
        }
        contact.normal_force[nearest] += old_count > 1 ? old.normal_force[i] : pressure;
    }
}

}  // namespace fulcrum::physics
