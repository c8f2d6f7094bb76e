#pragma once

#include "host/storage/data_folder.hpp"
#include "host/storage/room_storage.hpp"

namespace fulcrum::host {

class Lobby;

/// Keeps a lobby's rooms on disk, and brings them back. For the I/O thread alone. As it goes, it
/// waits for all that is on its way to the disk.
class Storage {
public:
    Storage(const StorageDef& def, DataFolder folder, Lobby& lobby);

    /// Reads the events of earlier processes. Call it before any room opens.
    Status load_events() { return events_.load(); }
    [[nodiscard]] EventStore& events() { return events_; }
    /// For a room that has just been made, before its first turn.
    void keep(const std::shared_ptr<HostedRoom>& room, const RoomOptions& options);

    // These two are slow, and for before the server runs.

    /// Opens the room of that name from its checkpoint, if it has one of the same game. It takes
    /// up the rules that `def` gives, unless the scene has been edited. False if it has none.
    Result<bool> resume(const RoomDef& def);
    /// Opens every other room that has a checkpoint, under the script that it was running, and
    /// hands the lobby the events of those that have closed.
    Status resume_others();

    /// Blocks, so it is for after the server has run.
    Status await_checkpoints();
    [[nodiscard]] bool is_writing() const;

private:
    /// `def` is null for a room that is known only by its checkpoint.
    Result<bool> resume(const std::string& name, const RoomDef* def, storage::KnownShapes& shapes);
    void make_rounds();

    const StorageDef def_;
    const DataFolder folder_;
    Lobby& lobby_;
    unsigned rounds_ = 0;
    RecordingStore recordings_;
    SystemDisk disk_;
    const Volume volume_;
    EventStore events_;
    CheckpointStore checkpoints_;
    /// Each room keeps to one. There are several so that a large room, or a slow sync, holds up few
    /// others. Last, so that their work ends first.
    std::array<DiskThread, 4> writers_;
};

/// Opens a room as a server starts: from its checkpoint if the lobby keeps one, or else afresh.
Status resume_or_open(Lobby& lobby, RoomDef def);

}  // namespace fulcrum::host
