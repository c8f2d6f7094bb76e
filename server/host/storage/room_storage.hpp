#pragma once

#include "host/storage/room_saver.hpp"
#include "host/storage/storage.hpp"

namespace fulcrum::storage {
class Recorder;
}

namespace fulcrum::host {

/// How a room's script stands to its game's files.
struct ScriptOrigin {
    std::uint64_t replaced_script = 0;  ///< As in checkpoint.fbs.
    bool scene_is_edited = false;       ///< The files are no longer those of its match.
};

/// All that is stored of one room: its saver, and its recordings. It is for that room's task alone,
/// outside hooks, but for `is_recording`. Each `done` is called on any thread.
class RoomStorage {
public:
    struct Def {
        std::shared_ptr<EventLog> events;
        std::optional<Duration> close_when_empty;
        std::optional<bool> record;  ///< Empty to do as the server does for all rooms.
        ScriptOrigin script_origin;
        // As the saver wants them.
        std::optional<std::uint64_t> scene_digest;
        std::function<void()> wake;
    };

    /// For the I/O thread, before the room's first turn.
    RoomStorage(Def def, Storage& stores, Metrics& metrics);
    ~RoomStorage();
    RoomStorage(const RoomStorage&) = delete;
    RoomStorage& operator=(const RoomStorage&) = delete;

    /// The room must stay where it is until `close`.
    void open(Room& room, bool record_by_default);
    void close(const Closure& why);
    /// Calls `done` once the disk has what `open` began, or has refused it.
    void after_opening(std::function<void(const Status& saved, const Status& recorded)> done);
    [[nodiscard]] RoomSaver& saver() { return saver_; }
    [[nodiscard]] ScriptOrigin& script_origin() { return script_origin_; }

    void start_recording(OnStored done);
    void stop_recording(OnStored done);
    /// Call it every second or so while recording.
    void update_recording();
    /// Any thread may ask.
    [[nodiscard]] bool is_recording() const { return recording_; }
    /// Null unless it is recording.
    [[nodiscard]] const RecordingFile* recording() const { return file_.get(); }

private:
    [[nodiscard]] storage::Hosting hosting() const;
    [[nodiscard]] OnStored once_saved(OnStored done);
    void begin_file(OnStored done);
    void end_file(std::string_view reason, OnStored done);

    RecordingStore& recordings_;
    const std::optional<Duration> close_when_empty_;
    RoomSaver saver_;
    Room* room_ = nullptr;  ///< Null while it is not open.

    ScriptOrigin script_origin_;
    std::optional<bool> record_;
    std::atomic<bool> recording_{false};
    std::shared_ptr<RecordingFile> file_;
    std::unique_ptr<storage::Recorder> recorder_;
    std::uint64_t updated_tick_ = 0;
};

}  // namespace fulcrum::host
