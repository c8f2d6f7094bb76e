// The mesh is made in square tiles, each of which follows from the obstacles that touch it. So a
// change costs only its own tiles, and rooms with the same level share theirs.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <unordered_map>

#include "room/navigation/geometry.hpp"

namespace fulcrum::navigation {

/// Detour's data. Empty if the tile has no ground.
using Tile = std::vector<unsigned char>;
/// x and z, in tiles.
using TilePlace = std::pair<int, int>;

/// Both are all that fit in Detour's references.
inline constexpr int max_tiles = 2048;
inline constexpr int max_tile_polygons = 2048;

/// The tiles that some room holds, by the digest of what they were made from. For any thread.
class TileCache {
public:
    [[nodiscard]] std::shared_ptr<const Tile> find(std::uint64_t digest);
    void add(std::uint64_t digest, const std::shared_ptr<const Tile>& tile);

private:
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::weak_ptr<const Tile>> tiles_;
    std::size_t sweep_at_ = 0;
};

struct TileSet {
    float width = 0;  ///< m, of one
    std::map<TilePlace, std::shared_ptr<const Tile>> tiles;
    std::vector<Obstacle> boundless;
    /// What the tiles cover of those. Empty if there is nothing else.
    std::optional<Rectangle> covered;
};

/// It does not depend on the order of the obstacles. Once stopped, it leaves tiles out.
[[nodiscard]] TileSet make_tiles(const std::vector<Obstacle>& obstacles, const Walker& walker,
                                 TileCache& cache, const std::stop_token& stop);

}  // namespace fulcrum::navigation
