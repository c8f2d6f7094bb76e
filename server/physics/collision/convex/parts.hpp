// Walks a shape down to its colliders, and those down to convex pieces.
#pragma once

#include "physics/collision/convex/convex.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/shapes/compound_data.hpp"

namespace fulcrum::inline geometry {

/// A shape, or one child of it, somewhere in the frame of a query.
struct Part {
    const Shape* shape = nullptr;
    Vec3 position;
    Quat rotation;
    Filter filter;
    std::uint16_t child = 0;

    static Part whole(const physics::Placed& placed, Vec3 position) {
        return {placed.shape, position, placed.rotation, placed.filter};
    }

    [[nodiscard]] Part child_part(const Collider& collider, std::size_t index) const {
        return {&collider.shape, position + rotate(rotation, collider.position),
                rotation * collider.rotation, collider.filter.value_or(filter),
                static_cast<std::uint16_t>(index)};
    }

    /// The same part, in the frame of `other`'s shape.
    [[nodiscard]] Part seen_from(const Part& other) const {
        return {shape, unrotate(other.rotation, position - other.position),
                conjugate(other.rotation) * rotation, filter, child};
    }

    [[nodiscard]] Aabb bounds() const { return moved(shape_bounds(*shape, rotation), position); }
    [[nodiscard]] Convex convex() const { return make_convex(*shape, position, rotation); }
};

/// Calls `visit(part)` for each child of a compound, or for any other shape itself.
template <class Visit>
void for_each_collider(const Part& whole, Visit&& visit) {
    const auto* compound = std::get_if<Compound>(whole.shape);
    if (compound == nullptr) return visit(whole);
    const auto& children = compound->data().children;
    for (std::size_t i = 0; i < children.size(); ++i) visit(whole.child_part(children[i], i));
}

/// The same, for only the children that a probe meets. `make_probe()` gives it, in the frame of the
/// shape. Returns the probe's clearance, if it has one.
template <class MakeProbe, class Visit>
float search_colliders(const Part& whole, MakeProbe&& make_probe, Visit&& visit) {
    const auto* compound = std::get_if<Compound>(whole.shape);
    if (compound == nullptr) {
        visit(whole);
        return far_away;
    }
    const physics::CompoundData& data = compound->data();
    auto probe = make_probe();
    data.tree.search(probe, [&](std::uint32_t place) {
        visit(whole.child_part(data.children[data.order[place]], data.order[place]));
    });
    if constexpr (std::is_same_v<decltype(probe), BoxProbe>) return probe.clearance();
    return 0;
}

/// Calls `work` with the data of a mesh or height field.
template <class Work>
auto with_triangles(const Shape& surface, const Work& work) {
    if (const auto* mesh = std::get_if<Mesh>(&surface)) return work(mesh->data());
    return work(std::get<HeightField>(surface).data());
}

/// Calls `visit(triangle, material)` for the triangles of a mesh or height field that `probe`
/// meets.
template <class Probe, class Visit>
void search_triangles(const Shape& surface, Probe& probe, Visit&& visit) {
    with_triangles(surface, [&](const auto& data) {
        data.search(probe, [&](std::uint32_t index, const Vec3& a, const Vec3& b, const Vec3& c) {
            visit(Triangle{a, b, c}, data.material(index));
        });
    });
}

/// Calls `visit(piece, material)` for a convex collider, or for each of a surface's triangles that
/// `probe` meets. The probe and the pieces are in the collider's frame.
template <class Probe, class Visit>
void search_pieces(const Shape& collider, Probe probe, Visit&& visit) {
    if (is_convex(collider)) return visit(make_convex(collider, {}, {}), std::uint8_t{0});
    search_triangles(collider, probe, [&](const Triangle& triangle, std::uint8_t material) {
        visit(make_convex(triangle, triangle[0]), material);
    });
}

}  // namespace fulcrum::inline geometry
