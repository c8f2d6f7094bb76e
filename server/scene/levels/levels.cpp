#include "scene/levels/levels.hpp"

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>

#include "scene/files.hpp"
#include "scene/levels/gltf/gltf.hpp"
#include "scene/levels/obj.hpp"
#include "scene/levels/triangles.hpp"
#include "scene/limits.hpp"

namespace fulcrum::scene {
namespace {

bool is_obj(const std::filesystem::path& path) {
    return extension_of(path) == ".obj";
}

}  // namespace

std::string Import::read(const std::filesystem::path& path) const {
    std::string bytes = or_refuse(files(path));
    if (bytes.starts_with("version https://git-lfs")) {
        throw InputError(path.string(), "is a Git LFS pointer, not the file; run `git lfs pull`");
    }
    return bytes;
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
    scene.hull_triangles = hull_triangles;
}

bool is_level(const std::filesystem::path& path) {
    return is_obj(path) || extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

LevelSettings add_level(const std::filesystem::path& path, const Placement& placement,
                        Assembly& assembly, Import& import) {
    if (!is_level(path)) throw InputError(path.string(), "must be a .gltf, .glb or .obj file");
    if (!is_obj(path)) {
        gltf::File file(path, affine_of(placement.pose, widen(placement.scale)), import);
        return gltf::add_level(file, placement.prefix, assembly);
    }
    const Result<Mesh> mesh = Mesh::create(load_triangles(path, placement.scale, import));
    if (!mesh) throw InputError(path.string(), mesh.error().message());
    assembly.bodies.push_back({.name = placement.prefix + as_utf8(path.stem().string()),
                               .def = {.type = BodyType::static_,
                                       .shape = mesh.value(),
                                       .position = placement.pose.position,
                                       .rotation = placement.pose.rotation}});
    return {};
}

MeshDef load_triangles(const std::filesystem::path& path, Vec3 scale, Import& import) {
    if (!is_level(path)) throw InputError(path.string(), "must be a .gltf, .glb or .obj file");
    const Affine scaling = affine_of({}, widen(scale));
    MeshDef mesh;
    if (is_obj(path)) {
        mesh = read_obj(path, import);
        transform(mesh, scaling);
    } else {
        gltf::File file(path, scaling, import);
        for (const gltf::Node* node : file.scene_nodes()) {
            gltf::append_drawn(file, *node, node->world, mesh);
        }
    }
    if (mesh.triangles.empty()) throw InputError(path.string(), "has no triangles");
    drop_unused_vertices(mesh);
    return mesh;
}

}  // namespace fulcrum::scene
