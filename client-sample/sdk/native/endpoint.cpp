#include "client-sample/sdk/native/endpoint.hpp"

#include <charconv>
#include <cstdint>

namespace fulcrum::client {

Result<Endpoint> parse_endpoint(std::string_view address) {
    const auto refuse = [whole = std::string(address)](const char* cause) {
        return Error{whole, cause};
    };
    Endpoint endpoint{.port = "7777"};
    if (address.starts_with("tcp://")) {
        endpoint.scheme = Scheme::tcp;
    } else if (address.starts_with("tls://")) {
        endpoint.scheme = Scheme::tls;
    } else if (!address.starts_with("udp://")) {
        return refuse("must start with udp://, tcp:// or tls://");
    }
    address.remove_prefix(std::string_view("udp://").size());
    if (address.ends_with('/')) address.remove_suffix(1);

    const bool bracketed = address.starts_with('[');
    const std::size_t end = address.find(bracketed ? ']' : ':');
    if (bracketed && end == std::string_view::npos) return refuse("lacks a closing bracket");
    endpoint.host = bracketed ? address.substr(1, end - 1) : address.substr(0, end);
    std::string_view rest =
        end == std::string_view::npos ? "" : address.substr(end + (bracketed ? 1 : 0));
    if (rest.find(':', 1) != std::string_view::npos) {
        return refuse("an IPv6 address goes in brackets, as in udp://[::1]:7777");
    }
    if (endpoint.host.empty()) return refuse("lacks a host");
    if (rest.empty()) return endpoint;

    std::uint16_t port = 0;
    const char* last = rest.data() + rest.size();
    const auto parsed = std::from_chars(rest.data() + 1, last, port);
    if (rest[0] != ':' || parsed.ec != std::errc{} || parsed.ptr != last || port == 0) {
        return refuse("the port must be a number from 1 to 65535");
    }
    endpoint.port = std::to_string(port);
    return endpoint;
}

}  // namespace fulcrum::client
