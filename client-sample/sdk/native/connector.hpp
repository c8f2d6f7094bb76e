#pragma once

#include <memory>
#include <optional>

#include <fulcrum/client/client.hpp>
#include <fulcrum/protocol/link/datagram_link.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>
#include <fulcrum/protocol/simulation/delay_line.hpp>

#include "client-sample/sdk/native/tls.hpp"

namespace fulcrum::client {

/// Opens a socket for each link that the core asks for, and carries the bytes between the two.
class Connector {
public:
    static Result<std::unique_ptr<Connector>> create(const ClientDef& def);

    std::shared_ptr<protocol::Link> dial(const protocol::JoinRequest& request, Instant now);
    void receive(Instant now);
    void transmit(Instant now);
    /// Sends what is left at once, without the added delay.
    void flush(Instant now);

private:
    [[nodiscard]] protocol::Link* link() const;
    void open_pipe(Instant now);
    void deliver(Instant arrived, ByteView bytes);
    void write(Instant now, ByteView bytes);
    void fail(Instant now, const Error& error);

    std::string name_;
    Scheme scheme_ = Scheme::udp;
    std::vector<SocketAddress> addresses_;
    SecurePipe secure_;
    /// Both or neither.
    std::optional<protocol::DelayLine> inbound_, outbound_;
    NetworkConditions conditions_;

    std::shared_ptr<protocol::DatagramLink> datagrams_;
    std::shared_ptr<protocol::StreamLink> stream_;
    std::unique_ptr<Pipe> pipe_;
    std::size_t address_ = 0;  ///< The one in use.
    std::size_t addresses_tried_ = 0;
    Instant opened_at_{};
    bool heard_ = false;            ///< Anything has come on this link.
    std::optional<Error> failure_;  ///< Ends the link once the added delay has passed.
    Instant fails_at_{};
    Bytes scratch_;
    Bytes unsent_;  ///< Of a stream.
};

}  // namespace fulcrum::client
