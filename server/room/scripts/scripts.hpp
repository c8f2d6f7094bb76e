// What the rest of a room asks of its `script` controllers.
#pragma once

#include "room/state/state.hpp"

namespace fulcrum::room {

[[nodiscard]] std::shared_ptr<const ScriptSource> make_source(std::string file, std::string text);
/// Compiles the sources that the room has.
Status compile_scripts(Room& room);
/// Whether a body may be given this controller. The error's field is relative to it.
Status check_script(const State& state, const ControllerDef& controller);
/// The same for the scene's player and prefabs, which would otherwise fail only in play.
Status check_scripts_of_scene(const State& state);
/// Call it when a body has been given a controller, or has lost one.
void restart_script(State& state, BodyId body);
/// For a body that is gone.
void forget_script(State& state, BodyId body);
/// Call the first before a body loses its controller for a while, and the second once that is back.
void suspend_script(State& state, BodyId body);
void resume_script(State& state, BodyId body);

/// Calls each body's script, and then hands the rules the spawns and effects.
void run_scripts(Room& room);
/// The spawns that the step just taken has brought to their end.
[[nodiscard]] std::vector<BodyId> ended_spawns(const State& state);
void add_script_faults(const Room& room, RulesHealth& health);

}  // namespace fulcrum::room
