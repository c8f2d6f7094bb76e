// A scene, less what a running room has made of it. Its numbers are checked as far as the room
// takes them for granted, and no further, so that a later release's limits cannot shut a file out.
#include "room/storage/tables.hpp"

namespace fulcrum::storage {
namespace {

/// s. The history of poses takes memory in proportion.
constexpr float longest_rewind = 2;

auto write_joint(TableWriter& w, const SceneJoint& joint) {
    const auto& [name, def, a, b, frame_a, frame_b, line] = joint;
    const fb::Pose on_a = wire::write(frame_a), on_b = wire::write(frame_b);
    return stored::CreatePrefabJoint(w.out, w.text(name), wire::write(w.out, def),
                                     a ? std::int64_t{*a} : -1, b, &on_a, &on_b);
}

SceneJoint read_joint(TableReader& r, const stored::PrefabJoint& in) {
    return {r.text(in.name()),
            or_refuse(wire::read(*in.def())),
            in.a() < 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(in.a())),
            in.b(),
            wire::read(in.frame_a()),
            wire::read(in.frame_b())};
}

auto write_prefab(TableWriter& w, const std::string& name, const Assembly& prefab) {
    const auto& [bodies, joints, markers] = prefab;
    return stored::CreatePrefab(
        w.out, w.text(name), w.list(bodies, [&](const SceneBody& body) { return w.write(body); }),
        w.list(joints, [&](const SceneJoint& joint) { return write_joint(w, joint); }),
        write_markers(w, markers));
}

Assembly read_prefab(TableReader& r, const stored::Prefab& in) {
    return {r.list(in.bodies(), [&](const stored::Body& body) { return r.read(body); }),
            r.list(in.joints(), [&](const auto& joint) { return read_joint(r, joint); }),
            read_markers(r, in.markers())};
}

auto write_player(TableWriter& w, const PlayerDef& player) {
    const auto& [body, spawn_points, controller] = player;
    return stored::CreatePlayerDef(
        w.out, w.write(body),
        w.list(spawn_points, [](const DVec3& point) { return wire::write(point); }),
        w.write(std::optional(controller)));
}

PlayerDef read_player(TableReader& r, const stored::PlayerDef& in) {
    PlayerDef player{r.read(*in.body()),
                     r.list(in.spawn_points(), [](const fb::DVec3& p) { return wire::read(&p); }),
                     r.read(in.controller()).value()};
    if (const Result<BodyId> body = World().create_body(player.body.def); !body) {
        throw InputError("player.body." + body.error().field, body.error().cause);
    }
    for (const DVec3& point : player.spawn_points) {
        require(is_finite(point), "player.spawn_points", "must be finite");
    }
    return player;
}

auto write_snapshots(TableWriter& w, const SnapshotDef& def) {
    const auto& [precision, rotation_bits, rate, bytes_per_second] = def;
    return stored::CreateSnapshots(w.out, precision, rotation_bits, rate, bytes_per_second);
}

SnapshotDef read_snapshots(const stored::Snapshots& in) {
    require(in.position_precision() > 0, "snapshots.position_precision", "must be positive");
    return {in.position_precision(), in.rotation_bits(), in.rate(), in.bytes_per_second()};
}

auto write_interest(TableWriter& w, const InterestDef& def) {
    const auto& [radius] = def;
    return stored::CreateInterest(w.out, radius);
}

InterestDef read_interest(const stored::Interest& in) {
    require(in.radius() > 0, "interest.radius", "must be positive");
    return {in.radius()};
}

auto write_quotas(TableWriter& w, const Quotas& quotas) {
    const auto& [bodies, joints, bodies_per_player, instructions, memory] = quotas;
    return stored::CreateQuotas(w.out, bodies, joints, bodies_per_player, instructions, memory);
}

Quotas read_quotas(const stored::Quotas& in) {
    return {in.bodies(), in.joints(), in.bodies_per_player(), in.instructions(), in.memory()};
}

float seconds(float value, float most, const char* field) {
    require(value >= 0, field, "must be a number of seconds");
    return std::min(value, most);
}

}  // namespace

Offset<List<stored::Marker>> write_markers(TableWriter& w, const std::vector<Marker>& markers) {
    return w.list(markers, [&](const Marker& marker) {
        const auto& [name, pose, extras] = marker;
        const fb::Pose place = wire::write(pose);
        return stored::CreateMarker(w.out, w.text(name), &place, w.text(extras));
    });
}

std::vector<Marker> read_markers(TableReader& r, const List<stored::Marker>* markers) {
    return r.list(markers, [&](const stored::Marker& in) {
        return Marker{r.text(in.name()), wire::read(in.pose()), r.text(in.extras())};
    });
}

Offset<stored::Scene> write_scene(TableWriter& w, const Scene& scene) {
    const auto& [origin, world, contents, player, max_players, reconnect_grace, max_rewind, prefabs,
                 snapshots, interest, rules, seed, quotas, leavers_bodies, kill_plane, extras,
                 warnings, hull_triangles] = scene;
    return stored::CreateScene(
        w.out, w.text(origin), write_markers(w, contents.markers),
        player ? write_player(w, *player) : 0, max_players, reconnect_grace,
        w.list(prefabs, [&](const auto& one) { return write_prefab(w, one.first, one.second); }),
        write_snapshots(w, snapshots), write_interest(w, interest), nullable(seed),
        write_quotas(w, quotas), static_cast<stored::LeaversBodies>(leavers_bodies),
        nullable(kill_plane), w.text(extras), max_rewind);
}

Scene read_scene(TableReader& r, const stored::Scene& in) {
    Scene scene{.origin = r.text(in.origin()),
                .contents = {.markers = read_markers(r, in.markers())},
                .max_players = in.max_players(),
                .reconnect_grace = seconds(in.reconnect_grace(), unlimited, "reconnect_grace"),
                .max_rewind = seconds(in.max_rewind(), longest_rewind, "max_rewind"),
                .snapshots = read_snapshots(*in.snapshots()),
                .interest = read_interest(*in.interest()),
                .quotas = read_quotas(*in.quotas()),
                .leavers_bodies = known<LeaversBodies>(in.leavers_bodies(), "leavers_bodies"),
                .extras = r.text(in.extras())};
    if (in.player() != nullptr) scene.player = read_player(r, *in.player());
    wire::for_each(in.prefabs(), [&](const stored::Prefab& prefab) {
        scene.prefabs.emplace(r.text(prefab.name()), read_prefab(r, prefab));
    });
    if (const auto seed = in.seed()) scene.seed = *seed;
    if (const auto height = in.kill_plane()) scene.kill_plane = *height;
    return scene;
}

}  // namespace fulcrum::storage
