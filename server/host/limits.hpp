// Every limit of the host. docs/limits.md states them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace fulcrum::host {

/// A room that is late runs this many ticks back to back at most. Time beyond that is dropped.
inline constexpr unsigned max_catch_up_ticks = 5;
/// How long one thread may spend on a tick's decryption, or on its encryption and system calls,
/// before another is asked to help.
inline constexpr std::chrono::milliseconds max_link_time{4};
/// A room whose turn takes more CPU time than this runs its next `slow_lane_ticks` in the slow
/// lane.
inline constexpr std::chrono::milliseconds max_quick_turn{4};
inline constexpr unsigned slow_lane_ticks = 120;
/// The slow lane's threads beyond `--threads`: so many more slow rooms hold one another up.
inline constexpr unsigned spare_slow_threads = 4;
/// Received for one client and not yet read by its room. More datagrams are dropped; a stream ends.
inline constexpr std::size_t max_unread_bytes = std::size_t{96} << 10;
/// TCP connections on each port beyond `--max-clients`: for handshakes, pages and the API.
inline constexpr std::size_t spare_connections = 4096;
/// A TCP peer that takes no bytes for this long, or answers no probes, has gone.
inline constexpr std::chrono::seconds tcp_timeout{60};
/// TCP connections from one IPv4 address or IPv6 /64, on each port. Trusted proxies have no limit.
inline constexpr std::size_t max_connections_per_address = 1024;

inline constexpr std::size_t max_http_header_size = std::size_t{16} << 10;
/// From a request's first byte, or from the connection's start, to its last. A body adds to it.
inline constexpr std::chrono::seconds http_request_timeout{10};
inline constexpr std::size_t min_http_body_bytes_per_second = std::size_t{32} << 10;
/// Between requests, and for a response that makes no progress.
inline constexpr std::chrono::seconds http_idle_timeout{30};

/// Wrong admin tokens: so many are answered at once, and then so many a second.
inline constexpr int free_guesses = 10;
inline constexpr int guesses_per_second_per_address = 4;
inline constexpr int guesses_per_second = 40;
/// A token that would wait longer for its answer is refused unseen.
inline constexpr std::chrono::seconds max_guess_wait{5};
/// An admin token of this length is admitted even then.
inline constexpr std::size_t unguessable_token_size = 32;

inline constexpr std::size_t max_api_body_bytes = std::size_t{16} << 20;
inline constexpr std::uint32_t max_steps_per_request = 3600;
inline constexpr std::size_t max_params_bytes = 4096;
inline constexpr std::size_t max_join_body_bytes = std::size_t{32} << 10;
inline constexpr std::size_t max_game_name_bytes = 256;
/// For which /v1/join holds a seat, and by which its token outlasts that.
inline constexpr std::chrono::seconds default_seat_hold{15};
inline constexpr std::chrono::seconds join_token_slack{60};
/// For which a room that it has opened may be empty.
inline constexpr std::chrono::seconds joined_room_patience{30};
/// Seats that guests of one address may ask for at once, and the time in which they earn another.
inline constexpr int guest_join_burst = 32;
inline constexpr std::chrono::seconds guest_join_interval{1};
/// The least time from one opening of the room `default` to the next, when its rules close it.
inline constexpr std::chrono::seconds reopening_interval{1};
/// Of one room's events, routine and not.
inline constexpr std::size_t max_routine_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_result_bytes = std::size_t{4} << 20;
/// Results that the backend has yet to take are never dropped. Past this, new ones are refused.
inline constexpr std::size_t max_untaken_bytes = std::size_t{16} << 20;
/// A page of events ends with the one that passes this.
inline constexpr std::size_t event_page_bytes = std::size_t{64} << 10;
/// How long a room's events outlive it: at least, and if they are stored or have not been taken.
inline constexpr std::chrono::minutes event_retention{5};
inline constexpr std::chrono::hours max_event_retention{24};
/// Of all closed rooms' events. Past it the oldest go as soon as they may.
inline constexpr std::size_t max_closed_event_bytes = std::size_t{64} << 20;
/// A room's file of events is written afresh once it has passed this, and has doubled.
inline constexpr std::size_t max_event_file_bytes = std::size_t{8} << 20;
inline constexpr std::chrono::seconds event_heartbeat{15};

/// How long a draining room waits, after its last player, for timers that the rules have set.
inline constexpr std::chrono::seconds last_timers_timeout{5};
/// How long a drain waits, after the last match, for the backend to take the results.
inline constexpr std::chrono::seconds handover_timeout{20};
/// Of those that are left as it stops, and a tenth of this for one room.
inline constexpr std::size_t max_logged_results = 1000;

/// At once, and each for another room. Retries may be half of them.
inline constexpr unsigned max_webhook_requests = 32;
inline constexpr std::chrono::seconds webhook_timeout{10};
inline constexpr std::chrono::seconds max_webhook_retry_delay{30};

/// A room's events bring a checkpoint at once, but no two within this time.
inline constexpr std::chrono::milliseconds event_checkpoint_interval{500};
/// Of one room, that wait for the disk. Past it a request for another is refused.
inline constexpr unsigned max_unwritten_checkpoints = 4;
/// Bytes of all recordings that wait for the disk. Past it, one that has more to write stops.
inline constexpr std::size_t max_recording_backlog = std::size_t{64} << 20;

/// How long a connection that is closing may go without taking any of its last bytes.
inline constexpr std::chrono::seconds closing_timeout{3};
/// How long a server that is stopping waits for its goodbyes to be sent.
inline constexpr std::chrono::seconds shutdown_timeout{1};

}  // namespace fulcrum::host
