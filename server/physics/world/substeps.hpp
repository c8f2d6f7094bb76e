// For a world that follows another. An island takes more sub-steps as its load shows, but one that
// is put back in place on every tick never stretches enough to show it.
#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::physics {

/// How many the body's island took in the last step, plus 128 if the body was solved directly. It
/// is 0 for a sleeper, and only a guess for a body that has woken since.
std::uint8_t last_substeps(const World& world, BodyId id);
/// Makes that the body's least, and disturbs nothing. False if it had that value already.
bool set_min_substeps(World& world, BodyId id, std::uint8_t count);

}  // namespace fulcrum::physics
