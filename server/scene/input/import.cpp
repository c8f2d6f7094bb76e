#include "scene/input/import.hpp"

#include <algorithm>

#include <fulcrum/base/input_error.hpp>

#include "scene/input/limits.hpp"

namespace fulcrum::scene {

std::string Import::read(const std::filesystem::path& path) const {
    std::string bytes = or_refuse(files(path));
    if (bytes.starts_with("version https://git-lfs")) {
        throw InputError(path.string(), "is a Git LFS pointer, not the file; run `git lfs pull`");
    }
    return bytes;
}

SurfaceMaterial Import::material_for(SurfaceMaterial in_file) {
    if (!given_materials.empty()) material_names.insert(in_file.name);
    const auto given = std::ranges::find(given_materials, in_file.name, &SurfaceMaterial::name);
    if (given != given_materials.end() && given->material) in_file.material = given->material;
    return in_file;
}

void Import::count_triangles(std::size_t count, const std::string& place) {
    triangles += count;
    if (triangles <= max_triangles) return;
    throw InputError(place,
                     "a scene may read at most " + std::to_string(max_triangles) + " triangles");
}

void Import::count_instances(std::size_t count, std::size_t text_bytes_each,
                             const std::string& place) {
    instances += count;
    instance_text_bytes += count * text_bytes_each;
    if (instances > max_bodies)
        throw InputError(place,
                         "a scene may have at most " + std::to_string(max_bodies) + " instances");
    if (instance_text_bytes > max_file_bytes)
        throw InputError(place, "the instances' names and extras come to over 1 GiB");
}

void Import::report_to(Scene& scene) && {
    scene.warnings = std::move(warnings);
    scene.assets = std::move(assets);
    scene.scripts = std::move(scripts);
    scene.hull_triangles = hull_triangles;
}

}  // namespace fulcrum::scene
