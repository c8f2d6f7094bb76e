// Threads take the zones of one group through the same stages, side by side. Only the borders of
// zones depend on each other. So each does its border first and says so, and the news travels
// between cores while it does the rest.
#pragma once

#include <atomic>

#include "physics/threads/workers.hpp"

namespace fulcrum::physics {

class ZonePipeline {
public:
    /// One thread's way through the stages. It takes over any zone whose own thread is away.
    class Runner {
    public:
        Runner(ZonePipeline& pipeline, Index zones, Index home)
            : pipeline_(pipeline), zones_(zones), home_(home) {}

        /// Has `work(zone, true)`, for the border, and then `work(zone, false)` called once for
        /// each zone, by some runner. Returns when all the borders are done.
        template <class Work>
        void pass(const Work& work) {
            for (Index turn = 0; turn < zones_; ++turn) {
                const Index zone = (home_ + turn) % zones_;
                const bool mine = claim(zone);
                adopted_[zone] = mine;
                if (!mine) continue;
                work(zone, true);
                pipeline_.progress_[zone].borders_done.store(stage_ + 1, std::memory_order_release);
                work(zone, false);
                pipeline_.progress_[zone].next.store(stage_ + 1, std::memory_order_release);
            }
            ++stage_;
        }

    private:
        /// Waits until the zone's border is done (false), or the stage is this runner's (true).
        bool claim(Index zone) {
            constexpr unsigned patience = 256;  // spins; a few microseconds
            Progress& progress = pipeline_.progress_[zone];
            bool may_take = zone == home_ || adopted_[zone];
            for (unsigned spins = 0;; spin(spins++)) {
                if (progress.borders_done.load(std::memory_order_acquire) > stage_) return false;
                if (spins % patience != (may_take ? 0 : patience - 1)) continue;
                const bool idle = progress.next.load(std::memory_order_relaxed) == stage_;
                Index expected = stage_;
                if (may_take && idle &&
                    progress.next.compare_exchange_strong(expected, none,
                                                          std::memory_order_acquire))
                    return true;
                may_take |= idle;
            }
        }

        ZonePipeline& pipeline_;
        Index zones_, home_, stage_ = 0;
        std::array<bool, Workers::max_workers> adopted_{};
    };

private:
    struct Progress {
        alignas(128) std::atomic<Index> next{0};  ///< Its next stage; `none` during one.
        alignas(128) std::atomic<Index> borders_done{0};
    };
    std::array<Progress, Workers::max_workers> progress_;
};

}  // namespace fulcrum::physics
