// Primitives, as section 3.7 of the glTF 2.0 specification lays them out.
#include <algorithm>
#include <numeric>

#include "scene/geometry/materials.hpp"
#include "scene/geometry/triangles.hpp"
#include "scene/gltf/accessors.hpp"
#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

/// Blends the morph targets in at their default weights.
std::vector<Vec3> morphed(File& file, Value primitive, std::vector<double> numbers,
                          const std::vector<Value>& weights) {
    const std::vector<Value> targets = items(find(primitive, {"targets"}));
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
        const std::optional<Value> moved = targets[i].find("POSITION");
        const double weight = as_float(weights[i]);
        if (!moved || weight == 0) continue;
        const std::vector<double> offsets =
            read_accessor(file, *moved, "VEC3", 3, numbers.size() / 3);
        if (offsets.size() != numbers.size())
            moved->refuse("must move every vertex of its primitive");
        for (std::size_t n = 0; n < numbers.size(); ++n) numbers[n] += weight * offsets[n];
    }
    std::vector<Vec3> positions(numbers.size() / 3);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] = narrow({numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
    }
    return positions;
}

std::vector<std::uint32_t> read_indices(File& file, Value primitive, std::size_t vertices) {
    std::vector<std::uint32_t> indices;
    if (const std::optional<Value> accessor = primitive.find("indices")) {
        for (const double number : read_accessor(file, *accessor, "SCALAR", 1)) {
            indices.push_back(index_below(number, vertices, *accessor));
        }
    } else {
        indices.resize(vertices);
        std::iota(indices.begin(), indices.end(), 0);
    }
    return indices;
}

MeshDef read_primitive(File& file, Value primitive, const std::vector<Value>& weights,
                       const Node& user) {
    constexpr std::uint32_t separate = 4, strip = 5, fan = 6;
    std::uint32_t mode = member_or(primitive, "mode", separate, whole<std::uint32_t>(0, fan));
    const std::optional<Value> positions = find(primitive, {"attributes", "POSITION"});
    if (mode < separate || !positions) {
        file.warn(user, "a part of its mesh has no triangles, and is left out");
        return {};
    }
    const Value accessor = file.entry(*positions, {"accessors"});
    const auto draco = find(primitive, {"extensions", "KHR_draco_mesh_compression"});
    MeshDef mesh;
    std::vector<std::uint32_t> v;
    if (draco && !accessor.find("bufferView")) {
        const DracoMesh& decoded = file.draco_mesh(*draco);
        mesh.vertices = morphed(file, primitive, interpret(accessor, decoded.positions), weights);
        v = decoded.indices;
        mode = separate;
    } else {
        mesh.vertices =
            morphed(file, primitive, read_accessor(file, *positions, "VEC3", 3), weights);
        v = read_indices(file, primitive, mesh.vertices.size());
    }
    for (std::size_t i = 0; i + 2 < v.size(); i += mode == separate ? 3 : 1) {
        const std::size_t swapped = mode == strip ? i % 2 : 0;
        mesh.triangles.push_back({v[mode == fan ? 0 : i], v[i + 1 + swapped], v[i + 2 - swapped]});
    }
    if (const auto material = read_drawn_material(file, primitive)) paint_rest(mesh, *material);
    // Vertices that no triangle uses cost as much to read, so they count towards the limit too.
    file.import().count_triangles(std::max(mesh.triangles.size(), mesh.vertices.size() / 3),
                                  file.origin());
    return mesh;
}

MeshDef read_mesh(File& file, Value index, std::optional<Value> node_weights, const Node& user) {
    const Value json = file.entry(index, {"meshes"});
    const std::vector<Value> weights = items(node_weights ? node_weights : find(json, {"weights"}));
    MeshDef mesh;
    for (const Value primitive : json.at("primitives").items()) {
        append(mesh, read_primitive(file, primitive, weights, user));
    }
    return mesh;
}

}  // namespace

MeshDef mesh_triangles(File& file, Value index, const Node& user) {
    return read_mesh(file, index, std::nullopt, user);
}

MeshDef node_triangles(File& file, const Node& node) {
    const std::optional<Value> mesh = find(node.json, {"mesh"});
    if (!mesh) return {};
    if (find(node.json, {"skin"}))
        file.warn(node, "its skin is left out, so it collides as it was modelled");
    return read_mesh(file, *mesh, find(node.json, {"weights"}), node);
}

void append_drawn(File& file, const Node& node, const Affine& transform, MeshDef& mesh) {
    for (const Affine& instance : instances_of(file, node))
        append(mesh, node_triangles(file, node), transform * instance);
}

}  // namespace fulcrum::scene::gltf
