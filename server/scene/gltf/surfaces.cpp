// Physics materials and collision filters.
#include <array>

#include <fulcrum/base/text.hpp>

#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

constexpr std::array<std::string_view, 4> combine_rules{"average", "minimum", "maximum",
                                                        "multiply"};

/// The shared object that a volume's `key` names in the extension's `list`. OMI writes -1 for none.
std::optional<Value> shared(File& file, const Volume& volume, std::string_view key,
                            std::string_view list) {
    const std::optional<Value> index = find(volume.json, {key});
    if (!index || index->number() < 0) return std::nullopt;
    return file.entry(*index, {"extensions", body_extension(volume.dialect), list});
}

}  // namespace

Material read_material(File& file, const Volume& volume) {
    const std::optional<Value> json = shared(file, volume, "physicsMaterial", "physicsMaterials");
    if (!json) return {};
    constexpr float default_friction = 0.6f;
    // Exporters leave out a rule that is their default, which is the average.
    const auto rule = [&](std::string_view key) {
        return member_or(json, key, Combine::average, word_for<Combine>(combine_rules));
    };
    Material material{
        .friction = member_or(json, "dynamicFriction", default_friction, as_non_negative),
        .restitution = member_or(json, "restitution", 0.0f, as_non_negative),
        .restitution_combine = rule("restitutionCombine"),
        .friction_combine = rule("frictionCombine")};
    // To the engine this pair overrules every rule. With no rule it gives just what glTF means.
    if (material.friction == 0 && material.friction_combine == Combine::multiply)
        material.friction_combine = Combine::unspecified;
    const Node& node = *volume.node;
    if (member_or(json, "staticFriction", material.friction, as_non_negative) !=
        material.friction) {
        file.warn(node,
                  "its dynamic friction is used at rest too, in place of its static friction");
    }
    if (material.restitution > 1) {
        file.warn(node, "its restitution is lowered to 1");
        material.restitution = 1;
    }
    return material;
}

Filter read_filter(File& file, const Volume& volume) {
    auto& layers = file.import().collision_layers;
    const std::optional<Value> json = shared(file, volume, "collisionFilter", "collisionFilters");
    if (!json) return {};
    // Layer 0 is for whatever is in no system, which no filter can refuse.
    constexpr std::uint32_t no_system = 1, most_systems = 31;
    const auto bits = [&](std::string_view key) {
        std::uint32_t set = 0;
        for (const Value system : items(find(json, {key}))) {
            const auto next = static_cast<std::uint32_t>(layers.size() + 1);
            const std::uint32_t layer = layers.try_emplace(as_text(system), next).first->second;
            if (layer <= most_systems) {
                set |= 1U << layer;
            } else {
                file.warn(*volume.node, "the collision system " + in_quotes(system.text()) +
                                            " is left out; a scene may have 31");
            }
        }
        return set;
    };
    Filter filter;
    if (const std::uint32_t systems = bits("collisionSystems"); systems != 0)
        filter.layers = systems;
    if (json->find("collideWithSystems")) filter.mask = bits("collideWithSystems") | no_system;
    filter.mask &= ~bits("notCollideWithSystems");
    return filter;
}

}  // namespace fulcrum::scene::gltf
