// Brings stored rooms back. It is slow, and for before the server runs.
#pragma once

#include "host/rooms/lobby.hpp"

namespace fulcrum::host {

/// Opens the room from its checkpoint, if it has one of the same game, and otherwise afresh. A
/// stored match takes up the rules that `def` gives, unless the scene has been edited.
Status resume_or_open(Lobby& lobby, RoomDef def);
/// Opens every other room that has a checkpoint, under the script that it was running, and hands
/// the lobby the events of those that have closed.
Status resume_others(Lobby& lobby);

}  // namespace fulcrum::host
