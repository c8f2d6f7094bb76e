#pragma once

#include <set>

#include <fulcrum/room/room.hpp>

namespace fulcrum::room {

/// A room's timers, by id and by when they are due.
class TimerQueue {
public:
    void add(Timer timer) {
        by_due_.emplace(timer.due, timer.id);
        by_id_.emplace(timer.id, std::move(timer));
    }

    void remove(TimerId id) {
        if (const auto timer = by_id_.extract(id)) by_due_.erase({timer.mapped().due, id});
    }

    [[nodiscard]] bool has_due(std::uint64_t tick) const {
        return !by_due_.empty() && by_due_.begin()->first <= tick;
    }

    /// The first that is due at `tick`. One that repeats is queued again.
    Timer take_due(std::uint64_t tick) {
        Timer timer = by_id_.at(by_due_.begin()->second);
        remove(timer.id);
        if (timer.repeats) {
            Timer next = timer;
            next.due = tick + timer.delay;
            add(std::move(next));
        }
        return timer;
    }

    [[nodiscard]] const std::map<TimerId, Timer>& all() const { return by_id_; }

private:
    std::map<TimerId, Timer> by_id_;
    std::set<std::pair<std::uint64_t, TimerId>> by_due_;
};

}  // namespace fulcrum::room
