#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include <fulcrum/replication/room_server.hpp>

#include "host/log.hpp"
#include "host/rooms/connection.hpp"
#include "host/rooms/tick_schedule.hpp"
#include "host/rooms/worker_pool.hpp"

namespace fulcrum::host {

/// Totals since the room opened. Any thread may read them.
struct TickCounters {
    std::atomic<std::uint64_t> ticks{0};
    std::atomic<std::uint64_t> late{0};     ///< Begun a whole period or more after they were due.
    std::atomic<std::uint64_t> dropped{0};  ///< Never run.
};

/// A room, its clients' links and its clock, as one job on the pool. Everything inside is touched
/// by that job alone; the public functions, which any thread may call, leave it a note.
class HostedRoom final : public Job,
                         private RoomObserver,
                         public std::enable_shared_from_this<HostedRoom> {
public:
    /// `server` is null if the room had closed before the function's turn came.
    using Visitor = std::function<void(RoomServer* server)>;

    /// `on_failure` is called on the room's task if a tick or a visitor throws, which closes it.
    HostedRoom(RoomServer server, WorkerPool& pool, std::function<void(HostedRoom&)> on_failure);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const TickCounters& counters() const { return counters_; }

    /// Runs `visitor` on the room's task, at once or after the tick under way, in the order asked.
    void visit(Visitor visitor);
    void admit(std::shared_ptr<Connection> connection);
    /// Tells every client why, and lets the room go. The job ends when the last has been told.
    void close(CloseCode code, std::string reason);

    void run() override;

private:
    struct Client {
        std::shared_ptr<Connection> connection;
        std::shared_ptr<protocol::Link> link;
        bool seated = false;
    };

    template <class Work>
    void guarded(Work work);
    void seat(const std::shared_ptr<Connection>& connection);
    void shut(CloseCode code, const std::string& reason);
    void tick(Instant now);
    void report_departure(const Client& client);
    void on_report(const Report& report) override;

    const std::string name_;
    const double tick_rate_;
    WorkerPool& pool_;
    std::function<void(HostedRoom&)> on_failure_;
    TickCounters counters_;

    std::mutex mutex_;
    std::vector<Visitor> visitors_;

    std::optional<RoomServer> server_;
    Closure closure_;  ///< Why `server_` is empty.
    std::vector<Client> clients_;
    std::optional<TickSchedule> schedule_;  ///< Empty while the room is idle.
    ThrottledLog comings_and_goings_{1024.0};
    ThrottledLog prints_;
    ThrottledLog rule_errors_;
    ThrottledLog overload_{1.0};
};

}  // namespace fulcrum::host
