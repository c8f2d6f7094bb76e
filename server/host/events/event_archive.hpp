#pragma once

#include <list>

#include <fulcrum/protocol/session.hpp>

#include "host/events/event_log.hpp"

namespace fulcrum::host {

/// The event logs of the open rooms, and of those that have closed for as long as they are kept.
/// For the I/O thread alone.
class EventArchive {
public:
    using Listener = std::function<void(const std::shared_ptr<EventLog>&)>;

    /// Each may be empty.
    Listener on_added, on_dropped;
    /// In place of `on_dropped`, for a log with unread results that goes early, for lack of memory.
    Listener on_displaced;
    /// Closed rooms' logs are on a disk, and are kept even once the backend has taken them.
    bool is_stored = false;

    /// Earlier logs of that room's name can go on no more.
    void open(const std::shared_ptr<EventLog>& log);
    void close(const std::shared_ptr<EventLog>& log, Instant now);
    /// For the log of an earlier process, whose room closed `age` ago. Give the oldest first.
    void adopt(const std::shared_ptr<EventLog>& log, Instant now, Duration age);
    /// Drops the logs that have had their time. False once no closed room's is left.
    bool sweep(Instant now);

    /// The log with that id, or for 0 the room's newest. Null if none.
    [[nodiscard]] std::shared_ptr<EventLog> find(std::string_view room, std::uint64_t id) const;
    [[nodiscard]] std::vector<std::shared_ptr<EventLog>> all() const;

private:
    struct Closed {
        std::shared_ptr<EventLog> log;
        Instant earliest, latest;  ///< At which it may go, and must.
    };

    void drop(const std::shared_ptr<EventLog>& log, bool is_early);

    std::map<std::string, std::shared_ptr<EventLog>, std::less<>> newest_;
    std::map<std::pair<std::string, std::uint64_t>, std::shared_ptr<EventLog>> logs_;
    std::list<Closed> closed_;  ///< Oldest first.
};

}  // namespace fulcrum::host
