// The encoder's choices of baselines and modes. They are free: any choice decodes alike.
#include <algorithm>
#include <cmath>

#include "protocol/snapshot/packed.hpp"
#include "protocol/snapshot/syntax.hpp"

namespace fulcrum::snapshot {
namespace {

/// No symbol takes more than `probability_bits`, and one ends the datagram.
constexpr std::size_t end_mark_bytes = 2;

/// A sample that the client holds, and the distances back from some tick that name it.
struct Baseline {
    Sample sample;
    std::int32_t least = 0;
    std::int32_t most = 0;

    [[nodiscard]] bool named_by(std::int32_t distance) const {
        return distance >= least && distance <= most;
    }
};

/// The newest baseline that is at least `distance` before `from`, and not across a teleport.
std::optional<Baseline> find_baseline(const History& history, const Deliveries& deliveries,
                                      std::uint32_t from, std::int32_t distance) {
    const auto held = deliveries.held(from - static_cast<std::uint32_t>(distance));
    if (!held) return std::nullopt;
    const Sample* sample = history.at(held->tick);
    if (sample == nullptr || sample->teleports != history.newest().teleports) return std::nullopt;
    Baseline baseline{*sample, ticks_after(from, held->until),
                      std::min(ticks_after(from, held->tick), baseline_window - 1)};
    baseline.sample.tick = held->tick;
    if (baseline.least > baseline.most) return std::nullopt;
    return baseline;
}

/// Roughly the bits that a residual takes.
std::uint32_t cost(std::int32_t error) {
    return bit_length(magnitude(error));
}

struct TravelChoice {
    Travel travel = Travel::unchanged;
    std::uint32_t cost = 0;
};

TravelChoice choose_travel(const QuantisedPose& base, const TravelForecast& forecast,
                           const QuantisedPose& pose) {
    if (pose.position == base.position) return {};
    std::uint32_t held = 0, linear = 0, ballistic = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int32_t move = wrapping_sub(pose.position[axis], base.position[axis]);
        held += cost(move);
        linear += cost(wrapping_sub(move, forecast.linear[axis]));
        ballistic += cost(wrapping_sub(move, forecast.ballistic[axis]));
    }
    if (held + 1 < std::min(linear, ballistic)) return {Travel::held, held};
    return ballistic < linear ? TravelChoice{Travel::ballistic, ballistic}
                              : TravelChoice{Travel::linear, linear};
}

Turn choose_turn(const Forecast& forecast, const QuantisedRotation& rotation) {
    if (rotation == forecast.base.rotation) return Turn::unchanged;
    const auto total_cost = [&](const Steps4& q) {
        const Steps3 expected = smallest_three(q, rotation.largest & 3u);
        return cost(rotation.smallest[0] - expected[0]) + cost(rotation.smallest[1] - expected[1]) +
               cost(rotation.smallest[2] - expected[2]);
    };
    return total_cost(forecast.held) + 1 < total_cost(forecast.spinning) ? Turn::held
                                                                         : Turn::spinning;
}

struct Plan {
    Form form;
    Mode mode;
    Forecast forecast;
};

class Planner {
public:
    Planner(const PackedSettings& settings, const Context& context, const History& history,
            const Deliveries& deliveries, std::uint32_t tick)
        : settings_(settings),
          context_(context),
          history_(history),
          deliveries_(deliveries),
          tick_(tick) {}

    [[nodiscard]] Plan plan(std::int32_t behind) const {
        const QuantisedPose& pose = history_.newest().pose;
        Form form{Baselines::none, history_.newest().asleep, context_.timing};
        form.timing.behind = behind;
        const auto newer = find_baseline(history_, deliveries_, tick_, 1);
        if (!newer) return {form, {}, forecast(settings_, context_.pose)};

        form.timing = timing_for(*newer, behind);
        const auto older = choose_older(newer->sample, form);
        if (!older) {
            form.baselines = Baselines::one;
            const QuantisedPose& base = newer->sample.pose;
            return {form,
                    {pose.position == base.position ? Travel::unchanged : Travel::held,
                     pose.rotation == base.rotation ? Turn::unchanged : Turn::held},
                    forecast(settings_, base)};
        }
        const Forecast ahead = forecast(settings_, *older, newer->sample, tick_);
        return {form,
                {choose_travel(ahead.base, ahead.travel, pose).travel,
                 choose_turn(ahead, pose.rotation)},
                ahead};
    }

private:
    [[nodiscard]] Timing timing_for(const Baseline& newer, std::int32_t behind) const {
        for (const Timing& known : {context_.timing, context_.other_timing}) {
            if (known.behind == behind && newer.named_by(known.age)) return known;
        }
        return {behind, std::clamp(context_.timing.age, newer.least, newer.most),
                context_.timing.gap};
    }

