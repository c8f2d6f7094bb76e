#include "host/storage/checkpoint_store.hpp"

#include "host/storage/data_folder.hpp"

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;
using storage::LogStage;

constexpr const char* newest = ".checkpoint";
constexpr const char* previous = ".previous";
constexpr const char* partial_checkpoint = ".partial";

}  // namespace

CheckpointStore::CheckpointStore(const Volume& volume)
    : volume_(volume), folder_(volume.folder / DataFolder::checkpoints) {}

fs::path CheckpointStore::path_of(const std::string& name, const char* ending) const {
    return folder_ / (name + ending);
}

bool CheckpointStore::holds(const Holder& holder) const {
    const std::scoped_lock lock(mutex_);
    const auto found = claims_.find(holder.name);
    return found != claims_.end() && found->second.get() == &holder;
}

CheckpointStore::Claim CheckpointStore::claim(std::shared_ptr<EventFile> events,
                                              std::optional<std::uint64_t> scene_digest) {
    const std::string name = events->log()->room();
    Claim claim = std::make_shared<Holder>(Holder{name, std::move(events), scene_digest});
    then(claim, [this, claim] {
        Claim last;
        {
            const std::scoped_lock lock(mutex_);
            last = std::exchange(claims_[claim->name], claim);
            unsaved_.erase(claim->name);
        }
        if (claim->scene_digest) return;
        const Error why{"", "a new match has taken its room's name"};
        fs::path* const place = last ? &last->set_aside_as : nullptr;
        if (const Status cleared = clear(claim->name, why, place, LogLevel::info); !cleared) {
            log(LogLevel::error, "an older room's checkpoint stays: " + cleared.error().message(),
                claim->name);
        }
    });
    return claim;
}

void CheckpointStore::save(const Claim& claim, std::shared_ptr<storage::Checkpoint> checkpoint,
                           OnStored done) {
    then(claim, [this, claim, checkpoint = std::move(checkpoint), done = std::move(done)] {
        if (holds(*claim))
            return done(without_throwing([&] { return commit(*claim, *checkpoint); }));
        if (claim->events->log()->ends_at(checkpoint->hosting.last_event)) {
            if (!claim->set_aside_as.empty())
                (void)without_throwing([&] { return update_set_aside(*claim, *checkpoint); });
            (void)without_throwing([&] { return finish(*claim, false); });
        }
        done(Stored{});
    });
}

Result<Bytes> CheckpointStore::encode(Holder& holder, storage::Checkpoint& checkpoint) {
    if (!holder.scene_digest) {
        const Result<std::uint64_t> digest = storage::digest_of(*checkpoint.state.def().scene);
        holder.scene_digest = digest ? digest.value() : 0;
    }
    EventFile& events = *holder.events;
    storage::Hosting& hosting = checkpoint.hosting;
    hosting.scene_digest = *holder.scene_digest;
    hosting.event_log = events.log()->id();
    hosting.events = events.unwritten(hosting.last_event);
    return storage::encode(checkpoint);
}

// The checkpoint comes first and carries the new events, so a crash leaves both or neither.
Result<Stored> CheckpointStore::commit(Holder& holder, storage::Checkpoint& checkpoint) const {
    const Result<Bytes> bytes = encode(holder, checkpoint);
    if (!bytes) return bytes.error();
    EventFile& events = *holder.events;
    const storage::Hosting& hosting = checkpoint.hosting;

    Status status = events.create();
    if (status) status = write(holder.name, bytes.value());
    if (status) status = events.write(hosting.last_event, LogStage::live);
    if (!status) return status.error();
    events.log()->show(hosting.last_event);
    ++volume_.metrics.checkpoints;
    return Stored{std::string(DataFolder::checkpoints) + '/' + holder.name + newest,
                  checkpoint.tick(), bytes->size()};
}

// Twice, so that a file which is damaged later takes back nothing that the backend has been told.
Status CheckpointStore::write(const std::string& name, ByteView bytes) const {
    Disk& disk = volume_.disk;
    const auto write_as = [&](const char* ending) {
        const Status written = disk.write(path_of(name, partial_checkpoint), bytes);
        return written ? disk.move(path_of(name, partial_checkpoint), path_of(name, ending))
                       : written;
    };
    const auto remove_copy = [&] {
        const Status synced = disk.sync(folder_);
        return synced ? disk.remove(path_of(name, previous)) : synced;
    };
    Status status = write_as(newest);
    if (is_out_of_space(status) && disk.has(path_of(name, newest)) &&
        disk.has(path_of(name, previous)) && remove_copy()) {
        status = write_as(newest);
    }
    if (status && !write_as(previous)) status = remove_copy();
    return status ? disk.sync(folder_) : status;
}

