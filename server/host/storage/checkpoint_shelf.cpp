#include "host/storage/checkpoint_shelf.hpp"

#include <fulcrum/scene/load.hpp>

#include "host/storage/data_folder.hpp"

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* newest = ".checkpoint";
constexpr const char* previous = ".previous";
constexpr const char* partial = ".partial";

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::symlink_status(path, ignored).type() != fs::file_type::not_found;
}

Status offer_file(const fs::path& file, storage::KnownShapes& shapes,
                  const std::function<Status(storage::Checkpoint)>& take) {
    const Result<std::string> bytes = read_file(file);
    if (!bytes) return Error{"", bytes.error().cause};
    auto checkpoint = storage::decode_checkpoint(protocol::as_bytes(bytes.value()), &shapes);
    return checkpoint ? take(std::move(checkpoint).value()) : checkpoint.error();
}

}  // namespace

CheckpointShelf::CheckpointShelf(fs::path data, Metrics& metrics)
    : data_(std::move(data)), folder_(data_ / DataFolder::checkpoints), metrics_(metrics) {}

fs::path CheckpointShelf::path_of(const std::string& name, const char* ending) const {
    return folder_ / (name + ending);
}

bool CheckpointShelf::holds(const Claim& claim) const {
    const auto found = claims_.find(claim.name);
    return found != claims_.end() && found->second == claim.id;
}

CheckpointShelf::Claim CheckpointShelf::claim(const std::string& name, bool restored) {
    Claim claim{name, ++last_claim_};
    thread_.post([this, claim, restored] {
        claims_[claim.name] = claim.id;
        unsaved_.erase(claim.name);
        if (const Status cleared = restored ? Status() : clear(claim.name, false); !cleared) {
            log(LogLevel::error, "an older room's checkpoint stays: " + cleared.error().message(),
                claim.name);
        }
    });
    return claim;
}

void CheckpointShelf::save(const Claim& claim,
                           std::shared_ptr<const storage::Checkpoint> checkpoint, OnStored done) {
    thread_.post([this, claim, checkpoint = std::move(checkpoint), done = std::move(done)] {
        if (!holds(claim)) return done(Stored{});
        done(without_throwing([&] { return write(claim.name, *checkpoint); }));
    });
}

void CheckpointShelf::note_unsaved(const Claim& claim, const Error& cause) {
    if (!holds(claim)) return;
    unsaved_[claim.name] = cause.message();
    log(LogLevel::error, "has closed unsaved: " + cause.message(), claim.name);
}

Status CheckpointShelf::await() {
    thread_.wait();
    if (unsaved_.empty()) return {};
    const auto& [name, cause] = *unsaved_.begin();
    return Error{"room " + name, "has closed unsaved: " + cause};
}

// A crash at any point leaves the last good checkpoint under one of the two names.
Result<Stored> CheckpointShelf::write(const std::string& name,
                                      const storage::Checkpoint& checkpoint) const {
    const Result<protocol::Bytes> bytes = storage::encode(checkpoint);
    if (!bytes) return bytes.error();
    Status status = write_synced(path_of(name, partial), bytes.value());
    if (status) status = move_file(path_of(name, newest), path_of(name, previous));
    if (status) status = move_file(path_of(name, partial), path_of(name, newest));
    if (status) status = sync_folder(folder_);
    if (!status) return status.error();
    ++metrics_.checkpoints;
    return Stored{std::string(DataFolder::checkpoints) + '/' + name + newest, checkpoint.tick(),
                  bytes->size()};
}

void CheckpointShelf::release(const Claim& claim, bool keep_aside,
                              std::function<void(const Status&)> done) {
    thread_.post([this, claim, keep_aside, done = std::move(done)] {
        if (!holds(claim)) return done({});
        const Status cleared = clear(claim.name, keep_aside);
        if (cleared) claims_.erase(claim.name);
        done(cleared);
    });
}

// The newest goes last, so that a crash in between cannot bring back an older state.
Status CheckpointShelf::clear(const std::string& name, bool keep_aside) const {
    bool changed = false;
    for (const char* ending : {previous, newest}) {
        const fs::path file = path_of(name, ending);
        if (!is_there(file)) continue;
        changed = true;
        if (keep_aside) {
            const Result<fs::path> moved = set_aside(file);
            if (!moved) return moved.error();
            log(LogLevel::warning, "its checkpoint is set aside as " + moved->string(), name);
        } else if (Status removed = remove_file(file); !removed) {
            return removed;
        }
    }
    return changed ? sync_folder(folder_) : Status();
}

Result<fs::path> CheckpointShelf::set_aside(const fs::path& file) const {
    const fs::path folder = data_ / DataFolder::set_aside;
    const fs::path place = folder / (file.stem().string() + '-' + time_stamp() + newest);
    std::error_code ignored;
    fs::create_directory(folder, ignored);
    Status status = move_file(file, place);
    if (status) status = sync_folder(folder);
    if (!status) return Error{status.error().field, "cannot be set aside: " + status.error().cause};
    ++metrics_.checkpoints_set_aside;
    return place;
}

Result<std::set<std::string>> CheckpointShelf::names() const {
    std::set<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end;
         entry.increment(error)) {
        const fs::path ending = entry->path().extension();
        if (ending == newest || ending == previous || ending == partial) {
            names.insert(entry->path().stem().string());
        }
    }
    if (error) return Error{folder_.string(), error.message()};
    return names;
}

Status CheckpointShelf::offer(const std::string& name, storage::KnownShapes& shapes,
                              const std::function<Status(storage::Checkpoint)>& take) {
    if (const fs::path torn = path_of(name, partial); is_there(torn)) {
        log(LogLevel::warning, "removed " + torn.string() + ", which a crash left unfinished",
            name);
        (void)remove_file(torn);
    }
    for (const char* ending : {newest, previous}) {
        const fs::path file = path_of(name, ending);
        if (!is_there(file)) continue;
        const Status taken = without_throwing([&] { return offer_file(file, shapes, take); });
        if (taken) break;
        const Result<fs::path> moved = set_aside(file);
        if (!moved) return moved.error();
        log(LogLevel::error,
            file.string() + ": " + taken.error().message() + "; set aside as " + moved->string(),
            name);
    }
    return {};
}

}  // namespace fulcrum::host
