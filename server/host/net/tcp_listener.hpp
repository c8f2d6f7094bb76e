#pragma once

#include <fulcrum/protocol/link/handshake_limiter.hpp>

#include "host/net/event_loop.hpp"
#include "host/net/socket.hpp"
#include "host/net/stream.hpp"
#include "host/net/tls.hpp"

namespace fulcrum::host {

/// What every port's listener goes by. It may change while they run.
struct ListenerPolicy {
    Certificate certificate;
    std::size_t max_connections = 0;  ///< On each port.
    std::vector<Subnet> trusted_proxies;
    protocol::HandshakeLimiter tls_handshakes{current_time()};
};

/// Accepts connections within the limits, and owns them.
class TcpListener {
public:
    /// It is called once any TLS handshake is over.
    using HandlerFactory = std::function<std::shared_ptr<StreamHandler>(Stream&)>;

    /// `loop` and `policy` must outlive this, and the loop must not run after it has gone.
    TcpListener(EventLoop& loop, Socket socket, ListenerPolicy& policy, HandlerFactory factory);
    ~TcpListener();
    TcpListener(const TcpListener&) = delete;
    TcpListener& operator=(const TcpListener&) = delete;

    /// Some connection has bytes that the system has not yet taken.
    [[nodiscard]] bool is_writing() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum::host
