#include "host/storage/room_saver.hpp"

#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

/// Its copy would make a tick late, if the system had to find new memory for each.
bool is_large(const Room& room) {
    constexpr std::uint32_t bodies = 2000;
    return room.world().stats().bodies >= bodies;
}

}  // namespace

void RoomSaver::Progress::note(const Result<Stored>& outcome, const std::string& room,
                               Metrics& metrics) {
    const std::scoped_lock lock(mutex);
    if (!outcome) {
        ++metrics.checkpoint_failures;
        failures(LogLevel::error, "not saved: " + outcome.error().message(), room);
    } else if (!failure.empty()) {
        log(LogLevel::info, "saved again", room);
    }
    failure = outcome ? "" : outcome.error().message();
    --unwritten;
}

RoomSaver::RoomSaver(Def def, CheckpointStore& store, Metrics& metrics)
    : store_(store),
      metrics_(metrics),
      hosting_(std::move(def.hosting)),
      wake_(std::move(def.wake)),
      claim_(store.claim(std::move(def.events), def.scene_digest)) {}

void RoomSaver::open(Room& room) {
    room_ = &room;
    room.add_observer(*this);
    save({});
    if (!spare_ && is_large(room))
        spare_ = std::make_shared<storage::Checkpoint>(storage::copy_room(room));
}

void RoomSaver::close(CloseCode why) {
    if (!room_) return;
    if (why == CloseCode::shutting_down) {
        save([&store = store_, claim = claim_](const Result<Stored>& last) {
            if (!last) store.note_unsaved(*claim, last.error());
        });
    } else {
        store_.release(claim_, why == CloseCode::internal_error,
                       [done = with_waiters({}), name = claim_->name](const Status& released) {
                           if (released) return done(Stored{});
                           log(LogLevel::error,
                               "may come back at the next start: " + released.error().message(),
                               name);
                           done(released.error());
                       });
    }
    spare_.reset();
    room_ = nullptr;
}

void RoomSaver::discard(OnSaved done) {
    store_.release(claim_, false, std::move(done));
}

std::optional<Instant> RoomSaver::update(Instant now) {
    now_ = now;
    // One at a time, so that all that comes meanwhile shares the next.
    if (room_ == nullptr || unwritten() > 0) return {};
    const bool holds_events = events().latest().number > events().newest().number;
    if (waiters_.empty() && !holds_events) return {};
    if (waiters_.empty() && now < next_) return next_;
    save({});
    return {};
}

OnStored RoomSaver::with_waiters(OnStored done) {
    return [waiters = std::exchange(waiters_, {}), done = std::move(done)](const auto& outcome) {
        if (done) done(outcome);
        for (const OnSaved& waiter : waiters) waiter(outcome ? Status() : outcome.error());
    };
}

void RoomSaver::save(OnStored done) {
    changed_ = properties_changed_ = false;
    saved_rules_ = room_->def().rules;
    saved_events_ = events().latest().number;
    next_ = now_ + event_checkpoint_interval;
    const bool reuses = progress_->unwritten++ == 0 && spare_;
    OnStored report = [progress = progress_, &metrics = metrics_, name = claim_->name, wake = wake_,
                       done = with_waiters(std::move(done))](const Result<Stored>& outcome) {
        progress->note(outcome, name, metrics);
        done(outcome);
        wake();
    };
    auto checkpoint = without_throwing([&] {
        return storage::take_checkpoint(*room_,
                                        reuses ? std::move(*spare_) : storage::Checkpoint());
    });
    if (!checkpoint) {
        // It waits its turn, so that an earlier success cannot be the last word.
        return store_.then(claim_, [report, error = checkpoint.error()] { report(error); });
    }
    checkpoint->hosting = hosting_();
    checkpoint->hosting.last_event = saved_events_;
    spare_ = std::make_shared<storage::Checkpoint>(std::move(checkpoint).value());
    store_.save(claim_, spare_, std::move(report));
    if (!is_large(*room_)) spare_.reset();
}

void RoomSaver::save_if_changed() {
    if (room_ == nullptr) return;
    if (changed_ || !failure().empty() || saved_rules_.lock() != room_->def().rules) save({});
}

void RoomSaver::after_saving(OnSaved done) {
    waiters_.push_back(std::move(done));
}

void RoomSaver::after_saving_results(OnSaved done) {
    if (room_ != nullptr && (events().latest().number > saved_events_ || properties_changed_)) {
        return after_saving(std::move(done));
    }
    auto answer = [progress = progress_, done = std::move(done)] {
        std::unique_lock lock(progress->mutex);
        const Status status = progress->failure.empty() ? Status() : Error{"", progress->failure};
        lock.unlock();
        done(status);
    };
    if (unwritten() == 0) return answer();
    store_.then(claim_, std::move(answer));
}

std::string RoomSaver::failure() const {
    const std::scoped_lock lock(progress_->mutex);
    return progress_->failure;
}

void RoomSaver::on_effect(const Effect& effect) {
    const auto* told = std::get_if<effect::Announced>(&effect);
    const auto* property = told ? std::get_if<PropertyChanged>(&told->what) : nullptr;
    properties_changed_ |= property != nullptr && property->body == BodyId{};
    properties_changed_ |= told && std::holds_alternative<PlayerPropertyChanged>(told->what);
}

}  // namespace fulcrum::host
