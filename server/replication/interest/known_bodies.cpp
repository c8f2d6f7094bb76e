#include "replication/interest/known_bodies.hpp"

#include <algorithm>
#include <utility>

namespace fulcrum::replication {

KnownBodies::Slot KnownBodies::insert(std::uint32_t index, std::uint32_t generation) {
    if (2 * (size() + 1) > buckets_.size()) {
        buckets_.assign(std::max<std::size_t>(2 * buckets_.size(), 16), none);
        for (Slot slot = 0; slot < slots(); ++slot) {
            if (slots_[slot].generation != 0) buckets_[bucket_of(slots_[slot].index)] = slot;
        }
    }
    if (free_.empty()) {
        // This is most of what a client costs, so it grows by less than a vector's usual doubling.
        if (slots_.size() == slots_.capacity()) slots_.reserve(slots_.size() * 5 / 4 + 16);
        free_.push_back(slots());
        slots_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    slots_[slot].index = index;
    slots_[slot].generation = generation;
    buckets_[bucket_of(index)] = slot;
    return slot;
}

void KnownBodies::erase(Slot slot) {
    const std::size_t gap = bucket_of(slots_[slot].index);
    buckets_[gap] = none;
    // A search stops at a gap, so the rest of the run is placed afresh.
    for (std::size_t bucket = next(gap); buckets_[bucket] != none; bucket = next(bucket)) {
        const Slot moved = std::exchange(buckets_[bucket], none);
        buckets_[bucket_of(slots_[moved].index)] = moved;
    }
    slots_[slot] = {.listed = slots_[slot].listed};
    free_.push_back(slot);
}

}  // namespace fulcrum::replication
