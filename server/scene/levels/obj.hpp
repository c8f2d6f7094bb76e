#pragma once

#include "scene/input/import.hpp"

namespace fulcrum::scene {

/// The faces of a Wavefront OBJ file, as triangles. A material is only its name.
MeshDef read_obj(const std::filesystem::path& path, Import& import);

}  // namespace fulcrum::scene
