// Every limit on what a room takes from its players. docs/protocol.md states them.
#pragma once

#include <cstddef>

namespace fulcrum::room {

/// s for which the last input is held when no newer one comes. Then it goes neutral.
inline constexpr float input_hold_time = 0.2f;
/// s by which a player's clock can be ahead. What is stamped later counts as stamped then.
inline constexpr float input_horizon = 1.0f;
/// Changes of input that wait for their tick. Past it the oldest take effect early.
inline constexpr std::size_t max_waiting_changes = 64;
/// Pushes that wait or are still repeating. Past it new ones are refused.
inline constexpr std::size_t max_waiting_pushes = 128;
/// Pushes on one controller in one tick. Past it new ones are refused.
inline constexpr std::size_t max_pushes_per_tick = 256;

}  // namespace fulcrum::room
