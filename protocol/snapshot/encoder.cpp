#include <algorithm>
#include <cmath>

#include <fulcrum/protocol/snapshot/packed.hpp>

#include "protocol/snapshot/planner.hpp"

namespace fulcrum::snapshot {
namespace {

/// No symbol takes more than `probability_bits`, and one ends the datagram.
constexpr std::size_t end_mark_bytes = 2;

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

// Inlining all of it keeps the coder's state in registers.
[[gnu::flatten]] bool PackedEncoder::add(std::uint32_t index, const History& history,
                                         Deliveries& deliveries, std::uint8_t ticks_behind) {
    if (history.empty() || index > max_body_index || index == context_.index) return false;
    const std::uint32_t tick = tick_ - ticks_behind;
    const Sample& sample = history.newest();
    Form form{Baselines::none, sample.asleep, context_.timing};
    form.timing.behind = ticks_behind;
    const Reference from =
        Planner(settings_.gravity[up], context_, history, deliveries, tick).plan(form);

    RangeEncoder coder = coder_;
    Context context = context_;
    Syntax syntax(coder, context);
    syntax.index(static_cast<std::int32_t>(index - context.index));
    syntax.form(form);
    if (form.baselines == Baselines::none) syntax.teleports(sample.teleports);
    syntax.pose(settings_, from, sample.pose, [&](auto& base, auto& travel, auto& turn) {
        return Mode{choose_travel(base, travel, sample.pose),
                    choose_turn(base, turn, sample.pose.rotation, from.older != nullptr)};
    });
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
