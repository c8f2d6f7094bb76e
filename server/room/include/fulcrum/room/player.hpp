#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fulcrum/control/input.hpp>
#include <fulcrum/model/events.hpp>
#include <fulcrum/protocol/session.hpp>

namespace fulcrum {

/// Who asks for a seat.
struct Identity {
    std::string subject;  ///< Whoever joins with the same subject gets the same seat.
    std::string name;     ///< For display; may be empty.
    Role role = Role::player;
    bool spectate = false;       ///< Wants no body, whatever the role.
    std::uint64_t token_id = 0;  ///< What a kick revokes.

    [[nodiscard]] bool plays() const { return role != Role::spectator && !spectate; }
};

struct Player {
    PlayerId id = no_player;
    Identity identity;
    std::vector<BodyId> bodies;  ///< In the order that the player came by them.
    bool connected = true;       ///< False during the grace period.
    InputReceipt receipt{};
    /// Ticks since the one that the input in force was meant for; empty while it has lapsed.
    std::optional<std::uint32_t> input_age;
    Input input{};  ///< What they hold in this tick, whether or not it drives a body.
    std::uint32_t previous_buttons = 0;  ///< Those held in the tick before.
    std::uint64_t last_message = 0;      ///< The number of the last that was taken.
};

}  // namespace fulcrum
