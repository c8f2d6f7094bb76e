#pragma once

#include <map>

#include "client-sample/sdk/core/prediction/neighbourhood.hpp"
#include "client-sample/sdk/core/prediction/simulation.hpp"

namespace fulcrum::client {

/// Gives bodies that are listed together slots in the server's order, whichever is told of first.
/// A world solves joints in the order of its slots, and a loaded chain bends otherwise in another.
class SlotAllocator {
public:
    /// Keeps one for each member that is not yet simulated, and for no other.
    void reserve(const Neighbourhood& neighbourhood, Simulation& simulation);
    /// Makes a body in the slot that was kept for the server's `index`.
    Result<BodyId> fill(std::uint32_t index, const BodyDef& def, World& world);

private:
    std::map<std::uint32_t, BodyId> placeholders_;  ///< By the server's index.
};

}  // namespace fulcrum::client
