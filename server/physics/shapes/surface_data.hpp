// Meshes and height fields. Both offer their triangles through the same four functions.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "physics/shapes/fixed_tree.hpp"

namespace fulcrum::inline geometry {

/// Edge i runs from corner i to the next.
using Triangle = std::array<Vec3, 3>;

inline Aabb bounds_of(const Vec3& a, const Vec3& b, const Vec3& c) {
    return {lesser(lesser(a, b), c), greater(greater(a, b), c)};
}

}  // namespace fulcrum::inline geometry

namespace fulcrum::physics {

struct MeshData {
    static constexpr std::uint32_t no_neighbour = 0xffffffff;

    MeshDef def;  ///< With its triangles in the tree's order.
    FixedTree tree;
    /// For each edge of each triangle, the far vertex of the triangle on its other side.
    std::vector<std::array<std::uint32_t, 3>> far_vertices;

    [[nodiscard]] Triangle triangle(std::uint32_t index) const {
        const auto& [a, b, c] = def.triangles[index];
        return {def.vertices[a], def.vertices[b], def.vertices[c]};
    }

    [[nodiscard]] std::uint8_t material(std::uint32_t index) const {
        return def.triangle_materials.empty() ? 0 : def.triangle_materials[index];
    }

    /// The far corner of the triangle across an edge; empty on the border.
    [[nodiscard]] std::optional<Vec3> beyond(std::uint32_t index, std::size_t edge) const {
        const std::uint32_t vertex = far_vertices[index][edge];
        return vertex == no_neighbour ? std::nullopt : std::optional(def.vertices[vertex]);
    }

    /// Calls `visit(index, a, b, c)` for each triangle whose box `probe` meets.
    template <class Probe, class Visit>
    void search(Probe& probe, Visit&& visit) const {
        tree.search(probe, [&](std::uint32_t index) {
            const auto& [i, j, k] = def.triangles[index];
            const Vec3 &a = def.vertices[i], &b = def.vertices[j], &c = def.vertices[k];
            if (probe.meets(bounds_of(a, b, c))) visit(index, a, b, c);
        });
    }
};

/// Triangle 2 s + k is in the cell whose first sample is s; k is 0 for the half at that sample.
struct HeightFieldData {
    /// Cells along each side of the square that one leaf of the tree covers.
    static constexpr std::uint32_t tile_size = 4;

    HeightFieldDef def;
    FixedTree tree;
    std::vector<std::uint32_t> tiles;  ///< The first sample of the tile at each place in the tree.
    float middle_column = 0, middle_row = 0;

    [[nodiscard]] Vec3 point(std::uint32_t column, std::uint32_t row) const {
        return {(static_cast<float>(column) - middle_column) * def.spacing_x,
                def.heights[std::size_t{row} * def.columns + column],
                (static_cast<float>(row) - middle_row) * def.spacing_z};
    }

    [[nodiscard]] Triangle triangle(std::uint32_t index) const;
    [[nodiscard]] std::optional<Vec3> beyond(std::uint32_t index, std::size_t edge) const;

    [[nodiscard]] std::uint8_t material(std::uint32_t index) const {
        // A row has one cell fewer than it has samples.
        return def.cell_materials.empty() ? 0
                                          : def.cell_materials[index / 2 - index / 2 / def.columns];
    }

    template <class Probe, class Visit>
    void search(Probe& probe, Visit&& visit) const {
        tree.search(probe, [&](std::uint32_t place) {
            const Aabb box = probe.bounds();
            const Cells columns = cells(tiles[place] % def.columns, def.columns,
                                        box.min.x / def.spacing_x, box.max.x / def.spacing_x);
            const Cells rows = cells(tiles[place] / def.columns, def.rows,
                                     box.min.z / def.spacing_z, box.max.z / def.spacing_z);
            probe.note_skipped();
            for (std::uint32_t row = rows.first; row <= rows.last; ++row) {
                for (std::uint32_t column = columns.first; column <= columns.last; ++column) {
                    for (std::uint32_t half = 0; half < 2; ++half) {
                        const auto [a, b, c] = half_cell(column, row, half);
                        if (!probe.meets(bounds_of(a, b, c))) continue;
                        visit(2 * (row * def.columns + column) + half, a, b, c);
                    }
                }
            }
        });
    }

private:
    struct Cells {
        std::uint32_t first = 0, last = 0;
    };

    /// Along one axis, the cells of a tile from `low` to `high`, which count from the middle.
    static Cells cells(std::uint32_t start, std::uint32_t samples, float low, float high) {
        const auto first = static_cast<float>(start);
        const auto last = static_cast<float>(std::min(start + tile_size - 1, samples - 2));
        const float middle = static_cast<float>(samples - 1) / 2, rounding = 1e-6f * middle;
        return {static_cast<std::uint32_t>(clamped(low + middle - rounding, first, last)),
                static_cast<std::uint32_t>(clamped(high + middle + rounding, first, last))};
    }

    [[nodiscard]] Triangle half_cell(std::uint32_t column, std::uint32_t row,
                                     std::uint32_t half) const {
        return {point(column + half, row + half), point(column + half, row + 1 - half),
                point(column + 1 - half, row + half)};
    }
};

}  // namespace fulcrum::physics
