#include "room/navigation/tiles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fulcrum/physics/shape_traits.hpp>
#include <fulcrum/room/paths.hpp>

#include "room/navigation/tile_builder.hpp"

namespace fulcrum {

std::shared_ptr<navigation::TileCache> make_tile_cache() {
    return std::make_shared<navigation::TileCache>();
}

namespace navigation {
namespace {

/// m from the origin. Beyond it, Detour's floats no longer match the edges of tiles.
constexpr double mesh_reach = 50'000;

/// The tiles from one corner to the other, with both.
struct TileRange {
    int min_x = 0, min_z = 0, max_x = -1, max_z = -1;

    TileRange() = default;
    TileRange(const Rectangle& area, const VoxelGrid& grid) {
        const auto tile_at = [&](double metres) {
            return static_cast<int>(
                std::floor(std::clamp(metres, -mesh_reach, mesh_reach) / grid.tile_width()));
        };
        min_x = tile_at(area.min_x - grid.margin());
        min_z = tile_at(area.min_z - grid.margin());
        max_x = tile_at(area.max_x + grid.margin());
        max_z = tile_at(area.max_z + grid.margin());
    }

    [[nodiscard]] double count() const { return (max_x - min_x + 1.0) * (max_z - min_z + 1.0); }
    [[nodiscard]] bool holds(TilePlace place) const {
        return place.first >= min_x && place.first <= max_x && place.second >= min_z &&
               place.second <= max_z;
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int x = min_x; x <= max_x; ++x) {
            for (int z = min_z; z <= max_z; ++z) visit(TilePlace{x, z});
        }
    }
};

/// Which obstacles touch each tile, by their index.
using TilePlan = std::map<TilePlace, std::vector<std::size_t>>;

/// Empty if it would take too many tiles.
std::optional<TilePlan> plan_tiles(const std::vector<Obstacle>& obstacles, const VoxelGrid& grid,
                                   std::optional<Rectangle>& covered) {
    TilePlan plan;
    std::vector<std::size_t> boundless;
    covered.reset();
    for (std::size_t i = 0; i < obstacles.size(); ++i) {
        if (is_boundless(obstacles[i])) {
            boundless.push_back(i);
            continue;
        }
        const Rectangle area = footprint_of(obstacles[i]);
        const TileRange range(area, grid);
        if (range.count() > max_tiles) return {};
        range.for_each([&](TilePlace place) { plan[place].push_back(i); });
        if (std::ssize(plan) > max_tiles) return {};
        // Wide enough to walk round.
        const double room = 2 * grid.margin();
        const Rectangle was = covered.value_or(area);
        covered = {std::min(was.min_x, area.min_x - room), std::min(was.min_z, area.min_z - room),
                   std::max(was.max_x, area.max_x + room), std::max(was.max_z, area.max_z + room)};
    }
    if (boundless.empty() || !covered) return plan;
    const TileRange all(*covered, grid);
    if (all.count() > max_tiles) return {};
    for (const std::size_t i : boundless) {
        const TileRange range(footprint_of(obstacles[i]), grid);
        all.for_each([&](TilePlace place) {
            if (range.holds(place)) plan[place].push_back(i);
        });
    }
    return plan;
}

std::uint64_t digest_of(const VoxelGrid& grid, TilePlace place) {
    std::uint64_t digest = 0;
    for (const float number : {grid.cell, grid.cell_height, grid.least_normal})
        digest = combined(digest, std::bit_cast<std::uint32_t>(number));
    for (const int number : {grid.radius, grid.height, grid.climb, place.first, place.second})
        digest = combined(digest, static_cast<std::uint32_t>(number));
    return digest;
}

/// Gives each of `places`, and no other tile, its part of an obstacle.
void deal_out(const Obstacle& obstacle, const std::vector<TilePlace>& places, const VoxelGrid& grid,
              std::map<TilePlace, TileContents>& contents) {
    if (std::holds_alternative<Plane>(obstacle.shape) || physics::is_solid(obstacle.shape)) {
        for (const TilePlace& place : places)
            contents[place].solids.push_back(triangles_of(obstacle, grid.area_of(place)));
        return;
    }
    for (const Triangle& triangle : triangles_of(obstacle, {})) {
        const auto [min_x, max_x] = std::minmax({triangle[0][0], triangle[1][0], triangle[2][0]});
        const auto [min_z, max_z] = std::minmax({triangle[0][2], triangle[1][2], triangle[2][2]});
        TileRange({min_x, min_z, max_x, max_z}, grid).for_each([&](TilePlace place) {
            if (std::ranges::binary_search(places, place))
                contents[place].surfaces.push_back(triangle);
        });
    }
}

}  // namespace

std::shared_ptr<const Tile> TileCache::find(std::uint64_t digest) {
    const std::scoped_lock lock(mutex_);
    const auto found = tiles_.find(digest);
    return found == tiles_.end() ? nullptr : found->second.lock();
}

void TileCache::add(std::uint64_t digest, const std::shared_ptr<const Tile>& tile) {
    const std::scoped_lock lock(mutex_);
    if (tiles_.size() > sweep_at_) {
        std::erase_if(tiles_, [](const auto& entry) { return entry.second.expired(); });
        sweep_at_ = 2 * tiles_.size();
    }
    tiles_[digest] = tile;
}

TileSet make_tiles(const std::vector<Obstacle>& obstacles, const Walker& walker, TileCache& cache,
                   const std::stop_token& stop) {
    TileSet set;
    VoxelGrid grid(walker, 0);
    std::optional<TilePlan> plan;
    for (int coarseness = 0; !plan; ++coarseness) {
        grid = VoxelGrid(walker, coarseness);
        plan = plan_tiles(obstacles, grid, set.covered);
    }
    set.width = grid.tile_width();
    std::ranges::copy_if(obstacles, std::back_inserter(set.boundless), is_boundless);

    std::vector<std::uint64_t> digests;
    digests.reserve(obstacles.size());
    for (const Obstacle& obstacle : obstacles) digests.push_back(digest_of(obstacle));
    std::map<TilePlace, std::uint64_t> missing;
    std::map<std::size_t, std::vector<TilePlace>> needed;  // By obstacle.
    for (const auto& [place, touching] : *plan) {
        std::uint64_t sum = 0;  // In which order does not count.
        for (const std::size_t i : touching) sum += digests[i];
        const std::uint64_t digest = combined(digest_of(grid, place), sum);
        if (std::shared_ptr<const Tile> known = cache.find(digest)) {
            set.tiles[place] = std::move(known);
            continue;
        }
        missing[place] = digest;
        for (const std::size_t i : touching) needed[i].push_back(place);
    }

    std::map<TilePlace, TileContents> contents;
    for (const auto& [i, places] : needed) deal_out(obstacles[i], places, grid, contents);
    for (const auto& [place, digest] : missing) {
        if (stop.stop_requested()) break;
        // Another room may have made it meanwhile.
        std::shared_ptr<const Tile>& tile = set.tiles[place] = cache.find(digest);
        if (tile) continue;
        tile = std::make_shared<const Tile>(build_tile(std::move(contents[place]), place, grid));
        cache.add(digest, tile);
    }
    return set;
}

}  // namespace navigation
}  // namespace fulcrum