// The room that took its name set its last checkpoint aside before this one was taken.
Status CheckpointStore::update_set_aside(Holder& holder, storage::Checkpoint& checkpoint) const {
    const Result<Bytes> bytes = encode(holder, checkpoint);
    if (!bytes) return bytes.error();
    const fs::path draft = fs::path(holder.set_aside_as).replace_extension(partial_checkpoint);
    Status status = volume_.disk.write(draft, bytes.value());
    if (status) status = volume_.disk.move(draft, holder.set_aside_as);
    return status ? volume_.disk.sync(draft.parent_path()) : status;
}

void CheckpointStore::release(const Claim& claim, bool keep_aside,
                              std::function<void(const Status&)> done) {
    then(claim, [this, claim, keep_aside, done = std::move(done)] {
        if (!keep_aside && !claim->set_aside_as.empty())
            (void)volume_.disk.remove(claim->set_aside_as);
        done(without_throwing([&] { return finish(*claim, keep_aside); }));
    });
}

// The events come first, and keep the room away if a crash leaves its checkpoints behind.
Status CheckpointStore::finish(const Holder& holder, bool keep_aside) {
    EventFile& events = *holder.events;
    if (events.status().stage == LogStage::closed) return {};
    const std::uint64_t last = events.log()->latest().number;
    Status written = events.write(last, LogStage::closing);

    std::optional<Error> why;
    if (keep_aside) why = Error{"", "its room has failed"};
    const Status cleared = holds(holder) ? clear(holder.name, why) : Status();
    if (!cleared && !written) return cleared;
    if (cleared) {
        // On a full disk there may be space by now.
        if (events.write(last, LogStage::closed)) written = {};
        const std::scoped_lock lock(mutex_);
        const auto claim = claims_.find(holder.name);
        if (claim != claims_.end() && claim->second.get() == &holder) claims_.erase(claim);
    }
    if (!written) {
        log(LogLevel::error, "its last events are not stored: " + written.error().message(),
            holder.name);
    }
    events.log()->seal();
    events.log()->show(last);
    return {};
}

// The newest goes last, so that a crash in between cannot bring back an older state.
Status CheckpointStore::clear(const std::string& name, const std::optional<Error>& why,
                              fs::path* place, LogLevel level) const {
    Disk& disk = volume_.disk;
    const auto is_duplicate = [&] {
        if (!disk.has(path_of(name, newest))) return false;
        const Result<std::string> a = disk.read(path_of(name, previous)),
                                  b = disk.read(path_of(name, newest));
        return a && b && a.value() == b.value();
    };
    for (const char* ending : {previous, newest}) {
        const fs::path file = path_of(name, ending);
        if (!disk.has(file)) continue;
        const bool keeps = why && !(ending == previous && is_duplicate());
        Status gone = keeps ? volume_.set_aside(file, name, *why, place, level) : disk.remove(file);
        if (gone && !keeps) gone = disk.sync(folder_);
        if (!gone) return gone;
    }
    return {};
}

void CheckpointStore::note_unsaved(const Holder& holder, const Error& cause) {
    if (!holds(holder)) return;
    log(LogLevel::error, "has closed unsaved: " + cause.message(), holder.name);
    const std::scoped_lock lock(mutex_);
    unsaved_[holder.name] = cause.message();
}

Status CheckpointStore::outcome() const {
    const std::scoped_lock lock(mutex_);
    if (unsaved_.empty()) return {};
    const auto& [name, cause] = *unsaved_.begin();
    return Error{"room " + name, "has closed unsaved: " + cause};
}

Result<std::set<std::string>> CheckpointStore::names() const {
    const Result<std::vector<fs::path>> paths = volume_.disk.list(folder_);
    if (!paths) return paths.error();
    std::set<std::string> names;
    for (const fs::path& path : paths.value()) {
        const fs::path ending = path.extension();
        if (ending == newest || ending == previous || ending == partial_checkpoint) {
            names.insert(path.stem().string());
        }
    }
    return names;
}

Status CheckpointStore::offer(const std::string& name, const EventStore& events,
                              storage::KnownShapes& shapes,
                              const std::function<Status(storage::Checkpoint)>& take) {
    if (const fs::path torn = path_of(name, partial_checkpoint); volume_.disk.has(torn)) {
        log(LogLevel::warning, "removed " + torn.string() + ", which a crash left unfinished",
            name);
        (void)volume_.disk.remove(torn);
    }
    for (const char* ending : {newest, previous}) {
        const fs::path file = path_of(name, ending);
        if (!volume_.disk.has(file)) continue;
        bool has_ended = false;
        const Status taken = without_throwing([&]() -> Status {
            const Result<std::string> bytes = volume_.disk.read(file);
            if (!bytes) return Error{"", bytes.error().cause};
            auto read = storage::decode_checkpoint(as_bytes(bytes.value()), &shapes);
            if (!read) return read.error();
            has_ended = events.has_ended(name, read->hosting);
            return has_ended ? Status() : take(std::move(read).value());
        });
        if (has_ended) return clear(name, Error{"", "its room has ended since"});
        if (taken) break;
        if (Status moved = volume_.set_aside(file, name, taken.error()); !moved) return moved;
    }
    return {};
}

}  // namespace fulcrum::host
