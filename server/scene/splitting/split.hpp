// A dynamic body must be made of convex pieces, so its mesh is split into hulls.
#pragma once

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::scene {

inline constexpr std::uint32_t default_max_hulls = 32;

struct SplitMesh {
    /// One hull, or a compound of them. Each has the material that covers most of its surface.
    Shape shape;
    /// For the author, if more hulls were needed; otherwise empty.
    std::string warning;
};

/// A closed surface stands for the solid in it, and an open one for a thin wall.
Result<SplitMesh> split_into_hulls(const MeshDef& mesh,
                                   std::uint32_t max_hulls = default_max_hulls);

}  // namespace fulcrum::scene
