#pragma once

#include <cstdint>
#include <vector>

#include <fulcrum/protocol/snapshot/history.hpp>

namespace fulcrum::replication {

/// What the server keeps for one client about one body in its interest.
struct Known {
    snapshot::Deliveries deliveries;
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< 0 in a free slot.
    std::uint32_t current_at = 0;  ///< The newest tick for which the client surely has the state.
    std::uint32_t sent_at = 0;     ///< The tick of the last round in which it went out.
    float priority = 0;            ///< Grows while it waits to be sent.
    bool spawned = false;          ///< The client has been told of it.
    bool awaits_spawn = false;
    bool listed = false;  ///< The slot is on the list of those that may be out of date.
    bool exact = false;   ///< It goes at full precision.
};

/// A client's bodies by index, in memory that follows their number and not the world's. A body
/// keeps its slot, so that lists and acknowledgements reach it without a search.
class KnownBodies {
public:
    using Slot = std::uint32_t;
    static constexpr Slot none = ~Slot{0};

    [[nodiscard]] Slot find(std::uint32_t index) const {
        return buckets_.empty() ? none : buckets_[bucket_of(index)];
    }
    /// The index must not be there yet.
    Slot insert(std::uint32_t index, std::uint32_t generation);
    void erase(Slot slot);

    Known& operator[](Slot slot) { return slots_[slot]; }
    const Known& operator[](Slot slot) const { return slots_[slot]; }
    /// Free ones too.
    [[nodiscard]] Slot slots() const { return static_cast<Slot>(slots_.size()); }
    [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }

private:
    /// Fibonacci hashing, which spreads runs of indices evenly.
    [[nodiscard]] std::size_t home(std::uint32_t index) const {
        return std::uint64_t{index * 0x9e3779b9u} * buckets_.size() >> 32;
    }
    [[nodiscard]] std::size_t next(std::size_t bucket) const {
        return (bucket + 1) & (buckets_.size() - 1);
    }
    /// The one that holds the index, or the empty one that would.
    [[nodiscard]] std::size_t bucket_of(std::uint32_t index) const {
        std::size_t bucket = home(index);
        while (buckets_[bucket] != none && slots_[buckets_[bucket]].index != index) {
            bucket = next(bucket);
        }
        return bucket;
    }

    std::vector<Known> slots_;
    std::vector<Slot> free_;
    std::vector<Slot> buckets_;  ///< A power of two of them, at most half in use.
};

}  // namespace fulcrum::replication
