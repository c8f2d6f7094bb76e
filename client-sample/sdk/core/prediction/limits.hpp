// Bounds on a client's simulation, so that a bad server cannot make it grow without end. No real
// one comes near those on bodies that move.
#pragma once

#include <cstddef>

namespace fulcrum::client {

/// Bodies in one snapshot's neighbourhood. It bounds that table's other lists too.
inline constexpr std::size_t max_members = 256;
/// Floats that one controller remembers.
inline constexpr std::size_t max_controller_state = 256;
/// Those bodies, and the ones that are being eased out. More are only interpolated.
inline constexpr std::size_t max_simulated_bodies = 2 * max_members;
/// With more static bodies than this within reach, the player is only interpolated.
inline constexpr std::size_t max_static_bodies = 8192;
inline constexpr std::size_t max_simulated_joints = 2048;
/// Of the player's own bodies, and the prefabs that those may spawn.
inline constexpr std::size_t max_own_scripts = 16;
inline constexpr std::size_t max_script_prefabs = 256;
/// Effects that have been predicted, and that no snapshot has reached. More wait for the server's.
inline constexpr std::size_t max_predicted_effects = 256;

}  // namespace fulcrum::client
