#include <fulcrum/protocol/snapshot/code_cache.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fulcrum/protocol/snapshot/bit_instructions.hpp>

#include "protocol/snapshot/syntax.hpp"

namespace fulcrum::snapshot {
namespace {

/// Grows with the bits that a residual takes: 2 to their power, roughly. Costs multiply.
std::uint32_t cost(std::int32_t error) {
    return std::min(magnitude(error), 1000u) + 1;
}

/// The least of these keys is the cheapest choice, with no branch. Of equals it is the earliest.
constexpr std::uint32_t key(std::uint32_t cost, std::uint32_t choice) {
    return cost << 2 | choice;
}

Travel choose_travel(const QuantisedPose& base, const TravelForecast& forecast,
                     const QuantisedPose& pose) {
    if (same(pose.position, base.position)) return Travel::unchanged;
    const auto miss = [&](std::size_t axis, const Steps3& move) {
        const std::int32_t moved = wrapping_sub(pose.position[axis], base.position[axis]);
        return cost(wrapping_sub(moved, move[axis]));
    };
    const auto& [linear, ballistic] = forecast;
    const std::uint32_t vertical =
        std::min({key(miss(up, {}), 0), key(miss(up, linear), 1), key(miss(up, ballistic), 2)}) & 3;
    const bool across = miss(0, linear) * miss(2, linear) <= 4 * miss(0, {}) * miss(2, {});
    return static_cast<Travel>(1 + vertical + 3 * static_cast<std::uint32_t>(across));
}

Turn choose_turn(const QuantisedPose& base, const TurnForecast& forecast,
                 const QuantisedRotation& rotation, bool two_baselines) {
    if (rotation == base.rotation) return Turn::unchanged;
    if (!two_baselines) return Turn::held;
    const auto miss = [&](const Steps4& q) {
        const Steps3 expected = smallest_three(q, rotation.largest & 3u);
        return cost(rotation.smallest[0] - expected[0]) * cost(rotation.smallest[1] - expected[1]) *
               cost(rotation.smallest[2] - expected[2]);
    };
    return 4 * miss(forecast.held) < miss(forecast.spinning) ? Turn::held : Turn::spinning;
}

/// Whether the height lies on the parabola through the baselines, but for rounding.
bool in_flight(const Reference& from, const QuantisedPose& pose, std::int32_t gravity) {
    const auto [a, s] = from.spacing;
    const std::int32_t before = wrapping_sub(from.base->position[up], from.older->position[up]);
    const std::int32_t after = wrapping_sub(pose.position[up], from.base->position[up]);
    const std::int64_t miss = 512 * (std::int64_t{after} * s - std::int64_t{before} * a) -
                              std::int64_t{gravity} * a * s * (a + s);
    return std::abs(miss) <= 512 * (a + s) && !same(from.base->position, from.older->position);
}

/// A body's newest sample, and those of its baselines that the room still has.
struct Samples {
    const Sample *newest, *newer, *older, *wide;
    std::uint8_t behind;
};

/// It only starts to load them, so that a page's many reads from memory overlap.
Samples locate(const PageHistory& history, std::uint32_t place, std::uint32_t tick,
               HeldBaselines held) {
    const auto find = [&](bool is_held, std::uint32_t gap) {
        return is_held ? history.at(place, tick - held.age() - gap) : nullptr;
    };
    const Samples found{&history.newest(place), find(held.age() != 0, 0),
                        find(held.gap() != 0, held.gap()),
                        find(held.wide_gap() != 0 && !held.is_adjacent(), held.wide_gap()),
                        history.behind(place, tick)};
    for (const Sample* sample : {found.newest, found.newer, found.older, found.wide}) {
        if (sample != nullptr) __builtin_prefetch(&sample->teleports);
    }
    return found;
}

struct Plan {
    Baselines baselines = Baselines::none;
    Reference from;
};

/// Chooses among the baselines that the client holds. None may lie across a teleport.
Plan plan(const Samples& samples, HeldBaselines held, std::int32_t gravity) {
    static constexpr QuantisedPose origin{};
    const Sample& sample = *samples.newest;
    const Sample* newer = samples.newer;
    if (newer == nullptr || newer->teleports != sample.teleports)
        return {Baselines::none, {&origin}};

    const auto pair = [&](const Sample* older, std::uint32_t gap) {
        if (older == nullptr || newer->asleep || older->asleep ||
            older->teleports != sample.teleports) {
            return Reference{&newer->pose};
        }
        return Reference{&newer->pose,
                         &older->pose,
                         {static_cast<std::int32_t>(held.age()), static_cast<std::int32_t>(gap)}};
    };
    const Reference usual = pair(samples.older, held.gap());
    if (usual.older == nullptr) return {Baselines::one, usual};
    if (held.is_adjacent()) return {Baselines::adjacent, usual};
    // In a long flight, baselines further apart forecast more finely.
    if (in_flight(usual, sample.pose, gravity)) {
        const Reference wide = pair(samples.wide, held.wide_gap());
        if (wide.older != nullptr && in_flight(wide, sample.pose, gravity)) {
            return {Baselines::wide, wide};
        }
    }
    return {Baselines::two, usual};
}

BodyCode sized(BodyCode code) {
    const std::uint64_t width = code.interval.width;
    const std::uint32_t modelled = width == 0 ? 0 : interval_bits + 2 - bit_length(width);
    code.size = static_cast<std::uint16_t>((code.raw_count + modelled + 7) / 8);
    return code;
}

/// Out of line, so that the rest of the encoder is inlined and keeps its state in registers.
[[gnu::noinline]] void spill(std::vector<BodyCode>& overflow, const BodyCode& part) {
    overflow.push_back(sized(part));
}

/// Gathers a body's symbols into its code. What does not fit goes to `overflow`.
class BodyEncoder {
public:
    static constexpr bool writes = true;

