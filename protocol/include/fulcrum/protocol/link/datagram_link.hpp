#pragma once

#include <memory>
#include <optional>
#include <span>

#include <fulcrum/protocol/link/address.hpp>
#include <fulcrum/protocol/link/link.hpp>

namespace fulcrum::protocol {

using DatagramBuffer = std::span<std::uint8_t, max_datagram_size>;

struct Transmit {
    Path path;
    ByteView bytes;  ///< The part of the caller's buffer that was used.
};

/// A link over UDP. Each tick or frame: hand it what has arrived, read and send messages, and then
/// call `poll_transmit` until it gives nothing.
class DatagramLink : public Link {
public:
    /// Accepts any bytes. `arrived` may be earlier than the last time given, and the truer it is,
    /// the truer the round trip. A datagram that is refused changes nothing but a counter.
    virtual void handle_datagram(Instant arrived, ByteView datagram, const Path& path) = 0;
    /// Also runs the timers, so it must be called even when there is nothing to say.
    [[nodiscard]] virtual std::optional<Transmit> poll_transmit(Instant now,
                                                                DatagramBuffer buffer) = 0;
};

/// A client's link, which begins with the handshake. A malformed token closes it at once.
[[nodiscard]] std::unique_ptr<DatagramLink> connect_datagram(const JoinRequest& request,
                                                             Instant now);

}  // namespace fulcrum::protocol
