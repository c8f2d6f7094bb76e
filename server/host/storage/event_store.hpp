#pragma once

#include <fulcrum/room/storage/checkpoint.hpp>

#include "host/events/event_log.hpp"
#include "host/storage/volume.hpp"

namespace fulcrum::host {

/// The file of one room's event log. For that room's disk thread alone, once the room is open.
class EventFile {
public:
    /// `size` is 0 for a file that has yet to be made.
    EventFile(const Volume& volume, std::shared_ptr<EventLog> log,
              const storage::LogStatus& status = {}, std::uint64_t size = 0);

    /// Makes the file, if there is none.
    Status create();
    /// The events up to number `last` that the file lacks.
    [[nodiscard]] std::vector<storage::Event> unwritten(std::uint64_t last) const;
    /// Returns once the disk has those.
    Status write(std::uint64_t last, storage::LogStage stage);
    /// This may be lost in a power cut, and the events are then sent again.
    void note_delivered(std::uint64_t number);
    void remove();
    void set_aside();

    [[nodiscard]] const std::shared_ptr<EventLog>& log() const { return log_; }
    [[nodiscard]] const storage::LogStatus& status() const { return status_; }

private:
    Status replace(std::uint64_t last, const storage::LogStatus& status);
    Status append(const std::vector<storage::Event>& events, const storage::LogStatus& status,
                  Disk::Sync sync);

    const Volume& volume_;
    const std::shared_ptr<EventLog> log_;
    const std::filesystem::path path_;
    storage::LogStatus status_;
    std::uint64_t size_;
    std::uint64_t fresh_size_ = 0;  ///< When it was last written afresh.
    std::uint64_t written_;         ///< The number of the last event in the file.
};

/// The files of all rooms' events, open or closed. For the I/O thread alone.
class EventStore {
public:
    explicit EventStore(const Volume& volume) : volume_(volume) {}

    /// Reads the files of earlier processes. One that cannot be read is set aside.
    Status load();
    /// The checkpoint's room has ended since it was saved, and a crash left it behind.
    [[nodiscard]] bool has_ended(const std::string& room, const storage::Hosting& hosting) const;
    /// The log with which that checkpoint's room goes on. Null if there is none.
    std::shared_ptr<EventLog> resume(const std::string& room, const storage::Hosting& hosting,
                                     std::uint64_t tick);

    /// For the `room_closed` of a match that does not go on.
    void note_properties(const std::string& room, const storage::Hosting& hosting,
                         const JsonObject& properties) {
        last_properties_[{room, hosting.event_log}] = properties;
    }

    struct Closed {
        std::shared_ptr<EventLog> log;
        Duration age{};
    };
    /// Ends every log that has been loaded and not resumed, and gives those, oldest first.
    std::vector<Closed> close_others();

    /// From here on, the log shows only events that have been stored.
    std::shared_ptr<EventFile> file_for(const std::shared_ptr<EventLog>& log);
    void note_delivered(const EventLog& log, std::uint64_t number);
    void remove(const EventLog& log);
    /// As `remove`, but its file is kept.
    void set_aside(const EventLog& log);

private:
    using Key = std::pair<std::string, std::uint64_t>;  ///< A log's room and id.

    Status load(const std::filesystem::path& path, const Key& key);

    const Volume& volume_;
    std::map<Key, std::shared_ptr<EventFile>> loaded_, files_;
    std::map<Key, JsonObject> last_properties_;
};

}  // namespace fulcrum::host
