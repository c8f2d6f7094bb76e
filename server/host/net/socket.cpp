#include "host/net/socket.hpp"

#include <netinet/in.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace fulcrum::host {
namespace {

/// Asked of the system, which may grant less. One socket serves every client of every room.
constexpr int udp_buffer_size = 4 << 20;

Error failure(const char* protocol, const Endpoint& endpoint, int code) {
    const auto cause = [code]() -> std::string {
        switch (code) {
            case EADDRINUSE: return "the port is in use; stop what uses it, or choose another";
            case EACCES: return "ports below 1024 need privileges";
            case EADDRNOTAVAIL: return "this machine has no such address";
            case EAFNOSUPPORT: return "this machine has no IPv6";
            default: return std::generic_category().message(code);
        }
    };
    const bool of_address = code == EADDRNOTAVAIL || code == EAFNOSUPPORT;
    return {of_address ? "address" : "port", std::string("cannot listen for ") + protocol + " on " +
                                                 to_string(endpoint) + ": " + cause()};
}

}  // namespace

void set_option(int descriptor, int level, int name, int value) {
    setsockopt(descriptor, level, name, &value, sizeof(value));
}

Socket::Socket(int type, const Endpoint& endpoint) : endpoint_(endpoint) {
    descriptor_ = socket(is_ipv6() ? AF_INET6 : AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

Socket::~Socket() {
    if (descriptor_ >= 0) close(descriptor_);
}

bool Socket::bind() {
    if (is_ipv6()) set_option(descriptor_, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    SocketAddress address(endpoint_, is_ipv6());
    if (::bind(descriptor_, address.get(), address.size) != 0 ||
        getsockname(descriptor_, address.get(), &address.size) != 0) {
        return false;
    }
    endpoint_ = endpoint_of(address.get());
    return true;
}

Result<Socket> Socket::listen_tcp(const Endpoint& endpoint) {
    Socket socket(SOCK_STREAM, endpoint);
    if (socket.descriptor_ < 0) return failure("TCP", endpoint, errno);
    // A restarted server need not wait for its old connections to fade.
    set_option(socket.descriptor_, SOL_SOCKET, SO_REUSEADDR, 1);
    if (!socket.bind() || listen(socket.descriptor_, SOMAXCONN) != 0) {
        return failure("TCP", endpoint, errno);
    }
    return socket;
}

Result<Socket> Socket::bind_udp(const Endpoint& endpoint) {
    Socket socket(SOCK_DGRAM, endpoint);
    if (socket.descriptor_ < 0 || !socket.bind()) return failure("UDP", endpoint, errno);
    set_option(socket.descriptor_, SOL_SOCKET, SO_RCVBUF, udp_buffer_size);
    set_option(socket.descriptor_, SOL_SOCKET, SO_SNDBUF, udp_buffer_size);
    // Bound to every address, it must learn which one was dialled, to reply from the same.
    if (is_wildcard(endpoint.address)) {
        set_option(socket.descriptor_, socket.is_ipv6() ? IPPROTO_IPV6 : IPPROTO_IP,
                   socket.is_ipv6() ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
    }
    return socket;
}

}  // namespace fulcrum::host
