#include "room/input/input_buffer.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "room/limits.hpp"

namespace fulcrum::room {

InputBuffer::InputBuffer(float tick_rate)
    : hold_ticks_(static_cast<std::uint64_t>(std::ceil(input_hold_time * tick_rate))),
      horizon_ticks_(static_cast<std::uint64_t>(std::ceil(input_horizon * tick_rate))) {}

InputBuffer::Arrival InputBuffer::receive(const InputBatch& batch, std::uint64_t next) {
    // Order goes by number and not by tick, because a client's clock may be set back.
    const bool overtaken =
        receipt_.lead && static_cast<std::int16_t>(batch.number - receipt_.batch) < 0;
    Arrival arrival;
    if (!overtaken) arrival.late_ticks = receive_held(batch, next);
    arrival.dropped_pushes = receive_pushes(batch, next);
    return arrival;
}

InputBuffer::Arrival InputBuffer::receive_as_due(InputBatch batch, std::uint64_t next) {
    const std::uint64_t ahead = batch.tick - std::min(batch.tick, next);
    const auto set_back = [ahead](std::uint64_t& tick) { tick -= std::min(tick, ahead); };
    set_back(batch.tick);
    for (InputChange& change : batch.held) set_back(change.tick);
    for (ScheduledPush& push : batch.pushes) set_back(push.tick);
    const Arrival arrival = receive(batch, next);
    // The true lead keeps the client's clock from running away.
    if (ahead > 0 && receipt_.batch == batch.number)
        receipt_.lead = static_cast<std::int64_t>(ahead);
    return arrival;
}

std::uint32_t InputBuffer::receive_held(const InputBatch& batch, std::uint64_t next) {
    const std::uint64_t covered = std::min(batch.tick, next + horizon_ticks_);
    const std::uint64_t first_new = receipt_.lead ? covered_ + 1 : covered;
    const bool set_back = batch.tick < clock_;
    if (set_back) {
        for (ScheduledPush& push : pushes_) push.tick = std::min(push.tick, covered);
        buttons_.advance_to(covered);
        heard_ = batch.tick;
    }

    const InputChange neutral{.tick = std::min(first_new, covered)};
    const std::span<const InputChange> changes =
        batch.held.empty() ? std::span(&neutral, 1) : std::span(batch.held);
    for (std::size_t i = 0; i < changes.size(); ++i) {
        // A change that the client's clock has reached is final, and later batches only repeat it.
        // The one in force counts even so, since a client may change it without a new stamp.
        const InputChange& change = changes[i];
        const bool superseded = i + 1 < changes.size() && changes[i + 1].tick <= batch.tick;
        const bool repeated = superseded && change.tick <= heard_;
        if (!repeated || set_back) wait_for_tick(change);
        if (!repeated && change.tick <= batch.tick && heard_ <= batch.tick) {
            buttons_.add(std::min(change.tick, covered), change.input.buttons);
        }
    }

    heard_ = std::max(heard_, batch.tick);
    clock_ = batch.tick;
    covered_ = covered;
    alive_until_ = std::max(covered, next) + hold_ticks_;
    receipt_.batch = batch.number;
    receipt_.lead = static_cast<std::int64_t>(batch.tick) - static_cast<std::int64_t>(next);

    const std::uint64_t end = std::min(covered + 1, next);
    return end > first_new ? static_cast<std::uint32_t>(std::min(end - first_new, horizon_ticks_))
                           : 0;
}

void InputBuffer::wait_for_tick(const InputChange& change) {
    while (!waiting_.empty() && waiting_.back().tick >= change.tick) waiting_.pop_back();
    if (waiting_.size() == max_waiting_changes) {
        current_ = waiting_.front();
        waiting_.erase(waiting_.begin());
    }
    waiting_.push_back(change);
}

void InputBuffer::hear_early(const InputChange& change) {
    if (change.tick <= heard_) return;
    heard_ = change.tick;
    buttons_.add(change.tick, change.input.buttons);
}

std::uint32_t InputBuffer::receive_pushes(const InputBatch& batch, std::uint64_t next) {
    std::uint32_t dropped = 0;
    for (ScheduledPush push : batch.pushes) {
        // Any other is a repeat, or will be repeated after the ones that it overtook.
        if (push.number != static_cast<std::uint16_t>(receipt_.last_push + 1)) continue;
        receipt_.last_push = push.number;
        push.tick = std::min(push.tick, next + horizon_ticks_);
        if (pushes_.size() == max_waiting_pushes) {
            ++dropped;
        } else if (push.ticks > 0) {
            pushes_.push_back(push);
        }
    }
    return dropped;
}

void InputBuffer::take(std::uint64_t tick, Due& due) {
    const auto later = std::find_if(waiting_.begin(), waiting_.end(),
                                    [&](const InputChange& change) { return change.tick > tick; });
    for (const InputChange& change : std::span(waiting_.begin(), later)) {
        hear_early(current_ = change);
    }
    waiting_.erase(waiting_.begin(), later);

    const bool alive = receipt_.lead && tick <= alive_until_;
    due.buttons = buttons_.take(tick);
    due.held = alive ? current_ : InputChange{.body = current_.body};
    // A held jump gives no force, and letting it go would make a second jump of it.
    due.held.input.buttons = alive ? due.buttons : due.buttons & button::jump;
    due.age.reset();
    if (alive) due.age = static_cast<std::uint32_t>(tick - std::min(tick, covered_));

    // A push that repeats waits out a silence, so that it neither runs away nor falls short.
    due.pushes.clear();
    for (ScheduledPush& push : pushes_) {
        if (push.tick > tick || (push.ticks > 1 && !alive)) continue;
        due.pushes.push_back(push);
        --push.ticks;
    }
    std::erase_if(pushes_, [](const ScheduledPush& push) { return push.ticks == 0; });
}

void InputBuffer::restart() {
    for (const InputChange& change : waiting_) hear_early(change);
    if (receipt_.lead) heard_before_ = heard_;
    buttons_.advance_to(0);
    receipt_ = {.last_push = receipt_.last_push};
    clock_ = covered_ = heard_ = 0;
    current_ = {};
    waiting_.clear();
    std::erase_if(pushes_, [](const ScheduledPush& push) { return push.ticks > 1; });
}

void InputBuffer::resume(std::uint16_t last_push, std::vector<ScheduledPush> pushes,
                         ButtonQueue buttons) {
    buttons_ = std::move(buttons);
    receipt_.last_push = last_push;
    pushes_ = std::move(pushes);
    if (pushes_.size() > max_waiting_pushes) pushes_.resize(max_waiting_pushes);
}

}  // namespace fulcrum::room