    explicit BodyEncoder(std::vector<BodyCode>& overflow)
        : overflow_(overflow), first_part_(overflow.size()) {}

    std::uint32_t symbol(const Distribution& odds, std::uint32_t value) {
        if (interval_.is_spent()) [[unlikely]] {
            spill(overflow_, {std::exchange(interval_, {})});
        }
        interval_.narrow(odds, value);
        return value;
    }
    std::uint32_t bits(std::uint32_t count, std::uint32_t value) {
        if (raw_count_ + count > BodyCode::max_raw_bits) [[unlikely]] {
            spill(overflow_, {{0, 0}, std::exchange(raw_, 0), std::exchange(raw_count_, 0)});
        }
        raw_ |= static_cast<std::uint32_t>(std::uint64_t{value} << raw_count_);
        raw_count_ = static_cast<std::uint8_t>(raw_count_ + count);
        return value;
    }

    BodyCode finish() {
        if (overflow_.size() == first_part_) [[likely]] {
            return sized({interval_, raw_, raw_count_});
        }
        spill(overflow_, {interval_, raw_, raw_count_});
        return {.raw = static_cast<std::uint32_t>(first_part_),
                .parts = static_cast<std::uint8_t>(overflow_.size() - first_part_),
                .size = BodyCode::in_parts};
    }

private:
    std::vector<BodyCode>& overflow_;
    std::size_t first_part_;
    Interval interval_;
    std::uint32_t raw_ = 0;
    std::uint8_t raw_count_ = 0;
};

[[gnu::always_inline]] inline BodyCode encode_body(const PackedSettings& settings,
                                                   const Samples& samples, HeldBaselines held,
                                                   std::vector<BodyCode>& overflow) {
    const Sample& sample = *samples.newest;
    const Plan chosen = plan(samples, held, settings.gravity[up]);
    const bool has_two = chosen.from.older != nullptr;

    BodyEncoder coder(overflow);
    BodySyntax syntax(coder);
    syntax.form({chosen.baselines, sample.asleep, samples.behind});
    if (chosen.baselines == Baselines::none) syntax.teleports(sample.teleports);
    syntax.pose(settings, chosen.from, sample.pose, [&](auto& base, auto& travel, auto& turn) {
        return Mode{choose_travel(base, travel, sample.pose),
                    choose_turn(base, turn, sample.pose.rotation, has_two)};
    });
    return coder.finish();
}

}  // namespace

CodeCache::CodeCache(const PackedSettings& settings, const SharedHistory& history)
    : settings_(settings), history_(history), slots_(min_slots) {}

void CodeCache::reset(std::uint32_t tick) {
    tick_ = tick;
    encoded_ = 0;
    overflow_.clear();
    if (used_blocks_ == 0) return;
    // What a burst took is given back a little at a time.
    if (blocks_.size() > 2 * used_blocks_) blocks_.pop_back();
    slots_.assign(std::max(std::bit_ceil(4 * used_blocks_), min_slots), {});
    used_blocks_ = 0;
}

CodeCache::Slot& CodeCache::probe(std::uint64_t key) {
    std::size_t place = home(key);
    while (slots_[place].key != key && slots_[place].codes != nullptr) {
        place = (place + 1) & (slots_.size() - 1);
    }
    return slots_[place];
}

CodeCache::Slot& CodeCache::find_slot(std::uint64_t key) {
    if (Slot& slot = probe(key); slot.codes != nullptr) return slot;
    if (4 * used_blocks_ >= slots_.size()) {
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.codes != nullptr) probe(slot.key) = slot;
        }
    }
    if (used_blocks_ == blocks_.size()) blocks_.push_back(std::make_unique<PageCodes>());
    return probe(key) = {key, 0, blocks_[used_blocks_++].get()};
}

void CodeCache::encode(std::uint32_t page, BodyMask bodies, HeldBaselines held, Slot& slot) {
    with_bit_instructions([&] {
        const PageHistory& samples_of = history_.page(page);
        // NOLINTNEXTLINE(*-member-init): only those of `bodies` are used.
        std::array<Samples, page_size> samples;
        for_each_body(0, bodies, [&](std::uint32_t place) {
            samples[place] = locate(samples_of, place, tick_, held);
        });
        for (BodyMask left = bodies; left != 0; left &= left - 1) {
            const auto place = static_cast<std::size_t>(std::countr_zero(left));
            (*slot.codes)[place] = encode_body(settings_, samples[place], held, overflow_);
        }
        encoded_ += static_cast<unsigned>(std::popcount(bodies));
    });
    slot.filled |= bodies;
}

}  // namespace fulcrum::snapshot
