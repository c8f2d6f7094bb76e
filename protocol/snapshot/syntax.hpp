// The `packed` encoding, symbol by symbol. Each routine both writes and reads: it hands a value to
// the coder and goes on with what the coder returns, which for a decoder is what it has read.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "protocol/snapshot/context.hpp"
#include "protocol/snapshot/forecast.hpp"
#include "protocol/snapshot/priors.hpp"

namespace fulcrum::snapshot {

inline constexpr std::uint32_t age_bits = 6;
static_assert(1 << age_bits == baseline_window);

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
    return static_cast<std::uint32_t>(std::bit_width(value));
}

/// Baselines close together magnify the rounding in them; far apart, they miss what has changed.
constexpr std::int32_t usual_gap(std::int32_t age) {
    return age / 2 + 1;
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
        step = integer(rows::index.first + (last > 8 ? 3 : std::min(last, 2u)), step);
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
                   change * 8 + (form.asleep ? 4 : 0) + number(form.baselines));
        if (coded >= 8) std::swap(context_.timing, context_.other_timing);
        if (coded >= 16) {
            const Timing& last = context_.other_timing;
            context_.timing = {near(rows::timing.first, last.behind, form.timing.behind),
                               near(rows::timing.first + 1, last.age, form.timing.age),
                               near(rows::timing.first + 2, last.gap, form.timing.gap)};
        }
        context_.baselines = static_cast<Baselines>(coded % 4);
        return {context_.baselines, (coded & 4) != 0, context_.timing};
    }

    std::uint8_t teleports(std::uint8_t count) {
        return static_cast<std::uint8_t>(integer(rows::teleports.first, count));
    }

    Mode mode(const Forecast& forecast, Mode mode) {
        const std::uint32_t rise = magnitude(forecast.travel.linear[up]);
        const std::uint32_t kind =
            context_.baselines == Baselines::one ? 5 : std::min((bit_length(rise) + 1) / 2, 4u);
        const std::uint32_t coded = symbol(rows::mode.first + kind * 4 + number(context_.travel),
                                           number(mode.travel) * 3 + number(mode.turn));
        context_.travel = static_cast<Travel>(coded / 3);
        return {context_.travel, static_cast<Turn>(coded % 3)};
    }

    /// Leaves the pose in `context.pose`.
    void pose(const Forecast& forecast, Mode mode, const QuantisedPose& pose) {
        context_.pose = forecast.base;
        if (mode.travel != Travel::unchanged) {
            position(forecast, mode.travel, pose);
        } else {
            context_.surprise = 0;
        }
        if (mode.turn != Turn::unchanged) rotation(forecast, mode, pose.rotation);
    }

private:
    static constexpr std::size_t up = 1;

    template <class Enum>
    static constexpr std::uint32_t number(Enum value) {
        return static_cast<std::uint32_t>(value);
    }

    void position(const Forecast& forecast, Travel travel, const QuantisedPose& pose) {
        const Steps3& ahead =
            travel == Travel::ballistic ? forecast.travel.ballistic : forecast.travel.linear;
        const bool held = travel == Travel::held;
        for (std::uint32_t slot = 0; slot < 3; ++slot) {
            const std::size_t axis = (slot + up) % 3;
            const std::int32_t move = held ? 0 : ahead[axis];
            context_.pose.position[axis] =
                residual(slot, motion_class(held, travel, move), move,
                         wrapping_add(forecast.base.position[axis], move), pose.position[axis]);
        }
    }

    void rotation(const Forecast& forecast, Mode mode, const QuantisedRotation& rotation) {
        const bool held = mode.turn == Turn::held;
        const Steps4& q = held ? forecast.held : forecast.spinning;
        std::uint32_t expected = 0;
        for (std::uint32_t i = 1; i < 4; ++i) {
            expected = magnitude(q[i]) > magnitude(q[expected]) ? i : expected;
        }
        const std::uint32_t doubt = context_.baselines == Baselines::none
                                        ? 3
                                        : std::min(bit_length(context_.surprise) / 3, 2u);
        const std::uint32_t largest =
            expected ^ symbol(rows::largest.first + doubt, expected ^ (rotation.largest & 3u));

        const Steps3 ahead = smallest_three(q, largest);
        const Steps3 base = smallest_three(forecast.held, largest);
        context_.pose.rotation.largest = static_cast<std::uint8_t>(largest);
        for (std::uint32_t i = 0; i < 3; ++i) {
            const std::int32_t move = ahead[i] - base[i];
            context_.pose.rotation.smallest[i] =
                static_cast<std::int16_t>(residual(3 + i, motion_class(held, mode.travel, move),
                                                   move, ahead[i], rotation.smallest[i]));
        }
    }

    [[nodiscard]] std::uint32_t motion_class(bool held, Travel travel, std::int32_t move) const {
        if (held) return context_.baselines == Baselines::none ? 5 : 4;
        if (travel == Travel::ballistic) return 3;
        return (magnitude(move) >= 3 ? 1 : 0) + (magnitude(move) >= 24 ? 1 : 0);
    }

    /// The residual is signed along the forecast move, since bodies more often slow than speed up.
    std::int32_t residual(std::uint32_t slot, std::uint32_t motion, std::int32_t move,
                          std::int32_t expected, std::int32_t value) {
        const std::int32_t sign = move < 0 ? -1 : 1;
        const std::uint32_t surprise =
            std::min(bit_length(context_.surprise), surprise_classes - 1);
        const std::int32_t error = integer(
            rows::residual.first + (slot * motion_classes + motion) * surprise_classes + surprise,
            wrapping_mul(sign, wrapping_sub(value, expected)));
        const std::uint32_t size = std::min(magnitude(error), 1024u);
        context_.surprise = slot == 0 ? 2 * size : context_.surprise / 2 + size;
        return wrapping_add(expected, wrapping_mul(sign, error));
    }

    std::int32_t near(std::uint32_t row, std::int32_t expected, std::int32_t value) {
        return wrapping_add(expected, integer(row, wrapping_sub(value, expected)));
    }

    /// A symbol for the sign and the length, then the bits below the leading one.
    std::int32_t integer(std::uint32_t row, std::int32_t value) {
        const std::uint32_t size = magnitude(value);
        std::uint32_t length = bit_length(size);
        const std::uint32_t coded =
            symbol(row, std::min(2 * length - (value > 0 ? 1 : 0), long_integer_symbol));
        std::uint32_t positive = coded & 1;
        if (coded == long_integer_symbol) [[unlikely]] {
            constexpr std::uint32_t shortest = short_integer_bits + 1;
            length = shortest + symbol(rows::length.first, length - shortest);
            positive = coder_.bits(1, value > 0 ? 1 : 0);
        } else {
            length = (coded + 1) / 2;
        }

        std::uint32_t result = length != 0 ? 1 : 0;
        std::uint32_t left = length - result;
        const auto take = [&](std::uint32_t count) {
            left -= count;
            result = result << count | coder_.bits(count, size >> left & ((1u << count) - 1));
        };
        if (left > max_raw_bits) [[unlikely]]
            take(max_raw_bits);
        take(left);
        return static_cast<std::int32_t>(positive != 0 ? result : 0 - result);
    }

    std::uint32_t symbol(std::uint32_t row, std::uint32_t value) {
        return coder_.symbol(priors[row], value);
    }

    Coder& coder_;
    Context& context_;
};

}  // namespace fulcrum::snapshot
