#include "host/rooms/room_job.hpp"

#include <fulcrum/host/processors.hpp>

#include "host/net/event_loop.hpp"

namespace fulcrum::host {

void RoomJob::post(Work work) {
    {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(work));
    }
    pools_.quick.schedule(shared_from_this(), current_time());
}

void RoomJob::run() {
    if (in_slow_lane_) return;
    if (slow_ticks_left_ == 0) return plan_turn(time_turn(pools_.quick));
    in_slow_lane_ = true;
    pools_.slow.post([this, self = shared_from_this()] {
        const std::optional<Instant> next = time_turn(pools_.slow);
        in_slow_lane_ = false;
        plan_turn(next);
    });
}

void RoomJob::plan_turn(std::optional<Instant> when) {
    {
        // The turn that `post` asks for is lost while one is under way in the slow lane.
        const std::scoped_lock lock(mutex_);
        if (!posted_.empty()) when = Instant{};
    }
    // One tick a turn: a room that is behind queues after the others that are due, not before them.
    if (when) pools_.quick.schedule(shared_from_this(), std::max(*when, current_time()));
}

std::optional<Instant> RoomJob::time_turn(WorkerPool& lane) {
    const Duration cpu_before = thread_cpu_time();
    std::vector<Work> posted;
    {
        const std::scoped_lock lock(mutex_);
        posted.swap(posted_);
    }
    const std::optional<Instant> next = take_turn(posted, lane);
    if (thread_cpu_time() - cpu_before > max_quick_turn) slow_ticks_left_ = slow_lane_ticks;
    return next;
}

}  // namespace fulcrum::host
