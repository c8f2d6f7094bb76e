#pragma once

#include <netinet/in.h>

#include <fulcrum/protocol/link/datagram_link.hpp>

#include "host/net/socket.hpp"

namespace fulcrum::host {

/// Datagrams that cross into or out of the kernel in one call. A batch is for one thread and one
/// direction; any number of batches may share a socket.
class DatagramBatch {
public:
    static constexpr std::size_t capacity = 32;

    /// Replaces the contents with what is waiting, and gives the count.
    std::size_t receive(const Socket& socket);
    /// A datagram that was too large comes out empty.
    [[nodiscard]] protocol::Transmit received(std::size_t index);

    /// Adds all that `link` has to transmit, sending whenever the batch fills.
    void collect(const Socket& socket, protocol::DatagramLink& link, Instant now);
    void add(const Socket& socket, ByteView datagram, const protocol::Path& path);
    /// What the system will not take is lost, as it might be anywhere on the way.
    void send();

private:
    struct Slot {
        std::array<std::uint8_t, protocol::max_datagram_size> bytes;
        SocketAddress address;
        iovec extent;
        alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control;
    };

    msghdr& prepare(std::size_t index, std::size_t size);
    void commit(const Socket& socket, std::size_t size, const protocol::Path& path);

    std::array<Slot, capacity> slots_{};
    std::array<mmsghdr, capacity> headers_{};
    std::size_t queued_ = 0;
    int descriptor_ = -1;  ///< Of the socket that the queued datagrams are for.
};

}  // namespace fulcrum::host
