#include <algorithm>
#include <array>

#include <fulcrum/base/text.hpp>

#include "scene/format/format.hpp"
#include "scene/limits.hpp"

namespace fulcrum::scene {
namespace {

DVec3 read_spawn_point(Value value, const Assembly& contents) {
    if (value.kind() != Kind::text) return as_point(value);
    const auto marker = std::ranges::find(contents.markers, value.text(), &Marker::name);
    if (marker == contents.markers.end())
        value.refuse("no level has a node " + in_quotes(value.text()) + " that is not a body");
    return marker->pose.position;
}

SnapshotDef as_snapshots(Value value) {
    Fields fields(value);
    SnapshotDef snapshots;
    fields.read("rate", snapshots.rate, as_non_negative);
    fields.read("position_precision", snapshots.position_precision, within(1e-5, 1));
    fields.read("rotation_bits", snapshots.rotation_bits, whole<std::uint8_t>(4, 15));
    fields.read("bytes_per_second", snapshots.bytes_per_second, whole<std::uint32_t>(1000));
    fields.finish();
    return snapshots;
}

InterestDef as_interest(Value value) {
    Fields fields(value);
    InterestDef interest;
    fields.read("radius", interest.radius, as_positive);
    fields.finish();
    return interest;
}

Quotas as_quotas(Value value) {
    Fields fields(value);
    Quotas quotas;
    fields.read("bodies", quotas.bodies, whole<std::uint32_t>(0, max_bodies));
    fields.read("joints", quotas.joints, whole<std::uint32_t>(0, max_bodies));
    fields.read("bodies_per_player", quotas.bodies_per_player, whole<std::uint32_t>(1, max_bodies));
    fields.read("instructions", quotas.instructions, whole<std::uint32_t>(10'000, 100'000'000));
    fields.read("memory", quotas.memory, whole<std::uint32_t>(1 << 18, 1 << 30));
    fields.finish();
    return quotas;
}

constexpr std::array<std::string_view, 2> fates{"remove", "keep"};

RulesFile read_rules(Value name, const Context& context) {
    RulesFile rules{.path = context.resolve(name)};
    Result<std::string> source = context.import.files(rules.path);
    if (!source) name.refuse(source.error().message());
    rules.source = std::move(source).value();
    normalize_text(rules.source);
    return rules;
}

}  // namespace

PlayerDef read_player(Value value, const Assembly& contents, Context& context) {
    Fields fields(value);
    PlayerDef player{.body = read_body(fields.require("body"), context)};
    fields.read("spawn_points", player.spawn_points,
                list_of([&](Value point) { return read_spawn_point(point, contents); }));
    fields.read("controller", player.controller, as_controller);
    fields.finish();
    if (player.spawn_points.empty()) player.spawn_points = {player.body.def.position};
    return player;
}

void read_game(Fields& fields, Scene& scene, Context& context) {
    fields.read("max_players", scene.max_players, whole<std::uint32_t>(0, 65535));
    fields.read("reconnect_grace", scene.reconnect_grace, within(0, 86400));
    fields.read("max_rewind", scene.max_rewind, within(0, 2));
    fields.read("snapshots", scene.snapshots, as_snapshots);
    fields.read("interest", scene.interest, as_interest);
    fields.read("quotas", scene.quotas, as_quotas);
    fields.read("leavers_bodies", scene.leavers_bodies, word_for<LeaversBodies>(fates));
    fields.read("kill_plane", scene.kill_plane, as_float);
    fields.read("seed", scene.seed, whole<std::uint32_t>());
    if (const auto rules = fields.find("rules")) scene.rules = read_rules(*rules, context);
}

}  // namespace fulcrum::scene
