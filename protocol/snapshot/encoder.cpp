#include <fulcrum/protocol/snapshot/encoder.hpp>

#include <algorithm>
#include <bit>

#include "protocol/snapshot/priors.hpp"

namespace fulcrum::snapshot {
namespace {

/// Bytes at most. No symbol takes more than `probability_bits`.
constexpr std::size_t step_size = 5, skip_size = 3, end_size = 2 + RangeEncoder::final_bytes;
constexpr std::uint32_t window = baseline_window;

/// Counting leading zeros is slow on some processors.
constexpr auto step_lengths = [] {
    std::array<std::uint8_t, page_size> lengths{};
    for (std::uint32_t step = 0; step < page_size; ++step) {
        lengths[step] = static_cast<std::uint8_t>(bit_length(step >> 1));
    }
    return lengths;
}();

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

PackedEncoder::PackedEncoder(CodeCache& codes, std::uint32_t settled_tick,
                             std::vector<std::byte>& buffer, std::size_t capacity)
    : codes_(codes),
      capacity_(capacity),
      age_(std::clamp(codes.tick() - settled_tick, 1u, window - 1)),
      gap_(usual_gap(age_)),
      unsettled_(codes.tick() - settled_tick < window ? 0 : ~std::uint64_t{0}),
      coder_(buffer, capacity) {
    coder_.bits(age_bits, age_);
}

BodyMask PackedEncoder::add(DeliveryPage& page, BodyMask bodies) {
    const std::uint32_t tick = codes_.tick();
    const std::uint64_t lost = page.lost.ages_at(tick) | unsettled_;
    const std::span<DeliveryGroup> groups = std::span(groups_).first(gather(page, bodies));

    // NOLINTNEXTLINE(*-member-init): it is filled as far as it is used, as is `codes`.
    std::array<std::uint32_t, page_size> spans;
    Codes codes{};
    for (std::size_t n = 0; n < groups.size();) {
        const std::uint64_t skipped = skipped_;
        const HeldBaselines held = choose_baselines(groups[n], lost);
        if (skipped != skipped_ && n > 0) {
            // The tick that the client will now skip may have been another group's baseline.
            n = 0;
            continue;
        }
        const PageCodes* found = &codes_.find(page.number(), groups[n].bodies, held);
        for_each_body(0, groups[n].bodies, [&](std::uint32_t place) {
            codes[place] = found;
            __builtin_prefetch(&(*found)[place]);
        });
        const bool is_full = held.wide_gap() != 0 && !held.is_adjacent();
        spans[n++] = is_full ? held.age() + held.wide_gap() + spare_ticks : window;
    }

    const BodyMask left = write(page.number(), bodies, codes);
    for (std::size_t n = 0; n < groups.size(); ++n) {
        DeliveryGroup& group = groups[n];
        group.bodies &= ~left;
        group.sent.append(tick);
        group.sent.truncate(spans[n]);
        // A rest is a baseline only while every later state is on record.
        if (spans[n] < window || tick - group.rested_until > window) {
            group.rested_until = tick - window;
        }
    }
    page.regroup(groups);
    page.doubtful &= ~bodies | left;
    is_empty_ = is_empty_ && left == bodies;
    return left;
}

std::size_t PackedEncoder::gather(const DeliveryPage& page, BodyMask bodies) {
    const std::uint32_t tick = codes_.tick();
    std::size_t count = 0;
    BodyMask never_sent = bodies;
    for (const DeliveryGroup& group : page.groups()) {
        const BodyMask part = group.bodies & bodies;
        if (part == 0) continue;
        never_sent &= ~part;
        if (tick - group.sent.newest() < rest_ticks) {
            groups_[count++] = {part, group.sent, group.rested_until};
            continue;
        }
        for_each_body(page.number(), part, [&](std::uint32_t index) {
            const bool is_held = (page.doubtful & bit_of(index)) == 0;
            groups_[count++] = {bit_of(index), group.sent,
                                is_held ? end_of_rest(index, group.sent.newest()) : tick - window};
        });
    }
    if (never_sent != 0) groups_[count++] = {never_sent, {}, tick - window};
    return count;
}

std::uint32_t PackedEncoder::end_of_rest(std::uint32_t index, std::uint32_t last_sent) const {
    // Ticks that are half their range apart can no longer be put in order.
    constexpr std::uint32_t longest_rest = 1u << 30;
    const std::uint32_t tick = codes_.tick();
    const History& history = codes_.history(index);
    if (tick - last_sent > longest_rest || history.at(last_sent) == nullptr) return tick - window;
    const Sample* next = history.first_after(last_sent);
    return (next != nullptr ? next->tick : tick) - 1;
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

// This loop is most of what a client costs.
[[gnu::noinline]] BodyMask PackedEncoder::write(std::uint32_t page, BodyMask bodies,
                                                const Codes& codes) {
    if (capacity_ < step_size + end_size) return bodies;
    const std::size_t limit = capacity_ - step_size - end_size;
    // Copies, since a byte that is stored could be any member's.
    RangeEncoder coder = coder_;
    StepContext steps = steps_;
    std::uint32_t last = index_ - page * page_size;

    for (; bodies != 0; bodies &= bodies - 1) {
        const auto place = static_cast<std::uint32_t>(std::countr_zero(bodies));
        const BodyCode& code = (*codes[place])[place];
        if (coder.size() + code.size > limit) break;

        const std::uint32_t step = ((place - last - 1) & max_body_index) + 1;
        const std::uint32_t length = step < page_size ? step_lengths[step] : bit_length(step >> 1);
        coder.symbol(odds_after(steps), first_step_symbol + length);
        steps.advance(length);
        last = place;
        if (code.earlier_parts == 0) [[likely]] {
            coder.bits(length + code.raw_count,
                       (step ^ 1u << length) | std::uint64_t{code.raw} << length);
        } else {
            coder.bits(length, step ^ 1u << length);
            coder_ = coder;
            write_earlier_parts(code);
            coder = coder_;
            coder.bits(code.raw_count, code.raw);
        }
        coder.interval(code.interval);
    }
    coder_ = coder;
    steps_ = steps;
    index_ = last + page * page_size;
    return bodies;
}

[[gnu::noinline]] void PackedEncoder::write_earlier_parts(const BodyCode& code) {
    for (const BodyCode& part : codes_.earlier_parts(code)) {
        if (part.interval.width != 0) coder_.interval(part.interval);
        coder_.bits(part.raw_count, part.raw);
    }
}

std::span<const std::byte> PackedEncoder::finish() {
    if (is_empty_) return {};
    coder_.symbol(odds_after(steps_), end_symbol);
    coder_.renormalise();
    return coder_.finish();
}

}  // namespace fulcrum::snapshot
