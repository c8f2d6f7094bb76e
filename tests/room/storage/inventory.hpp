// What a stored room holds, as text that means the same on every engine revision. The fixtures have
// such text from their release, so its form must stay as it is.
#pragma once

#include <fulcrum/room/storage/replay.hpp>

namespace fulcrum::test {

/// A line for each body, joint, player and timer.
std::string inventory(const Room& room);
/// The same at the start of a recording, and after 25, 50 and 75 ticks.
std::string inventory_of_playback(ByteView file);

}  // namespace fulcrum::test
