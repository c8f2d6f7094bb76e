#pragma once

#include <fulcrum/model/commands.hpp>
#include <fulcrum/scene/scene.hpp>

namespace fulcrum {

/// What a command made, if anything.
struct Made {
    BodyId body{};
    JointId joint{};
};

/// A command that has passed the gate and been carried out.
struct AppliedCommand {
    std::uint64_t tick = 0;  ///< It acted before the step that leads to this tick.
    PlayerId author = no_player;
    const Command& command;
    Made made;
};

}  // namespace fulcrum
