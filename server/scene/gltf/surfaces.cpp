// Physics materials and collision filters.
#include <array>
#include <cmath>

#include <fulcrum/base/text.hpp>

#include "scene/geometry/materials.hpp"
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

/// As `find`, for what is only about looks, and so may be of any kind.
std::optional<Value> member_of_kind(std::optional<Value> object, std::string_view key, Kind kind) {
    if (!object || object->kind() != Kind::object) return std::nullopt;
    const std::optional<Value> member = object->find(key);
    return member && member->kind() == kind ? member : std::nullopt;
}

std::string name_in(std::optional<Value> object) {
    const std::optional<Value> name = member_of_kind(object, "name", Kind::text);
    return name ? surface_name(name->text()) : "";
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

std::string read_material_name(File& file, const Volume& volume) {
    return name_in(shared(file, volume, "physicsMaterial", "physicsMaterials"));
}

std::optional<SurfaceMaterial> read_drawn_material(File& file, Value primitive) {
    const std::optional<Value> index = primitive.find("material");
    const std::optional<Value> list = member_of_kind(file.root(), "materials", Kind::list);
    if (!index || !list || !index->is_number()) return std::nullopt;
    const double place = index->number();
    if (!(place >= 0 && place < list->items().size()) || place != std::floor(place))
        return std::nullopt;
    const Value json = file.entry(*index, {"materials"});
    SurfaceMaterial found{name_in(json)};
    const std::optional<Value> extras = member_of_kind(json, "extras", Kind::object);
    const auto take = [&](std::string_view key, float Material::* member, double most) {
        const std::optional<Value> value = find(extras, {key});
        if (!value) return;
        if (!value->is_number() || !(value->number() >= 0 && value->number() <= most)) {
            return file.warn("the " + std::string(key) + " of material " + in_quotes(found.name) +
                             " is left out; it is not a number in range");
        }
        Material material = found.material.value_or(Material{});
        material.*member = as_float(*value);
        found.material = material;
    };
    take("friction", &Material::friction, 1e6), take("restitution", &Material::restitution, 1);
    if (found == SurfaceMaterial{}) return std::nullopt;
    return file.import().material_for(std::move(found));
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
