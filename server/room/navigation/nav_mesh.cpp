#include "room/navigation/nav_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/DetourNode.h>

namespace fulcrum::navigation {
namespace {

/// m round a point in which its ground is looked for, besides the walker's own size.
constexpr float snap_distance = 2;
constexpr int max_nearby_polygons = 512;
constexpr int max_search_nodes = 65535;

using Point = std::array<float, 3>;

/// A point of the mesh.
struct Spot {
    Point point{};
    dtPolyRef polygon = 0;
};

Point point_of(const DVec3& exact) {
    const Vec3 near = narrow(exact);
    return {near.x, near.y, near.z};
}

void check_detour(dtStatus status) {
    if (dtStatusFailed(status)) throw std::runtime_error("the navigation mesh could not be made");
}

/// The fractions of the way from `a` to `b` between which it is inside. Empty if it never is.
std::optional<std::pair<double, double>> crossing_of(const Rectangle& area, const DVec3& a,
                                                     const DVec3& b) {
    double enters = 0, leaves = 1;
    const auto clip = [&](double start, double end, double low, double high) {
        if (start == end) {
            if (start < low || start > high) leaves = -1;
            return;
        }
        const double first = (low - start) / (end - start), second = (high - start) / (end - start);
        enters = std::max(enters, std::min(first, second));
        leaves = std::min(leaves, std::max(first, second));
    };
    clip(a.x, b.x, area.min_x, area.max_x);
    clip(a.z, b.z, area.min_z, area.max_z);
    if (enters > leaves) return {};
    return std::pair(enters, leaves);
}

}  // namespace

class NavMesh::Search {
public:
    Search(const TileSet& set, const Walker& walker) : walker_(walker) {
        dtNavMeshParams params{};
        params.tileWidth = params.tileHeight = set.width;
        params.maxTiles = std::max(static_cast<int>(set.tiles.size()), 1);
        params.maxPolys = max_tile_polygons;
        check_detour(mesh_.init(&params));
        int polygons = 0;
        data_.reserve(set.tiles.size());
        for (const auto& [place, tile] : set.tiles) {
            if (tile->empty()) continue;
            // Detour writes its links into the data.
            Tile& own = data_.emplace_back(*tile);
            check_detour(mesh_.addTile(own.data(), static_cast<int>(own.size()), 0, 0, nullptr));
            polygons += mesh_.getTileAt(place.first, place.second, 0)->header->polyCount;
        }
        // A polygon takes a node for each side of its tile that it can be entered from.
        const int nodes = std::min(4 * polygons + 16, max_search_nodes);
        check_detour(query_.init(&mesh_, nodes));
        corridor_.resize(static_cast<std::size_t>(nodes));
    }

    FoundPath find_path(const DVec3& from, const DVec3& to) {
        FoundPath path;
        const Spot start = ground_at(point_of(from));
        if (start.polygon == 0) return path;
        Spot goal = ground_at(point_of(to));
        // With no polygon to reach, the search still ends in the one that is nearest to the point.
        const bool has_ground = goal.polygon != 0;
        if (!has_ground) goal = ground_at(point_of(to), far_snap_distance(from, to));
        if (goal.polygon == 0) goal = start;

        int count = 0;
        const dtStatus status =
            query_.findPath(start.polygon, goal.polygon, start.point.data(), goal.point.data(),
                            &filter_, corridor_.data(), &count, static_cast<int>(corridor_.size()));
        if (dtStatusFailed(status) || count == 0) return path;
        // Detour does not search, or clear its nodes, for a way within one polygon.
        if (start.polygon != goal.polygon)
            path.searched = static_cast<std::uint32_t>(query_.getNodePool()->getNodeCount());
        const dtPolyRef last = corridor_[static_cast<std::size_t>(count - 1)];
        path.arrives = has_ground && last == goal.polygon;
        for (const Spot& corner : shortened(corners_of(start, nearest_on(last, goal.point), count)))
            path.corners.push_back({corner.point[0], corner.point[1], corner.point[2]});
        return path;
    }

private:
    static float far_snap_distance(const DVec3& from, const DVec3& to) {
        constexpr double most = 30;  // m
        return static_cast<float>(std::min(length(to - from), most));
    }

    [[nodiscard]] Spot nearest_on(dtPolyRef polygon, const Point& point) const {
        Spot spot{point, polygon};
        query_.closestPointOnPoly(polygon, point.data(), spot.point.data(), nullptr);
        return spot;
    }

