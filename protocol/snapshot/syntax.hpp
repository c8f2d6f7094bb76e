// One body in the `packed` encoding, symbol by symbol. Each routine both writes and reads: it hands
// a value to the coder and goes on with what the coder returns, which for a decoder is what it has
// read. Nothing here depends on the other bodies of a datagram.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "protocol/snapshot/forecast.hpp"
#include "protocol/snapshot/priors.hpp"

namespace fulcrum::snapshot {

/// The axis that is coded first and forecast apart.
inline constexpr std::size_t up = 1;

enum class Baselines : std::uint8_t {
    none,
    one,
    two,
    adjacent,  ///< Two, with a gap of 1.
    wide,      ///< Two, with four times the gap.
};

/// How the position is forecast. One that is held is expected to stay at the base's.
enum class Travel : std::uint8_t {
    unchanged,
    held,
    rising,   ///< Linear in height, and held across.
    falling,  ///< Ballistic in height, and held across.
    sliding,  ///< Held in height, and linear across.
    linear,
    ballistic,
};
enum class Turn : std::uint8_t { unchanged, held, spinning };

struct Form {
    Baselines baselines = Baselines::none;
    bool asleep = false;
    std::uint8_t behind = 0;
};

struct Mode {
    Travel travel = Travel::held;
    Turn turn = Turn::held;
};

template <class Coder>
class BodySyntax {
public:
    explicit BodySyntax(Coder& coder) : coder_(coder) {}

    Form form(const Form& form) {
        const std::uint32_t coded =
            symbol(rows::form.first, 10 * number(form.behind != 0) + 5 * number(form.asleep) +
                                         number(form.baselines));
        form_ = Coder::writes ? form : Form{static_cast<Baselines>(coded % 5), coded % 10 >= 5};
        if (coded >= 10) form_.behind = byte(rows::behind.first, form.behind);
        return form_;
    }

    std::uint8_t teleports(std::uint8_t count) { return byte(rows::teleports.first, count); }

    /// `choose` gives a writer's modes, from the forecasts.
    template <class Chooser>
    [[gnu::always_inline]] QuantisedPose pose(const PackedSettings& settings, const Reference& from,
                                              const QuantisedPose& pose, const Chooser& choose) {
        const QuantisedPose& base = *from.base;
        const bool absolute = form_.baselines == Baselines::none;
        const TravelForecast travel =
            from.older != nullptr ? forecast_travel(settings, from) : TravelForecast{};
        const bool may_turn = !Coder::writes || absolute || pose.rotation != base.rotation;
        const TurnForecast turn = may_turn ? forecast_turn(settings, from) : TurnForecast{};
        const Mode mode = absolute ? Mode{} : this->mode(from, travel, choose(base, travel, turn));

        pose_ = Coder::writes ? pose : base;
        if (mode.travel != Travel::unchanged) position(from, travel, mode);
        if (mode.turn != Turn::unchanged) {
            rotation(turn, mode, rotation_limit(settings.rotation_bits));
        }
        return pose_;
    }

private:
    enum class Slot : std::uint8_t { height, across, first_turn, other_turns };

    template <class Enum>
    static constexpr std::uint32_t number(Enum value) {
        return static_cast<std::uint32_t>(value);
    }

    Mode mode(const Reference& from, const TravelForecast& forecast, Mode mode) {
        const std::uint32_t coded = symbol(rows::mode.first + situation(from, forecast),
                                           number(mode.travel) * 3 + number(mode.turn));
        if constexpr (Coder::writes) return mode;
        return {static_cast<Travel>(coded / 3), static_cast<Turn>(coded % 3)};
    }

    [[nodiscard]] std::uint32_t situation(const Reference& from,
                                          const TravelForecast& forecast) const {
        if (form_.asleep || from.older == nullptr) return number(form_.asleep);
        const Steps3& move = forecast.linear;
        const std::uint32_t vertical = std::min((bit_length(magnitude(move[up])) + 2) / 3, 3u);
        const std::uint32_t rise = vertical + 3 * number(move[up] < 0);
        const std::uint32_t across =
            std::min((bit_length(magnitude(move[0]) | magnitude(move[2])) + 2) / 3, 3u);
        std::uint32_t turned = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            turned |= magnitude(from.base->rotation.smallest[i] - from.older->rotation.smallest[i]);
        }
        const std::uint32_t wide = number(form_.baselines == Baselines::wide);
        return 2 + ((wide * 7 + rise) * 4 + across) * 3 + number(turned > 0) + number(turned > 2);
    }

