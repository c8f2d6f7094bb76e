#include "host/transports/game_stream.hpp"

#include <fulcrum/protocol/link/stream_link.hpp>

#include "host/transports/mailbox.hpp"
#include "host/transports/websocket.hpp"

namespace fulcrum::host {
namespace {

using protocol::stream_window;

/// What the I/O thread and the room's task share of one stream.
struct Pipe {
    Mailbox mailbox;
    std::atomic<std::size_t> posted{0};     ///< Bytes on their way to the I/O thread.
    std::atomic<std::size_t> unwritten{0};  ///< Bytes there, waiting for the socket.
    Closure ending;                         ///< Written once, before `ended` is set.
    std::atomic<bool> ended{false};
};

/// The I/O thread's half.
class GameStream final : public StreamHandler, public std::enable_shared_from_this<GameStream> {
public:
    GameStream(Lobby& lobby, Stream& stream, Framing framing, const Endpoint& client)
        : lobby_(lobby),
          stream_(stream),
          address_(client.address),
          origin_((framing == Framing::websocket ? "ws " : "tcp ") +
                  (client.port == 0 ? to_string(client.address) : to_string(client))),
          link_(protocol::accept_stream(lobby.authenticator(), current_time())) {
        if (framing == Framing::websocket) websocket_.emplace();
    }

    void on_start() override {
        stream_.set_deadline(protocol::handshake_timeout);
        if (!lobby_.limiter().allow(current_time(), address_)) {
            return end(protocol::too_many_handshakes());
        }
        advance_handshake();
    }

    void on_data(ByteView bytes) override {
        if (!websocket_) return deliver(bytes);
        // Control frames never reach the link, so its limits do not see them.
        if (!frame_limit_.take(current_time(), static_cast<double>(bytes.size()))) {
            return end({CloseCode::rate_limited, "the client sent WebSocket frames too fast"});
        }
        deliver(websocket_->receive(bytes).bytes());
        if (websocket_->ending()) return end(*websocket_->ending());
        write({}, {});
    }

    void on_written() override { pipe_->unwritten = stream_.unwritten(); }

    void on_deadline() override { advance_handshake(); }

    void on_end(const std::string& reason) override {
        link_.reset();
        end({CloseCode::connection_lost, reason});
    }

    /// With a `goodbye` these are the last messages.
    void write(Bytes messages, const std::optional<Closure>& goodbye) {
        if (websocket_) {
            websocket_->send(messages);
            if (goodbye) websocket_->close(*goodbye);
            messages = websocket_->take_output();
        }
        stream_.write(std::move(messages));
        on_written();
        if (goodbye) stream_.finish();
    }

private:
    void deliver(ByteView messages) {
        if (messages.empty() || pipe_->ended) return;
        if (link_) {
            link_->handle_bytes(current_time(), messages);
            advance_handshake();
        } else if (!pipe_->mailbox.put(current_time(), messages)) {
            end({CloseCode::rate_limited, "the client sent over " +
                                              std::to_string(max_unread_bytes >> 10) +
                                              " KiB before its room could read them"});
        }
    }

    /// Has the link closed, by whichever thread holds it. That in turn finishes the stream.
    void end(const Closure& why) {
        if (link_) {
            link_->close(why.code, why.reason);
            advance_handshake();
        } else if (!pipe_->ended) {
            pipe_->ending = why;
            pipe_->ended = true;
        }
    }

    void advance_handshake();

    Lobby& lobby_;
    Stream& stream_;
    IpAddress address_;
    std::string origin_;
    std::optional<WebSocket> websocket_;
    protocol::RateLimit frame_limit_{
        2 * protocol::client_bytes_per_second,
        2 * protocol::client_bytes_per_second* protocol::in_seconds(protocol::client_burst),
        current_time()};
    std::unique_ptr<protocol::StreamLink> link_;  ///< Until the handshake is over.
    std::shared_ptr<Pipe> pipe_ = std::make_shared<Pipe>();
};

/// The room's half.
class StreamConnection final : public Connection {
public:
    StreamConnection(std::unique_ptr<protocol::StreamLink> link, Carrier carrier,
                     std::string origin, Lobby& lobby, std::shared_ptr<Pipe> pipe,
                     std::weak_ptr<GameStream> stream)
        : link_(std::move(link)),
          carrier_(carrier),
          origin_(std::move(origin)),
          lobby_(lobby),
          pipe_(std::move(pipe)),
          stream_(std::move(stream)) {}

    [[nodiscard]] std::shared_ptr<protocol::Link> link() const override { return link_; }
    [[nodiscard]] Carrier carrier() const override { return carrier_; }
    [[nodiscard]] const std::string& origin() const override { return origin_; }

    void feed() override {
        // Read first, so that the client's own goodbye, which came before the end, is the reason.
        const bool ended = pipe_->ended;
        pipe_->mailbox.take_all([&](Instant arrived, ByteView bytes, const protocol::Path&) {
            link_->handle_bytes(arrived, bytes);
        });
        if (ended) link_->close(pipe_->ending.code, pipe_->ending.reason);
    }

    bool flush(Instant now, DatagramBatch& /*batch*/) override {
        Bytes bytes;
        const std::size_t waiting = pipe_->posted + pipe_->unwritten;
        link_->poll_transmit(now, bytes, stream_window - std::min(waiting, stream_window));
        const auto goodbye = link_->finished() ? std::optional(*link_->closure()) : std::nullopt;
        if (bytes.empty() && !goodbye) return false;

        pipe_->posted += bytes.size();
        lobby_.loop().post([&lobby = lobby_, pipe = pipe_, stream = stream_, goodbye,
                            bytes = std::move(bytes)]() mutable {
            const std::size_t size = bytes.size();
            if (const auto open = stream.lock()) open->write(std::move(bytes), goodbye);
            pipe->posted -= size;
            if (goodbye) lobby.leave();
        });
        return goodbye.has_value();
    }

private:
    std::shared_ptr<protocol::StreamLink> link_;
    Carrier carrier_;
    std::string origin_;
    Lobby& lobby_;
    std::shared_ptr<Pipe> pipe_;
    std::weak_ptr<GameStream> stream_;
};

void GameStream::advance_handshake() {
    if (link_->is_open()) {
        stream_.set_deadline({});
        const Carrier carrier = websocket_ ? Carrier::websocket : Carrier::tcp;
        return lobby_.enter(std::make_shared<StreamConnection>(std::move(link_), carrier, origin_,
                                                               lobby_, pipe_, weak_from_this()));
    }
    Bytes bytes;
    link_->poll_transmit(current_time(), bytes, stream_window);
    if (!link_->finished()) return write(std::move(bytes), {});

    const Closure why = *link_->closure();
    link_.reset();
    pipe_->ended = true;
    if (why.code != CloseCode::connection_lost) lobby_.report_refusal(origin_, why);
    write(std::move(bytes), why);
}

}  // namespace

std::shared_ptr<StreamHandler> make_game_stream(Lobby& lobby, Stream& stream, Framing framing,
                                                const Endpoint& client) {
    return std::make_shared<GameStream>(lobby, stream, framing, client);
}

}  // namespace fulcrum::host
