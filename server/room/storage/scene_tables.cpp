// A scene, less what a running room has made of it. Its numbers are checked as far as the room
// takes them for granted, and no further, so that a later release's limits cannot shut a file out.
#include "room/storage/tables.hpp"

#include <fulcrum/wire/tables.hpp>

namespace fulcrum::storage {
namespace {

using wire::given, wire::read_table, wire::write_table;

/// s. The history of poses takes memory in proportion.
constexpr float longest_rewind = 2;

void check_player(const PlayerDef& player) {
    if (const Result<BodyId> body = World().create_body(player.body.def); !body) {
        throw InputError("player.body." + body.error().field, body.error().cause);
    }
    for (const DVec3& point : player.spawn_points) {
        require(is_finite(point), "player.spawn_points", "must be finite");
    }
}

}  // namespace

Offset<stored::PrefabJoint> TableWriter::write(const SceneJoint& joint) {
    const std::int64_t a = joint.a ? std::int64_t{*joint.a} : -1;
    return write_table<stored::PrefabJoint>(*this, joint, given<stored::PrefabJoint::VT_A>(a));
}

SceneJoint TableReader::read(const stored::PrefabJoint& in) {
    auto joint = read_table<SceneJoint>(*this, in);
    if (in.a() >= 0) joint.a = static_cast<std::uint32_t>(in.a());
    return joint;
}

Offset<List<stored::Marker>> write_markers(TableWriter& w, const std::vector<Marker>& markers) {
    return w.list(markers, [&](const Marker& one) { return write_table<stored::Marker>(w, one); });
}

std::vector<Marker> read_markers(TableReader& r, const List<stored::Marker>* markers) {
    return r.list(markers, [&](const stored::Marker& in) { return read_table<Marker>(r, in); });
}

Offset<stored::Scene> write_scene(TableWriter& w, const Scene& scene) {
    const auto markers = write_markers(w, scene.contents.markers);
    const auto prefabs = w.list(scene.prefabs, [&](const auto& one) {
        return write_table<stored::Prefab>(w, one.second,
                                           given<stored::Prefab::VT_NAME>(w.text(one.first)));
    });
    return write_table<stored::Scene>(w, scene, given<stored::Scene::VT_MARKERS>(markers),
                                      given<stored::Scene::VT_PREFABS>(prefabs));
}

Scene read_scene(TableReader& r, const stored::Scene& in) {
    auto scene = read_table<Scene>(r, in);
    scene.contents.markers = read_markers(r, in.markers());
    wire::for_each(in.prefabs(), [&](const stored::Prefab& prefab) {
        scene.prefabs.emplace(r.text(prefab.name()), read_table<Assembly>(r, prefab));
    });
    require(scene.reconnect_grace >= 0, "reconnect_grace", "must be a number of seconds");
    require(scene.max_rewind >= 0, "max_rewind", "must be a number of seconds");
    scene.max_rewind = std::min(scene.max_rewind, longest_rewind);
    require(scene.snapshots.position_precision > 0, "snapshots.position_precision",
            "must be positive");
    require(scene.interest.radius > 0, "interest.radius", "must be positive");
    if (scene.player) check_player(*scene.player);
    return scene;
}

}  // namespace fulcrum::storage
