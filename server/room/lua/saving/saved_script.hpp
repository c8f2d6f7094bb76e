#pragma once

#include <optional>

#include "room/lua/saving/top_level.hpp"

namespace fulcrum::lua {

/// All that outlasts a reload or a restart. checkpoint.fbs describes its text, as `Rules.state`.
struct SavedScript {
    std::uint64_t random_state = 0;
    std::string state;
    std::vector<std::string> extras;
    Answers answers;
    /// The digest of the script whose variables are in `state`; empty if they are not.
    std::string variables_of;
    /// The keys that the top level gave `state`. One that it lacks now has been removed in play.
    std::string default_keys;

    /// Of `state` while it is saved, so that it and the variables can share tables.
    static constexpr std::string_view variables_key{"\0variables", 10};

    /// Checks only the form of the lines.
    static std::optional<SavedScript> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

}  // namespace fulcrum::lua
