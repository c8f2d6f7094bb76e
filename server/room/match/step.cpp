#include "room/match/step.hpp"

#include <utility>

#include <fulcrum/room/assemblies.hpp>

#include "room/gate/riders.hpp"
#include "room/limits.hpp"
#include "room/scripts/scripts.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

namespace {

void record_poses(room::State& state) {
    const float max_rewind = state.def.scene->max_rewind;
    if (state.history.started()) {
        state.history.record(state.world, state.tick());
    } else if (state.def.rules && max_rewind > 0 && !state.players.empty()) {
        state.history.start(state.world, state.tick(),
                            double{max_rewind} * state.world.def().tick_rate);
    }
}

}  // namespace

void Room::step(const StepOptions& options) {
    if (!std::exchange(state_->has_stepped, true)) state_->early_reports = std::vector<Report>();
    room::run_waiting_messages(*this);
    // A hook may make any player leave, so the list is copied and each is looked up afresh.
    state_->player_ids.clear();
    for (const auto& [id, seat] : state_->seats) state_->player_ids.push_back(id);
    for (const PlayerId id : state_->player_ids) room::take_input(*this, id);

    room::run_timers(*this);
    if (state_->def.rules) state_->def.rules->on_tick(*this);
    for (RoomObserver* observer : state_->observers) observer->before_step();
    room::run_scripts(*this);
    for (auto& [body, control] : state_->controls) {
        if (state_->is_playback || state_->assemblies.riders.contains(body)) {
            control.pushes.clear();
            control.report = {.status = {.crouching = control.report.status.crouching}};
            continue;
        }
        if (!state_->scripts.bodies.contains(body)) {
            control.report =
                control.controller.drive(state_->world, body, control.input, control.pushes);
        }
        control.pushes.clear();
        state_->counters.clamped += control.report.clamped ? 1 : 0;
        if (const std::optional<Shape> former = std::exchange(control.report.former_shape, {})) {
            state_->history.note_former_shape(state_->world, body, tick() + 1, *former);
        }
    }
    state_->world.step(options);
    room::carry_riders(*state_);
    record_poses(*state_);
    for (RoomObserver* observer : state_->observers) observer->after_step();
    const std::vector<BodyId> ended = room::ended_spawns(*state_);
    room::run_step_events(*this);
    for (const BodyId spawn : ended) {
        if (body(spawn)) (void)room::remove_assembly(*this, spawn);
    }
    if (state_->navigator) state_->navigator->catch_up();
}

void Room::set_paused(bool paused) {
    state_->paused = paused;
}

void Room::skip_step() {
    room::run_waiting_messages(*this);
    state_->player_ids.clear();
    for (const auto& [id, seat] : state_->seats) {
        if (room::is_leaving(*state_, id)) state_->player_ids.push_back(id);
    }
    for (const PlayerId id : state_->player_ids) leave(id);
}

void Room::finish_waiting_calls() {
    if (!state_->def.rules) return;
    for (int round = 0; round < room::max_closing_rounds && rules_health().waiting > 0; ++round) {
        skip_step();
        room::run_events(*this, {});
    }
    if (const std::size_t left = rules_health().waiting; left > 0) {
        report({Report::Kind::error,
                {},
                "the room has closed with " + std::to_string(left) +
                    " events and messages that its rules never had"});
    }
}

bool Room::paused() const {
    return state_->paused;
}

}  // namespace fulcrum
