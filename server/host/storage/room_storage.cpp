#include "host/storage/room_storage.hpp"

#include <fulcrum/room/storage/recorder.hpp>

namespace fulcrum::host {
namespace {

/// Waits for a checkpoint and a recording, which are written on different threads.
class Outcomes {
public:
    using Done = std::function<void(const Status& saved, const Result<Stored>& recorded)>;

    explicit Outcomes(Done done) : done_(std::move(done)) {}

    void note_saved(const Status& saved) {
        saved_ = saved;
        if (--left_ == 0) done_(saved_, recorded_);
    }

    void note_recorded(const Result<Stored>& recorded) {
        recorded_ = recorded;
        if (--left_ == 0) done_(saved_, recorded_);
    }

private:
    const Done done_;
    std::atomic<int> left_{2};
    Status saved_;
    Result<Stored> recorded_ = Stored{};
};

}  // namespace

RoomStorage::RoomStorage(Def def, Storage& stores, Metrics& metrics)
    : recordings_(stores.recordings()),
      close_when_empty_(def.close_when_empty),
      saver_({.events = stores.events().file_for(def.events),
              .scene_digest = def.scene_digest,
              .hosting = [this] { return hosting(); },
              .wake = std::move(def.wake)},
             stores.checkpoints(), metrics),
      script_origin_(def.script_origin),
      record_(def.record) {}

RoomStorage::~RoomStorage() = default;

void RoomStorage::open(Room& room, bool record_by_default) {
    room_ = &room;
    saver_.open(room);
    if (record_.value_or(record_by_default)) begin_file({});
}

void RoomStorage::close(const Closure& why) {
    if (!room_) return;
    end_file(why.reason, {});
    saver_.close(why.code);
    room_ = nullptr;
}

storage::Hosting RoomStorage::hosting() const {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return {.saved_at = now / std::chrono::seconds(1),
            .paused = room_->paused(),
            .close_when_empty = close_when_empty_,
            .record = record_,
            .replaced_script = script_origin_.replaced_script};
}

void RoomStorage::start_recording(OnStored done) {
    record_ = true;
    begin_file(once_saved(std::move(done)));
}

void RoomStorage::stop_recording(OnStored done) {
    record_ = false;
    end_file("the recording was stopped", once_saved(std::move(done)));
}

/// Whether a room is recorded is in its checkpoint, so the answer waits for both.
OnStored RoomStorage::once_saved(OnStored done) {
    const auto both = std::make_shared<Outcomes>(
        [done = std::move(done)](const Status& saved, const Result<Stored>& recorded) {
            done(saved || !recorded ? recorded : saved.error());
        });
    saver_.after_saving([both](const Status& saved) { both->note_saved(saved); });
    return [both](const Result<Stored>& recorded) { both->note_recorded(recorded); };
}

void RoomStorage::after_opening(std::function<void(const Status&, const Status&)> done) {
    const auto both = std::make_shared<Outcomes>(
        [done = std::move(done)](const Status& saved, const Result<Stored>& recorded) {
            done(saved, recorded ? Status() : recorded.error());
        });
    saver_.after_saving_results([both](const Status& saved) { both->note_saved(saved); });
    if (!file_) return both->note_recorded(Stored{});
    recordings_.then(file_, [both](const Result<Stored>& begun) { both->note_recorded(begun); });
}

void RoomStorage::update_recording() {
    if (!file_) return;
    if (file_->has_failed()) return end_file({}, {});
    // The quota can delete only finished files, so a room that never closes must not have just one.
    if (file_->stretch_bytes() > recordings_.file_limit()) {
        end_file("it goes on in the next file", {});
        return begin_file({});
    }
    // No step ends the stretch of a room that is idle or paused.
    if (std::exchange(updated_tick_, room_->tick()) == room_->tick()) recorder_->flush();
}

void RoomStorage::begin_file(OnStored done) {
    storage::Checkpoint opening = storage::opening_of(*room_);
    opening.hosting.saved_at = hosting().saved_at;
    file_ = recordings_.start(std::move(opening), std::move(done));
    recorder_ = std::make_unique<storage::Recorder>(
        *room_, [this](Result<Bytes> stretch) { recordings_.append(file_, std::move(stretch)); });
    recording_ = true;
    log(LogLevel::info, "recording to " + file_->file(), room_->name());
}

void RoomStorage::end_file(std::string_view reason, OnStored done) {
    if (!file_) return;
    recorder_->finish(reason);
    recorder_.reset();
    recording_ = false;
    recordings_.finish(std::exchange(file_, nullptr), room_->tick(), std::move(done));
}

}  // namespace fulcrum::host
