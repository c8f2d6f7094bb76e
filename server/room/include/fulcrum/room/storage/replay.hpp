// The two ways through a recording. Neither runs the game's rules.
#pragma once

#include <fulcrum/room/storage/recording.hpp>

namespace fulcrum::storage {

struct Difference {
    std::uint64_t tick = 0;
    std::string cause;
};

/// Simulates the match again from its commands, and gives the first tick whose hash or poses are
/// not the recorded ones. The recording must be unread, and of this engine revision.
Result<std::optional<Difference>> verify(Recording& recording, const StepOptions& options = {});

struct PlaybackDef {
    std::string room = "default";     ///< Its name, whatever the recorded one had.
    std::function<void()> on_viewer;  ///< Someone has joined.
    std::function<void()> on_end;     ///< Called once, in the first step after the last recorded.
};

/// A room in which each step puts the bodies where they were recorded, on any engine revision. They
/// neither collide nor have joints. Whoever joins gets no body. The recording must be unread.
Result<Room> open_playback(Recording recording, PlaybackDef def = {});

}  // namespace fulcrum::storage
