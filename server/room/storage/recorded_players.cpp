#include "room/storage/recorded_players.hpp"

#include <fulcrum/base/visit.hpp>

#include "room/gate/properties.hpp"
#include "room/state/state.hpp"

namespace fulcrum::storage {
namespace {

/// Viewers' ids follow this, far from those of the recorded players.
constexpr PlayerId last_recorded_player = 1'000'000'000;

}  // namespace

Result<Room> open_replay_room(Checkpoint opening, std::shared_ptr<Rules> rules) {
    room::State& state = *opening.state;
    const auto scene = std::make_shared<Scene>(*state.def.scene);
    scene->player.reset();
    scene->kill_plane.reset();
    scene->max_rewind = 0;
    scene->max_players = UINT16_MAX;
    state.def.scene = scene;
    state.seats.clear();
    state.timers = {};
    state.backlog = {};
    state.match = {};
    state.scripts.sources.clear();
    state.scripts.spawns.clear();
    state.is_replay = true;
    state.last_player = std::max(state.last_player, last_recorded_player);
    for (auto& [id, player] : state.players) {
        player.identity.subject.clear();
        player.identity.bot = false;  // It has no seat to give up to a viewer.
    }
    opening.rules.reset();
    return restore_room(std::move(opening), {std::move(rules)});
}

void RecordedPlayers::follow(Room& room, const Entry& entry) {
    room::State& state = room::Access::state(room);
    visit_cases(
        entry,
        [&](const PlayerJoined& who) {
            if (who.player > last_recorded_player || room.player(who.player)) return;
            const Player& player =
                state.players[who.player] = {who.player, {.name = who.name, .role = who.role}};
            for (RoomObserver* observer : state.observers) observer->on_join(player);
        },
        [&](const PlayerLeft& left) {
            const Player* player = room.player(left.player);
            if (!player || state.seats.contains(player->id)) return;
            for (RoomObserver* observer : state.observers) observer->on_leave(*player);
            leavers_.push_back(left.player);
        },
        [&](const CustomMessage& message) { (void)room.send(message); },
        Ignore<RecordedStep, RecordedCommand>());
}

void RecordedPlayers::clear_leavers(Room& room) {
    room::State& state = room::Access::state(room);
    for (const PlayerId id : leavers_) {
        room::erase_properties(state, id);
        state.players.erase(id);
    }
    leavers_.clear();
}

}  // namespace fulcrum::storage
