// Accessors and primitives, as sections 3.6 and 3.7 of the glTF 2.0 specification lay them out.
#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "scene/levels/gltf/gltf.hpp"
#include "scene/levels/triangles.hpp"
#include "scene/limits.hpp"

namespace fulcrum::scene::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's binary data is little-endian");

const auto as_size = [](Value value) -> std::size_t { return whole<std::uint32_t>()(value); };

/// One of the types that an accessor's numbers can have.
struct Component {
    std::size_t size;
    double largest;  ///< What 1 is stored as, if normalised.
    double (*load)(const char*);
};

template <class T>
constexpr Component component_of{
    sizeof(T), std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1.0, [](const char* bytes) {
        T number{};
        std::memcpy(&number, bytes, sizeof(T));
        return static_cast<double>(number);
    }};

Component as_component(Value type) {
    switch (as_size(type)) {
        case 5120: return component_of<std::int8_t>;
        case 5121: return component_of<std::uint8_t>;
        case 5122: return component_of<std::int16_t>;
        case 5123: return component_of<std::uint16_t>;
        case 5125: return component_of<std::uint32_t>;
        case 5126: return component_of<float>;
        default: type.refuse("is not one of glTF's component types");
    }
}

/// `count` elements of `width` numbers, from the buffer view and offset that `source` names.
std::vector<double> read_elements(File& file, Value source, Component component, std::size_t count,
                                  std::size_t width) {
    const Value view = source.at("bufferView");
    const std::string_view bytes = file.view_bytes(view);
    const std::size_t offset = member_or(source, "byteOffset", std::size_t{0}, as_size);
    const std::size_t size = component.size * width;
    const std::size_t stride =
        std::max(size, member_or(file.entry(view, {"bufferViews"}), "byteStride", size, as_size));
    if (count > 0 && offset + (count - 1) * stride + size > bytes.size()) {
        source.refuse("reaches past the end of its buffer view");
    }
    std::vector<double> numbers(count * width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] =
            component.load(&bytes[offset + i / width * stride + i % width * component.size]);
    }
    return numbers;
}

std::uint32_t index_below(double number, std::size_t limit, Value where) {
    if (number >= 0 && number < static_cast<double>(limit))
        return static_cast<std::uint32_t>(number);
    where.refuse("holds an index beyond the " + std::to_string(limit) + " elements that there are");
}

/// One with no buffer view is all zeros. That costs the file nothing, so it may have `most_zeros`.
std::vector<double> read_accessor(File& file, Value index, std::string_view type, std::size_t width,
                                  std::size_t most_zeros = max_dataless_elements) {
    const Value accessor = file.entry(index, {"accessors"});
    if (accessor.at("type").text() != type) accessor.at("type").refuse_kind(std::string(type));
    const Component component = as_component(accessor.at("componentType"));
    const std::size_t count =
        whole<std::uint32_t>(0, 3 * max_triangles / width)(accessor.at("count"));
    if (count > most_zeros && !accessor.find("bufferView")) {
        accessor.refuse("has no buffer view, so it may count at most " +
                        std::to_string(most_zeros));
    }
    std::vector<double> numbers = accessor.find("bufferView")
                                      ? read_elements(file, accessor, component, count, width)
                                      : std::vector<double>(count * width);
    if (const std::optional<Value> sparse = accessor.find("sparse")) {
        const std::size_t changes = as_size(sparse->at("count"));
        const Value where = sparse->at("indices");
        const std::vector<double> places =
            read_elements(file, where, as_component(where.at("componentType")), changes, 1);
        const std::vector<double> values =
            read_elements(file, sparse->at("values"), component, changes, width);
        for (std::size_t i = 0; i < changes; ++i) {
            std::copy_n(&values[i * width], width,
                        &numbers[index_below(places[i], count, where) * width]);
        }
    }
    const bool normalized = member_or(accessor, "normalized", false, as_bool);
    for (double& number : numbers) {
        if (!(std::abs(number) < 1e18))
            accessor.refuse("holds a number that is not finite, or too large");
        if (normalized) number = std::max(number / component.largest, -1.0);
    }
    return numbers;
}

/// With the morph targets blended in at their default weights.
std::vector<Vec3> read_positions(File& file, Value primitive, Value accessor,
                                 const std::vector<Value>& weights) {
    std::vector<double> numbers = read_accessor(file, accessor, "VEC3", 3);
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
    const std::uint32_t mode = member_or(primitive, "mode", separate, whole<std::uint32_t>(0, fan));
    const std::optional<Value> positions = find(primitive, {"attributes", "POSITION"});
    if (mode < separate || !positions) {
        file.warn(user, "a part of its mesh has no triangles, and is left out");
        return {};
    }
    if (find(primitive, {"extensions", "KHR_draco_mesh_compression"}) &&
        !file.entry(*positions, {"accessors"}).find("bufferView")) {
        primitive.refuse("Draco compression cannot be read; export the level without it");
    }
    MeshDef mesh{.vertices = read_positions(file, primitive, *positions, weights)};
    const std::vector<std::uint32_t> v = read_indices(file, primitive, mesh.vertices.size());
    for (std::size_t i = 0; i + 2 < v.size(); i += mode == separate ? 3 : 1) {
        const std::size_t swapped = mode == strip ? i % 2 : 0;
        mesh.triangles.push_back({v[mode == fan ? 0 : i], v[i + 1 + swapped], v[i + 2 - swapped]});
    }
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
    if (find(node.json, {"extensions", "EXT_mesh_gpu_instancing"})) {
        file.warn(node, "its instances are left out, so it collides once, at the node");
    }
    return read_mesh(file, *mesh, find(node.json, {"weights"}), node);
}

}  // namespace fulcrum::scene::gltf
