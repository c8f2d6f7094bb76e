#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum::host {

/// The CPU time that the calling thread has used, which other work on the machine does not add to.
Duration thread_cpu_time();

/// Opens a room as a server does: where `def` has none, with a fresh seed and a clock for its
/// rules.
Result<Room> create_room(RoomDef def);

}  // namespace fulcrum::host
