// Locking and ending a match, its bots, and watching it.
#include "room/match/lifecycle.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/model/spectating.hpp>
#include <fulcrum/protocol/limits.hpp>

namespace fulcrum {
namespace {

Error absent_player() {
    return {"player", "is not in the room"};
}

room::ScriptedInput* scripted_input_of(Room& room, PlayerId player) {
    room::Seat* seat = room::find_in(room::Access::state(room).seats, player);
    if (!seat) return nullptr;
    return seat->scripted ? &*seat->scripted : &seat->scripted.emplace();
}

void tell_whom_to_watch(Room& room, const Player& player) {
    const bool is_hidden = room.visibility(player.spectated, player) == Visibility::hidden;
    const std::string id = is_hidden ? "" : std::to_string(player.spectated.index);
    (void)room.send({std::string(spectate_message), id}, player.id);
}

}  // namespace

const MatchState& match_state(const Room& room) {
    return room::Access::state(room).match;
}

void set_locked(Room& room, bool locked) {
    MatchState& match = room::Access::state(room).match;
    match.locked = locked || match.closing;
}

void end_match(Room& room, std::string result) {
    MatchState& match = room::Access::state(room).match;
    if (std::exchange(match.closing, true)) return;
    match.locked = true;
    match.result = std::move(result);
}

Result<PlayerId> add_bot(Room& room, std::string name) {
    if (printable(name, protocol::max_name_size) != name) {
        return Error{"name", "must be at most " + std::to_string(protocol::max_name_size) +
                                 " printable bytes"};
    }
    const std::string id = std::to_string(room::Access::state(room).last_player + 1);
    return room.join({.subject = "bot-" + id,
                      .name = name.empty() ? "Bot " + id : std::move(name),
                      .bot = true});
}

void room::free_bots_seat(Room& room) {
    const std::map<PlayerId, Player>& players = room.players();
    const auto bot = std::find_if(players.rbegin(), players.rend(),
                                  [](const auto& entry) { return entry.second.identity.bot; });
    if (bot != players.rend()) room.leave(bot->first);
}

Status hold_input(Room& room, PlayerId player, const Input& input) {
    if (!is_finite(input)) return Error{"input", "must be finite"};
    room::ScriptedInput* scripted = scripted_input_of(room, player);
    if (!scripted) return absent_player();
    const std::optional<Aim> aim = input.aim ? input.aim : scripted->held.aim;
    scripted->held = input;
    scripted->held.aim = aim;
    return {};
}

Status press_buttons(Room& room, PlayerId player, std::uint32_t buttons) {
    room::ScriptedInput* scripted = scripted_input_of(room, player);
    if (!scripted) return absent_player();
    scripted->pressed |= buttons;
    return {};
}

void room::take_scripted_input(ScriptedInput& scripted, bool connected, InputBuffer::Due& due) {
    due.buttons = scripted.held.buttons | std::exchange(scripted.pressed, 0);
    if (!connected) return;
    due.held = {.input = scripted.held};
    due.held.input.buttons = due.buttons;
    due.age = 0;
}

Status spectate(Room& room, PlayerId player, BodyId body) {
    Player* watcher = room::find_in(room::Access::state(room).players, player);
    if (!watcher) return absent_player();
    if (body != BodyId{} && !room.body(body)) return Error{"body", "does not exist"};
    if (std::exchange(watcher->spectated, body) != body) tell_whom_to_watch(room, *watcher);
    return {};
}

void room::stop_watching(Room& room, BodyId removed) {
    std::vector<PlayerId> watchers;
    for (const auto& [id, player] : room.players()) {
        if (player.spectated == removed) watchers.push_back(id);
    }
    for (const PlayerId id : watchers) (void)spectate(room, id, {});
}

void room::resume_spectating(Room& room, PlayerId player) {
    const Player* watcher = room.player(player);
    if (watcher && room.body(watcher->spectated)) tell_whom_to_watch(room, *watcher);
}

}  // namespace fulcrum
