// Ways for a walker over a room's static bodies.
#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum {

struct FoundPath {
    std::vector<DVec3> corners;  ///< On the ground. Empty if the start is not near any.
    bool arrives = false;        ///< Or else it ends as near to the goal as it can.
    std::uint32_t searched = 0;  ///< Polygons.
};

/// The answer follows from the static bodies as they are now, and from nothing else. Their mesh is
/// made on another thread, for which this waits if it must.
[[nodiscard]] FoundPath find_path(Room& room, const DVec3& from, const DVec3& to);

/// For `RoomDef::navigation_tiles`.
[[nodiscard]] std::shared_ptr<navigation::TileCache> make_tile_cache();

}  // namespace fulcrum
