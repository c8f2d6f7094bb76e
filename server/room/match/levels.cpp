// The prefab that is a match's level for now, and its spawn points.
#include <algorithm>
#include <cctype>
#include <set>

#include "room/assemblies/consequences.hpp"
#include "room/match/lifecycle.hpp"

namespace fulcrum {
namespace {

/// As are "spawn", "Spawn2" and "spawn_red", but not "spawner".
bool is_spawn_point(const Marker& marker) {
    constexpr std::size_t length = 5;
    const std::string& name = marker.name;
    return (name.starts_with("spawn") || name.starts_with("Spawn")) &&
           std::islower(static_cast<unsigned char>(name[length])) == 0;
}

std::vector<Pose> level_spawn_points(const room::State& state) {
    std::vector<Pose> points;
    const Assembly* level = room::find_in(state.def.scene->prefabs, state.match.level);
    if (state.match.level.empty() || !level) return points;
    for (const Marker& marker : level->markers) {
        if (is_spawn_point(marker)) points.push_back(marker.pose);
    }
    return points;
}

/// Asked before the old level goes, so that a refusal changes nothing.
Status check_level_fits(const room::State& state, const Assembly& level) {
    const World& world = state.world;
    const std::set<BodyId> old(state.match.level_bodies.begin(), state.match.level_bodies.end());
    std::size_t bodies = world.stats().bodies + level.bodies.size();
    for (const BodyId id : old) bodies -= world.state(id) ? 1 : 0;
    if (bodies > state.max_bodies) return Error{"", "the level does not fit quotas.bodies"};
    std::size_t joints = world.stats().joints + level.joints.size();
    if (joints <= state.max_joints) return {};
    for (const JointId id : world.joints()) {
        const JointDef joint = world.joint_def(id).value();
        joints -= old.contains(joint.a) || old.contains(joint.b) ? 1 : 0;
    }
    return joints > state.max_joints ? Error{"", "the level does not fit quotas.joints"} : Status{};
}

void put_players_on_spawn_points(Room& room) {
    const room::State& state = room::Access::state(room);
    const std::vector<Pose> points = level_spawn_points(state);
    if (points.empty()) return;
    std::size_t place = 0;
    for (const auto& [id, player] : state.players) {
        if (!player.identity.plays()) continue;
        // While there is a point for each, no one need keep clear of where the others are now.
        std::optional<DVec3> position;
        if (place < points.size()) position = points[place].position;
        ++place;
        if (room::own_body(state, id) != BodyId{}) (void)room.respawn(id, position);
    }
}

}  // namespace

std::optional<Pose> room::level_spawn_point(const State& state, PlayerId player) {
    const std::vector<Pose> points = level_spawn_points(state);
    if (points.empty()) return {};
    const auto earlier = std::count_if(state.players.begin(), state.players.lower_bound(player),
                                       [](const auto& one) { return one.second.identity.plays(); });
    return points[static_cast<std::size_t>(earlier) % points.size()];
}

std::vector<DVec3> spawn_points(const Room& room) {
    std::vector<DVec3> points;
    for (const Pose& pose : level_spawn_points(room::Access::state(room)))
        points.push_back(pose.position);
    const std::optional<PlayerDef>& def = room.scene().player;
    return points.empty() && def ? def->spawn_points : points;
}

Result<Spawned> load_level(Room& room, std::string_view name) {
    room::State& state = room::Access::state(room);
    const Assembly none;
    const Result<const Assembly*> level =
        name.empty() ? Result<const Assembly*>(&none) : find_prefab(room.scene(), name);
    if (!level) return level.error();
    if (!name.empty()) {
        if (const Status fits = check_level_fits(state, *level.value()); !fits) return fits.error();
    }

    state.match.level.clear();
    for (const BodyId id : std::exchange(state.match.level_bodies, {})) {
        if (room.body(id)) (void)room.apply(command::Remove{id});
    }
    if (name.empty()) return Spawned{};
    Result<Spawned> made = room.spawn(*level.value());
    if (!made) return made;
    room::note_placed_prefabs(room, *level.value(), made.value());
    state.match.level = name;
    state.match.level_bodies = made->bodies;
    put_players_on_spawn_points(room);
    return made;
}

}  // namespace fulcrum
