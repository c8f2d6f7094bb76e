#pragma once

#include <deque>

#include "host/events/journal.hpp"
#include "host/storage/room_saver.hpp"
#include "tests/simulation/simulated_disk.hpp"

namespace fulcrum::simulation {

/// The server's own storage of one room, from a start to a crash or a shutdown. The disk's work is
/// done only when asked for.
class Process {
public:
    explicit Process(SimulatedDisk& disk);

    /// Reads what earlier processes left. Empty if the room has ended, or the disk has died.
    std::optional<Room> recover();
    /// The room must stay where it is.
    void open(Room& room);
    void close(CloseCode code);
    /// Does one piece of the disk's work. False if there is none.
    bool write();

    [[nodiscard]] host::RoomSaver& saver() { return saver_.value(); }
    [[nodiscard]] const host::EventLog& events() const { return *events_; }

private:
    host::Metrics metrics_;
    std::deque<std::function<void()>> work_;
    const host::Volume volume_;
    host::EventStore event_store_{volume_};
    host::CheckpointStore checkpoint_store_{volume_};
    std::shared_ptr<host::EventLog> events_;
    std::optional<std::uint64_t> scene_digest_;
    std::optional<host::Journal> journal_;
    std::optional<host::RoomSaver> saver_;
    const Room* room_ = nullptr;
};

}  // namespace fulcrum::simulation
