#include <fulcrum/room/paths.hpp>

#include <fulcrum/scene/scripts.hpp>

#include "room/match/lifecycle.hpp"

namespace fulcrum {
namespace {

navigation::Navigator& navigator_of(room::State& state) {
    if (!state.navigator) {
        const auto& shared = state.def.navigation_tiles;
        state.navigator = std::make_shared<navigation::Navigator>(
            state.def.scene, state.world, shared ? shared : make_tile_cache());
    }
    return *state.navigator;
}

}  // namespace

FoundPath find_path(Room& room, const DVec3& from, const DVec3& to) {
    return navigator_of(room::Access::state(room)).mesh().find_path(from, to);
}

void room::prepare_paths(Room& room) {
    State& state = Access::state(room);
    const RulesFile* script = state.def.rules ? state.def.rules->script() : nullptr;
    if (!script || !mentions(*script, "find_path")) return;
    navigation::Navigator& navigator = navigator_of(state);
    navigator.catch_up();
    if (mentions(*script, "load_level")) navigator.prepare_levels(state.match.level_bodies);
}

void room::await_paths(Room& room) {
    prepare_paths(room);
    if (const auto& navigator = Access::state(room).navigator) navigator->wait();
}

}  // namespace fulcrum
