#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/protocol/admission/admission.hpp>
#include <fulcrum/protocol/limits.hpp>
#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

/// UDP, or TCP and WebSocket.
enum class Transport : std::uint8_t { datagram, stream };

/// Each is delivered once and in order, and neither waits for the other. Events go first.
enum class Stream : std::uint8_t { events, bulk };

struct Message {
    ByteView bytes;        ///< Aligned for FlatBuffers.
    bool reliable = true;  ///< Always so on TCP and WebSocket, however it was sent.
};

/// One end of a connection as a room or a client sees it, whatever carries it. It owns no socket
/// and reads no clock: `DatagramLink` and `StreamLink` add the side that is handed time and bytes.
/// One thread at a time may use it. What is sent while it is not open is dropped.
class Link {
public:
    Link() = default;
    virtual ~Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    /// Null until the handshake has succeeded.
    [[nodiscard]] virtual const Admission* admission() const = 0;
    /// Null until the link has been refused or closed. Messages received before can still be read.
    [[nodiscard]] virtual const Closure* closure() const = 0;
    [[nodiscard]] bool is_open() const { return admission() != nullptr && closure() == nullptr; }
    /// Sends the events already queued, once, and then the reason. Only the first call counts.
    virtual void close(CloseCode code, std::string_view reason) = 0;

    /// The next message of any kind, valid until the next call.
    [[nodiscard]] virtual std::optional<Message> receive() = 0;

    /// How many bytes of unreliable messages congestion control allows now. Ask again after each
    /// one. Reliable messages have had their share, and leave at least 40% of the rate.
    [[nodiscard]] virtual std::size_t allowance(Instant now) = 0;
    /// It is sent even when the allowance is spent, and never again. On UDP it has at most
    /// `max_unreliable_size` bytes and goes ahead of both streams; elsewhere it keeps its place
    /// among the events.
    virtual void send_unreliable(ByteView message) = 0;

    /// Past `max_reliable_backlog` the link closes as `too_slow`. On TCP and WebSocket nothing can
    /// pass a message once it has begun, so cut bulk data into messages of 16 KiB or less.
    virtual void send_reliable(Stream stream, ByteView message) = 0;
    /// Bytes on `stream` that are not known to have arrived. Pace long runs of messages by it.
    [[nodiscard]] virtual std::size_t backlog(Stream stream) const = 0;

    [[nodiscard]] virtual Transport transport() const = 0;
    [[nodiscard]] virtual LinkStats stats() const = 0;
    /// It has closed, and has nothing more to transmit.
    [[nodiscard]] virtual bool finished() const = 0;
};

}  // namespace fulcrum::protocol
