#pragma once

#include <fulcrum/room/storage/recorder.hpp>

namespace fulcrum::simulation {

/// Throws unless a checkpoint gives the same world back.
void check_checkpoint(Room& room);

/// Records a room, which must stay where it is.
class RecordingFile {
public:
    explicit RecordingFile(Room& room);

    /// Ends the recording, and throws unless its commands repeat the match.
    void check();

private:
    Bytes file_;
    storage::Recorder recorder_;
};

}  // namespace fulcrum::simulation
