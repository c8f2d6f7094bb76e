#pragma once

#include <array>
#include <memory>
#include <string>

#include <fulcrum/protocol/link/link.hpp>

namespace fulcrum::host {

class DatagramBatch;

enum class Carrier : std::uint8_t { udp, tcp, websocket };
inline constexpr std::array<std::string_view, 3> carrier_names{"udp", "tcp", "websocket"};

/// An admitted client's link, and the way between it and its socket. Once it has been handed to a
/// room, only that room's task calls it; the I/O thread just leaves bytes where `feed` finds them.
class Connection {
public:
    virtual ~Connection() = default;

    [[nodiscard]] virtual std::shared_ptr<protocol::Link> link() const = 0;
    [[nodiscard]] virtual Carrier carrier() const = 0;
    /// As in "udp 192.0.2.7:50000".
    [[nodiscard]] virtual const std::string& origin() const = 0;

    /// Gives the link what has arrived.
    virtual void feed() = 0;
    /// Sends what the link has to transmit, or adds it to `batch`. True once the link has finished
    /// and its socket or route has been let go.
    virtual bool flush(Instant now, DatagramBatch& batch) = 0;
};

}  // namespace fulcrum::host
