// The bodies that have a `script` controller, and those that their scripts have made. Only what a
// script does to the world is a command, so a recording needs nothing of this.
#pragma once

#include <fulcrum/room/room.hpp>
#include <fulcrum/scripted/data.hpp>

namespace fulcrum::room {

struct ScriptedBody {
    scripted::Memory memory;
    Bytes params;
    Input driven{};  ///< What its base was given in the last tick.
    /// Its last few spawns, the newest last. Some may be gone.
    std::vector<BodyId> spawned;
};

struct ScriptSpawn {
    BodyId by{};
    std::uint64_t last_tick = UINT64_MAX;  ///< It is removed after the step that leads to this.
    bool remove_on_contact = false;
};

struct ScriptSource {
    std::string file, text;
    std::uint64_t hash = 0;  ///< Of both.
};

// These give null for what is not there, and otherwise last until the room next changes.
[[nodiscard]] const ScriptedBody* script_of(const Room& room, BodyId body);
/// The same, or what a ragdoll will go on with when it gets up.
[[nodiscard]] const ScriptedBody* kept_script_of(const Room& room, BodyId body);
[[nodiscard]] const ScriptSource* script_source_of(const Room& room, BodyId body);
[[nodiscard]] const ScriptSpawn* origin_of(const Room& room, BodyId body);

// These take a table in the form of data.hpp, or no bytes to start afresh.
Status set_script_state(Room& room, BodyId body, Bytes state);
Status set_script_params(Room& room, BodyId body, Bytes params);
/// A JSON object in that form.
Result<Bytes> script_data(std::string_view json, std::size_t max_bytes);

/// Goes on with these sources, and every `state` stays. On failure the old ones stay. It gives the
/// names of those that differed.
Result<std::vector<std::string>> reload_scripts(Room& room, std::span<const ScriptFile> files);
/// A prefab that clients can make for themselves has one dynamic body, and nothing else.
[[nodiscard]] const SceneBody* lone_body(const Assembly& prefab);

}  // namespace fulcrum::room
