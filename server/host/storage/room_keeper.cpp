#include "host/storage/room_keeper.hpp"

#include "host/rooms/hosted_room.hpp"
#include "room/storage/recorder.hpp"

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

RoomKeeper::RoomKeeper(const HostedRoom& hosted, const RoomOptions& options, const Shelves& shelves,
                       std::function<void()> wake)
    : hosted_(hosted),
      recordings_(shelves.recordings),
      close_when_empty_(options.close_when_empty),
      saver_({.events = shelves.events.file_for(hosted.events()),
              .scene_digest = options.scene_digest,
              .hosting = [this] { return hosting(); },
              .wake = std::move(wake)},
             shelves.checkpoints, shelves.metrics),
      record_(options.record) {}

RoomKeeper::~RoomKeeper() = default;

void RoomKeeper::open(Room& room, bool record_by_default) {
    room_ = &room;
    saver_.open(room);
    if (record_.value_or(record_by_default)) begin_tape({});
}

void RoomKeeper::close(const Closure& why) {
    if (!room_) return;
    end_tape(why.reason, {});
    saver_.close(why.code);
    room_ = nullptr;
}

storage::Hosting RoomKeeper::hosting() const {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return {now / std::chrono::seconds(1), hosted_.is_paused(), close_when_empty_, record_};
}

void RoomKeeper::start_recording(OnStored done) {
    record_ = true;
    begin_tape(once_saved(std::move(done)));
}

void RoomKeeper::stop_recording(OnStored done) {
    record_ = false;
    end_tape("the recording was stopped", once_saved(std::move(done)));
}

/// Whether a room is recorded is in its checkpoint, so the answer waits for both.
OnStored RoomKeeper::once_saved(OnStored done) {
    const auto both = std::make_shared<Outcomes>(
        [done = std::move(done)](const Status& saved, const Result<Stored>& recorded) {
            done(saved || !recorded ? recorded : saved.error());
        });
    saver_.after_saving([both](const Status& saved) { both->note_saved(saved); });
    return [both](const Result<Stored>& recorded) { both->note_recorded(recorded); };
}

void RoomKeeper::after_opening(std::function<void(const Status&, const Status&)> done) {
    const auto both = std::make_shared<Outcomes>(
        [done = std::move(done)](const Status& saved, const Result<Stored>& recorded) {
            done(saved, recorded ? Status() : recorded.error());
        });
    saver_.after_saving_results([both](const Status& saved) { both->note_saved(saved); });
    if (!tape_) return both->note_recorded(Stored{});
    recordings_.then(tape_, [both](const Result<Stored>& begun) { both->note_recorded(begun); });
}

void RoomKeeper::tend_recording() {
    if (!tape_) return;
    if (tape_->has_failed()) return end_tape({}, {});
    // The quota can delete only finished files, so a room that never closes must not have just one.
    if (tape_->stretch_bytes() > recordings_.file_limit()) {
        end_tape("it goes on in the next file", {});
        return begin_tape({});
    }
    // No step ends the stretch of a room that is idle or paused.
    if (std::exchange(tended_tick_, room_->tick()) == room_->tick()) recorder_->flush();
}

void RoomKeeper::begin_tape(OnStored done) {
    storage::Checkpoint opening = storage::opening_of(*room_);
    opening.hosting.saved_at = hosting().saved_at;
    tape_ = recordings_.start(std::move(opening), std::move(done));
    recorder_ = std::make_unique<storage::Recorder>(
        *room_, [this](Result<Bytes> stretch) { recordings_.append(tape_, std::move(stretch)); });
    recording_ = true;
    log(LogLevel::info, "recording to " + tape_->file(), hosted_.name());
}

void RoomKeeper::end_tape(std::string_view reason, OnStored done) {
    if (!tape_) return;
    recorder_->finish(reason);
    recorder_.reset();
    recording_ = false;
    recordings_.finish(std::exchange(tape_, nullptr), room_->tick(), std::move(done));
}

}  // namespace fulcrum::host
