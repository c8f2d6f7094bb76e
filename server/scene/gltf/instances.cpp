// EXT_mesh_gpu_instancing: one node that draws its mesh in many places.
#include "scene/gltf/accessors.hpp"
#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

std::optional<Value> instance_attributes(const Node& node) {
    if (!find(node.json, {"mesh"})) return std::nullopt;
    return find(node.json, {"extensions", "EXT_mesh_gpu_instancing", "attributes"});
}

DVec3 vector_or(const std::vector<double>& numbers, std::size_t i, const DVec3& fallback) {
    return numbers.empty() ? fallback
                           : DVec3{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
}

}  // namespace

bool is_instanced(const Node& node) {
    return instance_attributes(node).has_value();
}

std::vector<Affine> instances_of(File& file, const Node& node) {
    const std::optional<Value> attributes = instance_attributes(node);
    if (!attributes) return {Affine{}};
    std::optional<std::size_t> count;
    const auto read = [&](std::string_view key, std::string_view type, std::size_t width) {
        const std::optional<Value> index = find(attributes, {key});
        if (!index) return std::vector<double>{};
        std::vector<double> numbers = read_accessor(file, *index, type, width);
        if (count && numbers.size() != *count * width)
            index->refuse("must count as many instances as the other attributes");
        count = numbers.size() / width;
        return numbers;
    };
    const std::vector<double> moves = read("TRANSLATION", "VEC3", 3);
    const std::vector<double> turns = read("ROTATION", "VEC4", 4);
    const std::vector<double> scales = read("SCALE", "VEC3", 3);
    if (!count) return {Affine{}};
    file.import().count_instances(*count, node.name().size() + extras_of(node.json).size(),
                                  attributes->place());

    std::vector<Affine> instances;
    for (std::size_t i = 0; i < *count; ++i) {
        const auto turn = [&](std::size_t part) { return static_cast<float>(turns[4 * i + part]); };
        const Quat rotation = turns.empty() ? Quat{} : Quat{turn(0), turn(1), turn(2), turn(3)};
        if (dot(rotation, rotation) < 1e-12f)
            attributes->refuse("the rotation of instance " + std::to_string(i) + " is zero");
        instances.push_back(
            affine_of({vector_or(moves, i, {}), rotation}, vector_or(scales, i, {1, 1, 1})));
        if (!is_within_reach(node.world * instances.back()))
            attributes->refuse("instance " + std::to_string(i) + " is scaled or moved too far");
    }
    return instances;
}

}  // namespace fulcrum::scene::gltf
