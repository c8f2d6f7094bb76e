#include <algorithm>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/json/tables.hpp>

#include "scene/format/format.hpp"
#include "scene/gltf/art.hpp"
#include "scene/input/files.hpp"

namespace fulcrum::scene {

Model read_asset(Value name, Context& context) {
    const std::filesystem::path path = context.resolve(name);
    if (extension_of(path) != ".gltf" && extension_of(path) != ".glb")
        name.refuse("must be a .gltf or .glb file");
    if (!context.reads_assets) return {.file = gltf::asset_name(path, context.import)};
    Result<Model> model = as_result([&] { return gltf::add_asset(path, context.import); });
    if (!model) name.refuse(model.error().message());
    return std::move(model).value();
}

SharedModel read_model(Value value, Context& context) {
    Model model;
    const bool is_placed = value.kind() != Kind::text;
    if (is_placed) json::read_object(value, model);
    Model whole_file = read_asset(is_placed ? value.at("file") : value, context);
    model.file = std::move(whole_file.file);
    model.url = std::move(whole_file.url);
    if (model.scale.x == 0 || model.scale.y == 0 || model.scale.z == 0)
        value.at("scale").refuse("must not be 0");
    return std::make_shared<const Model>(std::move(model));
}

}  // namespace fulcrum::scene
