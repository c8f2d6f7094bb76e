#include "host/storage/room_keeper.hpp"

#include "host/rooms/hosted_room.hpp"
#include "room/storage/recorder.hpp"

namespace fulcrum::host {
namespace {

/// Its copy would make a tick late, if the system had to find new memory for each.
bool is_large(const Room& room) {
    constexpr std::uint32_t bodies = 2000;
    return room.world().stats().bodies >= bodies;
}

}  // namespace

RoomKeeper::RoomKeeper(const HostedRoom& hosted, const RoomOptions& options, const Shelves& shelves)
    : hosted_(hosted),
      shelves_(shelves),
      restored_(options.restored),
      close_when_empty_(options.close_when_empty),
      claim_(shelves.checkpoints.claim(hosted.name(), options.restored)),
      record_(options.record) {}

RoomKeeper::~RoomKeeper() = default;

void RoomKeeper::open(Room& room, bool record_by_default) {
    room_ = &room;
    room.add_observer(*this);
    if (!restored_) save({});
    if (!spare_ && is_large(room))
        spare_ = std::make_shared<storage::Checkpoint>(storage::copy_room(room));
    if (record_.value_or(record_by_default)) begin_tape({});
}

void RoomKeeper::close(const Closure& why) {
    if (!room_) return;
    end_tape(why.reason, {});
    if (why.code == CloseCode::shutting_down) {
        // One that is still on its way may yet fail.
        if (has_changed() || unwritten() > 0) {
            save([&shelf = shelves_.checkpoints, claim = claim_](const Result<Stored>& last) {
                if (!last) shelf.note_unsaved(claim, last.error());
            });
        }
    } else {
        const auto note = [name = claim_.name](const Status& released) {
            if (released) return;
            log(LogLevel::error, "may come back at the next start: " + released.error().message(),
                name);
        };
        shelves_.checkpoints.release(claim_, why.code == CloseCode::internal_error, note);
    }
    spare_.reset();
    room_ = nullptr;
}

void RoomKeeper::discard(std::function<void(const Status&)> done) {
    shelves_.checkpoints.release(claim_, false, std::move(done));
}

void RoomKeeper::after_writing(std::function<void()> done) {
    shelves_.checkpoints.then(std::move(done));
}

storage::Hosting RoomKeeper::hosting() const {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return {now / std::chrono::seconds(1), hosted_.is_paused(), close_when_empty_, record_};
}

void RoomKeeper::save(OnStored done) {
    changed_ = false;
    saved_paused_ = hosted_.is_paused();
    saved_rules_ = room_->def().rules;
    const bool reuses = progress_->unwritten++ == 0 && spare_;
    OnStored report = [progress = progress_, &metrics = shelves_.metrics, name = claim_.name,
                       done = std::move(done)](const Result<Stored>& outcome) {
        const bool was_failing = progress->failing.exchange(!outcome);
        if (!outcome) {
            ++metrics.checkpoint_failures;
            progress->failures(LogLevel::error, "not saved: " + outcome.error().message(), name);
        } else if (was_failing) {
            log(LogLevel::info, "saved again", name);
        }
        --progress->unwritten;
        if (done) done(outcome);
    };
    auto checkpoint = without_throwing([&] {
        return storage::take_checkpoint(*room_,
                                        reuses ? std::move(*spare_) : storage::Checkpoint());
    });
    if (!checkpoint) {
        // It waits its turn, so that an earlier success cannot be the last word.
        return shelves_.checkpoints.then([report, error = checkpoint.error()] { report(error); });
    }
    checkpoint->hosting = hosting();
    spare_ = std::make_shared<storage::Checkpoint>(std::move(checkpoint).value());
    shelves_.checkpoints.save(claim_, spare_, std::move(report));
    if (!is_large(*room_)) spare_.reset();
}

bool RoomKeeper::has_changed() const {
    return changed_ || progress_->failing || saved_paused_ != hosted_.is_paused() ||
           saved_rules_.lock() != room_->def().rules;
}

void RoomKeeper::save_if_changed() {
    if (room_ != nullptr && has_changed()) save({});
}

void RoomKeeper::start_recording(OnStored done) {
    record_ = changed_ = true;
    begin_tape(std::move(done));
}

void RoomKeeper::stop_recording(OnStored done) {
    record_ = false;
    changed_ = true;
    end_tape("the recording was stopped", std::move(done));
}

void RoomKeeper::tend_recording() {
    if (!tape_) return;
    if (tape_->has_failed()) return end_tape({}, {});
    // The quota can delete only finished files, so a room that never closes must not have just one.
    if (tape_->stretch_bytes() > shelves_.recordings.file_limit()) {
        end_tape("it goes on in the next file", {});
        return begin_tape({});
    }
    // No step ends the stretch of a room that is idle or paused.
    if (std::exchange(tended_tick_, room_->tick()) == room_->tick()) recorder_->flush();
}

void RoomKeeper::begin_tape(OnStored done) {
    storage::Checkpoint opening = storage::opening_of(*room_);
    opening.hosting.saved_at = hosting().saved_at;
    tape_ = shelves_.recordings.start(std::move(opening), std::move(done));
    recorder_ =
        std::make_unique<storage::Recorder>(*room_, [this](Result<protocol::Bytes> stretch) {
            shelves_.recordings.append(tape_, std::move(stretch));
        });
    recording_ = true;
    log(LogLevel::info, "recording to " + tape_->file(), claim_.name);
}

void RoomKeeper::end_tape(std::string_view reason, OnStored done) {
    if (!tape_) return;
    recorder_->finish(reason);
    recorder_.reset();
    recording_ = false;
    shelves_.recordings.finish(std::exchange(tape_, nullptr), room_->tick(), std::move(done));
}

}  // namespace fulcrum::host
