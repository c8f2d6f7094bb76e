#include <algorithm>

#include <fulcrum/base/text.hpp>
#include <fulcrum/json/tables.hpp>
#include <fulcrum/scene/scripts.hpp>

#include "scene/format/format.hpp"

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

}  // namespace

ControllerDef as_controller(Value value) {
    Fields fields(value);
    const auto read_kind = [&]<class Def>(std::type_identity<Def>) {
        Def def;
        json::read_fields(fields, def);
        return def;
    };
    auto controller =
        json::make_type<ControllerDef>(json::read_type<ControllerDef>(fields), read_kind);
    fields.finish();
    if (const Status valid = validate(controller); !valid) refuse_within(value, valid.error());
    return controller;
}

PlayerDef read_player(Value value, const Assembly& contents, Context& context) {
    Fields fields(value);
    PlayerDef player{.body = read_body(fields.require("body"), context)};
    if (player.body.controller) value.at("body").at("controller").refuse("belongs beside `body`");
    fields.read("spawn_points", player.spawn_points,
                list_of([&](Value point) { return read_spawn_point(point, contents); }));
    json::read_fields(fields, player,
                      [](Value kind, ControllerDef& out) { out = as_controller(kind); });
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
}

}  // namespace fulcrum::scene
