#pragma once

#include <memory>

#include <fulcrum/physics/executor.hpp>

#include "physics/solver/records.hpp"

namespace fulcrum::physics {

/// One turn of a wait. Now and then it yields, in case the awaited thread needs this core.
void spin(unsigned spins);

/// Shares the stages of a step between the calling thread and any helpers that turn up.
///
/// Each stage is dealt out in runs, the same run to the same worker every time, which keeps bodies
/// in one core's cache. A thread that finishes its own run takes from the far end of the others,
/// so the caller can finish any stage alone.
class Workers {
public:
#if defined(__wasm__)
    static constexpr unsigned max_workers = 1;
#else
    static constexpr unsigned max_workers = 32;
#endif

    /// Until `dismiss`, helpers may be asked of `executor`, which may be null.
    void assemble(Executor* executor);
    void dismiss();
    /// Worker 0 is the caller's.
    [[nodiscard]] unsigned worker_count() const { return max_workers == 1 ? 1 : worker_count_; }

    /// Calls `work(begin, end, worker)` over 0 to `count`, in blocks of `grain`, and waits for it.
    template <class Work>
    void share(Index count, Index grain, const Work& work) {
        if (worker_count() == 1 || count <= grain) {
            if (count > 0) work(Index{0}, count, 0U);
            return;
        }
        run({count, grain, &work, [](const void* erased, Index begin, Index end, unsigned worker) {
                 (*static_cast<const Work*>(erased))(begin, end, worker);
             }});
    }

private:
    struct Stage {
        Index count, grain;
        const void* work;
        void (*call)(const void* work, Index begin, Index end, unsigned worker);
    };
    class Board;

    void run(const Stage& stage);

    /// Shared with the executor, which may start a helper after the world has gone.
    std::shared_ptr<Board> board_;
    Executor* executor_ = nullptr;
    unsigned worker_count_ = 1, board_workers_ = 0;
};

}  // namespace fulcrum::physics
