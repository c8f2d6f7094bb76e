// Every limit of the transport. docs/limits.md states them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace fulcrum::protocol {

inline constexpr std::uint16_t protocol_version = 1;

inline constexpr std::size_t max_datagram_size = 1200;
/// The largest unreliable message: a datagram less its header, tag and acknowledgements.
inline constexpr std::size_t max_unreliable_size = 1160;
/// The most that the link adds to an unreliable message from a server on a quiet connection.
inline constexpr std::size_t idle_datagram_overhead = 32;

inline constexpr std::size_t max_message_to_server = std::size_t{16} << 10;
inline constexpr std::size_t max_message_to_client = std::size_t{256} << 10;
/// What a link keeps of undelivered reliable messages before it closes as `too_slow`.
inline constexpr std::size_t max_reliable_backlog = std::size_t{512} << 10;
/// What a server lets wait to be written to a TCP or WebSocket client before it skips snapshots.
inline constexpr std::size_t stream_window = std::size_t{64} << 10;

inline constexpr std::size_t max_token_size = 768;
inline constexpr std::size_t max_name_size = 64;  ///< Of a room or a player.
inline constexpr std::size_t max_subject_size = 128;
inline constexpr std::size_t max_codecs = 8;  ///< That a client may offer.
inline constexpr std::size_t max_reason_size = 200;

inline constexpr std::chrono::seconds handshake_timeout{10};
inline constexpr std::chrono::seconds silence_timeout{10};

/// What a client may send, sustained. It may save up `client_burst` of either, to outlast a stall.
inline constexpr double client_messages_per_second = 1000.0;
inline constexpr double client_bytes_per_second = 256.0 * 1024.0;
inline constexpr std::chrono::seconds client_burst{4};
/// What may wait in a link, received and unread.
inline constexpr std::size_t max_inbox_on_server = std::size_t{128} << 10;
inline constexpr std::size_t max_inbox_on_client = std::size_t{64} << 20;

/// Handshakes from one IPv4 address or IPv6 /64, and from everyone. A whole LAN party may share an
/// address, and all join in the same instant.
inline constexpr double handshakes_per_second_per_address = 100.0;
inline constexpr double handshake_burst_per_address = 1024.0;
inline constexpr double handshakes_per_second = 2000.0;
inline constexpr double handshake_burst = 4096.0;
inline constexpr std::size_t max_pending_handshakes = 8192;

}  // namespace fulcrum::protocol
