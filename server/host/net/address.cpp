#include "host/net/address.hpp"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace fulcrum::host {
namespace {

using protocol::is_ipv4;

constexpr std::size_t ipv4_offset = 12;

std::string without_brackets(std::string_view text) {
    const bool bracketed = text.size() > 2 && text.starts_with('[') && text.ends_with(']');
    return std::string(bracketed ? text.substr(1, text.size() - 2) : text);
}

}  // namespace

IpAddress mapped_ipv4(const void* four_bytes) {
    IpAddress address{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
    std::memcpy(&address[ipv4_offset], four_bytes, 4);
    return address;
}

std::optional<IpAddress> parse_address(std::string_view text) {
    const std::string bare = without_brackets(text);
    IpAddress bytes{};
    if (inet_pton(AF_INET, bare.c_str(), bytes.data()) == 1) return mapped_ipv4(bytes.data());
    if (inet_pton(AF_INET6, bare.c_str(), bytes.data()) == 1) return bytes;
    return {};
}

std::vector<Endpoint> resolve_all(const std::string& name, std::uint16_t port) {
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* list = nullptr;
    if (getaddrinfo(without_brackets(name).c_str(), nullptr, &hints, &list) != 0) return {};
    std::vector<Endpoint> endpoints;
    for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
        endpoints.emplace_back(endpoint_of(entry->ai_addr)).port = port;
    }
    freeaddrinfo(list);
    std::ranges::stable_partition(endpoints, is_ipv4, &Endpoint::address);
    return endpoints;
}

std::optional<Endpoint> resolve(const std::string& name, std::uint16_t port) {
    const std::vector<Endpoint> endpoints = resolve_all(name, port);
    return endpoints.empty() ? std::nullopt : std::optional(endpoints.front());
}

std::string to_string(const IpAddress& address) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    const bool ipv4 = is_ipv4(address);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, &address[ipv4 ? ipv4_offset : 0], text.data(),
              text.size());
    return text.data();
}

std::string to_string(const Endpoint& endpoint) {
    const std::string address = to_string(endpoint.address);
    return (is_ipv4(endpoint.address) ? address : "[" + address + "]") + ":" +
           std::to_string(endpoint.port);
}

bool is_loopback(const IpAddress& address) {
    constexpr IpAddress ipv6_loopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    return is_ipv4(address) ? address[ipv4_offset] == 127 : address == ipv6_loopback;
}

bool is_wildcard(const IpAddress& address) {
    constexpr IpAddress zeros{};
    return address == zeros || address == mapped_ipv4(zeros.data());
}

std::optional<Subnet> Subnet::parse(std::string_view text) {
    const std::size_t slash = text.find('/');
    const auto base = parse_address(text.substr(0, slash));
    if (!base) return {};
    if (slash == std::string_view::npos) return Subnet{*base};

    const std::string_view digits = text.substr(slash + 1);
    std::uint8_t bits = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bits);
    const unsigned mapped_bits = bits + (text.find(':') == std::string_view::npos ? 96U : 0U);
    if (error != std::errc{} || end != digits.data() + digits.size() || mapped_bits > 128)
        return {};
    return Subnet{*base, mapped_bits};
}

bool Subnet::contains(const IpAddress& address) const {
    for (unsigned bit = 0; bit < bits; ++bit) {
        if (((address[bit / 8] ^ base[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
    }
    return true;
}

bool is_within(const std::vector<Subnet>& subnets, const IpAddress& address) {
    return std::ranges::any_of(subnets, [&](const Subnet& net) { return net.contains(address); });
}

SocketAddress::SocketAddress(const Endpoint& endpoint, bool for_ipv6_socket) {
    if (for_ipv6_socket) {
        sockaddr_in6 address{.sin6_family = AF_INET6,
                             .sin6_port = htons(endpoint.port),
                             .sin6_scope_id = endpoint.scope};
        std::memcpy(&address.sin6_addr, endpoint.address.data(), sizeof(address.sin6_addr));
        std::memcpy(&storage, &address, size = sizeof(address));
    } else {
        sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(endpoint.port)};
        std::memcpy(&address.sin_addr, &endpoint.address[ipv4_offset], sizeof(address.sin_addr));
        std::memcpy(&storage, &address, size = sizeof(address));
    }
}

Endpoint endpoint_of(const sockaddr* address) {
    if (address->sa_family == AF_INET) {
        sockaddr_in ipv4{};
        std::memcpy(&ipv4, address, sizeof(ipv4));
        return {mapped_ipv4(&ipv4.sin_addr), ntohs(ipv4.sin_port)};
    }
    sockaddr_in6 ipv6{};
    std::memcpy(&ipv6, address, sizeof(ipv6));
    Endpoint endpoint{.port = ntohs(ipv6.sin6_port), .scope = ipv6.sin6_scope_id};
    std::memcpy(endpoint.address.data(), &ipv6.sin6_addr, sizeof(ipv6.sin6_addr));
    return endpoint;
}

}  // namespace fulcrum::host
