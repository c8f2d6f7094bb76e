#include "host/rooms/restore.hpp"

#include <fulcrum/host/processors.hpp>
#include <fulcrum/room/scripts.hpp>

#include "host/rooms/create_room.hpp"
#include "host/storage/scene_edits.hpp"

namespace fulcrum::host {

namespace {

/// A script whose file has changed is taken up as `--watch` would take it.
void update_script(Room& room, const RulesFile& script, ScriptOrigin& origin) {
    const Rules* rules = room.def().rules.get();
    if (origin.replaced_script == storage::digest_of(script)) {
        return log(LogLevel::info,
                   "goes on with the script that the API sent, since " + script.path.string() +
                       " has not changed",
                   room.name());
    }
    const bool is_same = rules && rules->script() &&
                         storage::digest_of(*rules->script()) == storage::digest_of(script);
    const Status replaced = is_same ? Status() : room.replace_rules(lua_rules(script));
    if (!replaced)
        return log(LogLevel::error, "kept its old rules: " + replaced.error().message(),
                   room.name());
    origin.replaced_script = 0;
    if (!is_same) log(LogLevel::info, "took up the new " + script.path.string(), room.name());
}

void update_controllers(Room& room, const Scene& scene) {
    const auto changed = room::reload_scripts(room, scene.scripts);
    if (!changed)
        return log(LogLevel::error, "kept its old scripts: " + changed.error().message(),
                   room.name());
    for (const std::string& file : changed.value())
        log(LogLevel::info, "took up the new " + file, room.name());
}

/// Whether the room's script should follow the one of `def`. It fails if the match is not to go on.
Result<bool> follows_scene(storage::Checkpoint& checkpoint, const RoomDef& def,
                           bool restart_if_edited) {
    const std::string saved = game_of(*checkpoint.state.def().scene), given = game_of(*def.scene);
    const Edited edited = compare_scenes(checkpoint, *def.scene);
    const auto source_of = [](const Scene& scene) {
        return scene.rules ? storage::digest_of(*scene.rules) : 0;
    };
    const bool is_renamed =
        edited == Edited::no && source_of(*checkpoint.state.def().scene) == source_of(*def.scene);
    if (saved != given && !is_renamed)
        return Error{"", "is a match of " + saved + ", not of " + given};
    const std::string& file = def.scene->origin;
    if (edited == Edited::yes && restart_if_edited) {
        return Error{"", "is a match of " + file + " from before it was edited"};
    }
    if (edited == Edited::yes) {
        log(LogLevel::warning,
            file +
                " differs from the scene of the stored match, which goes on with its own scene "
                "and script. To set that match aside and play the edited scene, start with "
                "--on-edit restart",
            def.name);
    } else if (edited == Edited::unknown) {
        // Later edits, at least, will be noticed.
        const Result<std::uint64_t> digest = storage::digest_of(*def.scene);
        if (digest) checkpoint.hosting.scene_digest = digest.value();
        log(LogLevel::warning,
            "its checkpoint is too old to tell whether " + file +
                " has been edited. An edit does "
                "not reach the stored match; delete the room to start afresh",
            def.name);
    }
    return edited != Edited::yes;
}

Result<Room> restore(storage::Checkpoint checkpoint, const RoomDef* def, ScriptOrigin& origin) {
    storage::RestoreDef restoring{.cpu_clock = thread_cpu_time,
                                  .navigation_tiles = shared_navigation_tiles()};
    if (def) {
        restoring.rules = def->rules;
        if (def->cpu_clock) restoring.cpu_clock = def->cpu_clock;
    }
    Result<Room> room = storage::restore_room(std::move(checkpoint), std::move(restoring));
    if (room && def && !origin.scene_is_edited) update_controllers(room.value(), *def->scene);
    if (room && def && !origin.scene_is_edited && !def->rules && def->scene->rules) {
        update_script(room.value(), *def->scene->rules, origin);
    }
    return room;
}

/// False if it has no checkpoint to go on from. `def` is null for a room that is known only by
/// that.
Result<bool> resume_room(Lobby& lobby, const std::string& name, const RoomDef* def,
                         storage::KnownShapes& shapes) {
    Storage& stores = *lobby.storage();
    const auto take = [&](storage::Checkpoint checkpoint) -> Status {
        stores.events().note_properties(name, checkpoint.hosting,
                                        JsonObject().add_all(checkpoint.state.properties()));
        const Result<bool> follows =
            def ? follows_scene(checkpoint, *def, stores.def().restart_if_edited) : false;
        if (!follows) return follows.error();
        const storage::Hosting hosting = checkpoint.hosting;
        std::string news =
            "goes on from its checkpoint at tick " + std::to_string(checkpoint.tick());
        if (checkpoint.revision != engine_revision) {
            news += ", which engine revision " + std::to_string(checkpoint.revision) + " saved";
        }
        checkpoint.state.rename(name);
        ScriptOrigin origin{hosting.replaced_script, def && !follows.value()};
        Result<Room> room = restore(std::move(checkpoint), def, origin);
        if (!room) return room.error();
        const std::shared_ptr<EventLog> events =
            stores.events().resume(name, hosting, room->tick());
        const auto opened = lobby.open_room(RoomServer(std::move(room).value(), current_time),
                                            {.paused = hosting.paused,
                                             .close_when_empty = hosting.close_when_empty,
                                             .record = hosting.record,
                                             .scene_digest = hosting.scene_digest,
                                             .events = events,
                                             .script_origin = origin});
        if (!opened) return opened.error();
        log(LogLevel::info, news, name);
        return {};
    };
    if (const Status status = stores.checkpoints().offer(name, stores.events(), shapes, take);
        !status)
        return status.error();
    return lobby.find_room(name) != nullptr;
}

}  // namespace

Status resume_or_open(Lobby& lobby, RoomDef def) {
    if (lobby.storage() &&
        (def.name.empty() || def.name.find_first_of(std::string("/\0", 2)) != std::string::npos)) {
        return Error{"name", "must be one that a file can have"};
    }
    if (lobby.storage() && def.scene && !lobby.find_room(def.name)) {
        storage::KnownShapes shapes;
        const Result<bool> resumed = resume_room(lobby, def.name, &def, shapes);
        if (!resumed) return resumed.error();
        if (resumed.value()) return {};
    }
    Result<Room> room = create_room(std::move(def));
    if (!room) return room.error();
    const auto opened = lobby.open_room(RoomServer(std::move(room).value(), current_time));
    return opened ? Status() : opened.error();
}

Status resume_others(Lobby& lobby) {
    Storage* stores = lobby.storage();
    if (stores == nullptr) return {};
    const Result<std::set<std::string>> names = stores->checkpoints().names();
    if (!names) return names.error();
    storage::KnownShapes shapes;
    for (const std::string& name : names.value()) {
        if (lobby.find_room(name)) continue;
        if (const auto resumed = resume_room(lobby, name, nullptr, shapes); !resumed)
            return resumed.error();
    }
    stores->assets().remove_others();
    for (const auto& [log, age] : stores->events().close_others()) lobby.adopt_events(log, age);
    return {};
}

}  // namespace fulcrum::host
