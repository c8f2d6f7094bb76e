#pragma once

#include <atomic>

#include "host/limits.hpp"
#include "host/worker_pool.hpp"

namespace fulcrum::host {

/// A turn cannot be interrupted, so a long one would hold up every room that waits for its thread.
/// Rooms that take long turns therefore take them on other threads, where the system shares the
/// processors out.
struct WorkerPools {
    explicit WorkerPools(unsigned threads) : quick(threads), slow(threads, spare_slow_threads) {}
    /// Each posts to the other.
    ~WorkerPools() {
        quick.stop();
        slow.stop();
    }

    WorkerPool quick;
    WorkerPool slow;
};

/// Takes a room's turns, one at a time, in the lane that suits their length.
class RoomJob : public Job, public std::enable_shared_from_this<RoomJob> {
public:
    explicit RoomJob(WorkerPools& pools) : pools_(pools) {}
    void run() final;

protected:
    using Work = std::function<void()>;

    /// Brings a turn, and is handed to it. Any thread may call it.
    void post(Work work);
    /// `posted` is in the order asked. Gives the time for the next turn, if one is needed.
    virtual std::optional<Instant> take_turn(const std::vector<Work>& posted, WorkerPool& lane) = 0;
    /// Ticks count down the room's time in the slow lane.
    void count_tick() { slow_ticks_left_ -= slow_ticks_left_ > 0 ? 1 : 0; }

private:
    std::optional<Instant> time_turn(WorkerPool& lane);
    void plan_turn(std::optional<Instant> when);

    WorkerPools& pools_;
    std::mutex mutex_;
    std::vector<Work> posted_;
    std::atomic<bool> in_slow_lane_{false};  ///< A turn is queued or under way there.
    unsigned slow_ticks_left_ = 1;           ///< What the first tick will cost is not known.
};

}  // namespace fulcrum::host