    [[gnu::always_inline]] void position(const Reference& from, const TravelForecast& forecast,
                                         Mode mode) {
        const Travel travel = mode.travel;
        const std::uint32_t vertical = (number(travel) - 1) % 3;
        const bool falling = vertical == 2;
        const Steps3& ahead = falling ? forecast.ballistic : forecast.linear;
        const auto code = [&](Slot slot, std::size_t axis, bool held) {
            const std::int32_t expected =
                wrapping_add(from.base->position[axis], ahead[axis] * (held ? 0 : 1));
            residual(slot, manner(held, travel), ahead[axis], expected, pose_.position[axis]);
        };
        surprise_ = first_surprise(from, mode.turn);
        code(Slot::height, up, vertical == 0);
        code(Slot::across, 2, travel < Travel::sliding);
        code(Slot::across, 0, travel < Travel::sliding);
    }

    /// Before any residual is known. Wide baselines are a sign of a good forecast, and a long look
    /// ahead or a change of spin of a poor one.
    [[nodiscard]] std::uint32_t first_surprise(const Reference& from, Turn turn) const {
        if (form_.baselines == Baselines::wide) return 0;
        if (turn == Turn::unchanged) return 64;
        const std::int32_t ahead = from.spacing.ahead;
        return 1u << (number(ahead > 3) + number(ahead > 9) + 3 * number(turn == Turn::held));
    }

    [[gnu::always_inline]] void rotation(const TurnForecast& forecast, Mode mode,
                                         std::int32_t limit) {
        QuantisedRotation& rotation = pose_.rotation;
        const bool held = mode.turn == Turn::held;
        const Steps4& q = held ? forecast.held : forecast.spinning;
        const std::uint32_t expected = largest_of(q);
        const std::int32_t size = signed_like(q[expected], q[expected]);
        const std::uint32_t lead = number(16 * size > 17 * limit) + number(16 * size > 19 * limit);
        const std::uint32_t doubt =
            form_.baselines == Baselines::none ? 3 : std::min(bit_length(surprise_) / 3, 2u);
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

    [[nodiscard]] static std::uint32_t manner(bool held, Travel travel) {
        static constexpr std::array<std::uint8_t, 7> vertical{0, 0, 1, 2, 0, 1, 2};
        return vertical[number(travel)] | 3 * number(held);
    }

    /// The residual is signed along the forecast move, since bodies more often slow than speed up.
    template <class Integer>
    [[gnu::always_inline]] void residual(Slot slot, std::uint32_t manner, std::int32_t move,
                                         std::int32_t expected, Integer& value) {
        const std::uint32_t motion =
            form_.baselines <= Baselines::one
                ? number(form_.baselines)
                : 2 + speed_classes * manner +
                      std::min(bit_length(magnitude(move)), speed_classes - 1);
        const std::uint32_t row =
            (number(slot) * motion_classes + motion) * surprise_classes + bit_length(surprise_);
        const std::int32_t error =
            integer(rows::residual.first + row, signed_like(wrapping_sub(value, expected), move));
        const std::uint32_t size = std::min(magnitude(error), 127u);
        surprise_ = slot == Slot::height ? 2 * size : surprise_ / 2 + size;
        if constexpr (!Coder::writes) {
            value = static_cast<Integer>(wrapping_add(expected, signed_like(error, move)));
        }
    }

    std::uint8_t byte(std::uint32_t row, std::uint8_t value) {
        return static_cast<std::uint8_t>(integer(row, value));
    }

    /// A symbol for the sign and the length, then the bits below the leading one.
    [[gnu::always_inline]] std::int32_t integer(std::uint32_t row, std::int32_t value) {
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
        const std::uint32_t count =
            shortest - 1 + symbol(rows::length.first, bit_length(size >> shortest));
        const std::uint32_t top = 1u << count;
        const std::uint32_t result = top + coder_.bits(count, size - top);
        return static_cast<std::int32_t>(positive != 0 ? result : 0 - result);
    }

    std::uint32_t symbol(std::uint32_t row, std::uint32_t value) {
        return coder_.symbol(priors[row], value);
    }

    Coder& coder_;
    Form form_;
    QuantisedPose pose_;
    std::uint32_t surprise_ = 0;  ///< Twice the size of recent residuals.
};

}  // namespace fulcrum::snapshot
