// A room's calls to its rules, within each tick's allowances.
#include <algorithm>
#include <utility>

#include "room/assemblies/consequences.hpp"
#include "room/limits.hpp"
#include "room/match/step.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

bool is_under(const RulesEffort& effort, double budgets) {
    return effort.instructions < budgets && effort.time < budgets;
}

RulesEffort operator-(const RulesEffort& a, const RulesEffort& b) {
    return {a.instructions - b.instructions, a.time - b.time};
}

void operator+=(RulesEffort& total, const RulesEffort& more) {
    total = {std::max(total.instructions + more.instructions, 0.0),
             std::max(total.time + more.time, 0.0)};
}

/// What one tick gives one kind of call. Each kind has its own, so none can starve another.
class Allowance {
public:
    explicit Allowance(const Rules* rules)
        : rules_(rules), start_(rules ? rules->effort() : RulesEffort{}) {}

    [[nodiscard]] bool lasts() const {
        return !rules_ ||
               (rules_->is_running() && is_under(rules_->effort() - start_, budgets_per_tick));
    }

private:
    const Rules* rules_;
    RulesEffort start_;
};

/// False if they have none, or it must wait.
bool run_next_message(Room& room, PlayerId sender) {
    State& state = Access::state(room);
    Rules& rules = *state.def.rules;
    Seat* seat = find_in(state.seats, sender);
    if (!seat || seat->inbox.messages().empty() || !rules.is_running() ||
        !is_under(seat->inbox.spent, max_message_budgets) ||
        !is_under(state.backlog.on_messages, budgets_per_tick)) {
        return false;
    }
    const RulesEffort before = rules.effort();
    seat->views.take_newest();
    rules.on_message(room, sender, seat->inbox.pop());
    const RulesEffort cost = rules.effort() - before;
    state.backlog.on_messages += cost;
    if (Seat* still = find_in(state.seats, sender)) still->inbox.spent += cost;
    return true;
}

void drop_event(Room& room, std::size_t waiting) {
    room.count(Refusal::overflow);
    if (std::exchange(Access::state(room).backlog.has_dropped, true)) return;
    room.report({Report::Kind::error,
                 {},
                 "events are being dropped, as " + std::to_string(waiting) +
                     " of one kind wait for the rules (quotas.instructions)"});
}

template <class Event>
void run_kind(Room& room, std::deque<Event>& waiting, const std::vector<Event>& fresh,
              void (Rules::*hook)(Room&, const Event&)) {
    Rules& rules = *room.def().rules;
    const Allowance allowance(&rules);
    for (; !waiting.empty() && allowance.lasts(); waiting.pop_front()) {
        (rules.*hook)(room, waiting.front());
    }
    const std::size_t most =
        max_waiting_events + waiting_events_per_body * Access::state(room).bodies.size();
    for (const Event& event : fresh) {
        if (allowance.lasts()) {
            (rules.*hook)(room, event);
        } else if (waiting.size() < most) {
            waiting.push_back(event);
        } else {
            drop_event(room, waiting.size());
        }
    }
}

void respawn_or_remove(Room& room, BodyId fallen) {
    const PlayerId owner = room.body(fallen)->owner;
    if (own_body(Access::state(room), owner) == fallen && room.respawn(owner)) return;
    if (send_home(room, fallen)) return;
    (void)room.apply(command::Remove{fallen});
    if (const Player* player = room.player(owner); player && player->bodies.empty()) {
        (void)room.respawn(owner);
    }
}

void clear_fallen(Room& room, double height) {
    const auto has_fallen = [&](BodyId id) {
        const std::optional<BodyState> state = room.world().state(id);
        return state && state->position.y < height &&
               room.world().body_def(id)->type == BodyType::dynamic;
    };
    std::deque<BodyId>& fallen = Access::state(room).backlog.fallen;
    const std::set<BodyId> listed(fallen.begin(), fallen.end());
    for (const BodyId id : room.world().changed_bodies()) {
        if (has_fallen(id) && !listed.contains(id)) fallen.push_back(id);
    }

    // Rules that have stopped must not keep a player falling for ever.
    Rules* rules = room.def().rules.get();
    if (rules && !rules->is_running()) rules = nullptr;
    for (const Allowance allowance(rules); !fallen.empty() && allowance.lasts();
         fallen.pop_front()) {
        if (rules && has_fallen(fallen.front())) rules->on_fall(room, fallen.front());
        if (has_fallen(fallen.front())) respawn_or_remove(room, fallen.front());
    }
}

}  // namespace

void take_message(Room& room, PlayerId sender, const CustomMessage& message) {
    Seat* seat = find_in(Access::state(room).seats, sender);
    if (!seat) return;
    if (!seat->inbox.push(message)) return room.count(Refusal::overflow);
    run_next_message(room, sender);
}

void run_waiting_messages(Room& room) {
    State& state = Access::state(room);
    if (!state.def.rules) return;
    state.backlog.on_messages = {};
    std::vector<PlayerId> turns;
    for (auto& [id, seat] : state.seats) {
        seat.inbox.spent += {-message_budgets_per_tick, -message_budgets_per_tick};
        if (!seat.inbox.messages().empty()) turns.push_back(id);
    }
    std::ranges::rotate(turns, std::ranges::upper_bound(turns, state.backlog.last_served));
    while (!turns.empty()) {
        std::vector<PlayerId> served;
        for (const PlayerId id : turns) {
            if (run_next_message(room, id)) served.push_back(state.backlog.last_served = id);
        }
        turns = std::move(served);
    }
}

void run_timers(Room& room) {
    State& state = Access::state(room);
    const Allowance allowance(state.def.rules.get());
    while (state.timers.has_due(room.tick()) && allowance.lasts()) {
        const Timer timer = state.timers.take_due(room.tick());
        if (state.def.rules) state.def.rules->on_timer(room, timer);
    }
}

void run_events(Room& room, const Events& fresh) {
    State& state = Access::state(room);
    Backlog& backlog = state.backlog;
    if (state.def.rules) {
        run_kind(room, backlog.contacts, fresh.contacts, &Rules::on_contact);
        run_kind(room, backlog.sensors, fresh.sensors, &Rules::on_sensor);
        run_kind(room, backlog.joint_breaks, fresh.joint_breaks, &Rules::on_joint_break);
    }
    if (room.scene().kill_plane) clear_fallen(room, *room.scene().kill_plane);
}

void run_step_events(Room& room) {
    State& state = Access::state(room);
    // A copy, since a hook's commands may add to the world's.
    if (state.def.rules) state.step_events = room.world().events();
    run_events(room, state.step_events);

    Backlog& backlog = state.backlog;
    const bool behind = backlog.size() > 0 || state.timers.has_due(room.tick() - 1);
    backlog.ticks_behind = behind ? backlog.ticks_behind + 1 : 0;
    backlog.has_dropped = backlog.has_dropped && behind;
}

}  // namespace fulcrum::room
