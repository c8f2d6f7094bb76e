#pragma once

#include <map>

#include <fulcrum/room/scripts.hpp>

namespace fulcrum::room {

/// What a room keeps for its `script` controllers, as plain data.
struct Scripts {
    std::map<std::string, std::shared_ptr<const ScriptSource>, std::less<>> sources;  ///< By file.
    std::map<BodyId, ScriptedBody> bodies;
    std::map<BodyId, ScriptedBody> suspended;  ///< Of ragdolls, until they get up.
    std::map<BodyId, ScriptSpawn> spawns;
    BodyId running{};  ///< The body whose script is being called.
};

/// The programs that those sources are compiled to.
class ScriptRunner;

}  // namespace fulcrum::room
