#pragma once

#include <future>

#include <fulcrum/physics/result.hpp>

#include "host/rooms/worker_pool.hpp"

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
    void post(std::function<void()> work) { pool_.post(std::move(work)); }

    /// Returns once all that has been posted is done.
    void wait() {
        // Shared, since the waiter may wake and go while `set_value` is still returning.
        const auto done = std::make_shared<std::promise<void>>();
        const std::future<void> finished = done->get_future();
        post([done] { done->set_value(); });
        finished.wait();
    }

private:
    WorkerPool pool_{1};
};

/// Gives what `work` does, with an exception, such as for want of memory, as an error.
template <class Work>
auto without_throwing(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::exception& error) {
        return Error{"", error.what()};
    }
}

}  // namespace fulcrum::host
