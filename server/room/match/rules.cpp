// What a room keeps for its rules: timers and reports. Also their saving, reloading and health.
#include <algorithm>
#include <cmath>
#include <utility>

#include "room/limits.hpp"
#include "room/match/lifecycle.hpp"
#include "room/scripts/scripts.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

Result<TimerId> Room::start_timer(float seconds, Timer timer) {
    if (!(seconds >= 0 && seconds <= room::max_timer_delay)) {
        return Error{"seconds", "must be from 0 to 10,000,000"};
    }
    if (timers().size() >= room::max_timers) {
        return Error{"", "a room may have at most " + std::to_string(room::max_timers) + " timers"};
    }
    if (timer.handler.size() + timer.data.size() > room::max_timer_bytes) {
        return Error{"data",
                     "must hold at most " + std::to_string(room::max_timer_bytes) + " bytes"};
    }
    const double ticks = std::round(double{seconds} * world().def().tick_rate);
    timer.id = ++state_->last_timer;
    timer.delay = static_cast<std::uint64_t>(std::max(ticks, 1.0));
    timer.due = tick() + timer.delay;
    state_->timers.add(std::move(timer));
    return state_->last_timer;
}

void Room::cancel_timer(TimerId id) {
    state_->timers.remove(id);
}

const std::map<TimerId, Timer>& Room::timers() const {
    return state_->timers.all();
}

bool Room::report(Report report) {
    if (report.kind == Report::Kind::event) {
        const bool is_refused =
            !std::ranges::all_of(state_->observers, &RoomObserver::takes_events);
        const bool was_refusing = std::exchange(state_->refuses_events, is_refused);
        if (is_refused && !was_refusing) {
            this->report({Report::Kind::error,
                          {},
                          "room.emit is refused, from \"" + report.name +
                              "\" on, until the backend takes the results that wait"});
        }
        if (is_refused) {
            count(Refusal::overflow);
            return false;
        }
    }
    report.tick = tick();
    for (RoomObserver* observer : state_->observers) observer->on_report(report);
    if (state_->has_stepped) return true;
    const bool unheard_event = report.kind == Report::Kind::event && state_->observers.empty();
    if (unheard_event || state_->early_reports.size() < room::max_early_reports) {
        state_->early_reports.push_back(std::move(report));
    }
    return true;
}

Result<std::string> Room::save_rules() {
    return state_->def.rules ? state_->def.rules->save(*this) : std::string();
}

Status Room::replace_rules(std::shared_ptr<Rules> rules) {
    if (!rules) return Error{"rules", "are missing"};
    Result<std::string> saved = save_rules();
    const std::string lost = saved ? "" : saved.error().message();
    if (!saved) saved = state_->def.rules->salvage(*this);
    if (!saved) return saved.error();
    Status taken_up =
        state_->def.rules ? rules->on_resume(*this, saved.value()) : rules->on_start(*this);
    if (!taken_up) return taken_up;
    state_->def.rules = std::move(rules);
    room::prepare_paths(*this);
    if (!lost.empty()) report({Report::Kind::error, {}, lost + "; the reload left all such out"});
    return taken_up;
}

RulesHealth Room::rules_health() const {
    RulesHealth health = state_->def.rules ? state_->def.rules->health(*this) : RulesHealth{};
    room::add_script_faults(*this, health);
    if (!state_->def.rules) return health;
    health.waiting = state_->backlog.size();
    for (const auto& [id, seat] : state_->seats) health.waiting += seat.inbox.messages().size();
    const bool behind = static_cast<float>(state_->backlog.ticks_behind) > world().def().tick_rate;
    if (behind) health.status = std::max(health.status, RulesHealth::Status::behind);
    return health;
}

std::string_view to_string(RulesHealth::Status status) {
    constexpr std::array<std::string_view, 4> names{"ok", "behind", "failing", "stopped"};
    return names.at(static_cast<std::size_t>(status));
}

}  // namespace fulcrum
