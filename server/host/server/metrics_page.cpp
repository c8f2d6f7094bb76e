#include "host/server/metrics_page.hpp"

#include <unistd.h>

#include <fstream>

#include "host/metrics/exposition.hpp"
#include "host/rooms/lobby.hpp"

namespace fulcrum::host {
namespace {

void add_totals(Exposition& page, const Lobby& lobby) {
    const RoomTotals totals = lobby.totals();
    page.gauge("fulcrum_draining", "1 once the server takes no new rooms.").add(!lobby.is_ready());
    page.gauge("fulcrum_threads", "Threads that run rooms.").add(lobby.thread_count());
    page.gauge("fulcrum_rooms", "Open rooms.").add(totals.rooms);
    page.gauge("fulcrum_unsaved_rooms", "Open rooms whose last checkpoint was not written.")
        .add(totals.unsaved);
    page.gauge("fulcrum_overloaded_rooms", "Open rooms that leave snapshots out to keep time.")
        .add(totals.overloaded);
    page.gauge("fulcrum_rules", "Rooms that have rules, by how those are faring.");
    for (std::size_t status = 0; status < totals.rules.size(); ++status) {
        page.add(totals.rules[status],
                 {"status", to_string(static_cast<RulesHealth::Status>(status))});
    }
    page.gauge("fulcrum_players", "Players with a seat; one that is away may still come back.")
        .add(totals.players - totals.away, {"state", "connected"})
        .add(totals.away, {"state", "away"});
    page.gauge("fulcrum_spectators", "Spectators with a seat.").add(totals.spectators);
    page.gauge("fulcrum_bodies", "Bodies in all rooms; static ones are resting.")
        .add(totals.awake_bodies, {"state", "awake"})
        .add(totals.bodies - totals.awake_bodies, {"state", "resting"});
}

void add_ticks(Exposition& page, const Metrics& metrics) {
    page.histogram("fulcrum_tick_seconds", "Time that a room's tick took.").add(metrics.tick);
    page.histogram("fulcrum_tick_phase_seconds", "Time that each part of a tick took.")
        .add(metrics.receive, {"phase", "receive"})
        .add(metrics.rules, {"phase", "rules"})
        .add(metrics.physics, {"phase", "physics"})
        .add(metrics.replicate, {"phase", "replicate"})
        .add(metrics.transmit, {"phase", "transmit"});
    page.histogram("fulcrum_tick_lateness_seconds", "Time from when a tick was due to its start.")
        .add(metrics.lateness);
    page.counter("fulcrum_late_ticks_total", "Ticks begun a whole period or more late.")
        .add(metrics.late_ticks);
    page.counter("fulcrum_dropped_ticks_total", "Ticks that were too late to be run at all.")
        .add(metrics.dropped_ticks);
}

void add_rooms(Exposition& page, const Metrics& metrics) {
    page.counter("fulcrum_rooms_opened_total", "Rooms opened.").add(metrics.rooms_opened);
    page.counter("fulcrum_rooms_failed_total", "Rooms closed by an internal error.")
        .add(metrics.rooms_failed);
    page.counter("fulcrum_rule_errors_total", "Errors in games' rules.").add(metrics.rule_errors);
    page.counter("fulcrum_rule_overruns_total", "Calls of scripts that ran out of a quota.")
        .add(metrics.rule_overruns);
    page.counter("fulcrum_late_inputs_total", "Players' ticks stepped before their input came.")
        .add(metrics.late_inputs);
    page.counter("fulcrum_clamped_inputs_total", "Players' ticks whose input was cut to a limit.")
        .add(metrics.clamped_inputs);
    page.counter("fulcrum_refused_commands_total", "Commands and messages that a room refused.");
    for (std::size_t why = 0; why < refusal_kinds; ++why) {
        page.add(metrics.refused_commands[why], {"reason", to_string(static_cast<Refusal>(why))});
    }
}

void add_storage(Exposition& page, const Metrics& metrics) {
    page.counter("fulcrum_checkpoints_total", "Checkpoints written.").add(metrics.checkpoints);
    page.counter("fulcrum_checkpoint_failures_total", "Checkpoints that were not written.")
        .add(metrics.checkpoint_failures);
    page.counter("fulcrum_checkpoints_set_aside_total", "Checkpoints that could not be used.")
        .add(metrics.checkpoints_set_aside);
    page.counter("fulcrum_recorded_bytes_total", "Written to recordings.")
        .add(metrics.recorded_bytes);
    page.counter("fulcrum_recording_failures_total", "Recordings that an error has stopped.")
        .add(metrics.recording_failures);
    page.counter("fulcrum_webhook_requests_total", "Requests to the webhook.")
        .add(metrics.webhook_deliveries, {"outcome", "delivered"})
        .add(metrics.webhook_failures, {"outcome", "failed"});
}

void add_network(Exposition& page, const Metrics& metrics) {
    const auto by_transport = [&](auto Metrics::Traffic::* figure) {
        for (std::size_t i = 0; i < carrier_names.size(); ++i) {
            page.add(metrics.traffic[i].*figure, {"transport", carrier_names[i]});
        }
    };
    const auto by_reason = [&](const CloseCounts& closes) {
        for (std::size_t code = 0; code < closes.counts.size(); ++code) {
            page.add(closes.counts[code], {"reason", to_string(static_cast<CloseCode>(code))});
        }
    };
    page.counter("fulcrum_sent_bytes_total", "Payload sent to clients in rooms.");
    by_transport(&Metrics::Traffic::bytes_sent);
    page.counter("fulcrum_received_bytes_total", "Payload received from clients in rooms.");
    by_transport(&Metrics::Traffic::bytes_received);
    page.counter("fulcrum_snapshots_total", "Snapshot messages sent.").add(metrics.snapshots);
    page.counter("fulcrum_shed_snapshots_total", "Snapshots that overloaded rooms left out.")
        .add(metrics.shed_snapshots);
    page.histogram("fulcrum_round_trip_seconds", "Each client's round trip, once a second.");
    by_transport(&Metrics::Traffic::round_trip);
    page.histogram("fulcrum_loss_ratio", "Share of datagrams lost to each client, once a second.")
        .add(metrics.loss);
    page.counter("fulcrum_refused_clients_total", "Clients that were not given a seat.");
    by_reason(metrics.refused_clients);
    page.counter("fulcrum_disconnects_total", "Sessions that have ended.");
    by_reason(metrics.disconnects);
    page.counter("fulcrum_refused_datagrams_total", "Forged, damaged, repeated or too old.")
        .add(metrics.refused_datagrams);
    page.counter("fulcrum_refused_requests_total", "Requests to /v1 without the admin token.")
        .add(metrics.refused_requests);
}

void add_process(Exposition& page, double started) {
    timespec cpu{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    long mapped_pages = 0;
    long resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    page.gauge("fulcrum_engine_revision", "Changes when the simulation's results do.")
        .add(engine_revision);
    page.counter("fulcrum_dropped_log_lines_total", "Lines that standard error was too slow for.")
        .add(dropped_log_lines());
    page.counter("process_cpu_seconds_total", "User and system CPU time.")
        .add(static_cast<double>(cpu.tv_sec) + 1e-9 * static_cast<double>(cpu.tv_nsec));
    page.gauge("process_resident_memory_bytes", "Resident memory.")
        .add(resident_pages * sysconf(_SC_PAGESIZE));
    page.gauge("process_start_time_seconds", "Start of the server, since 1970.").add(started);
}

}  // namespace

void add_metrics_route(Router& router, const Lobby& lobby) {
    const double started =
        std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    router.add({"GET", "/metrics", [&lobby, started](const HttpRequest&, const Responder& respond) {
                    Exposition page;
                    add_totals(page, lobby);
                    add_ticks(page, lobby.metrics());
                    add_rooms(page, lobby.metrics());
                    add_storage(page, lobby.metrics());
                    add_network(page, lobby.metrics());
                    add_process(page, started);
                    respond({.content_type = Exposition::content_type, .body = page.text()});
                }});
}

}  // namespace fulcrum::host
