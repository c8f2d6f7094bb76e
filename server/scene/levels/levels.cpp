#include "scene/levels/levels.hpp"

#include "scene/files.hpp"
#include "scene/refusal.hpp"

namespace fulcrum::scene {

bool is_level(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

void add_level(const std::filesystem::path& path, const Placement&, const FileReader&, Assembly&,
               std::vector<std::string>&) {
    throw Refusal(path.string(), "levels cannot be read yet");
}

MeshDef load_triangles(const std::filesystem::path& path, Vec3, const FileReader&,
                       std::vector<std::string>&) {
    throw Refusal(path.string(), "mesh files cannot be read yet");
}

}  // namespace fulcrum::scene
