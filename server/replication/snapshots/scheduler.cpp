#include "replication/snapshots/scheduler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include <fulcrum/protocol/snapshot/bit_instructions.hpp>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

using Page = PendingStates::Page;

/// Rank 0 goes in every snapshot. Each further one is half as urgent as the one before.
constexpr int rank_count = 8, last_rank = rank_count - 1;
/// At this every rank has twice the period of the one before, and the first goes on every turn.
constexpr int max_thinning = last_rank - 1;

using RankCounts = std::array<int, rank_count>;

unsigned rank_of(const Entry& entry, const DVec3& focus, PlayerId player) {
    constexpr float half_distance = 10;  // m at which urgency has halved
    constexpr float double_speed = 4;    // m/s at which it has doubled
    constexpr float max_motion = 4, max_remoteness = 16;
    if (entry.owner == player) return 0;
    const auto distance = static_cast<float>(length(entry.position - focus));
    // A body that has come to rest is wrong until this one state arrives, and then costs nothing.
    const float motion = entry.asleep ? 2 : std::min(max_motion, 1 + entry.pace / double_speed);
    const float slowness =
        std::min(max_remoteness, 1 + distance / half_distance) * max_motion / motion;
    // 1 + log2(slowness), rounded to the nearest.
    return static_cast<unsigned>(
        std::bit_width(static_cast<unsigned>(slowness * std::numbers::sqrt2_v<float>)));
}

BodyMask with_rank(const Page& page, int rank) {
    BodyMask bodies = ~BodyMask{0};
    for (std::size_t bit = 0; bit < page.rank_bits.size(); ++bit) {
        bodies &= (rank >> bit & 1) != 0 ? page.rank_bits[bit] : ~page.rank_bits[bit];
    }
    return bodies;
}

/// Compares every body's rank at once, from the lowest bit up.
BodyMask up_to_rank(const Page& page, int rank) {
    BodyMask bodies = ~BodyMask{0};
    for (std::size_t bit = 0; bit < page.rank_bits.size(); ++bit) {
        const BodyMask lower = ~page.rank_bits[bit];
        bodies = (rank >> bit & 1) != 0 ? bodies | lower : bodies & lower;
    }
    return bodies;
}

/// Bodies in a snapshot, on average, if the last rank's period is doubled `thinning` times.
float load_at(const RankCounts& counts, int thinning) {
    float load = 0;
    for (int rank = 0; rank < rank_count; ++rank) {
        const int doublings = std::max(thinning + rank - last_rank, 0);
        load += static_cast<float>(counts[static_cast<std::size_t>(rank)]) /
                static_cast<float>(1 << doublings);
    }
    return load;
}

/// Its fraction is the share of pages that take the next whole number.
float thinning_for(const RankCounts& counts, float capacity) {
    float load = load_at(counts, 0);
    if (load <= capacity) return 0;
    for (int thinning = 0; thinning < max_thinning; ++thinning) {
        const float before = std::exchange(load, load_at(counts, thinning + 1));
        if (load <= capacity) {
            return static_cast<float>(thinning) + (before - capacity) / (before - load);
        }
    }
    return max_thinning;
}

[[gnu::always_inline]] inline RankCounts count_unsent(std::span<const Page> pages) {
    RankCounts counts{};
    for (const Page& page : pages) {
        for (int rank = 0; rank < rank_count && page.unsent != 0; ++rank) {
            counts[static_cast<std::size_t>(rank)] +=
                std::popcount(page.unsent & with_rank(page, rank));
        }
    }
    return counts;
}

[[gnu::always_inline]] inline float count_bodies(std::span<const Page> pages,
                                                 BodyMask Page::* mask) {
    int count = 0;
    for (const Page& page : pages) count += page.*mask != 0 ? std::popcount(page.*mask) : 0;
    return static_cast<float>(count);
}

/// Of the turns after `from`, up to and with `to`.
void mark_due(std::span<Page> pages, std::uint32_t from, std::uint32_t to, float thinning) {
    for (Page& page : pages) {
        // Both multipliers spread any run of pages evenly: over the turns of each period, and
        // over the fractions from 0 to 1.
        const std::uint32_t phase = page.number() * 37;
        const float dither = static_cast<float>(page.number() * 0x9e3779b9u >> 16) * 0x1p-16f;
        // The longest period that has come round is 2 to this power.
        const int doublings = static_cast<int>(std::bit_width((from + phase) ^ (to + phase))) - 1;
        const int rank = doublings + last_rank - static_cast<int>(thinning + dither);
        page.due |= page.unsent & up_to_rank(page, std::min(rank, last_rank));
    }
}

}  // namespace

Scheduler::Scheduler(const Ledger& ledger, const Interest& interest)
    : ledger_(ledger), interest_(interest) {}