    [[nodiscard]] std::optional<Baseline> find_older(const Sample& newer, std::int32_t gap) const {
        const auto older = find_baseline(history_, deliveries_, newer.tick, gap);
        const bool usable = older && !older->sample.asleep &&
                            ticks_after(newer.tick, older->sample.tick) < baseline_window;
        return usable ? older : std::nullopt;
    }

    /// Completes `form` if there is a second baseline.
    std::optional<Sample> choose_older(const Sample& newer, Form& form) const {
        if (newer.asleep || ticks_after(tick_, newer.tick) >= baseline_window) return std::nullopt;
        const auto far = find_older(newer, form.timing.gap);
        const auto travel_cost = [&](const Baseline& older) {
            return choose_travel(newer.pose, forecast_travel(settings_, older.sample, newer, tick_),
                                 history_.newest().pose)
                .cost;
        };

        // A poor forecast often means a knock between the baselines, which adjacent ones leave out.
        constexpr std::uint32_t poor = 7;
        const std::uint32_t far_cost = far ? travel_cost(*far) : 0;
        if (!far || far_cost >= poor) {
            const auto adjacent = find_older(newer, 1);
            if (adjacent && adjacent->named_by(1) &&
                (!far || travel_cost(*adjacent) + 1 < far_cost)) {
                form.baselines = Baselines::adjacent;
                return adjacent->sample;
            }
        }
        if (!far) return std::nullopt;
        form.baselines = Baselines::two;
        form.timing.gap = far->least;
        return far->sample;
    }

    const PackedSettings& settings_;
    const Context& context_;
    const History& history_;
    const Deliveries& deliveries_;
    std::uint32_t tick_;
};

}  // namespace

PackedSettings packed_settings(Precision precision, const std::array<float, 3>& gravity,
                               float tick_rate) {
    PackedSettings settings{precision.rotation_bits, {}};
    const double scale = 256.0 * precision.steps_per_metre / (double{tick_rate} * tick_rate);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        settings.gravity[axis] =
            static_cast<std::int32_t>(std::lround(std::clamp(gravity[axis] * scale, -1e9, 1e9)));
    }
    return settings;
}

PackedEncoder::PackedEncoder(const PackedSettings& settings, std::uint32_t tick,
                             std::uint32_t acknowledged_tick, std::span<std::byte> buffer)
    : settings_(settings), tick_(tick), coder_(buffer) {
    Syntax(coder_, context_)
        .begin(std::clamp(ticks_after(tick, acknowledged_tick), 1, baseline_window - 1));
}

bool PackedEncoder::add(std::uint32_t index, const History& history, Deliveries& deliveries,
                        std::uint8_t ticks_behind) {
    if (history.empty() || index > max_body_index || index == context_.index) return false;
    const std::uint32_t tick = tick_ - ticks_behind;
    const Plan plan = Planner(settings_, context_, history, deliveries, tick).plan(ticks_behind);

    RangeEncoder coder = coder_;
    Context context = context_;
    Syntax syntax(coder, context);
    syntax.index(static_cast<std::int32_t>(index - context.index));
    syntax.form(plan.form);
    if (plan.form.baselines == Baselines::none) {
        syntax.teleports(history.newest().teleports);
    } else {
        syntax.mode(plan.forecast, plan.mode);
    }
    syntax.pose(plan.forecast, plan.mode, history.newest().pose);
    if (coder.size() + end_mark_bytes > coder.capacity()) return false;

    coder_ = coder;
    context_ = context;
    deliveries.sent(tick);
    return true;
}

std::size_t PackedEncoder::size() const {
    return context_.index_step == 0 ? 0 : coder_.size() + end_mark_bytes;
}

std::span<const std::byte> PackedEncoder::finish() {
    if (size() == 0) return {};
    Syntax(coder_, context_).index(0);
    return coder_.finish();
}

}  // namespace fulcrum::snapshot
