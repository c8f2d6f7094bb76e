#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include <fulcrum/physics/executor.hpp>
#include <fulcrum/protocol/session.hpp>

namespace fulcrum::host {

/// A task that runs again and again, at the times asked for, and never on two threads at once.
class Job : public Task {
private:
    friend class WorkerPool;

    std::optional<std::multimap<Instant, std::shared_ptr<Job>>::iterator> place_;
    std::optional<Instant> wanted_;  ///< Asked for while it was running.
    bool running_ = false;
};

/// The threads that all rooms share. They keep the rooms' time themselves, so that no tick waits
/// for the I/O thread, and they help with a room's step only when no job is due. Idle, they sleep.
class WorkerPool final : public Executor {
public:
    /// The `spare` threads take work like the others, but no step counts on their help.
    explicit WorkerPool(unsigned threads, unsigned spare = 0);
    ~WorkerPool() override { stop(); }
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;

    /// Waits for what is running. Nothing runs after it.
    void stop();
    /// Has `job` run at `when`, or sooner if that has been asked for. Any thread may call this.
    void schedule(const std::shared_ptr<Job>& job, Instant when);

    [[nodiscard]] unsigned helper_count() const override { return thread_count_ - 1; }
    void post(std::shared_ptr<Task> task) override;
    /// `work` must not throw.
    void post(std::function<void()> work);

private:
    using Lock = std::unique_lock<std::mutex>;

    void work();
    void run_first_job(Lock& lock);
    void sleep(Lock& lock);
    void place(const std::shared_ptr<Job>& job, Instant when);
    void find_timekeeper();

    unsigned thread_count_;
    std::mutex mutex_;
    std::multimap<Instant, std::shared_ptr<Job>> agenda_;
    std::deque<std::shared_ptr<Task>> tasks_;
    /// One sleeper, the timekeeper, watches the agenda, so that a tick wakes one thread, not all.
    std::condition_variable timekeeper_;
    std::condition_variable sleepers_;
    bool has_timekeeper_ = false;
    unsigned sleeper_count_ = 0;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace fulcrum::host
