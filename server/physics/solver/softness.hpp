// Soft constraints, after Catto, "Solver2D" (2024).
#pragma once

#include <fulcrum/physics/math.hpp>

#include "physics/tuning.hpp"

namespace fulcrum::physics {

/// A spring of angular frequency w and damping ratio z, stepped implicitly by h, changes the
/// impulse by
///   -mass_scale m (speed + bias_rate error) - leak impulse,
/// and settles at an impulse of -hardness m (speed + bias_rate error).
struct Softness {
    float bias_times_step, hardness, mass_scale, leak;

    /// 1/s, the fastest that an error may close, for sub-steps of length h. A rise in sub-steps
    /// stiffens springs that are already strained, and they would throw their load. So beyond
    /// the base rate this falls, as the stiffness rises.
    [[nodiscard]] constexpr float recovery_rate(float h) const {
        const float slowing = h * tuning::base_substep_rate;
        if (slowing >= 1) return bias_times_step / h;
        return bias_times_step * tuning::base_substep_rate *
               (slowing < tuning::slowest_recovery ? tuning::slowest_recovery : slowing);
    }

    /// `cycles` is the spring's frequency times the length of a sub-step.
    static constexpr Softness of(float cycles, float damping_ratio) {
        const float wh = 2 * pi * cycles;
        const float k = wh * (2 * damping_ratio + wh);
        return {wh / (2 * damping_ratio + wh), k, k / (1 + k), 1 / (1 + k)};
    }
};

inline constexpr Softness contact_softness =
    Softness::of(tuning::contact_cycles, tuning::damping_ratio);
inline constexpr Softness joint_softness =
    Softness::of(tuning::joint_cycles, tuning::damping_ratio);

/// What a joint's load counts for beside a contact's: it is stiffer, and may give twice as far.
inline constexpr float joint_load_scale = tuning::contact_cycles * tuning::contact_cycles /
                                          (2 * tuning::joint_cycles * tuning::joint_cycles);

}  // namespace fulcrum::physics
