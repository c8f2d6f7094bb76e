#pragma once

#include <memory>

namespace fulcrum {

class Task {
public:
    virtual ~Task() = default;
    virtual void run() = 0;
};

/// Lends threads to a step. A step never waits for a task to start, so an executor may be busy.
class Executor {
public:
    virtual ~Executor() = default;
    /// How many threads could join the one that calls `World::step`.
    [[nodiscard]] virtual unsigned helper_count() const = 0;
    /// Runs `task` once, on another thread, when one is free. Any thread may call this.
    virtual void post(std::shared_ptr<Task> task) = 0;
};

/// Threads that take tasks in order, and use no CPU when there are none. Worlds may share one.
class ThreadPool final : public Executor {
public:
    explicit ThreadPool(unsigned threads);
    /// Finishes the tasks that have been posted.
    ~ThreadPool() override;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    [[nodiscard]] unsigned helper_count() const override;
    void post(std::shared_ptr<Task> task) override;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum
