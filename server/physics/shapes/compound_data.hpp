#pragma once

#include <cstdint>
#include <vector>

#include "physics/shapes/fixed_tree.hpp"

namespace fulcrum::physics {

struct CompoundData {
    std::vector<Collider> children;    ///< In the order given. None is itself a compound.
    FixedTree tree;                    ///< With one child in each leaf.
    std::vector<std::uint32_t> order;  ///< The child at each place in the tree.
    ShapeMass mass;
    bool solid = true;
};

}  // namespace fulcrum::physics
