#include "potential.hpp"

#include "physics/shapes/portions.hpp"

namespace fulcrum::search {
namespace {

/// m^4: the volume that is under the level, times the depth of its centroid.
// NOLINTNEXTLINE(misc-no-recursion)
double depth_moment(const Shape& shape, const Pose& pose, double level) {
    if (const auto* compound = std::get_if<Compound>(&shape)) {
        double sum = 0;
        for (const Collider& child : compound->children()) {
            const DVec3 position = pose.position + widen(rotate(pose.rotation, child.position));
            sum += depth_moment(child.shape, {position, pose.rotation * child.rotation}, level);
        }
        return sum;
    }
    const physics::HalfSpace below{normalize(widen(unrotate(pose.rotation, Vec3{0, 1, 0}))),
                                   level - pose.position.y};
    const physics::Portion wet = physics::portion_within(shape, {&below, 1});
    return wet.volume * below.offset - dot(wet.moment, below.normal);
}

}  // namespace

double potential_energy(const Scene& scene, const BodyDef& body, const BodySample& now) {
    double per_kg = -dot(widen(scene.world.gravity), now.centre), of_fluid = 0;
    for (const BodyDef& zone : scene.bodies) {
        if (zone.gravity) {
            const double r = length(now.centre - zone.position), unit = zone.gravity->unit_distance;
            per_kg = zone.gravity->strength * (unit > 0 ? -unit * unit / r : r);
        } else if (zone.fluid) {
            of_fluid += zone.fluid->density * length(scene.world.gravity) *
                        depth_moment(body.shape, {now.position, now.rotation}, zone.position.y);
        }
    }
    return body.mass * per_kg + of_fluid;
}

}  // namespace fulcrum::search
