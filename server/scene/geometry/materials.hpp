// The materials of a mesh that is being read.
#pragma once

#include <string_view>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::scene {

/// A file's name for something, as valid text that is short enough for a material or a part.
std::string surface_name(std::string_view name);
/// Its place in the mesh's list, to which it is added if it is new. Once the list is nearly full,
/// those that are only names go unnamed. Throws if there is no room for one that has more.
std::uint8_t material_index(MeshDef& mesh, const SurfaceMaterial& material);
/// Gives the material to the triangles at the end that have none yet.
void paint_rest(MeshDef& mesh, const SurfaceMaterial& material);
/// Gives each triangle of `part`, which are the last in `mesh`, the material that it had there.
void append_materials(MeshDef& mesh, const MeshDef& part);

}  // namespace fulcrum::scene
