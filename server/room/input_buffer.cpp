#include "room/input_buffer.hpp"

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

std::uint32_t InputBuffer::receive_held(const InputBatch& batch, std::uint64_t next) {
    const std::uint64_t covered = std::min(batch.tick, next + horizon_ticks_);
    const std::uint64_t first_new = receipt_.lead ? covered_ + 1 : covered;
    if (covered < covered_) {
        for (ScheduledPush& push : pushes_) push.tick = std::min(push.tick, covered);
    }

    const InputChange neutral{.tick = std::min(first_new, covered)};
    const std::span<const InputChange> changes =
        batch.held.empty() ? std::span(&neutral, 1) : std::span(batch.held);
    for (const InputChange& change : changes) {
        while (!waiting_.empty() && waiting_.back().tick >= change.tick) waiting_.pop_back();
        if (waiting_.size() == max_waiting_changes) {
            current_ = waiting_.front();
            waiting_.erase(waiting_.begin());
        }
        waiting_.push_back(change);
        if (change.tick >= first_new && change.tick < next) missed_buttons_ |= change.input.buttons;
    }

    covered_ = covered;
    alive_until_ = std::max(covered, next) + hold_ticks_;
    receipt_.batch = batch.number;
    receipt_.lead = static_cast<std::int64_t>(batch.tick) - static_cast<std::int64_t>(next);

    const std::uint64_t end = std::min(covered + 1, next);
    return end > first_new ? static_cast<std::uint32_t>(std::min(end - first_new, horizon_ticks_))
                           : 0;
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
    if (later != waiting_.begin()) current_ = *(later - 1);
    waiting_.erase(waiting_.begin(), later);

    const bool alive = receipt_.lead && tick <= alive_until_;
    due.held = alive ? current_ : InputChange{};
    due.held.input.buttons |= std::exchange(missed_buttons_, 0);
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
    receipt_ = {.last_push = receipt_.last_push};
    covered_ = 0;
    current_ = {};
    waiting_.clear();
    missed_buttons_ = 0;
    std::erase_if(pushes_, [](const ScheduledPush& push) { return push.ticks > 1; });
}

void InputBuffer::resume(std::uint16_t last_push, std::vector<ScheduledPush> pushes) {
    receipt_.last_push = last_push;
    pushes_ = std::move(pushes);
    if (pushes_.size() > max_waiting_pushes) pushes_.resize(max_waiting_pushes);
}

}  // namespace fulcrum::room
