#include "physics/collision/convex/convex.hpp"

namespace fulcrum::inline geometry {

Convex make_convex(const Shape& shape, Vec3 position, Quat rotation) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        const float r = sphere->radius;
        return {diagonal({1, 1, 1}), position, {}, r, r, r, Kind::sphere};
    }
    const Mat3 basis = to_matrix(rotation);
    if (const auto* box = std::get_if<Box>(&shape)) {
        const Vec3 half = box->half_extents;
        return {basis, position, half, 0, least(half), rough_length(half), Kind::box};
    }
    if (const auto* hull = std::get_if<Hull>(&shape)) {
        const physics::HullData& data = hull->data();
        const Vec3 centre = position + basis * data.mass.centre_of_mass;
        return {basis, centre, {}, 0, data.inner_radius, data.outer_radius, Kind::hull, &data};
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        const float r = capsule->radius, h = capsule->half_height;
        return {basis, position, {0, h, 0}, r, r, r + h, Kind::capsule};
    }
    if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
        const float r = cylinder->radius, h = cylinder->half_height;
        return {basis, position, {r, h, r}, 0, lesser(r, h), r + h, Kind::cylinder};
    }
    const auto& plane = std::get<Plane>(shape);
    const Vec3 normal = normalize(basis * plane.normal);
    const Vec3 origin = position + normal * plane.distance;
    return {{{}, normal, {}}, origin, {}, 0, far_away, far_away, Kind::plane};
}

Convex trimmed(const Convex& box, Vec3 centre, float reach) {
    const Vec3 local = unrotate(box.basis, centre - box.origin);
    const Vec3 nearest = greater(-box.half, lesser(box.half, local));
    // The cuts must be too far away ever to be the shortest way out.
    const float depth = greater(least(box.half - absolute(local)), 0);
    const Vec3 window = splat(3 * reach + 2 * depth);
    const Vec3 low = greater(-box.half, nearest - window),
               high = lesser(box.half, nearest + window);

    Convex part = box;
    part.origin = centre + box.basis * ((low + high) * 0.5f - local);
    part.half = (high - low) * 0.5f;
    part.inner = least(part.half);
    part.reach = rough_length(part.half);
    return part;
}

}  // namespace fulcrum::inline geometry
