#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>

#include "host/net/tls_session.hpp"

namespace fulcrum::host {

/// The server's end of TLS, with a socket's asynchronous calls. Each `done` is given an error and a
/// size, and must keep this alive. A read may run while a write waits for the socket, so that a
/// slow reader's input is still heard. OpenSSL allows that unless the read must itself write, which
/// without renegotiation it does only to refuse the peer.
class TlsStream {
public:
    TlsStream(asio::ip::tcp::socket& socket, const Certificate& certificate)
        : socket_(socket), session_(certificate, socket.native_handle()) {
        socket.non_blocking(true);
    }

    template <class Done>
    void async_handshake(Done done) {
        run([this] { return session_.accept(); }, std::move(done));
    }

    template <class Done>
    void async_read_some(asio::mutable_buffer buffer, Done done) {
        const std::span bytes(static_cast<std::uint8_t*>(buffer.data()), buffer.size());
        run([this, bytes] { return session_.read(bytes); }, std::move(done));
    }

    template <class Done>
    void async_write_some(asio::const_buffer buffer, Done done) {
        const std::span bytes(static_cast<const std::uint8_t*>(buffer.data()), buffer.size());
        run([this, bytes] { return session_.write(bytes); }, std::move(done));
    }

    template <class Done>
    void async_shutdown(Done done) {
        run([this] { return session_.shut_down(); }, std::move(done));
    }

private:
    template <class Call, class Done>
    void run(Call call, Done done) {
        using Outcome = TlsSession::Outcome;
        // Once the socket is closed, its descriptor may be another connection's.
        TlsSession::Step step{.outcome = Outcome::failed, .error = asio::error::operation_aborted};
        if (socket_.is_open()) step = call();

        if (step.outcome == Outcome::wants_read || step.outcome == Outcome::wants_write) {
            const auto ready = step.outcome == Outcome::wants_read ? asio::socket_base::wait_read
                                                                   : asio::socket_base::wait_write;
            return socket_.async_wait(ready, [this, call, done](std::error_code error) {
                error ? done(error, 0) : run(call, done);
            });
        }
        if (step.outcome == Outcome::ended) step.error = asio::error::eof;
        asio::post(socket_.get_executor(), [step, done] { done(step.error, step.size); });
    }

    asio::ip::tcp::socket& socket_;
    TlsSession session_;
};

}  // namespace fulcrum::host
