// The encoder's choice of baselines. It is free: any that the client holds decode alike.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "protocol/snapshot/syntax.hpp"

namespace fulcrum::snapshot {

/// A sample that the client holds, and the distances back from some tick that name it.
struct Baseline {
    const Sample* sample = nullptr;  ///< The room's, which may be for an earlier tick.
    std::uint32_t tick = 0;
    std::int32_t least = 0;
    std::int32_t most = 0;

    explicit operator bool() const { return sample != nullptr; }
    [[nodiscard]] bool named_by(std::int32_t distance) const {
        return distance >= least && distance <= most;
    }
};

class Planner {
public:
    Planner(std::int32_t gravity, const Context& context, const History& history,
            const Deliveries& deliveries, std::uint32_t tick)
        : gravity_(gravity),
          context_(context),
          history_(history),
          deliveries_(deliveries),
          tick_(tick) {}

    /// Chooses the baselines, and completes `form` with them.
    [[nodiscard]] Reference plan(Form& form) const {
        if (const Reference usual = as_before(form.timing); usual.base != nullptr) {
            form.baselines = Baselines::two;
            return widened(usual, form);
        }
        const Baseline newer = find(tick_, 1);
        if (!newer) return {&context_.pose};

        form.timing = timing_for(newer, form.timing.behind);
        if (const Baseline older = choose_older(newer, form)) {
            return {&newer.sample->pose,
                    &older.sample->pose,
                    {ticks_after(tick_, newer.tick), ticks_after(newer.tick, older.tick)}};
        }
        form.baselines = Baselines::one;
        return {&newer.sample->pose};
    }

private:
    /// A short cut for most bodies: the very ticks that `timing` names are the best.
    [[nodiscard]] Reference as_before(const Timing& timing) const {
        const std::uint32_t tick = tick_ - static_cast<std::uint32_t>(timing.age);
        const auto gap = static_cast<std::uint32_t>(timing.gap);
        if (!deliveries_.holds_pair(tick, gap)) return {};
        const Sample* older = history_.at(tick - gap);
        if (older == nullptr || older->asleep || older->teleports != history_.newest().teleports) {
            return {};
        }
        const Sample* newer = history_.at(tick);
        if (newer->teleports != older->teleports) return {};
        return {&newer->pose, &older->pose, {timing.age, timing.gap}};
    }

    /// In a long flight, baselines further apart forecast more finely.
    [[nodiscard]] Reference widened(const Reference& usual, Form& form) const {
        if (!in_flight(usual)) return usual;
        const std::int32_t gap = gap_of(Baselines::wide, form.timing);
        const std::uint32_t tick = tick_ - static_cast<std::uint32_t>(usual.spacing.ahead);
        if (gap >= baseline_window ||
            !deliveries_.holds_pair(tick, static_cast<std::uint32_t>(gap)))
            return usual;
        const Sample* older = history_.at(tick - static_cast<std::uint32_t>(gap));
        if (older == nullptr) return usual;
        const Reference wide{usual.base, &older->pose, {usual.spacing.ahead, gap}};
        if (!in_flight(wide)) return usual;
        form.baselines = Baselines::wide;
        return wide;
    }

    /// Whether the height lies on the parabola through the baselines, but for rounding.
    [[nodiscard]] bool in_flight(const Reference& from) const {
        const auto [a, s] = from.spacing;
        const std::int32_t before = wrapping_sub(from.base->position[up], from.older->position[up]);
        const std::int32_t after =
            wrapping_sub(history_.newest().pose.position[up], from.base->position[up]);
        const std::int64_t miss = 512 * (std::int64_t{after} * s - std::int64_t{before} * a) -
                                  std::int64_t{gravity_} * a * s * (a + s);
        return std::abs(miss) <= 512 * (a + s) && !same(from.base->position, from.older->position);
    }

    /// The newest baseline that is at least `distance` before `from`, and not across a teleport.
    [[nodiscard]] Baseline find(std::uint32_t from, std::int32_t distance) const {
        const auto held = deliveries_.held(from - static_cast<std::uint32_t>(distance));
        if (!held || ticks_after(from, held->until) >= baseline_window) return {};
        const Sample* sample = history_.at(held->tick);
        if (sample == nullptr || sample->teleports != history_.newest().teleports) return {};
        return {sample, held->tick, ticks_after(from, held->until),
                std::min(ticks_after(from, held->tick), baseline_window - 1)};
    }

    [[nodiscard]] Baseline find_older(const Baseline& newer, std::int32_t gap) const {
        const Baseline older = find(newer.tick, gap);
        const bool usable =
            older && !older.sample->asleep && ticks_after(newer.tick, older.tick) < baseline_window;
        return usable ? older : Baseline{};
    }

    [[nodiscard]] Timing timing_for(const Baseline& newer, std::int32_t behind) const {
        const auto fits = [&](const Timing& known) {
            return known.behind == behind && newer.named_by(known.age);
        };
        if (fits(context_.timing)) return context_.timing;
        if (fits(context_.other_timing)) return context_.other_timing;
        return {behind, std::clamp(context_.timing.age, newer.least, newer.most),
                context_.timing.gap};
    }

    [[nodiscard]] Baseline choose_older(const Baseline& newer, Form& form) const {
        if (newer.sample->asleep || ticks_after(tick_, newer.tick) >= baseline_window) return {};
        if (const Baseline older = find_older(newer, form.timing.gap)) {
            form.baselines = Baselines::two;
            form.timing.gap = older.least;
            return older;
        }
        // It has only just begun to move.
        const Baseline older = find_older(newer, 1);
        form.baselines = Baselines::adjacent;
        return older.named_by(1) ? older : Baseline{};
    }

    std::int32_t gravity_;  ///< Along `up`.
    const Context& context_;
    const History& history_;
    const Deliveries& deliveries_;
    std::uint32_t tick_;
};

}  // namespace fulcrum::snapshot
