// What the rest of the room needs of bots, levels, spectating and paths.
#pragma once

#include "room/state/state.hpp"

namespace fulcrum::room {

/// Has the newest bot leave, if there is one.
void free_bots_seat(Room& room);
/// Replaces what is due from a client with what the seat's stand-in holds.
void take_scripted_input(ScriptedInput& scripted, bool connected, InputBuffer::Due& due);
/// Tells a new connection whom its player watches.
void resume_spectating(Room& room, PlayerId player);
/// Clients are told, or they would follow the next body that is given its id.
void stop_watching(Room& room, BodyId removed);
/// Empty if the level has no spawn points.
[[nodiscard]] std::optional<Pose> level_spawn_point(const State& state, PlayerId player);

/// If the script finds paths, starts on the meshes of the room and of each level that it may load.
void prepare_paths(Room& room);
/// The same, and waits for them. For a room that is not ticking yet.
void await_paths(Room& room);

}  // namespace fulcrum::room
