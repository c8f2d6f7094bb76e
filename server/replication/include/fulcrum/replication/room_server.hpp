#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include <fulcrum/room/room.hpp>

namespace fulcrum {

namespace protocol {
class Link;
}

/// Times the phases of a tick, for `RoomServerStats`, debug data and the choice of how many threads
/// send. Nothing that a snapshot holds depends on it.
using Stopwatch = std::function<Instant()>;

struct SnapshotCounts {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;        ///< In those.
    std::uint64_t body_states = 0;  ///< In those.
    std::uint64_t body_codes = 0;   ///< Worked out for those, each for all who could share it.
    std::uint64_t shed = 0;         ///< Times that a client went without, under `LoadShedding`.

    SnapshotCounts& operator+=(const SnapshotCounts& more);
};

struct RoomServerStats {
    Duration receive_time{}, step_time{}, send_time{};  ///< Of the last tick.
    std::uint32_t clients = 0;
    float speed = 1;           ///< The share of its tick rate that it keeps.
    SnapshotCounts snapshots;  ///< In all.
};

/// What an overloaded room leaves out, alike for every client. Spawns and events are never shed,
/// but the public properties of players go only with a snapshot.
struct LoadShedding {
    std::uint32_t stride = 1;  ///< A client gets one snapshot in this many. They take turns.
    float byte_share = 1;      ///< Of the bytes that the scene allows a snapshot.
    friend bool operator==(const LoadShedding&, const LoadShedding&) = default;
};

struct ClientInfo {
    PlayerId player = no_player;
    LinkStats link{};
    std::uint32_t bodies_in_interest = 0;
};

/// A room and the clients that follow it. It owns no socket and reads no clock: the host hands
/// each link its bytes, calls `tick`, and then sends what the links have to transmit.
class RoomServer {
public:
    explicit RoomServer(Room room, Stopwatch stopwatch = {});
    RoomServer(RoomServer&& other) noexcept;
    RoomServer& operator=(RoomServer&& other) noexcept;
    ~RoomServer();

    /// Seats the client of an open link, or closes the link with the reason and gives `no_player`.
    /// The link is let go once it has closed.
    PlayerId admit(std::shared_ptr<protocol::Link> link);
    /// False once as many have been seated as one tick has time for. The rest should wait for the
    /// next.
    [[nodiscard]] bool has_time_to_admit() const;
    /// Reads the clients' messages, steps the room, and tells each client what changed. The
    /// executor of `options` helps with that too, if it takes long.
    void tick(Instant now, const StepOptions& options = {});
    /// The same with no step, while the room is paused.
    void tick_paused(Instant now);
    /// From the next tick on. Values out of range are clamped.
    void set_shedding(const LoadShedding& shedding);
    /// Tells each client that has had its welcome, and has not yet been told.
    void announce_drain(Draining notice);
    /// Closes every link, after the events that are due. The seats stay.
    void close_all(CloseCode code, std::string_view reason);

    /// No one has a seat, no timer runs and nothing moves or waits, so ticks can wait until someone
    /// joins.
    [[nodiscard]] bool idle() const;
    [[nodiscard]] Room& room();
    [[nodiscard]] const Room& room() const;
    /// Hz, with nothing shed.
    [[nodiscard]] float snapshot_rate() const;
    [[nodiscard]] const RoomServerStats& stats() const;
    [[nodiscard]] std::vector<ClientInfo> clients() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum
