#include "host/worker_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace fulcrum::host {

WorkerPool::WorkerPool(unsigned threads, unsigned spare) : thread_count_(std::max(threads, 1U)) {
    for (unsigned i = 0; i < thread_count_ + spare; ++i) {
        pthread_setname_np(threads_.emplace_back([this] { work(); }).native_handle(), "worker");
    }
}

void WorkerPool::stop() {
    {
        const Lock lock(mutex_);
        closing_ = true;
    }
    timekeeper_.notify_all();
    sleepers_.notify_all();
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
}

void WorkerPool::schedule(const std::shared_ptr<Job>& job, Instant when) {
    const Lock lock(mutex_);
    if (job->running_) {
        job->wanted_ = std::min(job->wanted_.value_or(when), when);
    } else if (!job->place_ || when < (*job->place_)->first) {
        place(job, when);
        find_timekeeper();
    }
}

void WorkerPool::post(std::shared_ptr<Task> task) {
    const Lock lock(mutex_);
    tasks_.push_back(std::move(task));
    (tasks_.size() <= sleeper_count_ ? sleepers_ : timekeeper_).notify_one();
}

void WorkerPool::post(std::function<void()> work) {
    struct Errand final : Task {
        explicit Errand(std::function<void()> what) : work(std::move(what)) {}
        void run() override { work(); }
        std::function<void()> work;
    };
    post(std::make_shared<Errand>(std::move(work)));
}

void WorkerPool::place(const std::shared_ptr<Job>& job, Instant when) {
    if (job->place_) agenda_.erase(*job->place_);
    job->place_ = agenda_.emplace(when, job);
    if (*job->place_ == agenda_.begin()) timekeeper_.notify_one();
}

void WorkerPool::find_timekeeper() {
    if (!has_timekeeper_ && !agenda_.empty()) sleepers_.notify_one();
}

void WorkerPool::work() {
    Lock lock(mutex_);
    while (!closing_) {
        if (!agenda_.empty() && agenda_.begin()->first <= std::chrono::steady_clock::now()) {
            run_first_job(lock);
        } else if (!tasks_.empty()) {
            std::shared_ptr<Task> task = std::move(tasks_.front());
            tasks_.pop_front();
            find_timekeeper();
            lock.unlock();
            std::exchange(task, nullptr)->run();
            lock.lock();
        } else {
            sleep(lock);
        }
    }
}

void WorkerPool::run_first_job(Lock& lock) {
    std::shared_ptr<Job> job = std::move(agenda_.extract(agenda_.begin()).mapped());
    job->place_.reset();
    job->running_ = true;
    find_timekeeper();
    lock.unlock();
    job->run();
    lock.lock();
    job->running_ = false;
    if (const auto wanted = std::exchange(job->wanted_, std::nullopt)) return place(job, *wanted);
    // This may be the last owner of a whole room, which must not be taken apart under the lock.
    lock.unlock();
    job.reset();
    lock.lock();
}

void WorkerPool::sleep(Lock& lock) {
    if (has_timekeeper_ || agenda_.empty()) {
        ++sleeper_count_;
        sleepers_.wait(lock);
        --sleeper_count_;
        return;
    }
    has_timekeeper_ = true;
    const Instant due = agenda_.begin()->first;  // A copy: the entry may go during the wait.
    timekeeper_.wait_until(lock, due);
    has_timekeeper_ = false;
}

}  // namespace fulcrum::host
