#include <fulcrum/replication/parallel_for.hpp>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>

namespace fulcrum {
namespace {

using RunWork = std::function<void(std::size_t, std::size_t, unsigned)>;

/// The executor may start it long after the loop is over, and then it finds nothing to take.
class SharedLoop final : public Task {
public:
    SharedLoop(std::size_t count, std::size_t grain, const RunWork& work)
        : count_(count), grain_(grain), work_(work) {}

    void run() override {
        std::unique_lock lock(mutex_);
        take_runs(lock, ++helpers_);
        if (running_ == 0) finished_.notify_one();
    }

    void run_to_end() {
        std::unique_lock lock(mutex_);
        take_runs(lock, 0);
        finished_.wait(lock, [&] { return running_ == 0; });
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    void take_runs(std::unique_lock<std::mutex>& lock, unsigned worker) {
        while (next_ < count_) {
            const std::size_t begin = next_;
            const std::size_t end = next_ = std::min(begin + grain_, count_);
            ++running_;
            lock.unlock();
            std::exception_ptr failure;
            try {
                work_(begin, end, worker);
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            --running_;
            if (failure) failure_ = std::move(failure);
        }
    }

    std::size_t count_, grain_;
    const RunWork& work_;
    std::mutex mutex_;
    std::condition_variable finished_;
    std::size_t next_ = 0;
    unsigned helpers_ = 0, running_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void parallel_for(Executor* executor, unsigned workers, std::size_t count, const RunWork& work) {
    if (executor == nullptr || workers <= 1 || count <= 1) return work(0, count, 0);
    constexpr std::size_t runs_per_worker = 8;
    const std::size_t grain = std::max<std::size_t>(count / (runs_per_worker * workers), 1);
    const auto loop = std::make_shared<SharedLoop>(count, grain, work);
    for (unsigned helper = 1; helper < workers; ++helper) executor->post(loop);
    loop->run_to_end();
}

unsigned WorkerCount::choose(const Executor* executor) const {
    const double helpers = executor ? executor->helper_count() : 0;
    return 1 + static_cast<unsigned>(std::min(work_ / each_, helpers));
}

}  // namespace fulcrum
