// The course of a match: who may still join, its bots, its level, who is out, and its end.
#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum {

struct MatchState {
    bool locked = false;   ///< It seats no new player. Spectators and bots still come.
    bool closing = false;  ///< The rules have ended it. Whoever runs the room should close it.
    std::string result;    ///< JSON, for the backend; may be empty.
    std::string level;     ///< The prefab that `load_level` gave it; empty for none.
    std::vector<BodyId> level_bodies;
};

[[nodiscard]] const MatchState& match_state(const Room& room);
void set_locked(Room& room, bool locked);
/// Only the first call counts.
void end_match(Room& room, std::string result);

/// A player with no connection, who gives the seat up if a person needs it.
Result<PlayerId> add_bot(Room& room, std::string name);
/// Stands in for the player's client, from the next tick on. With no aim, the last one stays.
Status hold_input(Room& room, PlayerId player, const Input& input);
/// Adds these to what is held, for the next tick alone.
Status press_buttons(Room& room, PlayerId player, std::uint32_t buttons);

/// Moves a player's view and interest to a body, or with none back to their own.
Status spectate(Room& room, PlayerId player, BodyId body);

/// Puts a prefab in the place of the last one that was so loaded, or with no name removes that.
/// If it has spawn points, the players who have a body are put on them.
Result<Spawned> load_level(Room& room, std::string_view name);
/// Those of the level, or else of the scene.
[[nodiscard]] std::vector<DVec3> spawn_points(const Room& room);

}  // namespace fulcrum
