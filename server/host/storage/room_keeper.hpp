#pragma once

#include "host/storage/recording_shelf.hpp"

namespace fulcrum::storage {
class Recorder;
}

namespace fulcrum::host {

class HostedRoom;
struct RoomOptions;

/// Decides when one room is saved and recorded. It is for that room's task alone, outside hooks,
/// but for `is_recording`. Each `done` is called on any thread; an `OnStored` may be empty.
class RoomKeeper final : private RoomObserver {
public:
    struct Shelves {
        CheckpointShelf& checkpoints;
        RecordingShelf& recordings;
        Metrics& metrics;
    };

    /// For the I/O thread, before the room's first turn.
    RoomKeeper(const HostedRoom& hosted, const RoomOptions& options, const Shelves& shelves);
    ~RoomKeeper() override;
    RoomKeeper(const RoomKeeper&) = delete;
    RoomKeeper& operator=(const RoomKeeper&) = delete;

    /// The room must stay where it is until `close`. A new one is saved at once.
    void open(Room& room, bool record_by_default);
    /// A room that is only shutting down is saved. The checkpoints of one that has failed are set
    /// aside, and those of any other are removed.
    void close(const Closure& why);
    /// Makes sure that a room that has closed, for whatever reason, does not come back.
    void discard(std::function<void(const Status&)> done);

    void save(OnStored done);
    void save_if_changed();
    /// Calls `done` once the checkpoints taken so far have been written, or have failed.
    void after_writing(std::function<void()> done);
    /// Checkpoints that have been taken and not yet written.
    [[nodiscard]] unsigned unwritten() const { return progress_->unwritten; }

    void start_recording(OnStored done);
    void stop_recording(OnStored done);
    /// Call it every second or so while recording.
    void tend_recording();
    /// Any thread may ask.
    [[nodiscard]] bool is_recording() const { return recording_; }
    /// Null unless it is recording.
    [[nodiscard]] const Tape* tape() const { return tape_.get(); }

private:
    /// What the shelf's thread reports to, which may be after the room has gone.
    struct Progress {
        std::atomic<unsigned> unwritten{0};
        std::atomic<bool> failing{false};
        ThrottledLog failures{1.0};
    };

    [[nodiscard]] bool has_changed() const;
    [[nodiscard]] storage::Hosting hosting() const;
    void begin_tape(OnStored done);
    void end_tape(std::string_view reason, OnStored done);

    void on_join(const Player& /*player*/) override { changed_ = true; }
    void on_leave(const Player& /*player*/) override { changed_ = true; }
    void after_step() override { changed_ = true; }
    void on_command(const AppliedCommand& /*applied*/) override { changed_ = true; }
    void on_message_from(PlayerId /*sender*/, const CustomMessage& /*message*/) override {
        changed_ = true;
    }

    const HostedRoom& hosted_;
    const Shelves shelves_;
    const bool restored_;
    const std::optional<Duration> close_when_empty_;
    const CheckpointShelf::Claim claim_;
    const std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    Room* room_ = nullptr;  ///< Null while it is not open.

    bool changed_ = true;  ///< Since the last checkpoint was taken, as are the next two.
    bool saved_paused_ = false;
    std::weak_ptr<Rules> saved_rules_;
    /// The last checkpoint of a large room, kept for its memory. The shelf may still be reading it.
    std::shared_ptr<storage::Checkpoint> spare_;

    std::optional<bool> record_;
    std::atomic<bool> recording_{false};
    std::shared_ptr<Tape> tape_;
    std::unique_ptr<storage::Recorder> recorder_;
    std::uint64_t tended_tick_ = 0;
};

}  // namespace fulcrum::host
