// Prefabs, and their markers.
#include <algorithm>
#include <utility>

#include <fulcrum/scene/placing.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/state/state.hpp"

namespace fulcrum {
namespace {

Status add_assembly(Room& room, const Assembly& assembly, const SpawnOptions& options,
                    Spawned& ids) {
    // The static parts of a moving prefab stay. If there are no others, the world refuses it.
    const bool all_static = std::ranges::all_of(
        assembly.bodies, [](const SceneBody& body) { return body.def.type == BodyType::static_; });
    for (const SceneBody& body : assembly.bodies) {
        command::Spawn spawn{body, options.owner};
        BodyDef& def = spawn.body.def = scene::placed(body.def, options.pose);
        if (def.type != BodyType::static_ || all_static) def.velocity += options.velocity;
        if (ids.bodies.empty()) {
            if (!options.name.empty()) spawn.body.name = options.name;
            def.angular_velocity += options.angular_velocity;
            def.important = def.important || options.controller.has_value();
            spawn.controller = options.controller;
        }
        const Result<Made> made = room.apply(std::move(spawn));
        if (!made) return made.error();
        ids.bodies.push_back(made->body);
    }
    for (const SceneJoint& joint : assembly.joints) {
        const Result<JointDef> def = scene::placed(joint, room.world(), ids, options.pose);
        if (!def) return def.error();
        const Result<Made> made = room.apply(command::AddJoint{def.value(), joint.name});
        if (!made) return made.error();
        ids.joints.push_back(made->joint);
    }
    return {};
}

bool any_exists(const Room& room, const std::vector<BodyId>& bodies) {
    return std::ranges::any_of(bodies, [&](BodyId id) { return room.body(id) != nullptr; });
}

void place_markers(Room& room, room::SpawnedMarkers spawned, const Pose& pose) {
    auto& all = room::Access::state(room).spawned_markers;
    if (all.size() == all.capacity()) {
        std::erase_if(all, [&](const auto& old) { return !any_exists(room, old.bodies); });
        all.reserve(2 * all.size());
    }
    for (Marker& marker : spawned.markers) marker.pose = scene::transformed(pose, marker.pose);
    all.push_back(std::move(spawned));
}

}  // namespace

Result<Spawned> Room::spawn(const Assembly& assembly, const SpawnOptions& options) {
    Spawned ids;
    const Status added = add_assembly(*this, assembly, options, ids);
    if (added && !assembly.markers.empty()) {
        place_markers(*this, {ids.bodies, assembly.markers}, options.pose);
    }
    if (added) room::note_instances(*this, assembly, ids);
    if (added) return ids;
    for (const BodyId id : ids.bodies) (void)apply(command::Remove{id});
    return added.error();
}

std::vector<const Marker*> Room::markers() const {
    std::vector<const Marker*> all;
    for (const Marker& marker : scene().contents.markers) all.push_back(&marker);
    for (const room::SpawnedMarkers& spawned : state_->spawned_markers) {
        if (!any_exists(*this, spawned.bodies)) continue;
        for (const Marker& marker : spawned.markers) all.push_back(&marker);
    }
    // A level keeps its markers even when it has no body, as once all its tiles have fallen.
    const MatchState& match = state_->match;
    const Assembly* level = room::find_in(scene().prefabs, match.level);
    if (level && !match.level.empty() && !any_exists(*this, match.level_bodies)) {
        for (const Marker& marker : level->markers) all.push_back(&marker);
    }
    return all;
}

}  // namespace fulcrum
