#include "room/navigation/tile_builder.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <recastnavigation/DetourAlloc.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

namespace fulcrum::navigation {
namespace {

// In cells.
constexpr int least_region_area = 4;
constexpr int merged_region_area = 400;
constexpr float max_edge_error = 0.9f;
constexpr float height_sample_distance = 8;
constexpr float max_height_error = 2;

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* made, void (*release)(T*)) {
    if (made == nullptr) throw std::bad_alloc();
    return {made, release};
}

void check_stage(bool succeeded) {
    if (!succeeded) throw std::runtime_error("the level is too intricate for a navigation mesh");
}

/// Either side counts, as it does for a contact.
unsigned char area_of(const Triangle& triangle, float least_normal) {
    const auto edge = [&](std::size_t to) {
        return DVec3{double{triangle[to][0]} - triangle[0][0],
                     double{triangle[to][1]} - triangle[0][1],
                     double{triangle[to][2]} - triangle[0][2]};
    };
    const DVec3 normal = cross(edge(1), edge(2));
    return std::abs(normal.y) > (least_normal - 1e-4) * length(normal) ? RC_WALKABLE_AREA
                                                                       : RC_NULL_AREA;
}

class TileBuilder {
public:
    TileBuilder(const TileContents& contents, TilePlace place, const VoxelGrid& grid)
        : grid_(grid), place_(place) {
        float low = INFINITY, high = -INFINITY;
        const auto cover = [&](const std::vector<Triangle>& triangles) {
            for (const Triangle& triangle : triangles) {
                for (const auto& corner : triangle) {
                    low = std::min(low, corner[1]);
                    high = std::max(high, corner[1]);
                }
            }
        };
        cover(contents.surfaces);
        for (const std::vector<Triangle>& solid : contents.solids) cover(solid);
        // Recast counts heights in 13 bits. What is deeper than they reach is cut off.
        const float step = grid.cell_height;
        low = std::max(low, high - step * (RC_SPAN_MAX_HEIGHT - 8));
        const Rectangle area = grid.area_of(place);
        // Ground at a round height would be on the edge of a cell, where rounding decides.
        min_ = narrow(DVec3{area.min_x, (std::floor(low / step) - 1.75) * step, area.min_z});
        max_ = narrow(DVec3{area.max_x, high + 2 * step, area.max_z});
    }

    Tile build(const TileContents& contents) {
        const auto field = make_field();
        rasterize(contents.surfaces, *field, grid_.climb);
        for (const std::vector<Triangle>& solid : contents.solids) fill(solid, *field);
        rcFilterLedgeSpans(&context_, grid_.height, grid_.climb, *field);
        rcFilterWalkableLowHeightSpans(&context_, grid_.height, *field);

        const auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        check_stage(rcBuildCompactHeightfield(&context_, grid_.height, grid_.climb, *field, *open));
        if (open->spanCount == 0) return {};
        check_stage(rcErodeWalkableArea(&context_, grid_.radius, *open));
        check_stage(rcBuildDistanceField(&context_, *open));
        check_stage(
            rcBuildRegions(&context_, *open, grid_.border, least_region_area, merged_region_area));
        const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
        check_stage(rcBuildContours(&context_, *open, max_edge_error, 0, *contours));
        if (contours->nconts == 0) return {};
        const auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
        check_stage(rcBuildPolyMesh(&context_, *contours, DT_VERTS_PER_POLYGON, *polygons));
        if (polygons->npolys == 0) return {};
        check_stage(polygons->npolys <= max_tile_polygons);
        const auto heights = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        check_stage(rcBuildPolyMeshDetail(&context_, *polygons, *open,
                                          grid_.cell * height_sample_distance,
                                          grid_.cell_height * max_height_error, *heights));
        return pack(*polygons, *heights);
    }

private:
    std::unique_ptr<rcHeightfield, void (*)(rcHeightfield*)> make_field() {
        auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
        const int side = VoxelGrid::tile_cells + 2 * grid_.border;
        const std::array min{min_.x, min_.y, min_.z}, max{max_.x, max_.y, max_.z};
        check_stage(rcCreateHeightfield(&context_, *field, side, side, min.data(), max.data(),
                                        grid_.cell, grid_.cell_height));
        return field;
    }

