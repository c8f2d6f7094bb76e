#include "physics/step/crew.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <thread>

#include "physics/step/float_mode.hpp"

namespace fulcrum::physics {
namespace {

/// About a millisecond, which outlasts the serial parts of a step.
constexpr unsigned helper_patience = 30'000;

}  // namespace

void spin(unsigned spins) {
    if (spins % 1024 == 1023) return std::this_thread::yield();
#if defined(__x86_64__) || defined(_M_X64)
    _mm_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
}

class Crew::Board final : public Task {
public:
    std::atomic<unsigned> open_seats{0};  ///< 0 between steps, which sends helpers away.
    std::atomic<unsigned> invited{0};     ///< Helpers that are posted or present.

    void run() override {
        if (const unsigned seat = take_seat(); seat != 0) {
            const FloatMode mode;
            for (unsigned idle = 0; idle < helper_patience; ++idle) {
                const unsigned seats = open_seats.load(std::memory_order_relaxed);
                if (seat >= seats) break;
                work(seat, seats) ? void(idle = 0) : spin(idle);
            }
            taken_.fetch_and(~(1U << seat));
        }
        --invited;
    }

    void lead(const Stage& stage, unsigned seats) {
        stage_ = stage;
        const std::uint64_t blocks = (stage.count + stage.grain - 1) / stage.grain;
        unfinished_.store(static_cast<Index>(blocks), std::memory_order_relaxed);
        for (unsigned seat = seats; seat-- > 0;) {
            const std::uint64_t front = blocks * seat / seats, back = blocks * (seat + 1) / seats;
            runs_[seat].ends.store(front | back << 32U, std::memory_order_release);
        }
        work(0, seats);
        for (unsigned spins = 0; unfinished_.load(std::memory_order_acquire) != 0;) spin(spins++);
    }

private:
    /// The blocks that a seat has left: the front in the low half, the back in the high.
    struct alignas(128) Run {
        std::atomic<std::uint64_t> ends{0};
    };

    unsigned take_seat() {
        for (unsigned taken = taken_.load();;) {
            const auto seat = static_cast<unsigned>(std::countr_one(taken));
            if (seat >= open_seats.load()) return 0;
            if (taken_.compare_exchange_weak(taken, taken | 1U << seat)) return seat;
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
    bool work(unsigned seat, unsigned seats) {
        Index done = 0;
        for (unsigned turn = 0; turn < seats; ++turn) {
            Run& run = runs_[(seat + turn) % seats];
            for (Index block = 0; (block = claim(run, turn == 0)) != none; ++done) {
                const Index begin = block * stage_.grain;
                stage_.call(stage_.work, begin, std::min(begin + stage_.grain, stage_.count), seat);
            }
        }
        if (done > 0) unfinished_.fetch_sub(done, std::memory_order_release);
        return done > 0;
    }

    std::atomic<unsigned> taken_{1};  ///< A bit for each seat.
    alignas(128) Stage stage_{};
    std::atomic<Index> unfinished_{0};
    std::array<Run, max_seats> runs_;
};

void Crew::assemble(Executor* executor) {
    executor_ = executor;
    seats_ = executor != nullptr ? std::min(executor->helper_count() + 1, max_seats) : 1;
    if (seats_ == 1) return;
    // A helper left over from a step with more seats must not find work for a seat that is gone.
    if (!board_ || board_seats_ != seats_) board_ = std::make_shared<Board>();
    board_seats_ = seats_;
    board_->open_seats = seats_;
}

void Crew::dismiss() {
    if (board_) board_->open_seats = 0;
}

void Crew::run(const Stage& stage) {
    for (unsigned missing = seats_ - 1 - board_->invited.load(); missing > 0; --missing) {
        ++board_->invited;
        executor_->post(board_);
    }
    board_->lead(stage, seats_);
}

}  // namespace fulcrum::physics
