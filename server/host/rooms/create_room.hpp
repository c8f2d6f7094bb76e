#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum::host {

/// Opens a room as a server does: where `def` has none, with a fresh seed and a clock for its
/// rules.
Result<Room> create_room(RoomDef def);

/// For all rooms, so that a level's mesh is made once. It keeps nothing that no room holds.
[[nodiscard]] const std::shared_ptr<navigation::TileCache>& shared_navigation_tiles();

}  // namespace fulcrum::host
