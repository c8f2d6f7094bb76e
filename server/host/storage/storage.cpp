#include "host/storage/storage.hpp"

#include <cmath>

#include "host/rooms/lobby.hpp"
#include "host/rooms/room_def.hpp"

namespace fulcrum::host {
namespace {

/// What stays the same when a game's files are moved: "cubes", for cubes/scene.json or cubes.json.
std::string game_of(const Scene& scene) {
    const std::filesystem::path file(scene.origin);
    if (file.filename() != "scene.json") return file.stem().string();
    std::error_code ignored;
    return std::filesystem::absolute(file, ignored).lexically_normal().parent_path().filename();
}

/// A script that has changed is taken up as `--watch` would take it.
void update_script(Room& room, const RulesFile& script) {
    const Rules* rules = room.def().rules.get();
    if (rules && rules->script() && rules->script()->source == script.source) return;
    const Status replaced = room.replace_rules(lua_rules(script));
    if (replaced)
        return log(LogLevel::info, "took up the new " + script.path.string(), room.name());
    log(LogLevel::error, "kept its old rules: " + replaced.error().message(), room.name());
}

Result<Room> restore(storage::Checkpoint checkpoint, const RoomDef* def) {
    storage::RestoreDef restoring{.cpu_clock = thread_cpu_time};
    if (def) {
        const std::string saved = game_of(*checkpoint.state.def.scene),
                          given = game_of(*def->scene);
        if (saved != given) return Error{"", "is a match of " + saved + ", not of " + given};
        restoring.rules = def->rules;
        if (def->cpu_clock) restoring.cpu_clock = def->cpu_clock;
    }
    Result<Room> room = storage::restore_room(std::move(checkpoint), std::move(restoring));
    if (room && def && !def->rules && def->scene->rules) {
        update_script(room.value(), *def->scene->rules);
    }
    return room;
}

/// A checkpoint interval is this many rounds, each of a second at most.
unsigned rounds_per_interval(const StorageDef& def) {
    return static_cast<unsigned>(std::ceil(def.checkpoint_interval));
}

}  // namespace

Storage::Storage(const StorageDef& def, DataFolder folder, Lobby& lobby)
    : def_(def),
      folder_(std::move(folder)),
      lobby_(lobby),
      checkpoints_(folder_.path(), lobby.metrics()),
      recordings_(folder_.path(), static_cast<std::uint64_t>(def.recording_quota * 1e6),
                  lobby.metrics()) {
    make_rounds();
}

void Storage::keep(const std::shared_ptr<HostedRoom>& room, const RoomOptions& options) {
    room->set_keeper(std::make_unique<RoomKeeper>(
        *room, options, RoomKeeper::Shelves{checkpoints_, recordings_, lobby_.metrics()}));
    room->visit([keeper = room->keeper(), record = def_.record](RoomServer* server) {
        if (server) keeper->open(server->room(), record);
    });
}

void Storage::make_rounds() {
    const unsigned rounds = rounds_per_interval(def_);
    const double period = rounds == 0 ? 1 : def_.checkpoint_interval / rounds;
    lobby_.loop().after(protocol::from_seconds(period), [this] { make_rounds(); });
    ++rounds_;
    for (const auto& [name, room] : lobby_.rooms()) {
        // By name, so that the rooms take turns.
        const bool due = rounds > 0 && (rounds_ + std::hash<std::string>()(name)) % rounds == 0;
        if (!due && !room->keeper()->is_recording()) continue;
        room->visit([keeper = room->keeper(), due](RoomServer* /*server*/) {
            keeper->tend_recording();
            if (due && keeper->unwritten() == 0) keeper->save_if_changed();
        });
    }
}

Result<bool> Storage::resume(const RoomDef& def) {
    if (def.name.empty() || def.name.find_first_of(std::string("/\0", 2)) != std::string::npos) {
        return Error{"name", "must be one that a file can have"};
    }
    if (!def.scene || lobby_.find_room(def.name)) return false;
    storage::KnownShapes shapes;
    return resume(def.name, &def, shapes);
}

Status Storage::resume_others() {
    const Result<std::set<std::string>> names = checkpoints_.names();
    if (!names) return names.error();
    storage::KnownShapes shapes;
    for (const std::string& name : names.value()) {
        if (lobby_.find_room(name)) continue;
        if (const auto resumed = resume(name, nullptr, shapes); !resumed) return resumed.error();
    }
    return {};
}

Result<bool> Storage::resume(const std::string& name, const RoomDef* def,
                             storage::KnownShapes& shapes) {
    const auto take = [&](storage::Checkpoint checkpoint) -> Status {
        const storage::Hosting hosting = checkpoint.hosting;
        std::string news =
            "goes on from its checkpoint at tick " + std::to_string(checkpoint.tick());
        if (checkpoint.revision != engine_revision) {
            news += ", which engine revision " + std::to_string(checkpoint.revision) + " saved";
        }
        checkpoint.state.def.name = name;
        Result<Room> room = restore(std::move(checkpoint), def);
        if (!room) return room.error();
        const auto opened = lobby_.open_room(RoomServer(std::move(room).value(), current_time),
                                             {.paused = hosting.paused,
                                              .close_when_empty = hosting.close_when_empty,
                                              .record = hosting.record,
                                              .restored = true});
        if (!opened) return opened.error();
        log(LogLevel::info, news, name);
        return {};
    };
    if (const Status status = checkpoints_.offer(name, shapes, take); !status)
        return status.error();
    return lobby_.find_room(name) != nullptr;
}

Status resume_or_open(Lobby& lobby, RoomDef def) {
    if (Storage* storage = lobby.storage()) {
        const Result<bool> resumed = storage->resume(def);
        if (!resumed) return resumed.error();
        if (resumed.value()) return {};
    }
    Result<Room> room = create_room(std::move(def));
    if (!room) return room.error();
    const auto opened = lobby.open_room(RoomServer(std::move(room).value(), current_time));
    return opened ? Status() : opened.error();
}

}  // namespace fulcrum::host