    /// A point is most often a body's centre, so ground below it counts as far nearer than ground
    /// above or beside it.
    [[nodiscard]] Spot ground_at(const Point& point, float beyond = snap_distance) const {
        const float across = walker_.radius + beyond, down = walker_.height + 2 * beyond;
        const Point reach{across, down, across};
        std::array<dtPolyRef, max_nearby_polygons> nearby{};
        int count = 0;
        query_.queryPolygons(point.data(), reach.data(), &filter_, nearby.data(), &count,
                             max_nearby_polygons);
        Spot best;
        float least = INFINITY;
        for (const dtPolyRef polygon : std::span(nearby).first(static_cast<std::size_t>(count))) {
            const Spot spot = nearest_on(polygon, point);
            const float aside = std::hypot(spot.point[0] - point[0], spot.point[2] - point[2]);
            const float drop = point[1] - spot.point[1];
            if (aside > across || std::abs(drop) > down) continue;
            const float cost = aside + (drop > 0 ? drop / 8 : -drop);
            if (cost < least) {
                least = cost;
                best = spot;
            }
        }
        return best;
    }

    [[nodiscard]] std::vector<Spot> corners_of(const Spot& start, const Spot& end,
                                               int polygons) const {
        const std::size_t most = static_cast<std::size_t>(polygons) + 2;
        std::vector<float> points(3 * most);
        std::vector<dtPolyRef> entered(most);
        int count = 0;
        query_.findStraightPath(start.point.data(), end.point.data(), corridor_.data(), polygons,
                                points.data(), nullptr, entered.data(), &count,
                                static_cast<int>(most));
        std::vector<Spot> corners{start};
        for (std::size_t i = 1; i + 1 < static_cast<std::size_t>(count); ++i)
            corners.push_back({{points[3 * i], points[3 * i + 1], points[3 * i + 2]}, entered[i]});
        corners.push_back(end);
        return corners;
    }

    bool is_in_sight(const Spot& from, const Spot& to) {
        float fraction = 0;
        Point normal{};
        int count = 0;
        query_.raycast(from.polygon, from.point.data(), to.point.data(), &filter_, &fraction,
                       normal.data(), corridor_.data(), &count, static_cast<int>(corridor_.size()));
        if (count == 0 || fraction < 0.9999f) return false;
        // The ray is level, so it may have ended on another storey.
        const Spot reached = nearest_on(corridor_[static_cast<std::size_t>(count - 1)], to.point);
        return std::abs(reached.point[1] - to.point[1]) < walker_.height / 2;
    }

    /// The search goes by the middles of edges, so on open ground it bends at the corners of tiles.
    std::vector<Spot> shortened(const std::vector<Spot>& corners) {
        constexpr std::size_t most_skipped = 16;
        std::vector<Spot> kept{corners.front()};
        for (std::size_t at = 0; at + 1 < corners.size();) {
            std::size_t next = std::min(at + most_skipped, corners.size() - 1);
            while (next > at + 1 && !is_in_sight(corners[at], corners[next])) --next;
            kept.push_back(corners[at = next]);
        }
        return kept;
    }

    Walker walker_;
    std::vector<Tile> data_;
    dtNavMesh mesh_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
    std::vector<dtPolyRef> corridor_;
};

NavMesh::NavMesh(TileSet tiles, const Walker& walker)
    : tiles_(std::move(tiles)), search_(std::make_unique<Search>(tiles_, walker)) {}

NavMesh::~NavMesh() = default;

std::optional<DVec3> NavMesh::on_boundless_floor(const DVec3& point) const {
    std::optional<DVec3> highest;
    for (const Obstacle& obstacle : tiles_.boundless) {
        const std::optional<double> y = floor_height(obstacle, point);
        if (y && *y < point.y + snap_distance && (!highest || *y > highest->y))
            highest = DVec3{point.x, *y, point.z};
    }
    return highest;
}

std::optional<DVec3> NavMesh::in_the_open(const DVec3& point) const {
    if (tiles_.covered && tiles_.covered->holds(point)) return {};
    return on_boundless_floor(point);
}

FoundPath NavMesh::find_path(const DVec3& from, const DVec3& to) {
    constexpr double farthest = 1e6;  // m. Detour would overflow in counting the tiles to it.
    if (!(length(from) < farthest && length(to) < farthest)) return {};
    const std::optional<DVec3> start = in_the_open(from), end = in_the_open(to);
    if (!start && !end) return search_->find_path(from, to);

    // Nothing is in the way but where the tiles are.
    const auto inside = tiles_.covered ? crossing_of(*tiles_.covered, from, to) : std::nullopt;
    if (!inside) return start && end ? FoundPath{{*start, *end}, true} : FoundPath{};
    const auto edge_at = [&](double fraction, const DVec3& outside) {
        const DVec3 point = from + (to - from) * fraction;
        return on_boundless_floor({point.x, std::max(point.y, outside.y), point.z}).value_or(point);
    };
    FoundPath path = search_->find_path(start ? edge_at(inside->first, *start) : from,
                                        end ? edge_at(inside->second, *end) : to);
    if (start) path.corners.insert(path.corners.begin(), *start);
    if (end && path.arrives) path.corners.push_back(*end);
    return path;
}

}  // namespace fulcrum::navigation
