#pragma once

#include <functional>
#include <set>
#include <span>

#include <fulcrum/host/log.hpp>
#include <fulcrum/replication/parallel_for.hpp>

#include "host/events/event_log.hpp"
#include "host/limits.hpp"
#include "host/metrics/room_meter.hpp"
#include "host/rooms/seat_book.hpp"

namespace fulcrum::host {

/// The connections of one room, from their admission to their last byte. For its task alone.
class RoomClients final : private RoomObserver {
public:
    RoomClients(Room& room, SeatBook& seats, RoomMeter& meter, Metrics& metrics)
        : room_name_(room.name()), seats_(seats), meter_(meter), metrics_(metrics) {
        room.add_observer(*this);
    }

    /// `server` is null once the room has closed. A crowd has to wait for `seat_waiting`.
    void admit(const std::shared_ptr<Connection>& connection, RoomServer* server);
    /// Before each tick.
    void seat_waiting(RoomServer& server);
    /// Gives each link what has arrived.
    void feed(Executor& helpers);
    /// Before `transmit`. One who is kicked is told only once the disk has the events that had then
    /// happened, so that no crash lets them back in; or else once the disk has failed.
    void hold_kicks(const EventLog& events, bool can_be_stored);
    /// Sends what each link has, and lets go of those that have finished.
    void transmit(Instant now, Executor& helpers);
    /// Also those that are admitted later.
    void close_all(const Closure& why);

    [[nodiscard]] bool empty() const { return clients_.empty(); }
    /// The players for whom a drain would wait.
    [[nodiscard]] std::size_t awaited() const { return awaited_.size(); }

private:
    struct Client {
        std::shared_ptr<Connection> connection;
        std::shared_ptr<protocol::Link> link;
        PlayerId player = no_player;  ///< Unless it has been given a seat.
        LinkStats counted{};          ///< As far as the metrics have its traffic.
        bool finished = false;
        bool is_held = false;
        std::uint64_t kick_event = 0;  ///< The number of the newest event when it was turned away.
    };

    /// Calls `work` for runs of the clients, on as many threads as `count` chooses.
    void share_out(Executor& helpers, WorkerCount& count,
                   const std::function<void(std::span<Client>)>& work);
    void seat(Client& client, RoomServer& server);
    void report_departure(const Client& client);
    void on_leave(const Player& player) override { awaited_.erase(player.id); }

    const std::string room_name_;
    SeatBook& seats_;
    RoomMeter& meter_;
    Metrics& metrics_;
    std::vector<Client> clients_;
    std::size_t waiting_ = 0;  ///< The last so many have not yet been offered a seat.
    WorkerCount feeders_{max_link_time}, transmitters_{max_link_time};
    /// Players who are connected, or whose seat is held after their connection was lost. One who
    /// said goodbye, or has not come back since a restart, may have a seat but is not among them.
    std::set<PlayerId> awaited_;
    Closure closure_;  ///< Why the room has closed.
    ThrottledLog log_{1024.0};
};

}  // namespace fulcrum::host
