#pragma once

#include <utility>

#include <fulcrum/base/result.hpp>

#include "host/net/address.hpp"

namespace fulcrum::host {

/// Owns a bound socket that never blocks. Bound to ::, it serves IPv4 too.
class Socket {
public:
    /// An error says what stood in the way, in words for an operator.
    [[nodiscard]] static Result<Socket> listen_tcp(const Endpoint& endpoint);
    [[nodiscard]] static Result<Socket> bind_udp(const Endpoint& endpoint);

    Socket(Socket&& other) noexcept : descriptor_(other.release()), endpoint_(other.endpoint_) {}
    Socket& operator=(Socket&&) = delete;
    ~Socket();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] int release() { return std::exchange(descriptor_, -1); }
    /// With the port that the system chose, if 0 was asked for.
    [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
    [[nodiscard]] bool is_ipv6() const { return !protocol::is_ipv4(endpoint_.address); }

private:
    Socket(int type, const Endpoint& endpoint);
    [[nodiscard]] bool bind();

    int descriptor_ = -1;
    Endpoint endpoint_;
};

/// For options that only tune a socket: one that the system lacks is done without.
void set_option(int descriptor, int level, int name, int value);

}  // namespace fulcrum::host
