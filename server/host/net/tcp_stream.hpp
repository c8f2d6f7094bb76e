// The one `Stream`, on Asio. It is a header so that Asio's sockets are compiled only once, with
// the listener.
#pragma once

#include <netinet/tcp.h>

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <deque>

#include <fulcrum/protocol/limits.hpp>

#include "host/limits.hpp"
#include "host/net/tcp_listener.hpp"
#include "host/net/tls_stream.hpp"

namespace fulcrum::host {

class TcpStream final : public Stream, public std::enable_shared_from_this<TcpStream> {
public:
    /// Told once that the socket is closed, with the cause if TLS was never agreed.
    using CloseHandler = std::function<void(TcpStream&, const std::string& tls_failure)>;

    TcpStream(asio::ip::tcp::socket socket, const Endpoint& peer, CloseHandler on_close)
        : socket_(std::move(socket)),
          timer_(socket_.get_executor()),
          peer_(peer),
          on_close_(std::move(on_close)) {
        const int descriptor = socket_.native_handle();
        set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
        // Small kernel buffers make a slow reader felt while there is still time to skip snapshots.
        set_option(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 16 << 10);
        set_option(descriptor, SOL_SOCKET, SO_SNDBUF, 96 << 10);
        set_option(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT,
                   static_cast<int>(std::chrono::milliseconds(tcp_timeout).count()));
        // A paused room writes nothing, so only probes can find that a client has vanished.
        set_option(descriptor, SOL_SOCKET, SO_KEEPALIVE, 1);
        for (const int option : {TCP_KEEPIDLE, TCP_KEEPINTVL}) {
            set_option(descriptor, IPPROTO_TCP, option, static_cast<int>(tcp_timeout.count() / 4));
        }
    }

    void start(const Certificate& certificate, const TcpListener::HandlerFactory& factory) {
        if (!certificate) return hand_over(factory(*this));
        tls_.emplace(socket_, certificate);
        set_deadline(protocol::handshake_timeout);
        tls_->async_handshake(
            [this, self = shared_from_this(), &factory](std::error_code error, std::size_t) {
                if (closed_) return;
                if (!error) return hand_over(factory(*this));
                // A load balancer's probe connects and leaves without a word.
                close(is_end(error) ? "" : error.message());
            });
    }

    [[nodiscard]] const Endpoint& peer() const override { return peer_; }

    void hand_over(std::shared_ptr<StreamHandler> handler) override {
        handler_ = std::move(handler);
        paused_ = false;
        notify([](StreamHandler& started) { started.on_start(); });
        read_more();
    }

    void write(Bytes bytes) override {
        const ByteView view = bytes;  // Moving a vector leaves its bytes where they are.
        enqueue({std::move(bytes), view});
    }

    void write_lasting(ByteView bytes, std::shared_ptr<const void> owner) override {
        enqueue({{}, bytes, std::move(owner)});
    }
    [[nodiscard]] std::size_t unwritten() const override { return unwritten_; }

    void pause_reading(bool paused) override {
        paused_ = paused;
        read_more();
    }

    void set_deadline(std::optional<Duration> from_now) override {
        if (!finishing_) arm(from_now);
    }

    void finish() override {
        if (finishing_ || closed_) return;
        finishing_ = true;
        handler_.reset();
        arm(closing_timeout);
        pause_reading(false);
        write_more();
    }

private:
    struct Piece {
        Bytes owned;
        ByteView rest;
        std::shared_ptr<const void> owner{};
    };

    static bool is_end(std::error_code error) { return error == asio::error::eof; }

    /// The copy keeps the handler alive if it finishes the stream or hands it over.
    template <class Call>
    void notify(Call call) {
        if (const auto handler = handler_) call(*handler);
    }

    template <class Operation>
    void on_transport(Operation operation) {
        tls_ ? operation(*tls_) : operation(socket_);
    }

