// A room's calls to its rules, and those that wait because a tick had no time for them.
#pragma once

#include <deque>

#include <fulcrum/room/rules.hpp>

namespace fulcrum::room {

/// One player's messages that wait, and what their earlier ones have cost.
class Inbox {
public:
    /// False if there is no room for it.
    bool push(CustomMessage message);
    CustomMessage pop();
    [[nodiscard]] const std::deque<CustomMessage>& messages() const { return messages_; }

    RulesEffort spent;  ///< Less what the ticks since have made up for.

private:
    std::deque<CustomMessage> messages_;
    std::size_t bytes_ = 0;
};

/// Oldest first.
struct Backlog {
    std::deque<ContactEvent> contacts;
    std::deque<SensorEvent> sensors;
    std::deque<JointBreakEvent> joint_breaks;
    std::deque<BodyId> fallen;

    // A checkpoint leaves these out.
    std::uint32_t ticks_behind = 0;  ///< Since a tick left no event or timer waiting.
    bool has_dropped = false;        ///< In that time.
    RulesEffort on_messages;         ///< In this tick.
    PlayerId last_served = no_player;

    [[nodiscard]] std::size_t size() const {
        return contacts.size() + sensors.size() + joint_breaks.size() + fallen.size();
    }
};

/// Puts a player's message behind their others, and hands the rules what the allowances cover.
void take_message(Room& room, PlayerId sender, const CustomMessage& message);
/// Adds a tick's allowances, and serves the players by turns.
void run_waiting_messages(Room& room);
void run_timers(Room& room);
/// Hands the rules the step's events, and applies the kill plane.
void run_step_events(Room& room);

}  // namespace fulcrum::room
