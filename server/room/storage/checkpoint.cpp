#include <fulcrum/room/storage/checkpoint.hpp>

#include "room/match/lifecycle.hpp"
#include "room/scripts/scripts.hpp"
#include "room/state/state.hpp"
#include "room/storage/limits.hpp"

namespace fulcrum::storage {
namespace {

void await_players(Room& room) {
    const auto grace = static_cast<std::uint64_t>(min_restore_grace * room.world().def().tick_rate);
    for (auto& [id, seat] : room::Access::state(room).seats) {
        if (!room.player(id)->connected || room.player(id)->identity.bot) continue;
        room.disconnect(id);
        seat.expires = std::max(seat.expires, room.tick() + grace);
    }
}

}  // namespace

Checkpoint copy_room(const Room& room, Checkpoint spare) {
    return {RoomCopy(room, std::move(spare.state))};
}

Result<Checkpoint> take_checkpoint(Room& room, Checkpoint spare) {
    Result<std::string> saved = room.save_rules();
    const bool saved_in_part = std::exchange(room::Access::state(room).saves_in_part, !saved);
    if (!saved) {
        const std::string fault = saved.error().message();
        saved = room.def().rules->salvage(room);
        if (!saved) return saved.error();
        if (!saved_in_part)
            room.report({Report::Kind::error, {}, fault + "; checkpoints leave all such out"});
    }
    Checkpoint checkpoint = copy_room(room, std::move(spare));
    if (const Rules* rules = room.def().rules.get()) {
        const RulesFile* script = rules->script();
        checkpoint.rules = {script ? std::optional(*script) : std::nullopt,
                            std::move(saved).value()};
    }
    return checkpoint;
}

Result<Room> restore_room(Checkpoint checkpoint, RestoreDef def) {
    const std::optional<SavedRules>& saved = checkpoint.rules;
    if (saved && !def.rules) {
        if (!saved->script) return Error{"rules", "are in C++, and this program lacks them"};
        def.rules = lua_rules(*saved->script);
    }
    room::State& state = *checkpoint.state;
    state.def.rules = def.rules;
    state.def.cpu_clock = std::move(def.cpu_clock);
    state.def.navigation_tiles = std::move(def.navigation_tiles);
    state.body_names = room::BodyNames(state.bodies);
    Room room = room::Access::room_of(std::move(state));
    await_players(room);
    if (const Status compiled = room::compile_scripts(room); !compiled) return compiled.error();
    if (!def.rules) return room;
    const Status begun =
        saved ? def.rules->on_resume(room, saved->state) : def.rules->on_start(room);
    if (!begun) return begun.error();
    room::await_paths(room);
    return room;
}

}  // namespace fulcrum::storage
