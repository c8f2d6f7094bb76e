#include <fulcrum/protocol/snapshot/shared_history.hpp>

#include <algorithm>
#include <utility>

namespace fulcrum::snapshot {
namespace {

std::uint32_t count_of(BodyMask bodies) {
    return static_cast<std::uint32_t>(std::popcount(bodies));
}

}  // namespace

std::optional<std::uint32_t> PageHistory::change_after(std::uint32_t place,
                                                       std::uint32_t tick) const {
    const std::int32_t age = std::min(ticks_after(tick_, tick), baseline_window);
    if (age <= 0) return std::nullopt;
    const std::uint64_t later = by_age(slots_[place]) >> (baseline_window - age);
    if (later == 0) return std::nullopt;
    return tick_ - static_cast<std::uint32_t>(age - 1 - std::countr_zero(later));
}

void PageHistory::commit(std::uint32_t tick) {
    while (used_slots_ != 0) {
        const auto age = static_cast<std::uint32_t>(63 - std::countr_zero(by_age(used_slots_)));
        if (tick - (tick_ - age) < window) break;
        expire((tick_ - age) % window);
    }
    tick_ = tick;
    if (const BodyMask bodies = std::exchange(uncommitted_, 0); bodies != 0) add_frame(bodies);
    if (size_ < capacity_ / 4 || (size_ == 0 && capacity_ > 0)) reallocate(2 * size_);
}

void PageHistory::expire(std::uint32_t slot) {
    const std::uint64_t bit = std::uint64_t{1} << slot;
    const BodyMask bodies = frames_[slot].bodies;
    // No tick of the window can need the sample of a body that changed again on the next.
    const BodyMask kept = bodies & ~frames_[(slot + 1) % window].bodies;
    has_expired_ &= ~bodies;
    for_each_body(0, kept, [&](std::uint32_t place) {
        if ((slots_[place] & bit) == 0) return;
        expired_[place] = sample_in(slot, place);
        has_expired_ |= bit_of(place);
    });
    for (std::uint64_t& slots : slots_) slots &= ~bit;
    used_slots_ &= ~bit;
    frames_[slot] = {};
    oldest_ = wrapped(oldest_ + count_of(bodies));
    size_ -= count_of(bodies);
}

void PageHistory::add_frame(BodyMask bodies) {
    const std::uint32_t slot = tick_ % window;
    const std::uint64_t bit = std::uint64_t{1} << slot;
    Frame& frame = frames_[slot];
    // In a pause the tick has a frame already. It is the last in the ring, and is written again.
    size_ -= count_of(frame.bodies);
    bodies |= frame.bodies & members_;
    if (const std::uint32_t needed = size_ + count_of(bodies); needed > capacity_) {
        reallocate(std::min(needed + needed / 2, window * page_size));
    }
    frame = {bodies, wrapped(oldest_ + size_)};
    used_slots_ |= bit;
    size_ += count_of(bodies);
    std::uint32_t next = frame.first;
    for_each_body(0, bodies, [&](std::uint32_t place) {
        ring_[next] = newest_[place];
        slots_[place] |= bit;
        next = wrapped(next + 1);
    });
}

void PageHistory::reallocate(std::uint32_t capacity) {
    std::vector<Sample> ring(capacity);
    for (std::uint32_t n = 0; n < size_; ++n) ring[n] = ring_[wrapped(oldest_ + n)];
    for (Frame& frame : frames_) {
        if (frame.bodies != 0) frame.first = wrapped(frame.first + capacity_ - oldest_);
    }
    ring_ = std::move(ring);
    capacity_ = capacity;
    oldest_ = 0;
}

PageHistory& SharedHistory::page_of(std::uint32_t index) {
    const std::uint32_t number = index / page_size;
    if (number >= pages_.size()) pages_.resize(number + 1);
    if (!pages_[number]) pages_[number] = std::make_unique<PageHistory>();
    return *pages_[number];
}

void SharedHistory::record(std::uint32_t index, const Sample& sample) {
    PageHistory& history = page_of(index);
    if (!std::exchange(history.is_active_, true)) active_.push_back(&history);
    history.newest_[index % page_size] = sample;
    history.members_ |= bit_of(index);
    history.uncommitted_ |= bit_of(index);
}

void SharedHistory::set_pose_tick(std::uint32_t index, std::optional<std::uint32_t> tick) {
    PageHistory& history = page_of(index);
    history.lagging_ = (history.lagging_ & ~bit_of(index)) | (tick ? bit_of(index) : 0);
    if (tick) history.posed_at_[index % page_size] = *tick;
}

void SharedHistory::forget(std::uint32_t index) {
    PageHistory& history = page_of(index);
    for (BodyMask* mask :
         {&history.members_, &history.uncommitted_, &history.has_expired_, &history.lagging_}) {
        *mask &= ~bit_of(index);
    }
    history.slots_[index % page_size] = 0;
}

void SharedHistory::commit(std::uint32_t tick) {
    std::erase_if(active_, [&](PageHistory* history) {
        history->commit(tick);
        history->is_active_ = history->used_slots_ != 0;
        return !history->is_active_;
    });
}

}  // namespace fulcrum::snapshot
