// Whose a property is, and who is told of it.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include <fulcrum/model/events.hpp>

namespace fulcrum {

/// A body, a player, or with a `BodyId` that names nothing, the room.
using PropertyHolder = std::variant<BodyId, PlayerId>;

enum class PropertyScope : std::uint8_t {
    unchanged,   ///< In a command: as the key has it, or `all` for a new one.
    all,         ///< Every client that knows the holder.
    owner,       ///< The player, or the body's present owner.
    team,        ///< They, and whoever is in their present team.
    named_team,  ///< Whoever is in that team. Each team has a value of its own.
};

struct PropertyAudience {
    PropertyScope scope = PropertyScope::unchanged;
    std::string team;  ///< For `named_team` alone.
    friend bool operator==(const PropertyAudience&, const PropertyAudience&) = default;
};

/// One that is not for all.
struct PrivateProperty {
    std::string key;
    std::string value;  ///< JSON
    PropertyAudience audience;
    friend bool operator==(const PrivateProperty&, const PrivateProperty&) = default;
};

namespace model {

template <>
inline constexpr auto words<PropertyScope> =
    spelt("unchanged", "all", "owner", "team", "named_team");

template <>
inline constexpr auto fields<PropertyAudience> =
    table("property_audience", "", Field{"scope", &PropertyAudience::scope, any},
          Field{"team", &PropertyAudience::team, any});

}  // namespace model

}  // namespace fulcrum
