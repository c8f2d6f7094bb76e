// The `packed` encoding, symbol by symbol. Each routine both writes and reads: it hands a value to
// the coder and goes on with what the coder returns, which for a decoder is what it has read.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <fulcrum/protocol/snapshot/context.hpp>

#include "protocol/snapshot/forecast.hpp"
#include "protocol/snapshot/priors.hpp"

namespace fulcrum::snapshot {

inline constexpr std::uint32_t age_bits = 6;
static_assert(1 << age_bits == baseline_window);

/// The axis that is coded first and forecast apart.
inline constexpr std::size_t up = 1;

struct Form {
    Baselines baselines = Baselines::none;
    bool asleep = false;
    Timing timing{};
};

struct Mode {
    Travel travel = Travel::held;
    Turn turn = Turn::held;
};

constexpr std::uint32_t bit_length(std::uint32_t value) {
    return static_cast<std::uint32_t>(std::bit_width(std::uint64_t{value} << 1 | 1)) - 1;
}

/// Baselines close together magnify the rounding in them; far apart, they miss what has changed.
constexpr std::int32_t usual_gap(std::int32_t age) {
    return age / 5 + 1;
}

template <class Coder>
class Syntax {
public:
    Syntax(Coder& coder, Context& context) : coder_(coder), context_(context) {}

    void begin(std::int32_t age) {
        age = static_cast<std::int32_t>(coder_.bits(age_bits, static_cast<std::uint32_t>(age)));
        context_.timing = context_.other_timing = {.age = age, .gap = usual_gap(age)};
    }

    /// Moves `context.index` on. A step of zero ends the datagram.
    bool index(std::int32_t step) {
        const std::uint32_t last = magnitude(context_.index_step);
        step = integer(rows::index.first + std::min(last, 2u) + number(last > 8), step);
        context_.index_step = step;
        context_.index += static_cast<std::uint32_t>(step);
        return step != 0;
    }

    Form form(Form form) {
        const std::uint32_t change = form.timing == context_.timing         ? 0
                                     : form.timing == context_.other_timing ? 1
                                                                            : 2;
        const std::uint32_t coded =
            symbol(rows::form.first + number(context_.baselines),
                   change * 10 + number(form.asleep) * 5 + number(form.baselines));
        if (coded >= 10) std::swap(context_.timing, context_.other_timing);
        if (coded >= 20) {
            const Timing& last = context_.other_timing;
            context_.timing = {near(rows::timing.first, last.behind, form.timing.behind),
                               near(rows::timing.first + 1, last.age, form.timing.age),
                               near(rows::timing.first + 2, last.gap, form.timing.gap)};
        }
        context_.baselines = Coder::writes ? form.baselines : static_cast<Baselines>(coded % 5);
        context_.asleep = Coder::writes ? form.asleep : coded % 10 >= 5;
        return {context_.baselines, context_.asleep, context_.timing};
    }

    std::uint8_t teleports(std::uint8_t count) {
        return static_cast<std::uint8_t>(integer(rows::teleports.first, count));
    }

    /// Leaves the pose in `context.pose`. `choose` gives a writer's modes, from the forecasts.
    template <class Chooser>
    void pose(const PackedSettings& settings, const Reference& from, const QuantisedPose& pose,
              const Chooser& choose) {
        const QuantisedPose base = *from.base;
        const bool absolute = context_.baselines == Baselines::none;
        const Steps3 guess = absolute ? Steps3{} : context_.first_move;
        const TravelForecast travel =
            from.older != nullptr ? forecast_travel(settings, from) : TravelForecast{guess, guess};
        const bool may_turn = !Coder::writes || absolute || pose.rotation != base.rotation;
        const TurnForecast turn = may_turn ? forecast_turn(settings, from) : TurnForecast{};
        const Mode mode = absolute ? Mode{} : this->mode(travel, choose(base, travel, turn));

        context_.pose = Coder::writes ? pose : base;
        if (mode.travel != Travel::unchanged) {
            position(base.position, travel, mode.travel);
        } else {
            context_.surprise = 0;
        }
        if (mode.turn != Turn::unchanged)
            rotation(turn, mode, rotation_limit(settings.rotation_bits));
    }

private:
    enum class Slot : std::uint8_t { height, across, first_turn, other_turns };

    template <class Enum>
    static constexpr std::uint32_t number(Enum value) {
        return static_cast<std::uint32_t>(value);
    }

    Mode mode(const TravelForecast& forecast, Mode mode) {
        const std::uint32_t rise = (bit_length(magnitude(forecast.linear[up])) + 1) / 2;
        std::uint32_t kind = std::min(rise, 4u) + 5 * number(same(forecast.linear, {}));
        if (context_.baselines == Baselines::one) kind = 6;
        if (context_.asleep) kind = 7;
        const std::uint32_t coded = symbol(rows::mode.first + kind * 7 + number(context_.travel),
                                           number(mode.travel) * 3 + number(mode.turn));
        if constexpr (!Coder::writes) {
            mode = {static_cast<Travel>(coded / 3), static_cast<Turn>(coded % 3)};
        }
        context_.travel = mode.travel;
        return mode;
    }

