// What clients are given of a glTF file, to draw it.
#pragma once

#include "scene/gltf/file.hpp"

namespace fulcrum::scene::gltf {

/// The name by which a scene knows a file: relative to the scene, with forward slashes.
std::string asset_name(const std::filesystem::path& path, const Import& import);

/// Makes the file one of the scene's assets, if it is not yet, and gives a model of all of it.
Model add_asset(File& file);
/// The same for a file that is not open.
Model add_asset(const std::filesystem::path& path, Import& import);

/// What went into one of a level's bodies.
struct BodySource {
    const Node* node = nullptr;
    std::uint32_t body = 0;      ///< An index into the assembly's bodies.
    std::int32_t instance = -1;  ///< Which of the node's instances it is, or -1 for all of them.
};

/// Gives each of a level's bodies the meshes that move with it, if the level has a look of its own.
void share_meshes(File& file, const Placement& placement, const std::vector<BodySource>& sources,
                  Assembly& assembly);

}  // namespace fulcrum::scene::gltf
