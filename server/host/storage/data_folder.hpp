#pragma once

#include <fulcrum/host/host_def.hpp>

#include "host/storage/disk.hpp"

namespace fulcrum::host {

/// The folder of `--data`, which no other server can have while this lasts.
class DataFolder {
public:
    /// Checks the settings, and makes the folder if need be. Empty if `def` names none.
    static Result<std::optional<DataFolder>> open(const StorageDef& def);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// What signs guests' resume keys, so that those outlive the process. It is made on first use.
    [[nodiscard]] std::string resume_secret() const;

    // Its folders.
    static constexpr const char* checkpoints = "checkpoints";
    static constexpr const char* events = "events";
    static constexpr const char* recordings = "recordings";
    static constexpr const char* set_aside = "set-aside";

private:
    DataFolder(std::filesystem::path path, File lock)
        : path_(std::move(path)), lock_(std::move(lock)) {}

    std::filesystem::path path_;
    File lock_;
};

}  // namespace fulcrum::host
