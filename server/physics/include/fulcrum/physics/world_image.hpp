// A world as plain data, to be stored. Within one process, copy the `World` instead.
#pragma once

#include <cstddef>
#include <utility>

#include <fulcrum/physics/world.hpp>

namespace fulcrum {

struct WorldImage {
    WorldDef def;
    std::uint64_t tick = 0;
    std::vector<std::pair<BodyId, BodyDef>> bodies;
    std::vector<std::pair<JointId, JointDef>> joints;  ///< Their order is part of the state.
    /// By index. Free slots have one too, so that the id of what is gone stays stale.
    std::vector<std::uint32_t> body_generations, joint_generations;

    /// The rest of the state: contacts, the solver's forces, and calls that wait for a step.
    /// Only the engine of this revision reads it.
    std::uint32_t revision = engine_revision;
    std::vector<std::byte> caches;
};

[[nodiscard]] WorldImage save_world(const World& world);

/// Keeps every id. With the caches of this revision, the world goes on exactly as the original
/// would. Without them it starts from the definitions, and reports no touch as a new one.
/// Caches that do not fit the rest are an error in the field "caches".
Result<World> restore_world(const WorldImage& image);

}  // namespace fulcrum
