// The layout of every datagram. docs/transport.md draws them.
#pragma once

#include <array>
#include <optional>

#include <fulcrum/protocol/crypto/noise.hpp>
#include <fulcrum/protocol/link/link.hpp>

namespace fulcrum::protocol {

/// A datagram's first byte. `initial` up to its version, and `refusal`, are the same in every
/// version of the protocol, so that any two releases can tell that they differ.
enum class DatagramType : std::uint8_t { initial = 1, retry, refusal, response, data };

/// The first byte of each part of a `data` datagram's plain text.
enum class FrameType : std::uint8_t {
    ack = 1,
    ping,
    unreliable,
    events,
    bulk,
    path_challenge,
    path_response,
    close,
    last_unreliable  ///< Has no size, since it runs to the packet's end.
};

using ConnectionId = std::uint32_t;
/// The start of the client's ephemeral key. A reply repeats it, which no one off the path can.
using Echo = std::array<std::uint8_t, 8>;

/// An `initial` is padded to this, so that no reply to an unproven address is larger than it.
inline constexpr std::size_t min_initial_size = 256;
inline constexpr std::size_t cookie_size = 20;

struct Initial {
    std::uint16_t version = protocol_version;
    ByteView noise;   ///< The first Noise message, with no payload.
    ByteView cookie;  ///< Zeros until the server has given one.
    ByteView hello;   ///< A LinkMessage, and the Noise prologue.
};

[[nodiscard]] Bytes encode(const Initial& initial);
/// For another version only `version` and `noise` are set, and `noise` holds just the echo.
[[nodiscard]] std::optional<Initial> decode_initial(ByteView datagram);
[[nodiscard]] Echo echo_of(ByteView noise);

/// A `retry`, `refusal` or `response`.
[[nodiscard]] Bytes encode_reply(DatagramType type, const Echo& echo, ByteView body);

/// A code, then the reason: the body of a `refusal`, and of a `close` frame.
[[nodiscard]] Bytes encode_closure(const Closure& closure);
[[nodiscard]] Closure decode_closure(ByteView body);

/// What a server routes a client's `data` datagram by. Empty for any other datagram.
[[nodiscard]] std::optional<ConnectionId> connection_of(ByteView datagram);

/// Counters travel as their low 16 bits. This gives the one with those bits nearest `expected`.
[[nodiscard]] inline std::uint64_t widen(std::uint16_t low_bits, std::uint64_t expected) {
    const auto offset = static_cast<std::int16_t>(static_cast<std::uint16_t>(low_bits - expected));
    const auto nearest = static_cast<std::int64_t>(expected) + offset;
    return nearest < 0 ? low_bits : static_cast<std::uint64_t>(nearest);
}

}  // namespace fulcrum::protocol
