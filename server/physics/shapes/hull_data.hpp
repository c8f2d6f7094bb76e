#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "physics/shapes/fixed_tree.hpp"

namespace fulcrum::physics {

/// A hull, arranged for collision. Points and planes are measured from its centre of mass.
struct HullData {
    static constexpr std::uint32_t block_size = 16;
    using Column = std::array<float, block_size>;

    /// Vertices, laid out for vector instructions. The last block is padded with the last vertex.
    struct Block {
        alignas(16) Column x, y, z;
    };
    struct Face {
        Vec3 normal;
        float offset = 0;                    ///< m
        std::uint32_t first = 0, count = 0;  ///< In `corners`.
    };
    /// An edge that leaves a vertex, and the face on its left.
    struct Spoke {
        std::uint16_t vertex = 0, face = 0;
        float length = 0;  ///< m
    };

    std::vector<Block> blocks;
    std::uint32_t vertex_count = 0;
    float inner_radius = 0, outer_radius = 0;  ///< m
    ShapeMass mass;
    std::vector<Face> faces;
    std::vector<std::uint16_t> corners;
    std::vector<Spoke> spokes;
    std::vector<std::uint32_t> first_spoke;  ///< For each vertex, and one more for the end.
    HullDef def;

    [[nodiscard]] Vec3 vertex(std::uint32_t index) const {
        const Block& block = blocks[index / block_size];
        const std::uint32_t i = index % block_size;
        return {block.x[i], block.y[i], block.z[i]};
    }

    [[nodiscard]] std::span<const Spoke> spokes_of(std::uint32_t index) const {
        return {spokes.data() + first_spoke[index], spokes.data() + first_spoke[index + 1]};
    }

    /// The vertex that lies farthest along `direction`; the first, of equals.
    [[nodiscard]] std::uint32_t farthest(const Vec3& direction) const;
    /// How far that vertex lies along it.
    [[nodiscard]] float extent(const Vec3& direction) const;
    /// Of the turned hull.
    [[nodiscard]] Aabb bounds(const Mat3& rotation) const;
};

}  // namespace fulcrum::physics
