#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include <fulcrum/physics/executor.hpp>

namespace fulcrum {

struct ThreadPool::Impl {
    std::mutex mutex;
    std::condition_variable posted;
    // A vector keeps its memory, where a deque would allocate as tasks pass through it.
    std::vector<std::shared_ptr<Task>> queue;
    bool closing = false;
    std::vector<std::thread> threads;

    std::shared_ptr<Task> take() {
        std::unique_lock lock(mutex);
        posted.wait(lock, [&] { return closing || !queue.empty(); });
        if (queue.empty()) return nullptr;
        std::shared_ptr<Task> task = std::move(queue.front());
        queue.erase(queue.begin());
        return task;
    }
};

ThreadPool::ThreadPool(unsigned threads) : impl_(std::make_unique<Impl>()) {
    for (unsigned i = 0; i < threads; ++i) {
        impl_->threads.emplace_back([impl = impl_.get()] {
            while (const std::shared_ptr<Task> task = impl->take()) task->run();
        });
    }
}

ThreadPool::~ThreadPool() {
    {
        const std::scoped_lock lock(impl_->mutex);
        impl_->closing = true;
    }
    impl_->posted.notify_all();
    for (std::thread& thread : impl_->threads) thread.join();
}

unsigned ThreadPool::helper_count() const {
    return static_cast<unsigned>(impl_->threads.size());
}

void ThreadPool::post(std::shared_ptr<Task> task) {
    {
        const std::scoped_lock lock(impl_->mutex);
        impl_->queue.push_back(std::move(task));
    }
    impl_->posted.notify_one();
}

}  // namespace fulcrum
