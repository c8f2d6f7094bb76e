// Who is told of a body.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fulcrum/room/player.hpp>

namespace fulcrum {

enum class Visibility : std::uint8_t {
    nearby,  ///< While it is within the player's radius.
    always,
    hidden,
};
inline constexpr std::array<std::string_view, 3> visibility_words{"nearby", "always", "hidden"};

/// Everyone, one player, or a team by its name.
using Audience = std::variant<std::monostate, PlayerId, std::string>;

/// One body's. A player's own rule goes before their team's, and that before everyone's.
struct VisibilityRules {
    using Rule = std::pair<Audience, Visibility>;

    std::vector<Rule> rules;  ///< In order of audience, each once.

    [[nodiscard]] std::optional<Visibility> find(const Audience& audience) const;
    /// Empty if no rule covers the player.
    [[nodiscard]] std::optional<Visibility> for_player(const Player& player) const;
};

}  // namespace fulcrum
