// What a room tells its clients besides poses: reliably, in order, and each with its tick.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include <fulcrum/physics/events.hpp>
#include <fulcrum/protocol/session.hpp>

namespace fulcrum {

/// Counts from 1, and is never used again in the same room.
using PlayerId = std::uint32_t;
/// As an author, the server itself: its rules or its operator. As an owner, no one.
inline constexpr PlayerId no_player = 0;

struct PlayerJoined {
    PlayerId player = no_player;
    std::string name;
    Role role = Role::player;
};

struct PlayerLeft {
    PlayerId player = no_player;
};

struct OwnerChanged {
    BodyId body{};
    PlayerId owner = no_player;
};

struct Teleported {
    BodyId body{};
};

/// A message of the game's own.
struct CustomMessage {
    std::string name;
    std::string data;
};

/// What the rules publish about the room or a body: JSON values by key.
using Properties = std::map<std::string, std::string, std::less<>>;

struct PropertyChanged {
    BodyId body{};  ///< Names nothing for the room's own.
    std::string key;
    std::string value;  ///< JSON; empty if it was removed.

    void apply_to(Properties& properties) const {
        if (value.empty()) {
            properties.erase(key);
        } else {
            properties[key] = value;
        }
    }
};

/// The server is going to stop.
struct Draining {
    float seconds = 0;  ///< For which the match may go on, at most.
};

using Happening =
    std::variant<PlayerJoined, PlayerLeft, OwnerChanged, Teleported, ContactEvent, SensorEvent,
                 JointBreakEvent, CustomMessage, PropertyChanged, Draining>;

struct RoomEvent {
    std::uint64_t tick = 0;
    Happening what;
};

}  // namespace fulcrum
