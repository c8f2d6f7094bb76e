#include "host/metrics/room_meter.hpp"

#include <utility>

#include <fulcrum/protocol/link/rates.hpp>

#include "host/net/event_loop.hpp"

namespace fulcrum::host {
namespace {

using protocol::in_seconds;

void add_growth(Counter& total, std::uint64_t now, std::uint64_t& counted) {
    if (now != counted) total += now - std::exchange(counted, now);
}

}  // namespace

RoomMeter::RoomMeter(Room& room, Metrics& metrics)
    : room_name_(room.name()),
      tick_rate_(room.scene().world.tick_rate),
      metrics_(metrics),
      counted_(room.counters()) {
    room.add_observer(*this);
}

void RoomMeter::before_step() {
    physics_begun_ = current_time();
}

void RoomMeter::after_step() {
    physics_time_ = current_time() - physics_begun_;
}

void RoomMeter::count_lateness(double late, std::uint64_t dropped) {
    metrics_.lateness.observe(late);
    if (late * tick_rate_ >= 1.0) {
        ++ticks_.late;
        ++metrics_.late_ticks;
    }
    if (dropped == 0) return;
    ticks_.dropped += dropped;
    metrics_.dropped_ticks += dropped;
    overload_(LogLevel::warning,
              "cannot keep up, and dropped " + std::to_string(dropped) + " ticks", room_name_);
}

void RoomMeter::count_tick(const RoomServer& server, const Laps& laps) {
    ++ticks_.ticks;
    const RoomServerStats& stats = server.stats();
    metrics_.tick.observe(in_seconds(laps.transmitted - laps.begun));
    metrics_.receive.observe(in_seconds(laps.fed - laps.begun + stats.receive_time));
    metrics_.rules.observe(std::max(in_seconds(stats.step_time - physics_time_), 0.0));
    metrics_.physics.observe(in_seconds(physics_time_));
    metrics_.replicate.observe(in_seconds(stats.send_time));
    metrics_.transmit.observe(in_seconds(laps.transmitted - laps.stepped));
}

void RoomMeter::report_shedding() {
    overload_(LogLevel::warning, "is overloaded, and sends fewer snapshots to keep time",
              room_name_);
}

void RoomMeter::count_totals(const RoomServer& server) {
    const RoomCounters& now = server.room().counters();
    add_growth(metrics_.snapshots, server.stats().snapshots.messages, snapshots_counted_.messages);
    add_growth(metrics_.shed_snapshots, server.stats().snapshots.shed, snapshots_counted_.shed);
    add_growth(metrics_.rule_overruns, now.rule_overruns, counted_.rule_overruns);
    add_growth(metrics_.late_inputs, now.late_inputs, counted_.late_inputs);
    add_growth(metrics_.clamped_inputs, now.clamped, counted_.clamped);
    for (std::size_t why = 0; why < refusal_kinds; ++why) {
        add_growth(metrics_.refused_commands[why], now.refusals[why], counted_.refusals[why]);
    }
}

bool RoomMeter::links_are_due(Instant now) {
    if (now < links_due_) return false;
    links_due_ = now + std::chrono::seconds(1);
    return true;
}

void RoomMeter::count_traffic(Carrier carrier, const LinkStats& link, LinkStats& counted) {
    Metrics::Traffic& traffic = metrics_.traffic[static_cast<std::size_t>(carrier)];
    add_growth(traffic.bytes_sent, link.bytes_sent, counted.bytes_sent);
    add_growth(traffic.bytes_received, link.bytes_received, counted.bytes_received);
    add_growth(metrics_.refused_datagrams, link.datagrams_refused, counted.datagrams_refused);
}

void RoomMeter::sample_path(Carrier carrier, const LinkStats& link) {
    if (link.round_trip == Duration{}) return;  // Not yet measured.
    metrics_.traffic[static_cast<std::size_t>(carrier)].round_trip.observe(
        in_seconds(link.round_trip));
    if (carrier == Carrier::udp) metrics_.loss.observe(link.loss);
}

}  // namespace fulcrum::host
