// The calls to a room's rules that wait, because a tick had no time for them.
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

}  // namespace fulcrum::room
