#pragma once

#include <cstdint>
#include <vector>

#include "physics/shapes/box_tree.hpp"

namespace fulcrum::physics {

struct CompoundData {
    std::vector<Collider> children;    ///< In the order given. None is itself a compound.
    BoxTree tree;                      ///< With one child in each leaf.
    std::vector<std::uint32_t> order;  ///< The child at each place in the tree.
    ShapeMass mass;
    bool solid = true;
};

}  // namespace fulcrum::physics
