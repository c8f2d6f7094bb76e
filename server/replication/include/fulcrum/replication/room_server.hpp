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

/// Times the phases of a tick, for `RoomServerStats` and debug data. Nothing else depends on it.
using Stopwatch = std::function<Instant()>;

struct RoomServerStats {
    Duration receive_time{}, step_time{}, send_time{};  ///< Of the last tick.
    std::uint32_t clients = 0;
    std::uint64_t snapshots = 0;       ///< Messages sent, in all.
    std::uint64_t snapshot_bytes = 0;  ///< In those.
    std::uint64_t body_states = 0;     ///< In those.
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
    /// Reads the clients' messages, steps the room, and tells each client what changed.
    void tick(Instant now, const StepOptions& options = {});
    /// The same with no step, while the room is paused.
    void tick_paused(Instant now);
    /// Tells each client that has had its welcome, and has not yet been told.
    void announce_drain(Draining notice);
    /// Closes every link, after the events that are due. The seats stay.
    void close_all(CloseCode code, std::string_view reason);

    /// No one has a seat, no timer runs and nothing moves or waits, so ticks can wait until someone
    /// joins.
    [[nodiscard]] bool idle() const;
    [[nodiscard]] Room& room();
    [[nodiscard]] const Room& room() const;
    [[nodiscard]] const RoomServerStats& stats() const;
    [[nodiscard]] std::vector<ClientInfo> clients() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum
