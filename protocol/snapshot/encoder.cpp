#include <fulcrum/protocol/snapshot/encoder.hpp>

#include <algorithm>
#include <bit>
#include <utility>

#include <fulcrum/protocol/snapshot/bit_instructions.hpp>

#include "protocol/snapshot/priors.hpp"

namespace fulcrum::snapshot {
namespace {

/// Bytes at most. No symbol takes more than `probability_bits`.
constexpr std::size_t step_size = 5, skip_size = 3, end_size = 2 + RangeEncoder::final_bytes;
constexpr std::uint32_t window = baseline_window;

/// The first of `ages` from `least` on, or `window` and more if there is none.
std::uint32_t first_from(std::uint64_t ages, std::uint32_t least) {
    if (least >= window) return window;
    return least + static_cast<std::uint32_t>(std::countr_zero(ages >> least));
}

bool has_age(std::uint64_t ages, std::uint32_t age) {
    return age < window && (ages >> age & 1) != 0;
}

/// Ticks of a group's record that are kept beyond its oldest baseline, in case acknowledgements
/// slow down or are lost. The fewer are kept, the sooner groups become alike and merge.
constexpr std::uint32_t spare_ticks = 6;

}  // namespace

PackedEncoder::PackedEncoder(CodeCache& codes, std::uint32_t settled_tick, Memory& memory,
                             std::size_t capacity)
    : codes_(codes),
      capacity_(std::min<std::size_t>(capacity, BodyCode::in_parts)),
      age_(std::clamp(codes.tick() - settled_tick, 1u, window - 1)),
      gap_(usual_gap(age_)),
      unsettled_(codes.tick() - settled_tick < window ? 0 : ~std::uint64_t{0}),
      coder_(memory.bytes, capacity),
      groups_(memory.groups) {
    coder_.bits(age_bits, age_);
}

BodyMask PackedEncoder::add(DeliveryPage& page, BodyMask bodies) {
    page.join_rested(codes_.history().page(page.number()), codes_.tick());
    return with_bit_instructions([&] { return add_page(page, bodies); });
}

BodyMask PackedEncoder::add_page(DeliveryPage& page, BodyMask bodies) {
    const std::uint32_t tick = codes_.tick();
    const std::uint64_t lost = page.lost.ages_at(tick) | unsettled_;
    const std::size_t count = gather(page, bodies);

    std::array<std::uint32_t, page_size> spans;  // NOLINT(*-member-init): filled as far as used
    Codes codes;                                 // NOLINT(*-member-init): likewise
    for (std::size_t n = 0; n < count;) {
        const std::uint64_t skipped = skipped_;
        const HeldBaselines held = choose_baselines(groups_[n], lost);
        if (skipped != skipped_ && n > 0) {
            // The tick that the client will now skip may have been another group's baseline.
            n = 0;
            continue;
        }
        const PageCodes& found = codes_.find(page.number(), groups_[n].bodies, held);
        for_each_body(0, groups_[n].bodies, [&](std::uint32_t place) {
            __builtin_prefetch(codes[place] = &found[place]);
        });
        const bool is_full = held.wide_gap() != 0 && !held.is_adjacent();
        spans[n++] = is_full ? held.age() + held.wide_gap() + spare_ticks : window;
    }

    const BodyMask left = write(page.number(), bodies, codes);
    std::size_t end = count;
    for (std::size_t n = 0; n < count; ++n) {
        DeliveryGroup& group = groups_[n];
        if ((group.bodies & left) != 0 && !group.sent.empty()) {
            groups_[end++] = {group.bodies & left, group.sent, group.rested_until};
        }
        group.bodies &= ~left;
        group.sent.append(tick);
        group.sent.truncate(spans[n]);
        // A rest is a baseline only while every later state is on record.
        if (spans[n] < window || tick - group.rested_until > window) {
            group.rested_until = tick - window;
        }
    }
    page.put(std::span(groups_).first(end));
    page.doubtful &= ~bodies | left;
    is_empty_ = is_empty_ && left == bodies;
    return left;
}

std::size_t PackedEncoder::gather(DeliveryPage& page, BodyMask bodies) {
    const std::uint32_t tick = codes_.tick();
    const std::size_t taken = page.take(bodies, groups_.data());
    std::size_t count = taken;
    BodyMask never_sent = bodies;
    for (std::size_t n = 0; n < taken; ++n) {
        const DeliveryGroup group = groups_[n];
        never_sent &= ~group.bodies;
        if (tick - group.sent.newest() < rest_ticks) [[likely]] {
            continue;
        }
        const PageHistory& history = codes_.history().page(page.number());
        bool is_first = true;
        for_each_body(0, group.bodies, [&](std::uint32_t place) {
            const bool is_held = (page.doubtful & bit_of(place)) == 0;
            groups_[std::exchange(is_first, false) ? n : count++] = {
                bit_of(place), group.sent,
                is_held ? end_of_rest(history, place, group.sent.newest()) : tick - window};
        });
    }
    if (never_sent != 0) groups_[count++] = {never_sent, {}, tick - window};
    return count;
}

std::uint32_t PackedEncoder::end_of_rest(const PageHistory& history, std::uint32_t place,
                                         std::uint32_t last_sent) const {
    const std::uint32_t tick = codes_.tick();
    if (tick - last_sent > longest_rest || !history.at(place, last_sent)) return tick - window;
    return history.change_after(place, last_sent).value_or(tick) - 1;
}

HeldBaselines PackedEncoder::choose_baselines(const DeliveryGroup& group, std::uint64_t lost) {
    const std::uint64_t sent = group.sent.ages_at(codes_.tick());
    for (;;) {
        // These are the samples that the client will find.
        const std::uint64_t usable = sent & ~skipped_;
        const std::uint32_t newer = first_from(usable, age_);
        if (newer >= window) {
            const std::uint32_t rest_age = codes_.tick() - group.rested_until;
            const bool rested = rest_age < window && sent >> rest_age == 0;
            return HeldBaselines(rested ? std::max(rest_age, age_) : 0);
        }
        std::uint32_t older = first_from(usable, newer + gap_);
        const bool is_adjacent = older >= window;
        if (is_adjacent) older = first_from(usable, newer + 1);

        const std::uint32_t missing = has_age(lost, newer) ? newer : older;
        if (!has_age(lost, missing)) [[likely]] {
            if (older >= window) return HeldBaselines(newer);
            if (is_adjacent) return HeldBaselines::adjacent(newer, older - newer);
            const std::uint32_t wide = first_from(usable, newer + wide_gap_factor * gap_);
            const bool has_wide = wide < window && !has_age(lost, wide);
            return HeldBaselines(newer, older - newer, has_wide ? wide - newer : 0);
        }
        if (coder_.size() + skip_size + end_size > capacity_) return {};
        coder_.symbol(odds_after(steps_), skip_symbol);
        coder_.renormalise();
        coder_.bits(age_bits, missing);
        skipped_ |= std::uint64_t{1} << missing;
    }
}

BodyMask PackedEncoder::write(std::uint32_t page, BodyMask bodies, const Codes& codes) {
    while (bodies != 0) {
        const auto place = static_cast<std::uint32_t>(std::countr_zero(bodies));
        if (!write_body(page * page_size + place, *codes[place])) break;
        bodies = write_run(bodies & (bodies - 1), codes);
    }
    return bodies;
}

bool PackedEncoder::write_body(std::uint32_t index, const BodyCode& code) {
    const std::span<const BodyCode> parts = codes_.parts_of(code);
    std::size_t size = coder_.size() + step_size + end_size;
    for (const BodyCode& part : parts) size += part.size;
    if (size > capacity_) return false;

    const std::uint32_t step = ((index - std::exchange(index_, index) - 1) & max_body_index) + 1;
    const std::uint32_t length = bit_length(step >> 1);
    coder_.symbol(odds_after(steps_), first_step_symbol + length);
    coder_.bits(length, step ^ 1u << length);
    steps_.advance(length);
    for (const BodyCode& part : parts) {
        if (part.interval.width != 0) coder_.interval(part.interval);
        coder_.bits(part.raw_count, part.raw);
    }
    return true;
}

// This loop is most of what a client costs.
BodyMask PackedEncoder::write_run(BodyMask bodies, const Codes& codes) {
    // Copies, since a byte that is stored could be any member's.
    RangeEncoder coder = coder_;
    StepContext steps = steps_;
    std::uint32_t last = index_ % page_size;
    const std::ptrdiff_t least_gap = coder.gap_at(capacity_ - step_size - end_size);

    for (; bodies != 0; bodies &= bodies - 1) {
        const auto place = static_cast<std::uint32_t>(std::countr_zero(bodies));
        const BodyCode& code = *codes[place];
        if (coder.gap() - code.size < least_gap) break;

        const std::uint32_t step = place - std::exchange(last, place);
        const auto length = static_cast<std::uint32_t>(31 - std::countl_zero(step | 1));
        coder.symbol(odds_after(steps), first_step_symbol + length);
        steps.advance(length);
        coder.bits(length + code.raw_count,
                   (step ^ 1u << length) | std::uint64_t{code.raw} << length);
        coder.interval(code.interval);
    }
    coder_ = coder;
    steps_ = steps;
    index_ += last - index_ % page_size;
    return bodies;
}

std::span<const std::byte> PackedEncoder::finish() {
    if (is_empty_) return {};
    coder_.symbol(odds_after(steps_), end_symbol);
    coder_.renormalise();
    return coder_.finish();
}

}  // namespace fulcrum::snapshot
