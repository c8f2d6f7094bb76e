#pragma once

#include <unordered_map>

#include <fulcrum/protocol/udp/udp_acceptor.hpp>

#include "host/net/datagram_batch.hpp"
#include "host/rooms/lobby.hpp"
#include "host/transports/mailbox.hpp"

namespace fulcrum::host {

/// The UDP port. The I/O thread does handshakes, and routes all else by connection id, unopened.
/// Rooms send on the socket themselves.
class UdpService {
public:
    /// `socket` must outlive the lobby's rooms.
    UdpService(Lobby& lobby, const Socket& socket);

private:
    void read();
    void handshake(Instant now, const protocol::Transmit& datagram);

    Lobby& lobby_;
    const Socket& socket_;
    protocol::UdpAcceptor acceptor_;
    std::unordered_map<protocol::ConnectionId, std::shared_ptr<Mailbox>> routes_;
    DatagramBatch incoming_;
    DatagramBatch replies_;
    Instant next_read_{};
};

}  // namespace fulcrum::host
