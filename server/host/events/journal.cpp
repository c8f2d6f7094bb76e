#include "host/events/journal.hpp"

#include <fulcrum/room/match.hpp>

namespace fulcrum::host {

JsonObject describe(const Player& player) {
    const Identity& who = player.identity;
    JsonObject object;
    object.add("id", player.id)
        .add("subject", who.subject)
        .add("name", who.name)
        .add("role", to_string(who.plays() ? who.role : Role::spectator));
    return who.bot ? object.add("bot", true) : object;
}

Journal::Journal(Room& room, std::shared_ptr<EventLog> log) : room_(room), log_(std::move(log)) {
    if (log_->latest().number == 0)
        log_->add(Importance::milestone, "room_opened", room.tick(), {});
    room.add_observer(*this);
}

void Journal::note(std::string_view type, const JsonObject& details) {
    log_->add(Importance::routine, type, room_.tick(), details);
}

void Journal::close(const Closure& why, const Properties& properties) {
    JsonObject event;
    event.add("code", to_string(why.code))
        .add("reason", why.reason)
        .add("properties", JsonObject().add_all(properties));
    const std::string& result = match_state(room_).result;
    if (!result.empty()) event.add("result", Json{result});
    const bool is_result = !properties.empty() || !result.empty();
    log_->end(is_result ? Importance::result : Importance::milestone, room_.tick(), event);
    room_.remove_observer(*this);
}

void Journal::on_join(const Player& player) {
    note("player_joined", JsonObject().add("player", describe(player)));
}

void Journal::on_reconnect(const Player& player, bool replaced) {
    note("player_reconnected",
         JsonObject().add("player", describe(player)).add("replaced", replaced));
}

void Journal::on_kick(const Player& player, std::string_view reason) {
    log_->add(Importance::milestone, "player_kicked", room_.tick(),
              JsonObject().add("player", describe(player)).add("reason", reason));
}

void Journal::on_leave(const Player& player) {
    note("player_left", JsonObject().add("player", describe(player)));
}

void Journal::after_step() {
    const Events& events = room_.world().events();
    for (const SensorEvent& event : events.sensors) {
        note("sensor", JsonObject()
                           .add("sensor", event.sensor.index)
                           .add("visitor", event.visitor.index)
                           .add("entered", event.entered));
    }
    for (const JointBreakEvent& event : events.joint_breaks) {
        note("joint_broke", JsonObject()
                                .add("joint", event.joint.index)
                                .add("force", event.force)
                                .add("torque", event.torque));
    }
}

void Journal::on_report(const Report& report) {
    if (report.kind == Report::Kind::event) {
        log_->add(Importance::result, "rules", report.tick,
                  JsonObject().add("name", report.name).add("data", Json{report.text}));
    } else if (report.kind == Report::Kind::error) {
        log_->add(Importance::routine, "rules_error", report.tick,
                  JsonObject().add("error", report.text));
    }
}

}  // namespace fulcrum::host