    void position(const Steps3& base, const TravelForecast& forecast, Travel travel) {
        const std::uint32_t vertical = (number(travel) - 1) % 3;
        const bool falling = vertical == 2;
        const Steps3& ahead = falling ? forecast.ballistic : forecast.linear;
        Steps3& position = context_.pose.position;
        const auto code = [&](Slot slot, std::size_t axis, bool held) {
            const std::int32_t expected = wrapping_add(base[axis], ahead[axis] * (held ? 0 : 1));
            residual(slot, manner(held, travel), ahead[axis], expected, position[axis]);
        };
        // Wide baselines are a sign of a good forecast. Otherwise the body before is the best hint.
        const bool wide = context_.baselines == Baselines::wide;
        context_.surprise = std::max(context_.surprise, 1u) * number(!wide);
        code(Slot::height, up, vertical == 0);
        code(Slot::across, 2, travel < Travel::sliding);
        code(Slot::across, 0, travel < Travel::sliding);

        if (context_.baselines != Baselines::one) return;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            context_.first_move[axis] = wrapping_sub(position[axis], base[axis]);
        }
    }

    void rotation(const TurnForecast& forecast, Mode mode, std::int32_t limit) {
        QuantisedRotation& rotation = context_.pose.rotation;
        const bool held = mode.turn == Turn::held;
        const Steps4& q = held ? forecast.held : forecast.spinning;
        const std::uint32_t expected = largest_of(q);
        const std::int32_t size = signed_like(q[expected], q[expected]);
        const std::uint32_t lead = number(16 * size > 17 * limit) + number(16 * size > 19 * limit);
        const std::uint32_t doubt = context_.baselines == Baselines::none
                                        ? 3
                                        : std::min(bit_length(context_.surprise) / 3, 2u);
        const std::uint32_t largest = expected ^ symbol(rows::largest.first + 3 * doubt + lead,
                                                        expected ^ (rotation.largest & 3u));
        rotation.largest = static_cast<std::uint8_t>(largest);

        const Steps3 ahead = smallest_three(forecast.spinning, largest);
        const Steps3 base = smallest_three(forecast.held, largest);
        const std::uint32_t turning = manner(held, mode.travel);
        const auto code = [&](Slot slot, std::size_t i) {
            const std::int32_t move = ahead[i] - base[i];
            residual(slot, turning, move, base[i] + move * (held ? 0 : 1), rotation.smallest[i]);
        };
        code(Slot::first_turn, 0);
        code(Slot::other_turns, 1);
        code(Slot::other_turns, 2);
    }

    [[nodiscard]] std::uint32_t manner(bool held, Travel travel) const {
        if (context_.baselines == Baselines::none) return 6;
        if (context_.baselines == Baselines::one) return 4 + number(held);
        static constexpr std::array<std::uint8_t, 7> vertical{0, 0, 1, 2, 0, 1, 2};
        return vertical[number(travel)] | 3 * number(held);
    }

    /// The residual is signed along the forecast move, since bodies more often slow than speed up.
    template <class Integer>
    void residual(Slot slot, std::uint32_t manner, std::int32_t move, std::int32_t expected,
                  Integer& value) {
        const std::uint32_t speed = magnitude(move);
        const std::uint32_t motion =
            4 * manner + number(speed >= 2) + number(speed >= 16) + number(speed >= 64);
        const std::uint32_t row = (number(slot) * motion_classes + motion) * surprise_classes +
                                  bit_length(context_.surprise);
        const std::int32_t error =
            integer(rows::residual.first + row, signed_like(wrapping_sub(value, expected), move));
        const std::uint32_t size = std::min(magnitude(error), 127u);
        context_.surprise = slot == Slot::height ? 2 * size : context_.surprise / 2 + size;
        if constexpr (!Coder::writes) {
            value = static_cast<Integer>(wrapping_add(expected, signed_like(error, move)));
        }
    }

    std::int32_t near(std::uint32_t row, std::int32_t expected, std::int32_t value) {
        return wrapping_add(expected, integer(row, wrapping_sub(value, expected)));
    }

    /// A symbol for the sign and the length, then the bits below the leading one.
    std::int32_t integer(std::uint32_t row, std::int32_t value) {
        const std::uint32_t size = magnitude(value);
        const std::uint32_t length = bit_length(size);
        const std::uint32_t coded = coder_.symbol(
            priors[row], std::min(2 * length - number(value > 0), long_integer_symbol));
        if (coded == long_integer_symbol) [[unlikely]] {
            return long_integer(value);
        }
        const std::uint32_t top = (1u << (Coder::writes ? length : (coded + 1) / 2)) >> 1;
        const std::uint32_t rest = coder_.bits(bit_length(top | 1) - 1, size - top);
        if constexpr (Coder::writes) return value;
        return static_cast<std::int32_t>(coded % 2 != 0 ? top + rest : 0 - top - rest);
    }

    std::int32_t long_integer(std::int32_t value) {
        constexpr std::uint32_t shortest = short_integer_bits + 1;
        const std::uint32_t size = magnitude(value);
        const std::uint32_t positive = coder_.bits(1, number(value > 0));
        std::uint32_t left =
            shortest - 1 + symbol(rows::length.first, bit_length(size >> shortest));
        std::uint32_t result = 1;
        while (left > 0) {
            const std::uint32_t count = std::min(left, max_raw_bits);
            left -= count;
            result = result << count | coder_.bits(count, size >> left & ((1u << count) - 1));
        }
        return static_cast<std::int32_t>(positive != 0 ? result : 0 - result);
    }

    std::uint32_t symbol(std::uint32_t row, std::uint32_t value) {
        value = coder_.symbol(priors[row], value);
        coder_.bits(0, 0);
        return value;
    }

    Coder& coder_;
    Context& context_;
};

}  // namespace fulcrum::snapshot
