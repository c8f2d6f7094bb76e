#pragma once

#include "host/storage/asset_store.hpp"
#include "host/storage/data_folder.hpp"
#include "host/storage/recording_store.hpp"

namespace fulcrum::host {

/// The stores of a data folder, and the threads that write them. For the I/O thread alone. As it
/// goes, it waits for all that is on its way to the disk.
class Storage {
public:
    Storage(const StorageDef& def, DataFolder folder, Metrics& metrics);

    [[nodiscard]] const StorageDef& def() const { return def_; }
    [[nodiscard]] AssetStore& assets() { return assets_; }
    [[nodiscard]] EventStore& events() { return events_; }
    [[nodiscard]] CheckpointStore& checkpoints() { return checkpoints_; }
    [[nodiscard]] RecordingStore& recordings() { return recordings_; }

    /// Blocks, so it is for after the server has run.
    Status await_checkpoints();
    [[nodiscard]] bool is_writing() const;

private:
    const StorageDef def_;
    const DataFolder folder_;

    RecordingStore recordings_;
    SystemDisk disk_;
    const Volume volume_;
    AssetStore assets_{volume_};
    EventStore events_;
    CheckpointStore checkpoints_;
    /// Each room keeps to one. There are several so that a large room, or a slow sync, holds up few
    /// others. Last, so that their work ends first.
    std::array<DiskThread, 4> writers_;
};

}  // namespace fulcrum::host
