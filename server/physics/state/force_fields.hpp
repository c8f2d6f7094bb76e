// The sensors that have a fluid, wind or gravity. The solver's "zones" are another thing.
#pragma once

#include <vector>

#include <fulcrum/physics/zone.hpp>

#include "physics/broad_phase/box_tree.hpp"

namespace fulcrum::physics {

struct ForceField {
    Index body = none;
    std::optional<Fluid> fluid;
    std::optional<GravityZone> gravity;
    std::optional<Wind> wind;
};

struct ForceFields {
    std::vector<ForceField> all;  ///< In order of body.
    BoxTree fixed;                ///< The static ones, by body.
    std::vector<Index> moving;    ///< The bodies of the rest.
    std::vector<Index> reached;   ///< Empty between calls, and kept for its memory.
    std::vector<Index> dry;       ///< The bodies that ignore liquids in this tick, in order.

    [[nodiscard]] bool empty() const { return all.empty(); }

    /// Null if the body has none.
    [[nodiscard]] const ForceField* of(Index body) const {
        const auto found = std::ranges::lower_bound(all, body, {}, &ForceField::body);
        return found != all.end() && found->body == body ? &*found : nullptr;
    }
};

}  // namespace fulcrum::physics
