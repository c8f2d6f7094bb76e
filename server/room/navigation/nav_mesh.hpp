#pragma once

#include <fulcrum/room/paths.hpp>

#include "room/navigation/tiles.hpp"

namespace fulcrum::navigation {

/// Tiles that are joined up, and Detour's search of them. It is always made whole and in one
/// order, since the order of its links decides between paths of equal length.
class NavMesh {
public:
    NavMesh(TileSet tiles, const Walker& walker);
    ~NavMesh();
    NavMesh(const NavMesh&) = delete;
    NavMesh& operator=(const NavMesh&) = delete;

    [[nodiscard]] FoundPath find_path(const DVec3& from, const DVec3& to);

private:
    class Search;

    /// The point on a boundless floor, if it is over one and beyond the tiles.
    [[nodiscard]] std::optional<DVec3> in_the_open(const DVec3& point) const;
    [[nodiscard]] std::optional<DVec3> on_boundless_floor(const DVec3& point) const;

    TileSet tiles_;
    std::unique_ptr<Search> search_;
};

}  // namespace fulcrum::navigation
