#pragma once

#include <fulcrum/room/storage/checkpoint.hpp>

namespace fulcrum::storage {

/// Records a room from now on. The file is `encode(opening_of(room), FileKind::recording)`, and
/// then `pack` of each stretch in turn; any thread may do those two.
///
/// Make, use and destroy it between steps, and not from a hook. The room must stay where it is.
class Recorder {
public:
    /// Is handed each stretch, as a rule from within a step. After an error it is handed no more.
    using Sink = std::function<void(Result<Bytes> stretch)>;

    Recorder(Room& room, Sink sink);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Ends the stretch early, if anything has happened in it.
    void flush();
    /// Ends the recording. One that is never finished reads as cut off.
    void finish(std::string_view reason);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

/// A checkpoint less what a replay does not need and its viewers should not have: the rules, and
/// the players' subjects and tokens.
[[nodiscard]] Checkpoint opening_of(const Room& room);

}  // namespace fulcrum::storage
