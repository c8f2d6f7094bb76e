#pragma once

#include <string_view>

namespace fulcrum {

/// The message that tells a client whom to watch. Its data is a body's id, or empty for its own.
inline constexpr std::string_view spectate_message = "fulcrum.spectate";

}  // namespace fulcrum
