#pragma once

#include <set>

#include <fulcrum/scene/load.hpp>

namespace fulcrum::scene {

/// What all the files of one scene share: where they come from, and what there is to say of them.
struct Import {
    const FileReader& files;
    std::vector<std::string> warnings;
    std::size_t triangles = 0;
    std::size_t hull_triangles = 0;
    std::size_t instances = 0, instance_text_bytes = 0;
    /// Each collision system has the layer that it was given when it was first met.
    std::map<std::string, std::uint32_t> collision_layers;
    std::filesystem::path folder;  ///< The scene's, from which assets are named.
    std::vector<Asset> assets;
    /// What the scene says of the materials of the file in hand, and the names that this has used.
    std::vector<SurfaceMaterial> given_materials{};
    std::set<std::string> material_names{};
    std::vector<ScriptFile> scripts{};

    /// What the scene makes of a material that a file has, or else that material.
    SurfaceMaterial material_for(SurfaceMaterial in_file);
    /// The bytes of a level, or of a file that it names.
    [[nodiscard]] std::string read(const std::filesystem::path& path) const;
    /// Refuses `place` once the scene has too many.
    void count_triangles(std::size_t count, const std::string& place);
    /// Likewise. Each instance may become a body, with a copy of its node's name and extras.
    void count_instances(std::size_t count, std::size_t text_bytes_each, const std::string& place);
    void report_to(Scene& scene) &&;
};

/// Where a level stands in the scene that it is part of.
struct Placement {
    Pose pose;
    Vec3 scale{1, 1, 1};
    std::string prefix;  ///< Goes before each name, so that a level can be placed twice.
    bool drawn = true;   ///< Whether clients are given its meshes and materials.
};

/// What a level says of the whole scene.
struct LevelSettings {
    std::optional<Vec3> gravity;  ///< m/s^2
    std::string extras;
};

}  // namespace fulcrum::scene
