// Files from modelling tools: glTF, GLB and OBJ. All of these throw a `InputError`.
#pragma once

#include "scene/input/import.hpp"

namespace fulcrum::scene {

/// Goes by the file's extension.
bool is_level(const std::filesystem::path& path);

/// Appends the level's bodies, joints and markers.
LevelSettings add_level(const std::filesystem::path& path, const Placement& placement,
                        Assembly& assembly, Import& import);

/// All that the file draws, as one surface, whatever physics data it has.
MeshDef load_triangles(const std::filesystem::path& path, Vec3 scale, Import& import);

}  // namespace fulcrum::scene