    void arm(std::optional<Duration> from_now) {
        timer_.expires_at(from_now ? current_time() + *from_now : Instant::max());
        if (!from_now) return;
        timer_.async_wait([this, self = shared_from_this()](std::error_code error) {
            if (error || timer_.expiry() > current_time()) return;
            if (!handler_) return close();
            notify([](StreamHandler& handler) { handler.on_deadline(); });
        });
    }

    void read_more() {
        if (reading_ || paused_ || read_all_ || closed_ ||
            unwritten_ > 2 * protocol::stream_window) {
            return;
        }
        reading_ = true;
        on_transport([this](auto& transport) {
            transport.async_read_some(
                asio::buffer(read_buffer_),
                [this, self = shared_from_this()](std::error_code error, std::size_t size) {
                    handle_read(error, size);
                });
        });
    }

    void handle_read(std::error_code error, std::size_t size) {
        if (!error) {
            notify([&](StreamHandler& handler) {
                handler.on_data(std::span(read_buffer_).first(size));
            });
            reading_ = false;
            return read_more();
        }
        read_all_ = true;
        if (!is_end(error)) return fail(error);
        // The other end may have closed only its own direction, and still be reading.
        notify([](StreamHandler& handler) { handler.on_end("the client closed the connection"); });
        finish();
        if (wrote_all_) close();
    }

    void enqueue(Piece piece) {
        if (piece.rest.empty() || finishing_ || closed_) return;
        unwritten_ += piece.rest.size();
        pieces_.push_back(std::move(piece));
        write_more();
    }

    void write_more() {
        if (writing_ || closed_) return;
        if (pieces_.empty()) return finishing_ ? shut_down() : void();
        writing_ = true;
        on_transport([this](auto& transport) {
            const ByteView bytes = pieces_.front().rest;
            transport.async_write_some(
                asio::buffer(bytes.data(), bytes.size()),
                [this, self = shared_from_this()](std::error_code error, std::size_t size) {
                    handle_write(error, size);
                });
        });
    }

    void handle_write(std::error_code error, std::size_t size) {
        if (error || closed_) return fail(error);
        writing_ = false;
        unwritten_ -= size;
        pieces_.front().rest = pieces_.front().rest.subspan(size);
        if (pieces_.front().rest.empty()) pieces_.pop_front();
        if (finishing_) arm(closing_timeout);
        write_more();
        notify([](StreamHandler& handler) { handler.on_written(); });
        read_more();
    }

    /// Closing with bytes unread would reset the connection and could destroy the last words. So
    /// this ends one direction, and reading goes on until the other end closes or time is up.
    void shut_down() {
        writing_ = true;
        const auto done = [this, self = shared_from_this()](std::error_code error, std::size_t) {
            socket_.shutdown(asio::socket_base::shutdown_send, error);
            wrote_all_ = true;
            if (read_all_) close();
        };
        tls_ ? tls_->async_shutdown(done) : done({}, 0);
    }

    void fail(std::error_code error) {
        notify([&](StreamHandler& handler) { handler.on_end(error.message()); });
        close();
    }

    void close(const std::string& tls_failure = "") {
        if (std::exchange(closed_, true)) return;
        handler_.reset();
        std::error_code ignored;
        socket_.close(ignored);
        timer_.cancel();
        on_close_(*this, tls_failure);
    }

    asio::ip::tcp::socket socket_;
    std::optional<TlsStream> tls_;
    asio::steady_timer timer_;
    Endpoint peer_;
    CloseHandler on_close_;
    std::shared_ptr<StreamHandler> handler_;

    std::array<std::uint8_t, 4096> read_buffer_{};
    std::deque<Piece> pieces_;
    std::size_t unwritten_ = 0;
    bool reading_ = false, paused_ = false, read_all_ = false;
    bool writing_ = false, finishing_ = false, wrote_all_ = false;
    bool closed_ = false;
};

}  // namespace fulcrum::host
