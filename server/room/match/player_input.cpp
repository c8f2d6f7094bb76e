// Players' input, from its batches to the commands of each tick.
#include <utility>

#include <fulcrum/room/assemblies.hpp>

#include "room/limits.hpp"
#include "room/match/lifecycle.hpp"
#include "room/match/step.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

using room::find_in;

void room::take_input(Room& room, PlayerId id) {
    State& state = Access::state(room);
    Player* player = find_in(state.players, id);
    if (!player) return;
    Seat& seat = state.seats.at(id);
    if (!player->connected && room.tick() >= seat.expires) {
        room.leave(id);
        if (!room.player(id)) return;
    }

    InputBuffer::Due& due = state.due;
    if (room.paused()) seat.inputs.prolong();
    seat.inputs.take(room.tick() + 1, due);
    if (seat.scripted) take_scripted_input(*seat.scripted, player->connected, due);
    seat.views.take(room.tick() + 1);
    player->input_age = due.age;
    player->previous_buttons = player->input.buttons;
    const std::optional<Aim> last_aim = player->input.aim;
    player->input = is_finite(due.held.input) ? due.held.input : Input{};
    player->input.buttons = due.buttons;
    // A button stays held through a silence, so what it fires must not swing round.
    if (!player->input.aim) player->input.aim = last_aim;
    const BodyId first = steered_body(room, *player);
    const auto or_first = [first](BodyId body) { return body == BodyId{} ? first : body; };
    const BodyId target = or_first(due.held.body);
    const BodyId driven = std::exchange(seat.driven, target);

    // Only changes become commands, which keeps recordings small.
    const auto hold = [&](BodyId body, const Input& input) {
        const Control* now = room.control(body);
        if (!now && is_ragdolled(room, body)) return true;
        const bool mine = now && room.body(body)->owner == id;
        if (input == (mine ? now->input : Input{})) return true;
        return static_cast<bool>(room.apply(command::Hold{body, input}, id));
    };
    // A script reads presses and releases, which a silence must not make, just as the rules do.
    if (!due.age && state.scripts.bodies.contains(target)) {
        due.held.input = {.buttons = due.buttons, .aim = player->input.aim};
    }
    if (driven != target) hold(driven, {});
    if (!hold(target, due.held.input)) hold(target, {});
    for (const ScheduledPush& push : due.pushes) {
        (void)room.apply(command::Request{or_first(push.body), push.push}, id);
    }
}

void Room::receive(PlayerId id, const InputBatch& batch) {
    Player* player = find_in(state_->players, id);
    if (!player) return;
    room::Seat& seat = state_->seats.at(id);
    const room::InputBuffer::Arrival arrival = paused()
                                                   ? seat.inputs.receive_as_due(batch, tick() + 1)
                                                   : seat.inputs.receive(batch, tick() + 1);
    player->receipt = seat.inputs.receipt();
    if (player->receipt.batch == batch.number) {
        const double delay = std::chrono::duration<double>(seat.delay).count();
        seat.views.receive(batch, tick() + 1, (delay + room::view_slack) * world().def().tick_rate);
    }
    if (!player->bodies.empty() && !paused()) state_->counters.late_inputs += arrival.late_ticks;
    for (std::uint32_t i = 0; i < arrival.dropped_pushes; ++i) count(Refusal::overflow);
}

void Room::set_delay(PlayerId id, Duration delay) {
    if (room::Seat* seat = find_in(state_->seats, id)) seat->delay = delay;
}

}  // namespace fulcrum
