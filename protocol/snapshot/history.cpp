#include <fulcrum/protocol/snapshot/history.hpp>

#include <algorithm>
#include <utility>

namespace fulcrum::snapshot {

void History::record(const Sample& sample, std::uint32_t slack) {
    const std::int32_t advance = empty() ? baseline_window : ticks_after(sample.tick, newest_tick_);
    const std::uint32_t later = advance > 0 ? 0 : count_after(sample.tick);
    if (advance <= 0 && later < size_ && ring_[place_of(later)].tick == sample.tick) {
        ring_[place_of(later)] = sample;
        return;
    }
    // One from before samples that have expired would be taken for the last of them.
    if (advance <= 0 && later == size_ &&
        ticks_after(newest_tick_, ring_[place_of(size_ - 1)].tick) >= baseline_window) {
        return;
    }
    if (advance > 0) {
        recent_ = advance < baseline_window ? recent_ << advance : 0;
        newest_tick_ = sample.tick;
    }
    if (advance > -baseline_window) recent_ |= std::uint64_t{1} << std::max(-advance, 0);

    if (size_ == capacity_) {
        // A client has a history for every moving body, so a full one grows by little, if at all.
        constexpr std::uint32_t most_growth = 11;
        reallocate(size_ + std::clamp(size_, 1u, most_growth));
    }
    head_ = head_ + 1 == capacity_ ? 0 : head_ + 1;
    ++size_;
    for (std::uint32_t n = 0; n < later; ++n) ring_[place_of(n)] = ring_[place_of(n + 1)];
    ring_[place_of(later)] = sample;
    expire(newest_tick_ - slack);
}

std::uint32_t History::search(std::uint32_t tick) const {
    std::uint32_t later = size_;
    while (later > 0 && ticks_after(ring_[place_of(later - 1)].tick, tick) <= 0) --later;
    return later;
}

void History::expire(std::uint32_t tick) {
    while (size_ > 1 && ticks_after(tick, ring_[place_of(size_ - 2)].tick) >= baseline_window) {
        --size_;
    }
}

void History::reallocate(std::uint32_t capacity) {
    std::vector<Sample> ring(capacity);
    for (std::uint32_t n = 0; n < size_; ++n) ring[size_ - 1 - n] = ring_[place_of(n)];
    ring_ = std::move(ring);
    capacity_ = capacity;
    head_ = std::max(size_, 1u) - 1;
}

}  // namespace fulcrum::snapshot
