// Scripted runs of the engine, recorded as a room would quantise them.
#pragma once

#include <cstdint>
#include <vector>

#include <fulcrum/protocol/snapshot/packed.hpp>

namespace fulcrum::bench {

enum class Script : std::uint8_t {
    play,   ///< In the `cubes` scene, the player rolls, hovers and blows, or pulls.
    blast,  ///< The same, with a field-wide explosion every 4 s.
    heap,   ///< Mixed shapes are dropped in a heap, and now and then kicked.
    space,  ///< Mixed shapes drift, tumble and steer without gravity.
};

struct RunDef {
    Script script = Script::play;
    std::uint32_t seed = 0;
    std::uint32_t ticks = 3600;
    snapshot::Precision precision{};
};

/// The priors are trained on seeds from this one up, and measured on those below.
inline constexpr std::uint32_t first_training_seed = 1000;

struct Run {
    snapshot::PackedSettings settings;
    std::uint32_t bodies = 0;
    /// For each tick, the bodies whose samples changed, by index. Tick 0 has them all.
    std::vector<std::vector<snapshot::BodySample>> changes;
};

Run record_run(const RunDef& def);

}  // namespace fulcrum::bench
