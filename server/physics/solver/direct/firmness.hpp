// How stiff an assembly's rows are. It goes by the heaviest body, so that the lightest can bear it.
#pragma once

#include <algorithm>
#include <cmath>

#include "physics/solver/direct/equations.hpp"

namespace fulcrum::physics {

enum class Pass : std::uint8_t { bounce, solve, relax };

struct Firmness {
    double mass = 0;   ///< kg
    double reach = 0;  ///< m, from any of its bodies to any of its constraints
    double hardness = tuning::direct_hardness;

    /// kg, for a row that closes an error at `bias` m/s. An error that cannot close, as in a chain
    /// that is too short, would call for boundless force, so a large one softens its row.
    [[nodiscard]] double linear(double bias = 0) const {
        const double pull = std::abs(bias) * hardness;
        return mass * hardness *
               (pull > tuning::max_closing_pull ? tuning::max_closing_pull / pull : 1);
    }
    /// kg m^2, likewise, for rad/s.
    [[nodiscard]] double angular(double bias = 0) const { return linear(bias) * reach * reach; }
    [[nodiscard]] double of_axis(int axis, double bias = 0) const {
        return axis < 3 ? linear(bias) : angular(bias);
    }

    /// An error, less what rounding accounts for. Redundant rows would strain against that part.
    [[nodiscard]] float beyond_rounding(float error, bool is_angle = false) const {
        const float noise = tuning::rounding_gap * (is_angle ? 1 : static_cast<float>(reach));
        return error - std::clamp(error, -noise, noise);
    }
};

/// The impulse that a row was solved for, which may lie a little past its bounds.
inline float bounded_impulse(const Row& row) {
    return static_cast<float>(std::min(std::max(row.impulse, row.low), row.high));
}

}  // namespace fulcrum::physics
