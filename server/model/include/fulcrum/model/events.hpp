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

/// What the rules publish about the room, a body or a player: JSON values by key.
using Properties = std::map<std::string, std::string, std::less<>>;

/// An empty `value` removes it.
inline void set_or_erase(Properties& properties, const std::string& key, const std::string& value) {
    if (value.empty()) {
        properties.erase(key);
    } else {
        properties[key] = value;
    }
}

struct PropertyChanged {
    BodyId body{};  ///< Names nothing for the room's own.
    std::string key;
    std::string value;  ///< JSON; empty if it was removed.

    void apply_to(Properties& properties) const { set_or_erase(properties, key, value); }
};

struct PlayerPropertyChanged {
    PlayerId player = no_player;
    std::string key;
    std::string value;  ///< JSON; empty if it was removed.
};

/// What a body's script has raised with `body:effect`.
struct ScriptEffect {
    BodyId body{};
    std::string name;
    std::string data;        ///< JSON; may be empty.
    bool predicted = false;  ///< The client's own run of the script has raised it.
};

/// The server is going to stop.
struct Draining {
    float seconds = 0;  ///< For which the match may go on, at most.
};

/// Each has a table below, named as its member of the union in game.fbs.
using Happening = std::variant<PlayerJoined, PlayerLeft, OwnerChanged, Teleported, ContactEvent,
                               SensorEvent, JointBreakEvent, CustomMessage, PropertyChanged,
                               Draining, PlayerPropertyChanged, ScriptEffect>;

struct RoomEvent {
    std::uint64_t tick = 0;
    Happening what;
};

namespace model {

template <>
inline constexpr auto words<Role> = spelt("player", "spectator", "debugger");

template <>
inline constexpr auto fields<PlayerJoined> =
    table("player_joined", "", Field{"player", &PlayerJoined::player, player_id},
          Field{"name", &PlayerJoined::name, any}, Field{"role", &PlayerJoined::role, any});

template <>
inline constexpr auto fields<PlayerLeft> =
    table("player_left", "", Field{"player", &PlayerLeft::player, player_id});

template <>
inline constexpr auto fields<OwnerChanged> =
    table("owner_changed", "", Field{"body", &OwnerChanged::body, any},
          Field{"owner", &OwnerChanged::owner, player_id});

template <>
inline constexpr auto fields<Teleported> =
    table("teleported", "", Field{"body", &Teleported::body, any});

template <>
inline constexpr auto fields<ContactEvent> = table(
    "contact", "", Field{"a", &ContactEvent::a, any}, Field{"b", &ContactEvent::b, any},
    Field{"began", &ContactEvent::began, any}, Field{"point", &ContactEvent::point, any},
    Field{"normal", &ContactEvent::normal, any}, Field{"impulse", &ContactEvent::impulse, any},
    Field{"child_a", &ContactEvent::child_a, any}, Field{"child_b", &ContactEvent::child_b, any},
    Field{"part_a", &ContactEvent::part_a, any}, Field{"part_b", &ContactEvent::part_b, any},
    Field{"material_a", &ContactEvent::material_a, any},
    Field{"material_b", &ContactEvent::material_b, any});

template <>
inline constexpr auto fields<SensorEvent> = table(
    "sensor_crossed", "", Field{"sensor", &SensorEvent::sensor, any},
    Field{"visitor", &SensorEvent::visitor, any}, Field{"entered", &SensorEvent::entered, any});

template <>
inline constexpr auto fields<JointBreakEvent> = table(
    "joint_broke", "", Field{"joint", &JointBreakEvent::joint, no_slot},
    Field{"a", &JointBreakEvent::a, any}, Field{"b", &JointBreakEvent::b, any},
    Field{"force", &JointBreakEvent::force, any}, Field{"torque", &JointBreakEvent::torque, any});

template <>
inline constexpr auto fields<CustomMessage> =
    table("custom", "", Field{"name", &CustomMessage::name, any},
          Field{"data", &CustomMessage::data, any});

template <>
inline constexpr auto fields<PropertyChanged> = table(
    "property_changed", "", Field{"body", &PropertyChanged::body, any},
    Field{"key", &PropertyChanged::key, any}, Field{"value", &PropertyChanged::value, json_text});

template <>
inline constexpr auto fields<PlayerPropertyChanged> =
    table("player_property_changed", "", Field{"player", &PlayerPropertyChanged::player, player_id},
          Field{"key", &PlayerPropertyChanged::key, any},
          Field{"value", &PlayerPropertyChanged::value, json_text});

template <>
inline constexpr auto fields<ScriptEffect> =
    table("effect", "", Field{"body", &ScriptEffect::body, any},
          Field{"name", &ScriptEffect::name, any}, Field{"data", &ScriptEffect::data, json_text},
          Field{"predicted", &ScriptEffect::predicted, any});

template <>
inline constexpr auto fields<Draining> =
    table("draining", "", Field{"seconds", &Draining::seconds, any});

}  // namespace model

/// Calls `visit` with each of the event's members that is a `T`.
template <class T, class Visit>
void for_each_member(const Happening& what, const Visit& visit) {
    const auto visit_rows = [&]<class Event>(const Event& event) {
        model::for_each_field<Event>([&]<class Row>(const Row& row) {
            if constexpr (std::is_same_v<typename Row::Type, T>) visit(event.*row.member);
        });
    };
    std::visit(visit_rows, what);
}

}  // namespace fulcrum
