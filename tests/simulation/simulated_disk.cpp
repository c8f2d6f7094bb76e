#include "tests/simulation/simulated_disk.hpp"

#include <algorithm>
#include <set>

namespace fulcrum::simulation {

void SimulatedDisk::Renaming::apply_to(Files& files) const {
    files.erase(from);
    if (!to.empty()) files[to] = contents;
}

void SimulatedDisk::revive(bool power_was_cut) {
    is_dead_ = false;
    changes_left_.reset();
    if (!power_was_cut) return;

    // Each folder keeps its changes up to some point, whatever the others keep.
    std::set<Path> stopped;
    for (const Renaming& renaming : std::exchange(unsynced_, {})) {
        if (dice_.chance(0.4)) stopped.insert(renaming.folder());
        if (!stopped.contains(renaming.folder())) renaming.apply_to(synced_files_);
    }
    files_ = synced_files_;
    for (const auto& [path, contents] : files_) {
        auto& [bytes, synced] = *contents;
        const auto same =
            static_cast<std::size_t>(std::ranges::mismatch(bytes, synced).in1 - bytes.begin());
        const std::size_t size = bytes.size();
        bytes.resize(same + dice_.below(size - same + 1));
        // A file's size can reach the disk before its bytes do.
        if (dice_.chance(0.5)) bytes.resize(size);
        synced = bytes;
    }
}

Status SimulatedDisk::change() {
    if (changes_left_ && (*changes_left_)-- == 0) is_dead_ = true;
    return is_dead_ ? Error{"", "the process has died"} : Status();
}

Status SimulatedDisk::rename(const Renaming& renaming) {
    if (Status alive = change(); !alive) return alive;
    unsynced_.emplace_back(renaming).apply_to(files_);
    return {};
}

Result<std::vector<host::Disk::Path>> SimulatedDisk::list(const Path& folder) {
    std::vector<Path> paths;
    for (const auto& [path, contents] : files_) {
        if (path.parent_path() == folder) paths.push_back(path);
    }
    return paths;
}

Result<std::string> SimulatedDisk::read(const Path& file) {
    return files_.at(file)->bytes;
}

Status SimulatedDisk::write(const Path& file, ByteView bytes) {
    Status status = rename({{}, file, std::make_shared<Contents>()});
    if (status) status = write_at(file, 0, bytes, Sync::yes);
    if (!status) (void)remove(file);
    return status;
}

Status SimulatedDisk::write_at(const Path& file, std::uint64_t offset, ByteView bytes, Sync sync) {
    if (is_dead_) return change();
    Status status = change();
    if (status && is_full) status = Error{file, std::generic_category().message(ENOSPC)};
    std::string& contents = files_.at(file)->bytes;
    contents.resize(offset);
    contents += as_text(status ? bytes : bytes.first(dice_.below(bytes.size())));
    return status && sync == Sync::yes ? this->sync(file) : status;
}

Status SimulatedDisk::move(const Path& from, const Path& to) {
    return has(from) ? rename({from, to, files_.at(from)}) : Status();
}

Status SimulatedDisk::remove(const Path& file) {
    return has(file) ? rename({file, {}, {}}) : Status();
}

Status SimulatedDisk::sync(const Path& path) {
    if (Status alive = change(); !alive) return alive;
    if (has(path)) files_[path]->synced = files_[path]->bytes;
    for (const Renaming& renaming : unsynced_) {
        if (renaming.folder() == path) renaming.apply_to(synced_files_);
    }
    std::erase_if(unsynced_, [&](const Renaming& renaming) { return renaming.folder() == path; });
    return {};
}

}  // namespace fulcrum::simulation