    void rasterize(const std::vector<Triangle>& triangles, rcHeightfield& field, int merge) {
        for (const Triangle& t : triangles) {
            check_stage(rcRasterizeTriangle(&context_, t[0].data(), t[1].data(), t[2].data(),
                                            area_of(t, grid_.least_normal), field, merge));
        }
    }

    /// Recast takes surfaces, and would find ground inside a wall.
    void fill(const std::vector<Triangle>& solid, rcHeightfield& field) {
        const auto hollow = make_field();
        rasterize(solid, *hollow, 1);
        for (int z = 0; z < field.height; ++z) {
            for (int x = 0; x < field.width; ++x) {
                const rcSpan* bottom = hollow->spans[x + z * field.width];
                if (bottom == nullptr) continue;
                const rcSpan* top = bottom;
                while (top->next != nullptr) top = top->next;
                check_stage(rcAddSpan(&context_, field, x, z, bottom->smin, top->smax, top->area,
                                      grid_.climb));
            }
        }
    }

    [[nodiscard]] Tile pack(const rcPolyMesh& polygons, const rcPolyMeshDetail& heights) const {
        const std::vector<unsigned short> flags(static_cast<std::size_t>(polygons.npolys), 1);
        dtNavMeshCreateParams params{};
        params.verts = polygons.verts;
        params.vertCount = polygons.nverts;
        params.polys = polygons.polys;
        params.polyFlags = flags.data();
        params.polyAreas = polygons.areas;
        params.polyCount = polygons.npolys;
        params.nvp = polygons.nvp;
        params.detailMeshes = heights.meshes;
        params.detailVerts = heights.verts;
        params.detailVertsCount = heights.nverts;
        params.detailTris = heights.tris;
        params.detailTriCount = heights.ntris;
        params.tileX = place_.first;
        params.tileY = place_.second;
        std::ranges::copy(polygons.bmin, std::begin(params.bmin));
        std::ranges::copy(polygons.bmax, std::begin(params.bmax));
        params.walkableHeight = static_cast<float>(grid_.height) * grid_.cell_height;
        params.walkableRadius = static_cast<float>(grid_.radius) * grid_.cell;
        params.walkableClimb = static_cast<float>(grid_.climb) * grid_.cell_height;
        params.cs = grid_.cell;
        params.ch = grid_.cell_height;
        unsigned char* data = nullptr;
        int size = 0;
        check_stage(dtCreateNavMeshData(&params, &data, &size));
        const auto held = owned<void>(data, dtFree);
        return {data, data + size};
    }

    const VoxelGrid& grid_;
    TilePlace place_;
    Vec3 min_{}, max_{};
    rcContext context_{false};
};

int cells_in(float length, float cell) {
    return static_cast<int>(std::ceil(length / cell - 1e-3f));
}

}  // namespace

VoxelGrid::VoxelGrid(const Walker& walker, int coarseness)
    : cell(std::ldexp(walker.radius / 3, coarseness)),
      cell_height(std::ldexp(0.05f, coarseness / 2)),
      least_normal(std::cos(walker.max_slope)),
      radius(std::max(cells_in(walker.radius, cell), 1)),
      height(std::clamp(cells_in(walker.height, cell_height), 3, 250)),
      // Recast compares a cell's two neighbours, so a slope needs the climb of two cells.
      climb(
          std::max(static_cast<int>(walker.step_height / cell_height + 1e-3f),
                   cells_in(2 * cell * std::min(std::tan(walker.max_slope), 1.25f), cell_height))),
      border(radius + 3) {}

Rectangle VoxelGrid::area_of(TilePlace place) const {
    const double width = tile_width();
    const auto [x, z] = place;
    return {x * width - margin(), z * width - margin(), (x + 1) * width + margin(),
            (z + 1) * width + margin()};
}

Tile build_tile(TileContents contents, TilePlace place, const VoxelGrid& grid) {
    if (contents.surfaces.empty() && contents.solids.empty()) return {};
    // Where spans merge, their order tells. It must not be that of the bodies' ids.
    std::ranges::sort(contents.surfaces);
    std::ranges::sort(contents.solids);
    return TileBuilder(contents, place, grid).build(contents);
}

}  // namespace fulcrum::navigation
