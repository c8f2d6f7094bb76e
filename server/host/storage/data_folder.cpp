#include "host/storage/data_folder.hpp"

#include <unistd.h>

#include <fulcrum/host/log.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>
#include <fulcrum/scene/load.hpp>

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

Status check(const StorageDef& def) {
    const double interval = def.checkpoint_interval;
    if (!(interval == 0 || (interval >= 0.1 && interval <= 86400))) {
        return Error{"--checkpoint-interval", "must be from 0.1 to 86400 seconds, or 0 for never"};
    }
    if (!(def.recording_quota > 0 && def.recording_quota <= 1e9)) {
        return Error{"--recording-quota", "must be a positive number of megabytes"};
    }
    if (def.record && def.folder.empty()) return Error{"--record", "needs --data beside it"};
    return {};
}

Status make_writable(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error && access(folder.c_str(), R_OK | W_OK | X_OK) != 0) {
        error.assign(errno, std::generic_category());
    }
    if (!error) return {};
    return Error{"--data", "cannot write in " + folder.string() + ": " + error.message()};
}

}  // namespace

Result<std::optional<DataFolder>> DataFolder::open(const StorageDef& def) {
    if (const Status valid = check(def); !valid) return valid.error();
    if (def.folder.empty()) return std::optional<DataFolder>();
    const fs::path path(def.folder);
    for (const fs::path& folder : {path, path / checkpoints, path / events, path / recordings}) {
        if (const Status made = make_writable(folder); !made) return made.error();
    }
    Result<File> lock = File::open_to_read(path);
    if (!lock) return Error{"--data", lock.error().message()};
    if (!lock->try_lock()) return Error{"--data", "another server is using " + def.folder};
    if (const Status synced = lock->sync(); !synced)
        return Error{"--data", synced.error().message()};
    return std::optional(DataFolder(path, std::move(lock).value()));
}

std::string DataFolder::resume_secret() const {
    const fs::path file = path_ / "resume-secret", partial = path_ / "resume-secret.partial";
    std::string fresh = protocol::to_base64url(protocol::random_key());
    Result<std::string> kept = read_file(file);
    if (kept && kept->size() >= fresh.size()) return std::move(kept).value();

    Status status = write_synced(partial, as_bytes(fresh));
    if (status) status = move_file(partial, file);
    if (status) status = sync_folder(path_);
    if (!status) {
        log(LogLevel::error,
            "guests will lose their seats at a restart: " + status.error().message());
    }
    return fresh;
}

}  // namespace fulcrum::host
