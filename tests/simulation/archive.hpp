#pragma once

#include "room/storage/recorder.hpp"

namespace fulcrum::simulation {

/// A checkpoint's file, which is shown to give the same world back.
protocol::Bytes save(Room& room);
Room restore(protocol::ByteView file);

/// Records a room, which must stay where it is.
class Tape {
public:
    explicit Tape(Room& room);

    /// Ends the recording, and throws unless its commands repeat the match.
    void check();

private:
    protocol::Bytes file_;
    storage::Recorder recorder_;
};

}  // namespace fulcrum::simulation