[[gnu::always_inline]] inline void Scheduler::rank(Page& page) const {
    const BodyMask unranked = page.unsent & ~page.ranked;
    std::array<BodyMask, 3> bits = page.rank_bits;
    for (BodyMask& plane : bits) plane &= ~unranked;
    snapshot::for_each_body(page.number(), unranked, [&](std::uint32_t index) {
        const BodyMask rank = rank_of(ledger_[index], interest_.focus(), interest_.player());
        for (std::size_t bit = 0; bit < bits.size(); ++bit) {
            bits[bit] |= (rank >> bit & 1) << index % snapshot::page_size;
        }
    });
    page.rank_bits = bits;
    page.ranked |= unranked;
}

[[gnu::always_inline]] inline void Scheduler::advance(std::span<Page> pages, std::uint32_t turn,
                                                      Capacity capacity) {
    // A congested link misses turns. More than a few means that they are now counted otherwise.
    constexpr std::uint32_t most_missed = 16;
    const std::uint32_t missed = turn - last_turn_ - 1;
    const std::uint32_t turns = 1 + (missed < most_missed ? missed : 0);

    // Bodies that are left over go in no order of urgency, so room is made to clear them. And a
    // page whose turn fell in a brief dip would wait twice as long, so the capacity is smoothed.
    constexpr float clearing_turns = 16, least_share = 0.5f, smoothing = 0.125f;
    float backlog = count_bodies(pages, &Page::due);
    const float spare =
        std::max(capacity.sustained - backlog / clearing_turns, least_share * capacity.sustained);
    capacity_ += smoothing * (spare / static_cast<float>(turns) - capacity_);
    const float thinning = thinning_for(count_unsent(pages), capacity_);

    const bool is_scarce = own_turn_ ? thinning > max_thinning - 1 : thinning >= max_thinning;
    if (!is_scarce) {
        own_turn_.reset();
        return mark_due(pages, turn - turns, turn, thinning);
    }
    if (!own_turn_) own_turn_ = turn - 1;
    constexpr int most_turns = 8;
    for (int n = 0; n < most_turns && backlog < capacity.now; ++n) {
        const std::uint32_t from = (*own_turn_)++;
        mark_due(pages, from, *own_turn_, max_thinning);
        backlog = count_bodies(pages, &Page::due);
    }
}

[[gnu::always_inline]] inline void Scheduler::take_turn(std::span<Page> pages, std::uint32_t turn,
                                                        Capacity capacity) {
    // A burst may use what has been saved up.
    const float room = is_thinning_ ? capacity.sustained : capacity.now;
    const bool was_thinning =
        std::exchange(is_thinning_, count_bodies(pages, &Page::unsent) > room);
    if (!was_thinning) capacity_ = capacity.sustained;
    for (Page& page : pages) {
        if (!is_thinning_) {
            page.due = page.unsent;
            continue;
        }
        if (!was_thinning || (page.number() + turn) % ranking_turns == 0) page.ranked = 0;
        if ((page.unsent & ~page.ranked) != 0) rank(page);
    }
    if (is_thinning_) advance(pages, turn, capacity);
    last_turn_ = turn;
}

void Scheduler::list_due(std::span<Page> pages, std::vector<Choice>& chosen) {
    chosen.clear();
    const auto own_bodies = [&](const Page& page) {
        return is_thinning_ ? page.unsent & with_rank(page, 0) : 0;
    };
    for (Page& page : is_thinning_ ? pages : std::span<Page>()) {
        if (const BodyMask own = own_bodies(page); own != 0) chosen.push_back({&page, own});
    }
    const auto take = [&](Page& page, BodyMask among) {
        const BodyMask bodies = page.due & among & ~own_bodies(page);
        if (bodies != 0) chosen.push_back({&page, bodies});
    };
    const std::uint32_t first_page = resume_at_ / snapshot::page_size;
    const BodyMask earlier = snapshot::bit_of(std::exchange(resume_at_, 0)) - 1;
    const auto middle = std::ranges::lower_bound(pages, first_page, {}, &Page::number);
    for (Page& page : std::span(middle, pages.end())) {
        take(page, page.number() == first_page ? ~earlier : ~BodyMask{0});
    }
    for (Page& page : std::span(pages.begin(), middle)) take(page, ~BodyMask{0});
    if (middle != pages.end() && middle->number() == first_page) take(*middle, earlier);
}

void Scheduler::choose(PendingStates& states, std::uint32_t turn, Capacity capacity,
                       std::vector<Choice>& chosen) {
    snapshot::with_bit_instructions([&] { take_turn(states.pages(), turn, capacity); });
    list_due(states.pages(), chosen);
}

}  // namespace fulcrum::replication
