#include "scene/geometry/materials.hpp"

#include <algorithm>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>

namespace fulcrum::scene {

std::string surface_name(std::string_view name) {
    return as_utf8(name.substr(0, max_surface_name));
}

std::uint8_t material_index(MeshDef& mesh, const SurfaceMaterial& material) {
    constexpr std::size_t most_names = 192;
    std::vector<SurfaceMaterial>& list = mesh.materials;
    const auto found = std::ranges::find(list, material);
    if (found != list.end()) return static_cast<std::uint8_t>(found - list.begin());
    if (list.size() >= most_names && !material.material && !material.name.empty())
        return material_index(mesh, {});
    if (list.size() == max_materials) {
        throw InputError("materials", "a mesh can have at most " + std::to_string(max_materials));
    }
    list.push_back(material);
    return static_cast<std::uint8_t>(list.size() - 1);
}

void paint_rest(MeshDef& mesh, const SurfaceMaterial& material) {
    if (mesh.triangle_materials.size() == mesh.triangles.size()) return;
    mesh.triangle_materials.resize(mesh.triangles.size(), material_index(mesh, material));
}

void append_materials(MeshDef& mesh, const MeshDef& part) {
    if (mesh.materials.empty() && part.materials.empty()) return;
    const std::size_t first = mesh.triangles.size() - part.triangles.size();
    if (mesh.triangle_materials.size() < first)
        mesh.triangle_materials.resize(first, material_index(mesh, {}));
    std::vector<std::uint8_t> places;
    places.reserve(part.materials.size());
    for (const SurfaceMaterial& each : part.materials) places.push_back(material_index(mesh, each));
    for (const std::uint8_t index : part.triangle_materials)
        mesh.triangle_materials.push_back(places[index]);
    paint_rest(mesh, {});
}

}  // namespace fulcrum::scene
