#pragma once

#include "host/net/stream.hpp"
#include "host/rooms/lobby.hpp"

namespace fulcrum::host {

enum class Framing : std::uint8_t { size_prefix, websocket };

/// Speaks the game's protocol on `stream`: the handshake on the I/O thread, and after it only the
/// carrying, while the link itself belongs to the room. Behind a proxy `client` is not the peer.
[[nodiscard]] std::shared_ptr<StreamHandler> make_game_stream(Lobby& lobby, Stream& stream,
                                                              Framing framing,
                                                              const Endpoint& client);

}  // namespace fulcrum::host
