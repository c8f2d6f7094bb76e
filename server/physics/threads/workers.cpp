#include "physics/threads/workers.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <thread>

#include "physics/threads/float_mode.hpp"

namespace fulcrum::physics {
namespace {

/// About a millisecond, which outlasts the serial parts of a step.
constexpr unsigned helper_patience = 30'000;

}  // namespace

void spin([[maybe_unused]] unsigned spins) {
#if !defined(__wasm__)
    if (spins % 1024 == 1023) return std::this_thread::yield();
#endif
#if defined(__x86_64__) || defined(_M_X64)
    _mm_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
}

class Workers::Board final : public Task {
public:
    std::atomic<unsigned> open_places{0};  ///< 0 between steps, which sends helpers away.
    std::atomic<unsigned> invited{0};      ///< Helpers that are posted or present.

    void run() override {
        if (const unsigned worker = take_place(); worker != 0) {
            const FloatMode mode;
            for (unsigned idle = 0; idle < helper_patience; ++idle) {
                const unsigned worker_count = open_places.load(std::memory_order_relaxed);
                if (worker >= worker_count) break;
                work(worker, worker_count) ? void(idle = 0) : spin(idle);
            }
            taken_.fetch_and(~(1U << worker));
        }
        --invited;
    }

    void lead(const Stage& stage, unsigned worker_count) {
        stage_ = stage;
        const std::uint64_t blocks = (stage.count + stage.grain - 1) / stage.grain;
        unfinished_.store(static_cast<Index>(blocks), std::memory_order_relaxed);
        for (unsigned worker = worker_count; worker-- > 0;) {
            const std::uint64_t front = blocks * worker / worker_count,
                                back = blocks * (worker + 1) / worker_count;
            runs_[worker].ends.store(front | back << 32U, std::memory_order_release);
        }
        work(0, worker_count);
        for (unsigned spins = 0; unfinished_.load(std::memory_order_acquire) != 0;) spin(spins++);
    }

private:
    /// The blocks that a worker has left: the front in the low half, the back in the high.
    struct alignas(128) Run {
        std::atomic<std::uint64_t> ends{0};
    };

    unsigned take_place() {
        for (unsigned taken = taken_.load();;) {
            const auto worker = static_cast<unsigned>(std::countr_one(taken));
            if (worker >= open_places.load()) return 0;
            if (taken_.compare_exchange_weak(taken, taken | 1U << worker)) return worker;
        }
    }

    static Index claim(Run& run, bool from_front) {
        for (std::uint64_t ends = run.ends.load(std::memory_order_relaxed);;) {
            const auto front = static_cast<Index>(ends), back = static_cast<Index>(ends >> 32U);
            if (front == back) return none;
            const std::uint64_t rest = from_front ? ends + 1 : ends - (std::uint64_t{1} << 32U);
            if (run.ends.compare_exchange_weak(ends, rest, std::memory_order_acquire,
                                               std::memory_order_relaxed)) {
                return from_front ? front : back - 1;
            }
        }
    }

    /// A stage cannot end while one of its blocks is claimed, so `stage_` is read only after that.
    bool work(unsigned worker, unsigned worker_count) {
        Index done = 0;
        for (unsigned turn = 0; turn < worker_count; ++turn) {
            Run& run = runs_[(worker + turn) % worker_count];
            for (Index block = 0; (block = claim(run, turn == 0)) != none; ++done) {
                const Index begin = block * stage_.grain;
                stage_.call(stage_.work, begin, std::min(begin + stage_.grain, stage_.count),
                            worker);
            }
        }
        if (done > 0) unfinished_.fetch_sub(done, std::memory_order_release);
        return done > 0;
    }

    std::atomic<unsigned> taken_{1};  ///< A bit for each worker.
    alignas(128) Stage stage_{};
    std::atomic<Index> unfinished_{0};
    std::array<Run, max_workers> runs_;
};

void Workers::assemble(Executor* executor) {
    executor_ = executor;
    worker_count_ = executor != nullptr ? std::min(executor->helper_count() + 1, max_workers) : 1;
    if (worker_count_ == 1) return;
    // A helper left over from a step with more workers must not find work for a worker that is
    // gone.
    if (!board_ || board_workers_ != worker_count_) board_ = std::make_shared<Board>();
    board_workers_ = worker_count_;
    board_->open_places = worker_count_;
}

void Workers::dismiss() {
    if (board_) board_->open_places = 0;
}

void Workers::run(const Stage& stage) {
    for (unsigned missing = worker_count_ - 1 - board_->invited.load(); missing > 0; --missing) {
        ++board_->invited;
        executor_->post(board_);
    }
    board_->lead(stage, worker_count_);
}

}  // namespace fulcrum::physics
