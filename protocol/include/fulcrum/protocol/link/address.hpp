#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace fulcrum::protocol {

/// IPv6, with IPv4 mapped into it as ::ffff:a.b.c.d.
using IpAddress = std::array<std::uint8_t, 16>;

inline bool is_ipv4(const IpAddress& address) {
    constexpr std::array<std::uint8_t, 12> prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
    return std::equal(prefix.begin(), prefix.end(), address.begin());
}

/// Where a client's datagram came from, and where replies must go. A client leaves it zero.
struct Path {
    IpAddress remote{};
    IpAddress local{};  ///< The server's address that was dialled.
    std::uint16_t port = 0;
    std::uint32_t scope = 0;  ///< The interface, for a link-local address.

    friend auto operator<=>(const Path&, const Path&) = default;
};

}  // namespace fulcrum::protocol
