#pragma once

#include <cstddef>
#include <memory>

#include <fulcrum/protocol/link/link.hpp>

namespace fulcrum::protocol {

class Authenticator;

/// A link over TCP or WebSocket, driven like a `DatagramLink`. Its bytes are messages, each after
/// its size in 4 little-endian bytes; a WebSocket carrier trades that prefix for a frame. When the
/// socket fails or ends, call `close(CloseCode::connection_lost, ...)`.
class StreamLink : public Link {
public:
    /// Accepts any bytes, cut anywhere.
    virtual void handle_bytes(Instant arrived, ByteView bytes) = 0;
    /// Appends whole messages to `out` until it has added `room` bytes or has no more. Pass 0 while
    /// the socket is backed up: the timers still run, and the allowance falls.
    virtual void poll_transmit(Instant now, Bytes& out, std::size_t room) = 0;
};

/// A client's link, which begins with the handshake. A malformed token closes it at once.
[[nodiscard]] std::unique_ptr<StreamLink> connect_stream(const JoinRequest& request, Instant now);

/// A server's link for a connection just made. `authenticator` must outlive the handshake.
[[nodiscard]] std::unique_ptr<StreamLink> accept_stream(const Authenticator& authenticator,
                                                        Instant now);

}  // namespace fulcrum::protocol
