#include "host/storage/storage.hpp"

#include <cmath>

#include "host/rooms/create_room.hpp"
#include "host/rooms/lobby.hpp"
#include "host/storage/scene_edits.hpp"

namespace fulcrum::host {
namespace {

/// A script that has changed is taken up as `--watch` would take it.
void update_script(Room& room, const RulesFile& script) {
    const Rules* rules = room.def().rules.get();
    if (rules && rules->script() && rules->script()->source == script.source) return;
    const Status replaced = room.replace_rules(lua_rules(script));
    if (replaced)
        return log(LogLevel::info, "took up the new " + script.path.string(), room.name());
    log(LogLevel::error, "kept its old rules: " + replaced.error().message(), room.name());
}

/// Whether the room's script should follow the one of `def`. It fails if the match is not to go on.
Result<bool> follows_scene(storage::Checkpoint& checkpoint, const RoomDef& def,
                           bool restart_if_edited) {
    const std::string saved = game_of(*checkpoint.state.def.scene), given = game_of(*def.scene);
    if (saved != given) return Error{"", "is a match of " + saved + ", not of " + given};
    const Edited edited = compare_scenes(checkpoint, *def.scene);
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

Result<Room> restore(storage::Checkpoint checkpoint, const RoomDef* def, bool follows) {
    storage::RestoreDef restoring{.cpu_clock = thread_cpu_time};
    if (def) {
        restoring.rules = def->rules;
        if (def->cpu_clock) restoring.cpu_clock = def->cpu_clock;
    }
    Result<Room> room = storage::restore_room(std::move(checkpoint), std::move(restoring));
    if (room && follows && !def->rules && def->scene->rules) {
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
      recordings_(folder_.path(), static_cast<std::uint64_t>(def.recording_quota * 1e6),
                  lobby.metrics()),
      disk_([this](std::uint64_t bytes) { return recordings_.free_space(bytes); }),
      volume_{
          folder_.path(), disk_,
          [this](const std::string& room, std::function<void()> work) {
              writers_.at(std::hash<std::string>()(room) % writers_.size()).post(std::move(work));
          },
          lobby.metrics()},
      events_(volume_),
      checkpoints_(volume_) {
    make_rounds();
}

Status Storage::await_checkpoints() {
    for (DiskThread& writer : writers_) writer.wait();
    return checkpoints_.outcome();
}

bool Storage::is_writing() const {
    return std::ranges::any_of(writers_, &DiskThread::is_busy);
}

void Storage::keep(const std::shared_ptr<HostedRoom>& room, const RoomOptions& options) {
    // By way of the loop, which outlives the rooms' threads as the writers do.
    const auto wake = [&loop = lobby_.loop(), weak = std::weak_ptr(room)] {
        loop.post([weak] {
            if (const auto open = weak.lock()) open->visit([](RoomServer* /*server*/) {});
        });
    };
    room->set_storage(std::make_unique<RoomStorage>(
        *room, options, RoomStorage::Stores{checkpoints_, events_, recordings_, lobby_.metrics()},
        wake));
    room->visit([storage = room->storage(), record = def_.record](RoomServer* server) {
        if (server) storage->open(server->room(), record);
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
        if (!due && !room->storage()->is_recording()) continue;
        room->visit([storage = room->storage(), due](RoomServer* /*server*/) {
            storage->update_recording();
            if (due && storage->saver().unwritten() == 0) storage->saver().save_if_changed();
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
    for (const auto& [log, age] : events_.close_others()) lobby_.adopt_events(log, age);
    return {};
}

Result<bool> Storage::resume(const std::string& name, const RoomDef* def,
                             storage::KnownShapes& shapes) {
    const auto take = [&](storage::Checkpoint checkpoint) -> Status {
        const Result<bool> follows =
            def ? follows_scene(checkpoint, *def, def_.restart_if_edited) : false;
        if (!follows) return follows.error();
        const storage::Hosting hosting = checkpoint.hosting;
        std::string news =
            "goes on from its checkpoint at tick " + std::to_string(checkpoint.tick());
        if (checkpoint.revision != engine_revision) {
            news += ", which engine revision " + std::to_string(checkpoint.revision) + " saved";
        }
        checkpoint.state.def.name = name;
        Result<Room> room = restore(std::move(checkpoint), def, follows.value());
        if (!room) return room.error();
        const std::shared_ptr<EventLog> events = events_.resume(name, hosting, room->tick());
        const auto opened = lobby_.open_room(RoomServer(std::move(room).value(), current_time),
                                             {.paused = hosting.paused,
                                              .close_when_empty = hosting.close_when_empty,
                                              .record = hosting.record,
                                              .scene_digest = hosting.scene_digest,
                                              .events = events});
        if (!opened) return opened.error();
        log(LogLevel::info, news, name);
        return {};
    };
    if (const Status status = checkpoints_.offer(name, events_, shapes, take); !status)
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
