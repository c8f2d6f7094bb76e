#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum::host {

/// Opens a room as a server does: where `def` has none, with a fresh seed and a clock for its
/// rules.
Result<Room> create_room(RoomDef def);

}  // namespace fulcrum::host
