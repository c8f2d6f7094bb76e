#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <fulcrum/base/result.hpp>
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
    std::string claims;          ///< The token's own, as a JSON object; may be empty.
    bool bot = false;            ///< The rules play it.

    [[nodiscard]] bool plays() const { return role != Role::spectator && !spectate; }
};

/// Which part of the world a player is told of.
struct PlayerInterest {
    std::optional<float> radius;  ///< m; the scene's, if empty. It may be infinite.
    /// A point, or a body to follow. With neither, or once that body is gone, their first body.
    std::variant<std::monostate, DVec3, BodyId> focus;
};

Status validate(const PlayerInterest& interest);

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
    /// The last tick whose buttons their earlier connection has given, if that is known.
    std::optional<std::uint64_t> last_buttons_tick;
    std::string team;  ///< Empty for none. It says which bodies and properties they see.
    PlayerInterest interest;
    BodyId spectated{};  ///< The body that they watch in place of their own.
};

}  // namespace fulcrum
