// Poisson's law: the impulses that stop the approach are found first, and then `restitution` times
// as much is given again. Without friction that reflects the velocity, so it keeps the energy.
#include "physics/step/sweeps/impact.hpp"

namespace fulcrum::physics {
namespace {

DVec3 parting(const ImpactPoint& point, const ImpactBody& a, const ImpactBody& b) {
    return b.velocity + cross(b.spin, point.arm_b) - (a.velocity + cross(a.spin, point.arm_a));
}

void apply(const ImpactPoint& point, const DVec3& impulse, ImpactBody& a, ImpactBody& b) {
    a.velocity -= scale(impulse, a.inverse_mass);
    a.spin -= a.inverse_inertia * cross(point.arm_a, impulse);
    b.velocity += scale(impulse, b.inverse_mass);
    b.spin += b.inverse_inertia * cross(point.arm_b, impulse);
}

/// The impulse along a unit `axis` that changes the speed along it by 1; 0 if locks forbid that.
double mass_along(const DVec3& axis, const ImpactPoint& point, const ImpactBody& a,
                  const ImpactBody& b) {
    const DVec3 inverse_mass = a.inverse_mass + b.inverse_mass;
    const DVec3 lever_a = cross(point.arm_a, axis), lever_b = cross(point.arm_b, axis);
    const double response = dot(axis, scale(axis, inverse_mass)) +
                            dot(lever_a, a.inverse_inertia * lever_a) +
                            dot(lever_b, b.inverse_inertia * lever_b);
    const double freest = std::max({inverse_mass.x, inverse_mass.y, inverse_mass.z});
    return response > tuning::least_impact_response * freest ? 1 / response : 0;
}

/// Returns the impulse that it adds.
DVec3 relax_push(ImpactPoint& point, ImpactBody& a, ImpactBody& b) {
    const double speed = dot(parting(point, a, b), point.normal);
    const double added = std::max(-speed * mass_along(point.normal, point, a, b), -point.push);
    point.push += added;
    apply(point, point.normal * added, a, b);
    return point.normal * added;
}

/// Coulomb's limit counts the rebound, which is still to come.
DVec3 relax_friction(ImpactPoint& point, ImpactBody& a, ImpactBody& b) {
    const DVec3 relative = parting(point, a, b);
    const DVec3 slip = relative - point.normal * dot(relative, point.normal);
    const double speed = length(slip),
                 limit = point.friction * (1 + point.restitution) * point.push;
    DVec3 total = point.friction_impulse;
    if (speed > 0) total -= slip * mass_along(slip / speed, point, a, b);
    if (const double size = length(total); size > limit) total *= limit / size;
    const DVec3 added = total - point.friction_impulse;
    point.friction_impulse = total;
    apply(point, added, a, b);
    return added;
}

void stop_approach(std::span<ImpactPoint> points, ImpactBody& a, ImpactBody& b) {
    for (int pass = 0; pass < tuning::max_impact_passes; ++pass) {
        double change = 0, total = 0;
        for (ImpactPoint& point : points) {
            change += length(relax_push(point, a, b));
            if (point.friction > 0) change += length(relax_friction(point, a, b));
            total += point.push;
        }
        if (change <= tuning::impact_precision * total) return;
    }
}

/// The sum over the points of impulse . relative velocity. The kinetic energy that the impulses
/// add is the mean of this before and after them.
double power(std::span<const ImpactPoint> points, const ImpactBody& a, const ImpactBody& b) {
    double sum = 0;
    for (const ImpactPoint& point : points)
        sum += dot(point.normal * point.push + point.friction_impulse, parting(point, a, b));
    return sum;
}

void keep_share(ImpactBody& body, const ImpactBody& before, double share) {
    body.velocity = before.velocity + (body.velocity - before.velocity) * share;
    body.spin = before.spin + (body.spin - before.spin) * share;
}

}  // namespace

double closing_speed(std::span<const ImpactPoint> points, const ImpactBody& a,
                     const ImpactBody& b) {
    double fastest = 0;
    for (const ImpactPoint& point : points)
        fastest = std::max(fastest, -dot(parting(point, a, b), point.normal));
    return fastest;
}

double resolve_impact(std::span<ImpactPoint> points, ImpactBody& a, ImpactBody& b,
                      double energy_owed) {
    const ImpactBody old_a = a, old_b = b;
    for (ImpactPoint& point : points) point.push = 0, point.friction_impulse = {};
    stop_approach(points, a, b);

    double absorbed = 0;
    for (const ImpactPoint& point : points)
        absorbed -= point.push * dot(parting(point, old_a, old_b), point.normal) / 2;
    const double left = absorbed > 0 ? std::sqrt(std::max(0.0, 1 - energy_owed / absorbed)) : 0;
    double total = 0;
    for (ImpactPoint& point : points) {
        const double rebound = point.push * point.restitution * left;
        apply(point, point.normal * rebound, a, b);
        total += point.push += rebound;
    }

    // Friction, or unequal restitutions, can make the law gain energy. A share s of the impulses
    // adds  s before + s^2 (after - before) / 2,  so the share at which that is 0 is taken.
    const double before = power(points, old_a, old_b), after = power(points, a, b);
    const double allowed = std::max(0.0, -energy_owed) - tuning::impact_precision * before;
    if ((before + after) / 2 <= allowed) return total;
    const double share = before < 0 ? 2 * before / (before - after) : 0;
    keep_share(a, old_a, share);
    keep_share(b, old_b, share);
    return total * share;
}

}  // namespace fulcrum::physics
