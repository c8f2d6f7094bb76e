#pragma once

#include <cstdint>
#include <string>

namespace fulcrum::host {

/// docs/storage.md tells each under its flag.
struct StorageDef {
    std::string folder;               ///< Empty to store nothing.
    double checkpoint_interval = 10;  ///< s; 0 for no periodic checkpoints
    bool record = false;
    double recording_quota = 1000;  ///< MB
    /// A match whose scene has been edited is set aside for a new one, and does not go on.
    bool restart_if_edited = false;
};

}  // namespace fulcrum::host
