#pragma once

#include <deque>
#include <functional>
#include <map>

#include <fulcrum/protocol/admission/authenticator.hpp>
#include <fulcrum/protocol/link/handshake_limiter.hpp>
#include <fulcrum/protocol/udp/udp_link.hpp>

namespace fulcrum::protocol {

/// A server's half of the UDP handshake, for every datagram that belongs to no link. It keeps
/// nothing for an address, and sends it no more than it was sent, until a cookie has proven it.
class UdpAcceptor {
public:
    struct Outcome {
        Bytes reply;                         ///< For the sender; empty if there is none.
        std::optional<Closure> refusal;      ///< What the reply tells it, for the log.
        std::unique_ptr<DatagramLink> link;  ///< The sender is admitted; route `id` to this.
        ConnectionId id = 0;
    };

    /// `authenticator` and `limiter` must outlive this. `in_use` says whether a link has a given
    /// id.
    UdpAcceptor(const Authenticator& authenticator, HandshakeLimiter& limiter,
                std::function<bool(ConnectionId)> in_use);

    /// Accepts any bytes.
    [[nodiscard]] Outcome handle_datagram(Instant now, ByteView datagram, const Path& path);

    /// Handshakes that have been answered, and await the client's first packet.
    [[nodiscard]] std::size_t pending() const { return pending_.size(); }

private:
    using Cookie = std::array<std::uint8_t, cookie_size>;
    using Attempt = std::pair<Path, Echo>;

    struct Pending {
        UdpSession session;
        Echo echo{};
        Bytes response;  ///< Sent again, unchanged, if the client repeats itself.
    };

    [[nodiscard]] Cookie cookie_for(const Path& path, std::uint32_t second) const;
    [[nodiscard]] bool is_proven(Instant now, ByteView cookie, const Path& path) const;
    Outcome handle_initial(Instant now, const Initial& initial, const Path& path);
    Outcome respond(Instant now, const Initial& initial, const Path& path);
    Outcome confirm(Instant now, ConnectionId id, ByteView datagram, const Path& path);
    void forget(ConnectionId id);
    [[nodiscard]] ConnectionId unused_id() const;

    const Authenticator& authenticator_;
    HandshakeLimiter& limiter_;
    std::function<bool(ConnectionId)> in_use_;
    Key cookie_key_;
    std::map<ConnectionId, Pending> pending_;
    std::map<Attempt, ConnectionId> attempts_;
    std::deque<std::pair<Instant, ConnectionId>> deadlines_;
};

}  // namespace fulcrum::protocol
