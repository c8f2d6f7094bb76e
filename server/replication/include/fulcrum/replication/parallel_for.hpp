#pragma once

#include <cstddef>
#include <functional>

#include <fulcrum/physics/executor.hpp>
#include <fulcrum/protocol/session.hpp>

namespace fulcrum {

/// Calls `work(begin, end, worker)` over 0 to `count`, in runs, on this thread and on up to
/// `workers` - 1 of the executor's. No two threads have the same `worker`, and this one has 0.
/// It never waits for a helper to start, and throws what `work` throws.
void parallel_for(Executor* executor, unsigned workers, std::size_t count,
                  const std::function<void(std::size_t, std::size_t, unsigned)>& work);

/// Chooses how many threads a loop that runs again and again is given, by how long it has taken.
class WorkerCount {
public:
    /// `each` is the time that one thread may spend before another is asked to help.
    explicit WorkerCount(std::chrono::duration<double> each) : each_(each) {}

    [[nodiscard]] unsigned choose(const Executor* executor) const;
    void observe(Duration taken, unsigned workers) { work_ += (taken * workers - work_) / 8; }

private:
    std::chrono::duration<double> each_;
    Duration work_{};  ///< Of late, on all threads together.
};

}  // namespace fulcrum
