#pragma once

#include <sys/socket.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fulcrum/protocol/link/address.hpp>

namespace fulcrum::host {

using protocol::IpAddress;

struct Endpoint {
    IpAddress address{};
    std::uint16_t port = 0;
    std::uint32_t scope = 0;  ///< The interface, for a link-local address.
};

/// Takes IPv4 or IPv6, the latter with or without brackets.
[[nodiscard]] std::optional<IpAddress> parse_address(std::string_view text);
/// Takes a host's name too, and prefers its IPv4 address. It may block.
[[nodiscard]] std::optional<Endpoint> resolve(const std::string& name, std::uint16_t port);
/// All its addresses, those of IPv4 first.
[[nodiscard]] std::vector<Endpoint> resolve_all(const std::string& name, std::uint16_t port);
[[nodiscard]] std::string to_string(const IpAddress& address);
/// As in a URL: "127.0.0.1:80" or "[::1]:80".
[[nodiscard]] std::string to_string(const Endpoint& endpoint);

[[nodiscard]] bool is_loopback(const IpAddress& address);
/// 0.0.0.0 or ::, which stand for all of a machine's addresses.
[[nodiscard]] bool is_wildcard(const IpAddress& address);

struct Subnet {
    IpAddress base{};
    unsigned bits = 128;

    /// Takes "10.0.0.0/8", "fd00::/8" or one address.
    [[nodiscard]] static std::optional<Subnet> parse(std::string_view text);
    [[nodiscard]] bool contains(const IpAddress& address) const;
};

[[nodiscard]] bool is_within(const std::vector<Subnet>& subnets, const IpAddress& address);

/// An endpoint as the system takes it.
struct SocketAddress {
    sockaddr_storage storage{};
    socklen_t size = sizeof(storage);

    SocketAddress() = default;
    /// An IPv6 socket takes IPv4 addresses in their mapped form.
    SocketAddress(const Endpoint& endpoint, bool for_ipv6_socket);

    [[nodiscard]] sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
};

[[nodiscard]] Endpoint endpoint_of(const sockaddr* address);
[[nodiscard]] IpAddress mapped_ipv4(const void* four_bytes);

}  // namespace fulcrum::host
