// The parts of a room's step.
#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum::room {

/// Turns what has changed in a player's input for the next tick into commands.
void take_input(Room& room, PlayerId id);
/// Puts a player's message behind their others, and hands the rules what the allowances cover.
void take_message(Room& room, PlayerId sender, const CustomMessage& message);
/// Adds a tick's allowances, and serves the players by turns.
void run_waiting_messages(Room& room);
void run_timers(Room& room);
/// Hands the rules the events that wait and then `fresh`, and applies the kill plane.
void run_events(Room& room, const Events& fresh);
/// That, for the events of the step just taken.
void run_step_events(Room& room);

}  // namespace fulcrum::room
