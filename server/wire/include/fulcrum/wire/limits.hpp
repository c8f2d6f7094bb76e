// Limits on game messages that both ends know.
#pragma once

#include <fulcrum/model/events.hpp>

namespace fulcrum::wire {

/// Room for a mesh of some ten million triangles.
inline constexpr std::size_t max_shape_size = std::size_t{256} << 20;
/// The most that a custom message's name and data may hold together, in bytes.
inline constexpr std::size_t max_custom_size = 15000;
/// A name, or the `extras` of a body or a scene, may have this many bytes.
inline constexpr std::size_t max_text_size = std::size_t{64} << 10;
/// A client keeps this many of the sources of scripts that it was last sent.
inline constexpr std::size_t kept_sources = 8;

inline Status check_size(const CustomMessage& message) {
    if (message.name.size() + message.data.size() <= max_custom_size) return {};
    return Error{"message", "must hold at most " + std::to_string(max_custom_size) + " bytes"};
}

}  // namespace fulcrum::wire
