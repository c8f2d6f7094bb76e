// What a shape is made of, where it is touched.
#pragma once

#include <string>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::physics {

/// A place on a shape: a child of a compound, and one of the `materials` of a mesh or height field.
struct Spot {
    std::uint32_t child = 0;
    std::uint8_t material = 0;
};

/// Each is null where the shape leaves it to the body.
struct SpotSurface {
    const Material* material = nullptr;
    const std::string* material_name = nullptr;
    const std::string* part = nullptr;
};

/// A spot that the shape does not have, as after a body has been given another, has nothing.
inline SpotSurface surface_at(const Shape& whole, Spot spot) {
    SpotSurface found;
    const auto take = [&](const std::optional<Material>& material, const std::string& name) {
        if (material) found.material = &*material;
        if (!name.empty()) found.material_name = &name;
    };
    const Shape* shape = &whole;
    if (const auto* compound = std::get_if<Compound>(shape)) {
        if (spot.child >= compound->children().size()) return found;
        const Collider& child = compound->children()[spot.child];
        take(child.material, child.material_name);
        found.part = &child.name, shape = &child.shape;
    }
    std::span<const SurfaceMaterial> materials;
    if (const auto* mesh = std::get_if<Mesh>(shape)) materials = mesh->def().materials;
    if (const auto* field = std::get_if<HeightField>(shape)) materials = field->def().materials;
    if (spot.material < materials.size())
        take(materials[spot.material].material, materials[spot.material].name);
    return found;
}

Status check_name(const char* field, const std::string& name);
Status check_material(const std::optional<Material>& material);
/// `uses`, which has the name `field`, must have an index into `materials` for each of `count`.
Status check_materials(std::span<const SurfaceMaterial> materials, const char* field,
                       std::span<const std::uint8_t> uses, std::size_t count);

}  // namespace fulcrum::physics
