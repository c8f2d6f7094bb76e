#pragma once

#include "host/storage/checkpoint_store.hpp"

namespace fulcrum::host {

/// Decides when one room is saved. Its events are shown, and its backend is answered, only once a
/// checkpoint that holds them is on the disk, so no crash can undo what the backend has seen.
///
/// It is for that room's task alone, outside hooks. Each `done` is called on any thread.
class RoomSaver final : private RoomObserver {
public:
    using OnSaved = std::function<void(const Status&)>;

    struct Def {
        std::shared_ptr<EventFile> events;
        /// Of the checkpoint that the room has come from, if it has.
        std::optional<std::uint64_t> scene_digest;
        std::function<storage::Hosting()> hosting;
        /// Asks for a call of `update`, from any thread.
        std::function<void()> wake;
    };

    /// For the I/O thread, before the room's first turn.
    RoomSaver(Def def, CheckpointStore& store, Metrics& metrics);
    RoomSaver(const RoomSaver&) = delete;
    RoomSaver& operator=(const RoomSaver&) = delete;

    /// The room must stay where it is until `close`.
    void open(Room& room);
    /// Call it after the room's last event. A room that is only shutting down is saved. The
    /// checkpoints of one that has failed are set aside, and those of any other are removed.
    void close(CloseCode why);
    /// Makes sure that a room that has closed, for whatever reason, does not come back.
    void discard(OnSaved done);

    /// Call it at the end of each turn. Gives the time at which it needs another.
    std::optional<Instant> update(Instant now);
    /// `done` may be empty.
    void save(OnStored done);
    void save_if_changed();

    /// Calls `done` once the disk has the room as it is now, or has refused it.
    void after_saving(OnSaved done);
    /// The same for its events and its own and its players' properties, which are often on the disk
    /// already.
    void after_saving_results(OnSaved done);

    /// Checkpoints that have been taken and not yet written.
    [[nodiscard]] unsigned unwritten() const { return progress_->unwritten; }
    /// Why the last checkpoint was not written; empty if it was. Any thread may ask.
    [[nodiscard]] std::string failure() const;

private:
    /// What the disk's thread reports to, which may be after the room has gone.
    struct Progress {
        void note(const Result<Stored>& outcome, const std::string& room, Metrics& metrics);

        std::atomic<unsigned> unwritten{0};
        mutable std::mutex mutex;
        std::string failure;
        ThrottledLog failures{1.0};
    };

    [[nodiscard]] const EventLog& events() const { return *claim_->events->log(); }
    [[nodiscard]] OnStored with_waiters(OnStored done);

    void on_join(const Player& /*player*/) override { changed_ = true; }
    void on_leave(const Player& /*player*/) override { changed_ = true; }
    /// The player is told once it is stored, so it is not left to wait for other events.
    void on_kick(const Player& /*player*/, std::string_view /*reason*/) override { next_ = {}; }
    void after_step() override { changed_ = true; }
    void on_effect(const Effect& effect) override;
    void on_command(const AppliedCommand& /*applied*/) override { changed_ = true; }
    void on_message_from(PlayerId /*sender*/, const CustomMessage& /*message*/) override {
        changed_ = true;
    }

    CheckpointStore& store_;
    Metrics& metrics_;
    const std::function<storage::Hosting()> hosting_;
    const std::function<void()> wake_;
    const CheckpointStore::Claim claim_;
    const std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    Room* room_ = nullptr;  ///< Null while it is not open.

    // These are since the last checkpoint was taken.
    bool changed_ = true;
    bool properties_changed_ = false;
    std::weak_ptr<Rules> saved_rules_;
    std::uint64_t saved_events_ = 0;
    std::vector<OnSaved> waiters_;

    Instant now_{};   ///< As `update` was last told.
    Instant next_{};  ///< Before this, events alone do not bring another checkpoint.
    /// The last checkpoint of a large room, kept for its memory. The store may still be reading it.
    std::shared_ptr<storage::Checkpoint> spare_;
};

}  // namespace fulcrum::host
