#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <set>

#include <fulcrum/host/log.hpp>
#include <fulcrum/replication/room_server.hpp>

#include "host/events/journal.hpp"
#include "host/metrics/room_meter.hpp"
#include "host/net/connection.hpp"
#include "host/rooms/tick_schedule.hpp"
#include "host/worker_pool.hpp"

namespace fulcrum::host {

class RoomStorage;

/// Totals since the room opened. Any thread may read them.
struct TickCounters {
    std::atomic<std::uint64_t> ticks{0};
    std::atomic<std::uint64_t> late{0};     ///< Begun a whole period or more after they were due.
    std::atomic<std::uint64_t> dropped{0};  ///< Never run.
};

struct RoomOptions {
    bool paused = false;
    /// For how long no one may have a seat, from the opening on, before the room closes.
    std::optional<Duration> close_when_empty;
    std::optional<bool> record;  ///< Empty to do as the server does for all rooms.
    /// Of the checkpoint of its name, if it has come from that.
    std::optional<std::uint64_t> scene_digest;
    std::shared_ptr<EventLog> events;  ///< Null to start a log.
};

/// A room as its task last left it.
struct RoomStatus {
    std::string scene;
    float tick_rate = 0;
    std::uint32_t max_players = 0;
    std::uint64_t tick = 0;
    std::uint32_t players = 0, spectators = 0, bodies = 0, awake_bodies = 0;
    std::uint32_t away = 0;     ///< Those of `players` whose seat is held for them.
    std::uint32_t awaited = 0;  ///< Those of `players` for whom a drain would wait.
    bool paused = false;
    std::optional<RulesHealth> rules;  ///< Empty if it has none.
};

/// A turn cannot be interrupted, so a long one would hold up every room that waits for its thread.
/// Rooms that take long turns therefore take them on other threads, where the system shares the
/// processors out.
struct WorkerPools {
    explicit WorkerPools(unsigned threads) : quick(threads), slow(threads, spare_slow_threads) {}
    /// Each posts to the other.
    ~WorkerPools() {
        quick.stop();
        slow.stop();
    }

    WorkerPool quick;
    WorkerPool slow;
};

/// A room, its clients' links and its clock, as one job on the pool. Everything inside is touched
/// by that job alone; the public functions, which any thread may call, leave it a note.
class HostedRoom final : public Job,
                         private RoomObserver,
                         public std::enable_shared_from_this<HostedRoom> {
public:
    /// `server` is null if the room had closed before the function's turn came.
    using Visitor = std::function<void(RoomServer* server)>;

    /// `on_closed` is called on the room's task: after `close`, when the room has been empty for
    /// too long, or when a tick or a visitor has thrown.
    HostedRoom(RoomServer server, const RoomOptions& options, WorkerPools& pools, Metrics& metrics,
               std::function<void(HostedRoom&)> on_closed);
    ~HostedRoom() override;

    /// Call it before the first turn.
    void set_storage(std::unique_ptr<RoomStorage> storage);
    /// Null on a server that stores nothing.
    [[nodiscard]] RoomStorage* storage() const { return storage_.get(); }

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const TickCounters& counters() const { return counters_; }
    [[nodiscard]] const std::shared_ptr<EventLog>& events() const { return events_; }
    [[nodiscard]] RoomStatus status() const;
    [[nodiscard]] std::optional<Duration> close_when_empty() const { return close_when_empty_; }

    /// Runs `visitor` on the room's task, at once or after the tick under way, in the order asked.
    void visit(Visitor visitor);
    void admit(std::shared_ptr<Connection> connection);
    /// Tells the clients when the server will stop, and closes the room once no player is awaited.
    void drain(Instant deadline);
    /// Tells every client why, and lets the room go. The job ends when the last has been told.
    void close(CloseCode code, std::string reason);

    // These are for visitors.

    /// A paused room keeps its clients, admits more, and takes commands.
    void set_paused(bool paused);
    [[nodiscard]] bool is_paused() const { return paused_; }
    /// Runs that many ticks as fast as it can, one a turn, and then `done`.
    void step(std::uint32_t ticks, Visitor done);
    void publish_status();

    void run() override;

private:
    struct Client {
        std::shared_ptr<Connection> connection;
        std::shared_ptr<protocol::Link> link;
        PlayerId player = no_player;  ///< Unless it has been given a seat.
        LinkStats counted{};          ///< As far as the metrics have its traffic.
    };

    struct Steps {
        std::uint32_t left = 0;
        Visitor done;
    };

    /// Gives the time for the next turn, if one is needed.
    std::optional<Instant> take_turn(WorkerPool& lane);
    void plan_turn(std::optional<Instant> when);
    [[nodiscard]] bool is_idle() const;
    std::optional<Instant> close_if_empty(Instant now);
    template <class Work>
    void guarded(Work work);
    void seat(const std::shared_ptr<Connection>& connection);
    void shut(CloseCode code, const std::string& reason);
    void tick(Instant now, WorkerPool& lane);
    void take_due_tick(Instant now);
    void transmit(Instant now);
    void report_departure(const Client& client);
    void on_report(const Report& report) override;
    void on_leave(const Player& player) override { awaited_.erase(player.id); }

    const std::string name_;
    const double tick_rate_;
    const std::optional<Duration> close_when_empty_;
    const std::shared_ptr<EventLog> events_;
    WorkerPools& pools_;
    Metrics& metrics_;
    std::function<void(HostedRoom&)> on_closed_;
    TickCounters counters_;

    mutable std::mutex mutex_;
    std::vector<Visitor> visitors_;
    RoomStatus status_;
    std::atomic<bool> in_slow_lane_{false};  ///< A turn is queued or under way there.

    std::optional<RoomServer> server_;
    std::unique_ptr<RoomStorage> storage_;
    Journal journal_;
    RoomMeter meter_;
    bool paused_;
    std::deque<Steps> steps_;
    unsigned slow_ticks_left_ = 1;    ///< What the first tick will cost is not known.
    std::uint64_t commands_stepped_;  ///< The room's count of commands, after its last tick.
    std::optional<Instant> empty_since_;
    std::optional<Instant> drain_deadline_;
    Closure closure_;  ///< Why `server_` is empty.
    std::vector<Client> clients_;
    /// Players who are connected, or whose seat is held after their connection was lost. One who
    /// said goodbye, or has not come back since a restart, may have a seat but is not among them.
    std::set<PlayerId> awaited_;
    std::optional<TickSchedule> schedule_;  ///< Empty while the room is idle.
    ThrottledLog comings_and_goings_{1024.0};
    ThrottledLog prints_;
    ThrottledLog rule_errors_;
    ThrottledLog overload_{1.0};
};

}  // namespace fulcrum::host
