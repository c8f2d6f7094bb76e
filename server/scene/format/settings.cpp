#include <algorithm>

#include <fulcrum/base/text.hpp>
#include <fulcrum/json/tables.hpp>
#include <fulcrum/scene/scripts.hpp>

#include "scene/format/format.hpp"
#include "scene/gltf/art.hpp"

namespace fulcrum::scene {
namespace {

DVec3 read_spawn_point(Value value, const Assembly& contents) {
    if (value.kind() != Kind::text) return as_point(value);
    const auto marker = std::ranges::find(contents.markers, value.text(), &Marker::name);
    if (marker == contents.markers.end())
        value.refuse("no level has a node " + in_quotes(value.text()) + " that is not a body");
    return marker->pose.position;
}

TierDef as_tiers(Value value) {
    if (value.kind() == Kind::boolean) return {.enabled = value.boolean()};
    TierDef tiers{.enabled = true};
    json::read_object(value, tiers);
    return tiers;
}

RulesFile read_rules(Value name, const Context& context) {
    Result<RulesFile> rules =
        load_script(context.resolve(name), context.folder, context.import.files);
    if (!rules) name.refuse(rules.error().message());
    return std::move(rules).value();
}

template <class Variant>
Variant read_kind_of_controller(Value value) {
    Fields fields(value);
    const auto read_kind = [&]<class Def>(std::type_identity<Def>) {
        Def def;
        json::read_fields(fields, def);
        if constexpr (std::is_same_v<Def, ScriptDef>) {
            fields.read("base", def.base, read_kind_of_controller<BuiltInDef>);
        }
        fields.finish();
        if (const Status valid = validate(ControllerDef(def)); !valid)
            refuse_within(value, valid.error());
        return def;
    };
    return json::make_type<Variant>(json::read_type<Variant>(fields), read_kind);
}

}  // namespace

std::string read_script_file(Value name, Context& context) {
    const std::filesystem::path path = context.resolve(name);
    std::string file = gltf::asset_name(path, context.import);
    std::vector<ScriptFile>& scripts = context.import.scripts;
    if (!context.reads_assets || std::ranges::count(scripts, file, &ScriptFile::file) > 0)
        return file;
    Result<ScriptFile> script = load_script_file(file, path, context.import.files);
    if (!script) name.refuse(script.error().message());
    scripts.push_back(std::move(script).value());
    return file;
}

ControllerDef read_controller(Value value, Context& context) {
    auto controller = read_kind_of_controller<ControllerDef>(value);
    if (auto* script = std::get_if<ScriptDef>(&controller)) {
        script->file = read_script_file(value.at("file"), context);
        // Lua has one empty table, which comes as a list.
        if (script->params == "[]") script->params.clear();
        if (!script->params.empty() && value.at("params").kind() != Kind::object)
            value.at("params").refuse_kind("an object in { }");
    }
    return controller;
}

PlayerDef read_player(Value value, const Assembly& contents, Context& context) {
    Fields fields(value);
    PlayerDef player{.body = read_body(fields.require("body"), context)};
    if (player.body.controller) value.at("body").at("controller").refuse("belongs beside `body`");
    fields.read("spawn_points", player.spawn_points,
                list_of([&](Value point) { return read_spawn_point(point, contents); }));
    json::read_fields(fields, player, [&](Value kind, ControllerDef& out) {
        out = read_controller(kind, context);
    });
    fields.finish();
    if (player.body.def.type == BodyType::static_ && value.find("controller")) {
        context.import.warnings.push_back(
            context.origin + ':' + std::to_string(value.line()) +
            ": player.controller cannot move the body while it is static");
    }
    if (player.spawn_points.empty()) player.spawn_points = {player.body.def.position};
    return player;
}

void read_settings(Fields& fields, Scene& scene, Context& context) {
    json::read_fields(fields, scene);
    fields.read("tiers", scene.world.tiers, as_tiers);
    if (const Status valid = physics::check(scene.world); !valid)
        refuse_within(fields.object(), valid.error());
    if (const auto rules = fields.find("rules")) scene.rules = read_rules(*rules, context);
    if (const auto scripts = fields.find("scripts")) {
        for (const Value name : scripts->items()) (void)read_script_file(name, context);
    }
}

}  // namespace fulcrum::scene
