// Recast's stages, for one tile.
#pragma once

#include "room/navigation/tiles.hpp"

namespace fulcrum::navigation {

/// The voxels in which a walker's world is measured.
struct VoxelGrid {
    static constexpr int tile_cells = 64;

    /// Each step of `coarseness` doubles the cells.
    VoxelGrid(const Walker& walker, int coarseness);

    [[nodiscard]] float tile_width() const { return cell * tile_cells; }
    /// m by which a tile looks past its edges.
    [[nodiscard]] double margin() const { return double{cell} * border; }
    /// With its margin.
    [[nodiscard]] Rectangle area_of(TilePlace place) const;

    float cell, cell_height;  ///< m
    float least_normal;       ///< The upward part of the normal of ground that can be walked.
    int radius, height, climb, border;  ///< In cells.
};

/// What touches one tile.
struct TileContents {
    std::vector<Triangle> surfaces;
    std::vector<std::vector<Triangle>> solids;  ///< Convex, so that they can be filled.
};

[[nodiscard]] Tile build_tile(TileContents contents, TilePlace place, const VoxelGrid& grid);

}  // namespace fulcrum::navigation
