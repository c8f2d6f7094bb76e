// Every limit of the search. Each says what a player would notice, not what an engine achieves.
#pragma once

#include <algorithm>

#include <fulcrum/physics/math.hpp>

namespace fulcrum::search::tolerance {

/// m. The least error that shows, among bodies of this size: a centimetre on a metre's crate. No
/// camera comes near enough to show less than a millimetre.
constexpr double distance(double size) {
    return std::max(0.01 * size, 0.001);
}

/// rad. A degree shows as a kink in a straight line of parts.
inline constexpr double angle = pi / 180;

/// Under a blow, a joint or a floor may give this many times as far, for under `glimpse` seconds.
inline constexpr double glimpse_factor = 5;
inline constexpr float glimpse = 0.1f;

/// Of the greatest kinetic energy so far: a ball that comes back 1% higher. To this is added the
/// work of lifting every body by `distance`, since that does not show either.
inline constexpr double energy = 0.01;

/// Of the sum of the bodies' own momenta. Equal and opposite impulses lose only their rounding.
inline constexpr double momentum = 0.001;

/// Likewise. It is looser because lever arms turn within a step; 1% of a spin cannot be seen.
inline constexpr double angular_momentum = 0.01;

/// m/s. The manual lets a body in free flight sleep below this speed, and so lose it.
inline constexpr double still_speed = 0.0004;

/// Two runs agree when a body is within `distance` of its twin, plus this share of the way that it
/// has come, plus its travel in this many ticks: a client cannot tell when within a tick it landed.
inline constexpr double path = 0.01, timing = 0.5;

/// A damped scene may still be awake if it is running downhill: over the last `descent_time`
/// seconds it lost at least this share of the energy that damping took. Jitter loses none. The time
/// is long so that a creep adds up to more than the give of a contact.
inline constexpr double descent = 0.5;
inline constexpr float descent_time = 20;

/// Of the scene's size. Bodies that are placed touching overlap by their rounding.
inline constexpr float start_overlap = 1e-4f;

}  // namespace fulcrum::search::tolerance
