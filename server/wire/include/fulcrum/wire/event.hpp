// What a room tells its clients besides poses: reliably, in order, and each with its tick.
#pragma once

#include <cstdint>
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

using Happening = std::variant<PlayerJoined, PlayerLeft, OwnerChanged, Teleported, ContactEvent,
                               SensorEvent, JointBreakEvent, CustomMessage>;

struct RoomEvent {
    std::uint64_t tick = 0;
    Happening what;
};

}  // namespace fulcrum
