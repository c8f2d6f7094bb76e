// Every limit on what a client is told. docs/protocol.md states those that a client can notice.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fulcrum::replication {

/// A newcomer and each player who is there already are introduced to each other. So that a crowd
/// does not hold the clock up, it is seated at this many pairs a second, or at the least rate.
inline constexpr double introduction_rate = 5e5, least_admission_rate = 500;

// Interest, in units of the client's radius.

/// A body enters at 1, and leaves beyond this.
inline constexpr double leave_distance = 1.15;
/// How far a body moves before the grid files it again, by the least radius in the room.
inline constexpr double filing_distance = 0.02;
/// How far a client's focus moves before resting bodies are looked at again.
inline constexpr double rescan_distance = 0.03;
/// s after which they are looked at again for any move at all.
inline constexpr float rescan_time = 0.5f;
/// A body that reaches farther than this from its origin is measured from its bounding sphere.
inline constexpr double large_reach = 0.25;

/// m round a predicting player's body that is in their interest though the focus is elsewhere.
inline constexpr double surroundings_radius = 16;

// Snapshots

/// How many of a player's bodies go at full precision. The rest go first, but quantised.
inline constexpr std::size_t max_exact_bodies = 4;
/// Bytes of a snapshot on TCP or WebSocket.
inline constexpr std::size_t max_stream_snapshot = std::size_t{16} << 10;
/// s. A state that has not been acknowledged goes again after a round trip, or after this if
/// sooner.
inline constexpr float max_resend_time = 0.2f;
/// Hz at which own bodies and receipts still go out on UDP when congestion allows nothing.
inline constexpr float min_snapshot_rate = 30;
/// Unacknowledged snapshots, and pages of bodies in them, that are remembered. Past either the
/// oldest are taken as lost.
inline constexpr std::size_t max_snapshots_in_flight = 512;
inline constexpr std::size_t max_pages_in_flight = std::size_t{16} << 10;
/// Snapshots after which a body's urgency is worked out again, while not all fit.
inline constexpr std::uint32_t ranking_turns = 32;
/// s in which the speed that makes a body urgent halves, once it has slowed. Bodies that keep their
/// urgency keep their baselines, and so share their codes.
inline constexpr float pace_half_life = 4;
/// The share of a tick that one thread may spend on a round before another is asked to help. Each
/// codes bodies for itself, so more threads cost more in all.
inline constexpr float thread_share = 0.6f;

// Prediction

/// Moving bodies that a client may predict besides its own. With pinned ones, twice as many.
inline constexpr std::size_t max_neighbours = 64;
/// For each that a client may draw, it simulates up to this many that it does not.
inline constexpr std::size_t undrawn_factor = 3;
/// m between bounding spheres, within which a body is a neighbour.
inline constexpr float neighbour_distance = 4;
inline constexpr float neighbour_search_rate = 15;  ///< Hz
inline constexpr float max_horizon = 1.5f;          ///< s for which that search looks ahead
/// Moving bodies, anywhere in the room, that one search looks at for those that are coming fast.
inline constexpr std::size_t max_movers_scanned = 1024;
/// A client is given one neighbour's state with no bit lost in every this many rounds.
inline constexpr std::uint32_t exact_state_period = 4;
/// In a room with more players than this, neighbours are chosen and told of half as often, in one
/// snapshot, and none is simulated that is not drawn.
inline constexpr std::size_t crowd_size = 32;
/// No more neighbours are chosen than can each be sent once in this many rounds.
inline constexpr float neighbour_turns = 4;
/// The share of a client's budget that they may take.
inline constexpr float neighbour_share = 0.5f;
inline constexpr std::size_t max_blasts = 4;
/// Bytes of the shape of a prefab that a client spawns for itself.
inline constexpr std::size_t max_predicted_prefab = std::size_t{32} << 10;

// Reliable messages

/// Bytes after which an update is cut off and a new one begun.
inline constexpr std::size_t update_size = std::size_t{4} << 10;
/// A shape of up to this many bytes travels with its body. A larger one takes the bulk stream.
inline constexpr std::size_t max_inline_shape = std::size_t{2} << 10;
/// On TCP and WebSocket an event waits for the part that has begun.
inline constexpr std::size_t shape_part_size = std::size_t{2} << 10;
/// Spawns a second for all of a room's clients, so that a crowd which joins at once does not hold
/// the clock up, and the least in a round for each.
inline constexpr float max_spawn_rate = 2.5e5f;
inline constexpr std::size_t min_client_spawns = 4;
/// They are shared among the clients that lacked some in the last round. Any other may come to, so
/// at least this share of all the clients is counted on.
inline constexpr float least_loading_share = 0.25f;
/// Spawns and large shapes wait while their stream has more than about two round trips' worth of
/// bytes undelivered, within these bounds.
inline constexpr std::size_t min_paced_backlog = std::size_t{8} << 10;
inline constexpr std::size_t max_paced_backlog = std::size_t{96} << 10;

/// A client is told to drop the shapes that it no longer needs once this many bodies have left its
/// view or shapes have come, or a quarter as many as it has bodies if that is more; or this many
/// bytes of shapes have come.
inline constexpr std::size_t shape_turnover = 64;
inline constexpr std::size_t shape_turnover_bytes = std::size_t{4} << 20;

// Debug data

inline constexpr float debug_rate = 20;  ///< Hz, at most
inline constexpr std::size_t max_debug_bodies = 256;
inline constexpr std::size_t max_debug_contacts = 512;
inline constexpr std::size_t max_debug_joints = 256;
/// The share of those that is sent at first, and the factor by which it then grows or shrinks.
inline constexpr float least_debug_detail = 1.0f / 16;
inline constexpr float debug_detail_step = 1.25f;

}  // namespace fulcrum::replication
