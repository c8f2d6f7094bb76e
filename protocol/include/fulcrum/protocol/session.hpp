// What a game sees of a connection, at either end.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace fulcrum {

using Instant = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

enum class Role : std::uint8_t { player, spectator, debugger };

/// Why a connection was refused or ended. The numbers are on the wire, and are only ever added to.
enum class CloseCode : std::uint16_t {
    left,               ///< The client chose to go.
    timed_out,          ///< The other end fell silent, or never answered.
    connection_lost,    ///< The socket failed or closed without a reason.
    protocol_error,     ///< The other end sent what the protocol does not allow.
    version_mismatch,   ///< The reason names both versions.
    token_required,     ///< The server admits no guests.
    bad_token,          ///< Malformed, not HS256, not yet valid, or signed with another secret.
    token_expired,      ///< Its `exp` has passed.
    wrong_room,         ///< The token names another room.
    wrong_audience,     ///< The token names another server.
    revoked,            ///< The token or resume key was revoked by a kick.
    resume_expired,     ///< The seat is gone; join afresh.
    no_such_room,       ///< The server has no room of that name.
    room_full,          ///< The room has reached its player limit.
    server_full,        ///< The server has reached its connection limit.
    rate_limited,       ///< Too many handshakes or messages.
    message_too_large,  ///< A message was larger than its limit.
    too_slow,           ///< Reliable messages piled up unread.
    replaced,           ///< The same player connected again.
    kicked,             ///< By the rules or an operator.
    room_closed,        ///< The room was deleted, or its match ended.
    shutting_down,      ///< The server is stopping.
    internal_error,     ///< The room failed.
};

/// The enumerator's spelling, as in "token_expired".
[[nodiscard]] std::string_view to_string(CloseCode code);
[[nodiscard]] std::string_view to_string(Role role);

struct Closure {
    CloseCode code = CloseCode::left;
    std::string reason;    ///< For people. Valid UTF-8 without control characters.
    bool by_peer = false;  ///< The other end decided it.

    /// As in "the token expired 5 s ago (token_expired)".
    [[nodiscard]] std::string message() const;
};

struct LinkStats {
    Duration round_trip{};   ///< Smoothed; zero until measured.
    Duration jitter{};       ///< Mean difference between one round trip and the next.
    float loss = 0.0f;       ///< Share of recent datagrams sent that were lost; 0 on streams.
    float send_rate = 0.0f;  ///< Payload bytes a second, over the last second.
    float receive_rate = 0.0f;
    float send_limit = 0.0f;  ///< Bytes a second that congestion control allows.
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t datagrams_refused = 0;  ///< Forged, damaged, repeated or too old.
    Duration last_round_trip{};           ///< Not smoothed.
};

/// Faults to add to one direction of a connection. A round trip of 100 ± 20 ms is a `delay` of
/// 50 ms and a `jitter` of 10 ms each way.
struct NetworkConditions {
    Duration delay{};
    Duration jitter{};  ///< Each datagram's delay varies evenly by up to this, either way.
    double loss = 0.0;  ///< Probability, as are the next two.
    double duplicates = 0.0;
    double reordering = 0.0;       ///< That a datagram is held back for up to 50 ms more.
    double bits_per_second = 0.0;  ///< Counting IP and UDP headers; 0 for no limit.
    Duration queue =
        std::chrono::milliseconds(250);  ///< What the bottleneck holds before it drops.
};

}  // namespace fulcrum
