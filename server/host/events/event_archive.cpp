#include "host/events/event_archive.hpp"

#include <algorithm>

#include <fulcrum/host/log.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {

void EventArchive::open(const std::shared_ptr<EventLog>& log) {
    std::shared_ptr<EventLog>& newest = newest_[log->room()];
    if (newest) newest->seal();
    newest = logs_[{log->room(), log->id()}] = log;
    if (on_added) on_added(log);
}

void EventArchive::close(const std::shared_ptr<EventLog>& log, Instant now) {
    closed_.push_back({log, now + event_retention, now + max_event_retention});
}

void EventArchive::adopt(const std::shared_ptr<EventLog>& log, Instant now, Duration age) {
    std::shared_ptr<EventLog>& newest = newest_[log->room()];
    if (!newest || newest->read(newest->latest().number).is_last) newest = log;
    logs_[{log->room(), log->id()}] = log;
    // However long the server was away, its backend has the usual time to come and read.
    closed_.push_back({log, now + event_retention, now + max_event_retention - age});
    if (on_added) on_added(log);
}

bool EventArchive::sweep(Instant now) {
    std::size_t bytes = 0;
    for (const Closed& closed : closed_) bytes += closed.log->bytes();
    const auto may_go = [&](const Closed& closed) {
        return now >= closed.earliest && !closed.log->may_resume();
    };
    const auto drop_those = [&](bool awaited) {
        closed_.remove_if([&](const Closed& closed) {
            if (!may_go(closed) || closed.log->is_awaited() != awaited) return false;
            const bool is_wanted = (is_stored || awaited) && now < closed.latest;
            if (is_wanted && bytes <= max_closed_event_bytes) return false;
            bytes -= closed.log->bytes();
            drop(closed.log, is_wanted);
            return true;
        });
    };
    // What the backend has taken makes room first, then what is no result.
    drop_those(false);
    for (const Closed& closed : closed_) {
        if (bytes <= max_closed_event_bytes || !may_go(closed)) continue;
        bytes -= closed.log->bytes();
        closed.log->forget_routine_events();
        bytes += closed.log->bytes();
    }
    drop_those(true);
    return !closed_.empty();
}

void EventArchive::drop(const std::shared_ptr<EventLog>& log, bool is_early) {
    const std::vector<Json> results = log->untaken_results();
    if (!results.empty() && is_early && on_displaced) {
        on_displaced(log);
    } else {
        if (!results.empty()) {
            host::log(LogLevel::warning,
                      "dropped " + std::to_string(results.size()) +
                          " results that the backend never took; the last was " +
                          results.back().text.substr(0, 1000),
                      log->room());
        }
        if (on_dropped) on_dropped(log);
    }
    if (find(log->room(), 0) == log) newest_.erase(log->room());
    logs_.erase({log->room(), log->id()});
}

std::shared_ptr<EventLog> EventArchive::find(std::string_view room, std::uint64_t id) const {
    if (id == 0) {
        const auto found = newest_.find(room);
        return found == newest_.end() ? nullptr : found->second;
    }
    const auto found = logs_.find({std::string(room), id});
    return found == logs_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<EventLog>> EventArchive::all() const {
    std::vector<std::shared_ptr<EventLog>> logs;
    logs.reserve(logs_.size());
    for (const auto& [key, log] : logs_) logs.push_back(log);
    return logs;
}

}  // namespace fulcrum::host
