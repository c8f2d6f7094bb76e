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
    bool curved = false;  ///< Some child is a sphere, a capsule or a cylinder.
};

inline bool is_curved(const Shape& shape) {
    if (const auto* compound = std::get_if<Compound>(&shape)) return compound->data().curved;
    return std::holds_alternative<Sphere>(shape) || std::holds_alternative<Capsule>(shape) ||
           std::holds_alternative<Cylinder>(shape);
}

}  // namespace fulcrum::physics
