#include "host/transports/websocket.hpp"

#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <array>
#include <cstring>
#include <utility>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/base/printable.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>
#include <fulcrum/protocol/limits.hpp>

namespace fulcrum::host {

struct WebSocket::Callbacks {
    static ssize_t read(wslay_event_context_ptr context, std::uint8_t* buffer, std::size_t room,
                        int /*flags*/, void* self) {
        ByteView& input = static_cast<WebSocket*>(self)->input_;
        if (input.empty()) {
            wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
            return -1;
        }
        const std::size_t size = std::min(room, input.size());
        std::memcpy(buffer, input.data(), size);
        input = input.subspan(size);
        return static_cast<ssize_t>(size);
    }

    static ssize_t write(wslay_event_context_ptr /*context*/, const std::uint8_t* bytes,
                         std::size_t size, int /*flags*/, void* self) {
        append(static_cast<WebSocket*>(self)->output_, {bytes, size});
        return static_cast<ssize_t>(size);
    }

    static void on_message(wslay_event_context_ptr /*context*/,
                           const wslay_event_on_msg_recv_arg* message, void* self) {
        WebSocket& socket = *static_cast<WebSocket*>(self);
        if (socket.ending_) return;
        if (message->opcode == WSLAY_BINARY_FRAME) {
            socket.received_.push_message({message->msg, message->msg_length});
        } else if (message->opcode == WSLAY_TEXT_FRAME) {
            socket.ending_ = {CloseCode::protocol_error, "WebSocket messages must be binary"};
        }
    }

    /// A close counts from its header. wslay checks the reason's UTF-8 from the third byte of each
    /// read, not of the frame, so it would call a good one malformed if it came in two.
    static void on_frame(wslay_event_context_ptr /*context*/,
                         const wslay_event_on_frame_recv_start_arg* frame, void* self) {
        WebSocket& socket = *static_cast<WebSocket*>(self);
        if (socket.ending_ || frame->opcode != WSLAY_CONNECTION_CLOSE) return;
        socket.ending_ = {CloseCode::connection_lost, "the client closed the WebSocket"};
    }
};

WebSocket::WebSocket() {
    const wslay_event_callbacks callbacks{.recv_callback = Callbacks::read,
                                          .send_callback = Callbacks::write,
                                          .on_frame_recv_start_callback = Callbacks::on_frame,
                                          .on_msg_recv_callback = Callbacks::on_message};
    if (wslay_event_context_server_init(&context_, &callbacks, this) != 0) throw std::bad_alloc();
    wslay_event_config_set_max_recv_msg_length(context_, protocol::max_message_to_server);
}

WebSocket::~WebSocket() {
    wslay_event_context_free(context_);
}

std::string WebSocket::accept_value(std::string_view key) {
    const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
    SHA1(as_bytes(text).data(), text.size(), digest.data());
    return protocol::to_base64(digest);
}

protocol::MessageQueue WebSocket::receive(ByteView bytes) {
    if (ending_) return {};
    input_ = bytes;
    const bool ok = wslay_event_recv(context_) == 0 && wslay_event_want_read(context_) != 0;
    input_ = {};
    if (!ok && !ending_) {
        // wslay has queued a closing frame with RFC 6455's own status, which it tells once sent.
        wslay_event_send(context_);
        if (wslay_event_get_status_code_sent(context_) == WSLAY_CODE_MESSAGE_TOO_BIG) {
            ending_ = {CloseCode::message_too_large,
                       "the client sent a message of over " +
                           std::to_string(protocol::max_message_to_server) + " bytes"};
        } else {
            ending_ = {CloseCode::protocol_error, "the client sent a malformed WebSocket frame"};
        }
    }
    return std::exchange(received_, {});
}

void WebSocket::send(ByteView prefixed_messages) {
    for (ByteReader reader(prefixed_messages); !reader.rest().empty();) {
        const ByteView bytes = reader.take(reader.read<std::uint32_t>());
        const wslay_event_msg message{WSLAY_BINARY_FRAME, bytes.data(), bytes.size()};
        wslay_event_queue_msg(context_, &message);
    }
    // Now, since wslay would send a closing frame ahead of any messages still queued.
    wslay_event_send(context_);
}

void WebSocket::close(const Closure& why) {
    constexpr int first_private_status = 4000;
    constexpr std::size_t max_reason_size = 123;
    const std::string reason = printable(why.reason, max_reason_size);
    const int status = first_private_status + std::min(static_cast<int>(why.code), 999);
    wslay_event_queue_close(context_, static_cast<std::uint16_t>(status), as_bytes(reason).data(),
                            reason.size());
}

Bytes WebSocket::take_output() {
    wslay_event_send(context_);
    return std::exchange(output_, {});
}

}  // namespace fulcrum::host
