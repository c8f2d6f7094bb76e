#include <algorithm>

#include <fulcrum/base/text.hpp>
#include <fulcrum/json/tables.hpp>

#include "scene/format/format.hpp"

namespace fulcrum::scene {

std::string as_surface_name(Value value) {
    if (value.text().size() > max_surface_name)
        value.refuse("can have at most " + std::to_string(max_surface_name) + " bytes");
    return as_text(value);
}

std::vector<SurfaceMaterial> read_materials(Value list, const Material& body) {
    if (list.items().size() == 0 || list.items().size() > max_materials)
        list.refuse("must hold from 1 to " + std::to_string(max_materials));
    return list_of([&](Value value) {
        Fields fields(value);
        SurfaceMaterial read;
        Material own = body;
        fields.read("name", read.name, as_surface_name);
        json::read_fields(fields, own);
        fields.finish();
        if (has_a_key_of<Material>(value)) read.material = own;
        return read;
    })(list);
}

std::uint8_t as_material_index(Value value, std::span<const SurfaceMaterial> materials) {
    if (value.kind() != Kind::text)
        return whole<std::uint8_t>(0, static_cast<std::uint8_t>(materials.size() - 1))(value);
    const auto found = std::ranges::find(materials, value.text(), &SurfaceMaterial::name);
    if (found != materials.end()) return static_cast<std::uint8_t>(found - materials.begin());
    std::vector<std::string_view> names;
    for (const SurfaceMaterial& each : materials) names.emplace_back(each.name);
    value.refuse(in_quotes(value.text()) + " is not in `materials`" +
                 did_you_mean(value.text(), names));
}

void with_materials(std::optional<Value> list, const Material& body, Import& import,
                    const std::function<void()>& load) {
    import.given_materials = list ? read_materials(*list, body) : std::vector<SurfaceMaterial>();
    import.material_names.clear();
    load();
    const std::vector<SurfaceMaterial> given = std::exchange(import.given_materials, {});
    if (!list) return;
    const std::vector<std::string_view> names(import.material_names.begin(),
                                              import.material_names.end());
    for (auto material = given.begin(); const Value value : list->items()) {
        const std::string& name = material++->name;
        if (import.material_names.contains(name)) continue;
        value.refuse("no mesh that is read from the file has a material " + in_quotes(name) +
                     did_you_mean(name, names));
    }
}

}  // namespace fulcrum::scene
