// Files from modelling tools: glTF, GLB and OBJ. All of these throw a `InputError`.
#pragma once

#include "scene/input/import.hpp"

namespace fulcrum::scene {

/// Where a level stands in the scene that it is part of.
struct Placement {
    Pose pose;
    Vec3 scale{1, 1, 1};
    std::string prefix;  ///< Goes before each name, so that a level can be placed twice.
};

/// Goes by the file's extension.
bool is_level(const std::filesystem::path& path);

/// Appends the level's bodies, joints and markers.
LevelSettings add_level(const std::filesystem::path& path, const Placement& placement,
                        Assembly& assembly, Import& import);

/// All that the file draws, as one surface, whatever physics data it has.
MeshDef load_triangles(const std::filesystem::path& path, Vec3 scale, Import& import);

}  // namespace fulcrum::scene
