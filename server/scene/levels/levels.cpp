#include "scene/levels/levels.hpp"

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>

#include "scene/geometry/triangles.hpp"
#include "scene/gltf/gltf.hpp"
#include "scene/input/files.hpp"
#include "scene/levels/obj.hpp"

namespace fulcrum::scene {
namespace {

bool is_obj(const std::filesystem::path& path) {
    return extension_of(path) == ".obj";
}

}  // namespace

bool is_level(const std::filesystem::path& path) {
    return is_obj(path) || extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

LevelSettings add_level(const std::filesystem::path& path, const Placement& placement,
                        Assembly& assembly, Import& import) {
    if (!is_level(path)) throw InputError(path.string(), "must be a .gltf, .glb or .obj file");
    if (!is_obj(path)) {
        gltf::File file(path, affine_of(placement.pose, widen(placement.scale)), import);
        return gltf::add_level(file, placement, assembly);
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
