// What a room remembers of its bodies, once for all its clients.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include <fulcrum/protocol/snapshot/history.hpp>
#include <fulcrum/protocol/snapshot/pages.hpp>

namespace fulcrum::snapshot {

/// One page's samples within the window, and each body's last before those. The samples of a tick
/// lie together, since bodies are recorded and coded a page at a time. A body is named by its
/// place in the page.
class PageHistory {
public:
    [[nodiscard]] bool has(std::uint32_t place) const { return (members_ & bit_of(place)) != 0; }
    [[nodiscard]] const Sample& newest(std::uint32_t place) const { return newest_[place]; }
    /// The newest sample that is not later than `tick`. Null if there is none, and perhaps if the
    /// tick is out of the window. It reads no sample of the window.
    [[nodiscard]] const Sample* at(std::uint32_t place, std::uint32_t tick) const {
        const auto age = static_cast<std::uint32_t>(std::max(ticks_after(tick_, tick), 0));
        const std::uint64_t earlier = age < window ? by_age(slots_[place]) << age : 0;
        if (earlier == 0) return expired_at(place, tick);
        const auto further = static_cast<std::uint32_t>(std::countl_zero(earlier));
        return &sample_in((tick_ - age - further) % window, place);
    }
    /// The tick of the oldest sample that is later than `tick`, for which `at` finds one.
    [[nodiscard]] std::optional<std::uint32_t> change_after(std::uint32_t place,
                                                            std::uint32_t tick) const;
    /// As in `BodySample`, for a snapshot of that tick.
    [[nodiscard]] std::uint8_t behind(std::uint32_t place, std::uint32_t tick) const {
        if ((lagging_ & bit_of(place)) == 0 || tick - posed_at_[place] > UINT8_MAX) return 0;
        return static_cast<std::uint8_t>(tick - posed_at_[place]);
    }

private:
    friend class SharedHistory;
    static constexpr std::uint32_t window = baseline_window;

    /// The samples of one tick, which has the slot `tick % window`.
    struct Frame {
        BodyMask bodies = 0;
        std::uint32_t first = 0;  ///< In `ring_`.
    };

    /// From a bit for each slot to the bit 63 - n for the tick n before `tick_`.
    [[nodiscard]] std::uint64_t by_age(std::uint64_t slots) const {
        return std::rotr(slots, static_cast<int>((tick_ + 1) % window));
    }
    [[nodiscard]] const Sample* expired_at(std::uint32_t place, std::uint32_t tick) const {
        const bool is_kept = (has_expired_ & bit_of(place)) != 0;
        return is_kept && ticks_after(tick, expired_[place].tick) >= 0 ? &expired_[place] : nullptr;
    }
    [[nodiscard]] std::uint32_t wrapped(std::uint32_t n) const {
        return n - (n >= capacity_ ? capacity_ : 0);
    }
    [[nodiscard]] const Sample& sample_in(std::uint32_t slot, std::uint32_t place) const {
        const int earlier = std::popcount(frames_[slot].bodies & (bit_of(place) - 1));
        return ring_[wrapped(frames_[slot].first + static_cast<std::uint32_t>(earlier))];
    }

    void commit(std::uint32_t tick);
    void expire(std::uint32_t slot);
    void add_frame(BodyMask bodies);
    void reallocate(std::uint32_t capacity);

    std::uint32_t tick_ = 0;  ///< Of the last commit.
    bool is_active_ = false;
    std::uint32_t capacity_ = 0, size_ = 0;
    std::uint32_t oldest_ = 0;  ///< In `ring_`.
    std::vector<Sample> ring_;
    BodyMask members_ = 0, uncommitted_ = 0, has_expired_ = 0, lagging_ = 0;
    std::uint64_t used_slots_ = 0;
    std::array<std::uint64_t, page_size> slots_{};  ///< Those in which each body has a sample.
    std::array<Frame, window> frames_{};
    std::array<Sample, page_size> newest_{}, expired_{};
    std::array<std::uint32_t, page_size> posed_at_{};  ///< Of those that lag.
};

/// A room records a body on each tick that changes it.
class SharedHistory {
public:
    /// For the tick of the next `commit`. A second one for a tick replaces the first, so the body
    /// must not have been sent for it.
    void record(std::uint32_t index, const Sample& sample);
    /// A body on a slow tier is not standing still between its steps: its pose is of that tick.
    /// Empty for any other.
    void set_pose_tick(std::uint32_t index, std::optional<std::uint32_t> tick);
    void forget(std::uint32_t index);
    /// Files what was recorded, and frees what no snapshot from `tick` on can refer to.
    void commit(std::uint32_t tick);

    /// Null if the body has no sample.
    [[nodiscard]] const Sample* newest(std::uint32_t index) const {
        const std::uint32_t number = index / page_size, place = index % page_size;
        const bool has = number < pages_.size() && pages_[number] && pages_[number]->has(place);
        return has ? &pages_[number]->newest(place) : nullptr;
    }
    /// One that has had a sample.
    [[nodiscard]] const PageHistory& page(std::uint32_t number) const { return *pages_[number]; }

private:
    PageHistory& page_of(std::uint32_t index);

    std::vector<std::unique_ptr<PageHistory>> pages_;
    std::vector<PageHistory*> active_;  ///< Those with a frame, or with something to commit.
};

}  // namespace fulcrum::snapshot
