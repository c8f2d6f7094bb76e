#pragma once

#include <map>

#include <fulcrum/protocol/link/address.hpp>
#include <fulcrum/protocol/link/rates.hpp>

namespace fulcrum::protocol {

/// An IPv4 address whole, or the first 64 bits of an IPv6 one, all of which one customer holds.
[[nodiscard]] IpAddress subscriber_of(IpAddress address);

/// What a client that a `HandshakeLimiter` has not allowed is told.
[[nodiscard]] Closure too_many_handshakes();

/// Bounds the work that strangers can cause. Ask only about an address that has been proven.
class HandshakeLimiter {
public:
    explicit HandshakeLimiter(Instant now);

    [[nodiscard]] bool allow(Instant now, const IpAddress& address);

private:
    RateLimit everyone_;
    /// Entries are made at the rate of `everyone_` at most, and go once they have refilled.
    std::map<IpAddress, RateLimit> subscribers_;
    Instant swept_;
};

}  // namespace fulcrum::protocol
