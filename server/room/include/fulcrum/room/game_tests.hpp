// A game's own tests: Lua files that play its room with no network and no clock.
#pragma once

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/room/room.hpp>

namespace fulcrum {

struct GameTestDef {
    std::shared_ptr<const Scene> scene;
    RulesFile file;
    std::uint64_t seed = 0;  ///< For the tests that name none.
    std::string filter;      ///< Only the tests whose names hold it are run.
    bool record = false;
};

struct GameTestResult {
    std::string name;                  ///< Empty for the file's top level.
    std::optional<std::string> error;  ///< Starts with the file and the line.
    bool has_opened = false;           ///< The room has, so the error is no fault of loading.
    std::uint64_t ticks = 0;
    std::uint64_t seed = 0;
    std::vector<std::string> log;  ///< The last of what was printed and emitted.
    Bytes recording;               ///< A whole file, if one was asked for.
};

/// Runs each test of the file in a new room, and hands over its result.
void run_game_tests(const GameTestDef& def, const std::function<void(GameTestResult)>& on_result);

}  // namespace fulcrum
