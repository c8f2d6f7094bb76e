#include "physics/shapes/interior.hpp"

#include <algorithm>
#include <numbers>

#include "physics/shapes/compound_data.hpp"
#include "physics/shapes/hull_data.hpp"

namespace fulcrum::physics {
namespace {

/// Calls `visit` with each normal of a round shape's bounding planes.
template <class Visit>
void for_each_tangent(const Shape& round, const DVec3& point, const Visit& visit) {
    const auto unit = [](const DVec3& v) {
        return length_squared(v) > 1e-24 ? normalize(v) : DVec3{1, 0, 0};
    };
    const auto visit_ring = [&](const DVec3& axis, const DVec3& first) {
        const DVec3 second = cross(axis, first);
        const double k = std::numbers::sqrt2 / 2;
        for (const DVec3& normal :
             {axis, first, second, (first + second) * k, (first - second) * k})
            visit(normal), visit(-normal);
    };
    const DVec3 y_axis{0, 1, 0}, outward = unit({point.x, 0, point.z});
    if (std::holds_alternative<Cylinder>(round)) return visit_ring(y_axis, outward);
    const auto* capsule = std::get_if<Capsule>(&round);
    const double half_height = capsule != nullptr ? capsule->half_height : 0;
    const DVec3 nearest = unit(point - y_axis * std::clamp(point.y, -half_height, half_height));
    visit_ring(cross(y_axis, outward), nearest);
}

template <class Visit>
void for_each_half_space(const Shape& convex, const DVec3& point, const Visit& visit) {
    if (const auto* box = std::get_if<Box>(&convex)) {
        for (const int axis : {1, 0, 2}) {
            DVec3 normal;
            normal[axis] = 1;
            visit(HalfSpace{normal, box->half_extents[axis]});
            visit(HalfSpace{-normal, box->half_extents[axis]});
        }
    } else if (const auto* plane = std::get_if<Plane>(&convex)) {
        visit(HalfSpace{normalize(widen(plane->normal)), plane->distance});
    } else if (const auto* hull = std::get_if<Hull>(&convex)) {
        const DVec3 centre = widen(hull->data().mass.centre_of_mass);
        for (const HullData::Face& face : hull->data().faces) {
            const DVec3 normal = normalize(widen(face.normal));
            visit(HalfSpace{normal, face.offset + dot(normal, centre)});
        }
    } else {
        for_each_tangent(convex, point, [&](const DVec3& normal) {
            visit(HalfSpace{normal, reach_along(convex, normal)});
        });
    }
}

}  // namespace

double reach_along(const Shape& solid, const DVec3& direction) {
    const DVec3 d{std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)};
    if (const auto* sphere = std::get_if<Sphere>(&solid)) return sphere->radius;
    if (const auto* box = std::get_if<Box>(&solid)) return dot(d, widen(box->half_extents));
    if (const auto* capsule = std::get_if<Capsule>(&solid))
        return capsule->radius + capsule->half_height * d.y;
    if (const auto* cylinder = std::get_if<Cylinder>(&solid))
        return cylinder->radius * std::sqrt(d.x * d.x + d.z * d.z) + cylinder->half_height * d.y;
    const HullData& hull = std::get<Hull>(solid).data();
    return hull.extent(narrow(direction)) + dot(direction, widen(hull.mass.centre_of_mass));
}

void list_half_spaces(const Shape& convex, const DVec3& point, std::vector<HalfSpace>& out) {
    for_each_half_space(convex, point, [&](const HalfSpace& half) { out.push_back(half); });
}

bool holds_point(const Shape& shape, Filter own, const DVec3& point, Filter visitor) {
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound == nullptr) {
        bool inside = can_meet(own, visitor);
        for_each_half_space(shape, point, [&](const HalfSpace& half) {
            inside = inside && dot(half.normal, point) <= half.offset;
        });
        return inside;
    }
    const CompoundData& data = compound->data();
    bool found = false;
    BoxProbe probe({narrow(point), narrow(point)});
    data.tree.search(probe, [&](std::uint32_t place) {
        const Collider& child = data.children[data.order[place]];
        const DVec3 local = widen(unrotate(child.rotation, narrow(point) - child.position));
        found = found || holds_point(child.shape, child.filter.value_or(own), local, visitor);
    });
    return found;
}

void list_children_near(const Compound& compound, Vec3 point, float radius,
                        std::vector<std::uint32_t>& out) {
    const CompoundData& data = compound.data();
    BoxProbe probe(inflated({point, point}, radius));
    data.tree.search(probe, [&](std::uint32_t place) { out.push_back(data.order[place]); });
}

Mat3 facing_area(const Shape& solid) {
    const auto of_round = [](float radius, float half_height, float ends, float ball) {
        const float side = pi * radius * half_height, disc = pi * radius * radius;
        return diagonal(Vec3{side, ends * disc, side} + splat(ball * disc * 2 / 3));
    };
    if (const auto* sphere = std::get_if<Sphere>(&solid)) return of_round(sphere->radius, 0, 0, 1);
    if (const auto* capsule = std::get_if<Capsule>(&solid))
        return of_round(capsule->radius, capsule->half_height, 0, 1);
    if (const auto* cylinder = std::get_if<Cylinder>(&solid))
        return of_round(cylinder->radius, cylinder->half_height, 1, 0);
    if (const auto* box = std::get_if<Box>(&solid)) {
        const Vec3 h = box->half_extents;
        return diagonal(Vec3{h.y * h.z, h.z * h.x, h.x * h.y} * 4.0f);
    }
    const HullDef& hull = std::get<Hull>(solid).def();
    Mat3 sum{};
    for (const auto& face : hull.faces) {
        const auto spoke = [&](std::size_t i) {
            return hull.vertices[face[i]] - hull.vertices[face[0]];
        };
        Vec3 area;
        for (std::size_t i = 2; i < face.size(); ++i) area += cross(spoke(i - 1), spoke(i)) / 2.0f;
        const Vec3 half = direction_or(area, {}) / 2.0f;
        sum = sum + Mat3{area * half.x, area * half.y, area * half.z};
    }
    return sum;
}

}  // namespace fulcrum::physics
