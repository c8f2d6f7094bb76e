#include <fulcrum/physics/shape_traits.hpp>

#include <algorithm>
#include <limits>

#include "physics/shapes/compound_data.hpp"
#include "physics/shapes/hull_data.hpp"

namespace fulcrum::physics {

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Of any shape but a compound.
ShapeExtent collider_extent(const Shape& shape, Vec3 pivot) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        return {sphere->radius, length(pivot) + sphere->radius, length(pivot)};
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        const float core = length(absolute(pivot) + Vec3{0, capsule->half_height, 0});
        return {capsule->radius, core + capsule->radius, core};
    }
    if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
        const float rim = length(Vec3{pivot.x, 0, pivot.z}) + cylinder->radius;
        const float outer = length(Vec3{rim, std::abs(pivot.y) + cylinder->half_height, 0});
        return {lesser(cylinder->radius, cylinder->half_height), outer, outer};
    }
    if (const auto* hull = std::get_if<Hull>(&shape)) {
        float outer = 0;
        for (const Vec3 vertex : hull->def().vertices)
            outer = greater(outer, length(vertex - pivot));
        return {hull->data().inner_radius, outer, outer};
    }
    const Aabb bounds = shape_bounds(shape);
    const float outer = length(greater(bounds.max - pivot, pivot - bounds.min));
    const auto* box = std::get_if<Box>(&shape);
    return {box != nullptr ? least(box->half_extents) : infinity, outer, outer};
}

}  // namespace

ShapeExtent shape_extent(const Shape& shape, Vec3 pivot) {
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound == nullptr) return collider_extent(shape, pivot);
    ShapeExtent extent{infinity, 0, 0};
    for (const Collider& child : compound->children()) {
        const ShapeExtent own =
            collider_extent(child.shape, unrotate(child.rotation, pivot - child.position));
        extent = {lesser(extent.inner_radius, own.inner_radius),
                  greater(extent.outer_radius, own.outer_radius),
                  greater(extent.turn_radius, own.turn_radius)};
    }
    return extent;
}

bool is_solid(const Shape& shape) {
    if (const auto* compound = std::get_if<Compound>(&shape)) return compound->data().solid;
    return !std::holds_alternative<Plane>(shape) && !std::holds_alternative<Mesh>(shape) &&
           !std::holds_alternative<HeightField>(shape);
}

bool has_plane(const Shape& shape) {
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound == nullptr) return std::holds_alternative<Plane>(shape);
    const auto children = compound->children();
    return std::any_of(children.begin(), children.end(), [](const Collider& child) {
        return std::holds_alternative<Plane>(child.shape);
    });
}

bool has_triangles(const Shape& shape) {
    const auto is_surface = [](const Shape& collider) {
        return std::holds_alternative<Mesh>(collider) ||
               std::holds_alternative<HeightField>(collider);
    };
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound == nullptr) return is_surface(shape);
    return !compound->data().solid &&
           std::ranges::any_of(compound->children(), is_surface, &Collider::shape);
}

Filter combined_filter(const Shape& shape, Filter body) {
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound == nullptr) return body;
    Filter all{0, 0};
    for (const Collider& child : compound->children()) {
        const Filter own = child.filter.value_or(body);
        all = {all.layers | own.layers, all.mask | own.mask};
    }
    return all;
}

}  // namespace fulcrum::physics
