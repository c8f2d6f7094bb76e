#pragma once

#include <memory>
#include <optional>
#include <string>

#include <fulcrum/protocol/link/message_queue.hpp>
#include <fulcrum/protocol/session.hpp>

struct wslay_event_context;  // NOLINT(readability-identifier-naming)

namespace fulcrum::host {

/// The server's side of RFC 6455 after the upgrade, on wslay and without I/O. It trades frames for
/// the size-prefixed messages of a `StreamLink`, and answers pings.
class WebSocket {
public:
    WebSocket();
    ~WebSocket();
    WebSocket(const WebSocket&) = delete;
    WebSocket& operator=(const WebSocket&) = delete;

    /// The value of Sec-WebSocket-Accept for a client's Sec-WebSocket-Key.
    [[nodiscard]] static std::string accept_value(std::string_view key);

    /// Gives the messages that `bytes` complete.
    [[nodiscard]] protocol::MessageQueue receive(ByteView bytes);
    /// Set once the client has closed, or has broken the protocol.
    [[nodiscard]] const std::optional<Closure>& ending() const { return ending_; }

    void send(ByteView prefixed_messages);
    /// The closing frame carries 4000 plus the code, for clients that look no further.
    void close(const Closure& why);
    /// The frames that are ready to be written.
    [[nodiscard]] Bytes take_output();

private:
    struct Callbacks;

    wslay_event_context* context_ = nullptr;
    ByteView input_;
    protocol::MessageQueue received_;
    Bytes output_;
    std::optional<Closure> ending_;
};

}  // namespace fulcrum::host
