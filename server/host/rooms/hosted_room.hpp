#pragma once

#include <functional>
#include <optional>

#include <fulcrum/replication/room_server.hpp>

#include "host/events/journal.hpp"
#include "host/rooms/load_shedder.hpp"
#include "host/rooms/report_log.hpp"
#include "host/rooms/room_clients.hpp"
#include "host/rooms/room_job.hpp"
#include "host/rooms/seat_book.hpp"
#include "host/rooms/tick_schedule.hpp"
#include "host/storage/room_storage.hpp"

namespace fulcrum::host {

struct RoomOptions {
    bool paused = false;
    /// For how long no one may have a seat, from the opening on, before the room closes.
    std::optional<Duration> close_when_empty;
    std::optional<bool> record;  ///< Empty to do as the server does for all rooms.
    /// Of the checkpoint of its name, if it has come from that.
    std::optional<std::uint64_t> scene_digest;
    std::shared_ptr<EventLog> events;  ///< Null to start a log.
    ScriptOrigin script_origin;
};

/// A room as its task last left it.
struct RoomStatus {
    std::string scene;
    float tick_rate = 0;
    std::uint32_t max_players = 0;
    std::uint64_t tick = 0;
    std::uint32_t players = 0, spectators = 0, bodies = 0, awake_bodies = 0;
    std::uint32_t bots = 0;  ///< They are not among `players`.
    bool locked = false;
    bool is_over = false;       ///< Its rules have ended the match.
    std::uint32_t away = 0;     ///< Those of `players` whose seat is held for them.
    std::uint32_t awaited = 0;  ///< Those of `players` for whom a drain would wait.
    bool paused = false;
    std::optional<RulesHealth> rules;  ///< Empty if it has none.
    float snapshot_rate = 0;           ///< Hz, for each client, after what is shed.
    LoadShedding shedding;
    float speed = 1;  ///< The share of its tick rate that it keeps.
};

/// A room, its clients' links and its clock, as one job on the pool. Everything inside is touched
/// by that job alone; the public functions, which any thread may call, leave it a note.
class HostedRoom final : public RoomJob {
public:
    /// `server` is null if the room had closed before the function's turn came.
    using Visitor = std::function<void(RoomServer* server)>;

    /// `on_closed` is called on the room's task: after `close`, when the room has been empty for
    /// too long, or when a tick or a visitor has thrown.
    HostedRoom(RoomServer server, const RoomOptions& options, WorkerPools& pools, Metrics& metrics,
               std::function<void(HostedRoom&)> on_closed);

    /// Call it before the first turn.
    void set_storage(std::unique_ptr<RoomStorage> storage);
    /// Null on a server that stores nothing.
    [[nodiscard]] RoomStorage* storage() const { return storage_.get(); }

    [[nodiscard]] const std::string& name() const { return name_; }
    // As its `RoomDef` has them.
    [[nodiscard]] const std::string& game() const { return game_; }
    [[nodiscard]] const std::string& params() const { return params_; }
    [[nodiscard]] SeatBook& seats() { return seats_; }
    [[nodiscard]] const TickCounters& counters() const { return meter_.ticks(); }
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

private:
    struct Steps {
        std::uint32_t left = 0;
        Visitor done;
    };

    std::optional<Instant> take_turn(const std::vector<Work>& posted, WorkerPool& lane) override;
    [[nodiscard]] bool is_idle() const;
    [[nodiscard]] bool is_drained();
    void close_if_over();
    std::optional<Instant> close_if_empty(Instant now);
    template <class Action>
    void guarded(const Action& action);
    void shut(CloseCode code, const std::string& reason);
    void tick(Instant now, WorkerPool& lane);
    /// `late` is in s.
    void shed_load(double late, const RoomMeter::Laps& laps);

    const std::string name_, game_, params_;
    const double tick_rate_;
    const std::optional<Duration> close_when_empty_;
    const std::shared_ptr<EventLog> events_;
    Metrics& metrics_;
    std::function<void(HostedRoom&)> on_closed_;

    mutable std::mutex mutex_;
    RoomStatus status_;

    std::optional<RoomServer> server_;
    std::unique_ptr<RoomStorage> storage_;
    Journal journal_;
    RoomMeter meter_;
    LoadShedder shedder_{tick_rate_, server_->snapshot_rate()};
    SeatBook seats_;
    RoomClients clients_;
    ReportLog reports_;
    bool paused_;
    std::deque<Steps> steps_;
    std::uint64_t commands_stepped_;  ///< The room's count of commands, after its last tick.
    std::optional<Instant> empty_since_;
    std::optional<Instant> drain_deadline_;
    /// In a drain, the tick up to which timers are waited for, since the last player went.
    std::uint64_t last_timers_tick_ = 0;
    std::optional<TickSchedule> schedule_;  ///< Empty while the room is idle.
};

}  // namespace fulcrum::host
