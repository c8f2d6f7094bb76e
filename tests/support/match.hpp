// A room and its clients in one process, on a seeded network, faster than real time.
#pragma once

#include <deque>
#include <functional>

#include <fulcrum/replication/room_server.hpp>

#include <fulcrum/client/core.hpp>
#include "protocol/simulation/simulated_network.hpp"

namespace fulcrum::test {

using namespace std::chrono_literals;
using protocol::Transport;

/// Each way, for a round trip of `round_trip` plus or minus `jitter`.
NetworkConditions path_with(Duration round_trip, Duration jitter = {}, double loss = 0);

/// No gravity, and for each player a ball of 1 kg, 4 m from the next.
Scene open_space();
/// Adds `count` balls that pass through each other, in a square grid on the level `y`.
void add_balls(Scene& scene, int count, double spacing, double y, Vec3 velocity = {});

/// Joins with no prediction.
inline JoinDef interpolating(SnapshotEncoding encoding = SnapshotEncoding::packed) {
    return {.encoding = encoding, .prediction = {.enabled = false}};
}

struct Peer {
    Transport transport = Transport::datagram;
    NetworkConditions conditions{};
    JoinDef join = interpolating();
    std::uint32_t engine_revision = fulcrum::engine_revision;  ///< The one that it claims.
};

class Match {
public:
    struct Seat {
        std::shared_ptr<protocol::Link> link;  ///< The client's end of its latest connection.
        std::optional<client::Core> core;
        client::Core* hosted = nullptr;  ///< In place of that, one that its host updates.
        std::vector<ClientEvent> events;
        Instant stalled_until{};

        client::Core* operator->() { return core ? &*core : hosted; }

        template <class Event>
        [[nodiscard]] std::vector<Event> all() const {
            std::vector<Event> found;
            for (const ClientEvent& event : events) {
                const Event* wanted = nullptr;
                if constexpr (std::is_constructible_v<ClientEvent, Event>) {
                    wanted = std::get_if<Event>(&event);
                } else if (const auto* told = std::get_if<RoomEvent>(&event)) {
                    wanted = std::get_if<Event>(&told->what);
                }
                if (wanted) found.push_back(*wanted);
            }
            return found;
        }
    };

    struct Setup {
        std::uint64_t seed = 1;
        std::uint64_t first_tick = 0;
        std::string secret;            ///< Guests only, if empty.
        Executor* executor = nullptr;  ///< Helps with the server's ticks.
    };

    explicit Match(Scene scene) : Match(std::move(scene), Setup{}) {}
    Match(Scene scene, const Setup& setup);

    /// Starts to connect.
    Seat& add(const Peer& peer = {});
    /// Also runs until the client has joined and its clock is steered. Throws if it is refused.
    Seat& join(const Peer& peer = {});

    /// One tick of the server, and half a tick later one update of each client.
    void tick();
    void run(Duration time, const std::function<void()>& after_each_tick = {});
    /// False if the time ran out.
    bool run_until(const std::function<bool()>& done, Duration limit);

    void stall(Seat& seat, Duration time);
    /// The ticks that it misses are dropped, as by a host whose catch-up is bounded.
    void stall_server(Duration time);

    /// Describes the first body that the client lacks, should not have, or draws more than half a
    /// quantisation step from where it is. Empty if there is none. For rooms with no radius.
    [[nodiscard]] std::string mismatch(Seat& seat);
    /// The same for one body, in any room.
    [[nodiscard]] std::string mismatch(Seat& seat, BodyId id);

    [[nodiscard]] Room& room() { return server.room(); }
    [[nodiscard]] BodyId body_of(Seat& seat);
    [[nodiscard]] BodyState state_of(BodyId body) { return room().world().state(body).value(); }

    protocol::SimulatedNetwork network;
    RoomServer server;
    std::vector<std::shared_ptr<protocol::Link>> accepted;  ///< The server's end of each link.
    std::deque<Seat> seats;
    Instant now{1h};

private:
    Duration period_;
    Executor* executor_;
    Instant server_stalled_until_{};
};

}  // namespace fulcrum::test
