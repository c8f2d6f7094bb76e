#pragma once

#include <future>

#include "host/worker_pool.hpp"

namespace fulcrum::host {

/// Does one piece of work at a time, in the order posted, and all of it before it goes.
class DiskThread {
public:
    DiskThread() = default;
    DiskThread(const DiskThread&) = delete;
    DiskThread& operator=(const DiskThread&) = delete;
    ~DiskThread() {
        wait();
        pool_.stop();
    }

    /// `work` must not throw.
    void post(std::function<void()> work) {
        ++pending_;
        pool_.post([this, work = std::move(work)] {
            work();
            --pending_;
        });
    }
    [[nodiscard]] bool is_busy() const { return pending_ > 0; }

    /// Returns once all that has been posted is done.
    void wait() {
        // Shared, since the waiter may wake and go while `set_value` is still returning.
        const auto done = std::make_shared<std::promise<void>>();
        const std::future<void> finished = done->get_future();
        post([done] { done->set_value(); });
        finished.wait();
    }

private:
    std::atomic<std::size_t> pending_{0};
    WorkerPool pool_{1};
};

}  // namespace fulcrum::host
