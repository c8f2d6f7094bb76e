// Every limit on what a room takes from its players. docs/limits.md states them.
#pragma once

#include <cstddef>

namespace fulcrum::room {

/// s for which the last input is held when no newer one comes. Then all but its buttons lapses.
inline constexpr float input_hold_time = 0.2f;
/// s by which a player's clock can be ahead. What is stamped later counts as stamped then.
inline constexpr float input_horizon = 1.0f;
/// Changes of input that wait for their tick. Past it the oldest take effect early.
inline constexpr std::size_t max_waiting_changes = 64;
/// Presses and releases that wait, as in a pause. Each needs a tick, so past it the oldest are
/// lost.
inline constexpr std::size_t max_waiting_buttons = 512;
/// Pushes that wait or are still repeating. Past it new ones are refused.
inline constexpr std::size_t max_waiting_pushes = 128;
/// Pushes on one controller in one tick. Past it new ones are refused.
inline constexpr std::size_t max_pushes_per_tick = 256;
/// s by which a player's view may be older than their measured delay explains. It covers the
/// client's frames, and the snapshots that it holds back to ride out a loss.
inline constexpr double view_slack = 0.1;
/// Claims to a viewed time that wait for their tick. Past it the oldest are dropped.
inline constexpr std::size_t max_waiting_views = 256;

// Rules

inline constexpr std::size_t max_timers = 4096;
inline constexpr std::size_t max_timer_bytes = 4096;  ///< Of one's handler and data.
inline constexpr float max_timer_delay = 1e7f;        ///< s
/// Of the properties of the room, one body or one player: all keys and values together.
inline constexpr std::size_t max_property_bytes = 15000;
inline constexpr std::size_t max_properties = 128;
inline constexpr std::size_t max_team_name_bytes = 64;
/// Teams that one body's visibility may name.
inline constexpr std::size_t max_teams_per_body = 256;
/// Reports that are kept for observers to come. Past it new ones are not, but for the events of a
/// room that is opening.
inline constexpr std::size_t max_early_reports = 4096;

/// Budgets that a tick gives each of timers, contacts, sensors, broken joints, falls and players'
/// messages. A call that has begun has a whole budget, and the next ones wait.
inline constexpr double budgets_per_tick = 2;
/// Budgets that one player's messages gain in a tick, and that they can save up.
inline constexpr double message_budgets_per_tick = 0.25;
inline constexpr double max_message_budgets = 1;
/// Ticks' worth of those that a closing room spends on what still waits.
inline constexpr int max_closing_rounds = 600;
/// Events of one kind that wait, and more for each body, so that no burst is too large: only rules
/// that stay behind lose any.
inline constexpr std::size_t max_waiting_events = 65536, waiting_events_per_body = 32;
/// Of one player's messages that wait, each with `message_overhead`. Past it new ones are refused.
inline constexpr std::size_t max_waiting_message_bytes = std::size_t{256} << 10;
inline constexpr std::size_t message_overhead = 64;

}  // namespace fulcrum::room
