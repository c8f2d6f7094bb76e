#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace fulcrum::replication {

/// A queue that keeps to the same few lines of the cache, where a deque wanders through the heap.
template <class T>
class Fifo {
public:
    [[nodiscard]] std::span<T> items() { return std::span(items_).subspan(head_); }
    [[nodiscard]] std::span<const T> items() const { return std::span(items_).subspan(head_); }
    [[nodiscard]] std::size_t size() const { return items_.size() - head_; }

    void push(std::span<const T> more) {
        // No more are moved than have been popped, so each costs a constant on average.
        if (head_ >= size()) {
            items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(head_));
            head_ = 0;
        }
        items_.insert(items_.end(), more.begin(), more.end());
    }
    void pop(std::size_t count) { head_ += count; }

private:
    std::vector<T> items_;
    std::size_t head_ = 0;
};

}  // namespace fulcrum::replication
