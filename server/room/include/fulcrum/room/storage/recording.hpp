#pragma once

#include <fulcrum/room/storage/checkpoint.hpp>
#include <fulcrum/room/storage/poses.hpp>

namespace fulcrum::storage {

struct RecordedCommand {
    Command command;
    PlayerId author = no_player;
    Made made;
};

struct RecordedStep {
    std::uint64_t hash = 0;  ///< `World::tick_hash` afterwards.
    std::vector<RecordedPose> poses;
    PoseSteps steps;  ///< To which those were rounded.
};

/// A `CustomMessage` is one that the rules sent to everyone.
using Entry = std::variant<RecordedStep, RecordedCommand, PlayerJoined, PlayerLeft, CustomMessage>;

struct Ending {
    enum class Kind : std::uint8_t {
        finished,  ///< `reason` is what the recorder was told.
        cut_off,   ///< By a crash or a full disk, or it is still being written.
        damaged,   ///< `reason` says what is wrong with the first stretch that cannot be read.
    };
    Kind kind = Kind::cut_off;
    std::string reason;
};

/// Reads a recording in order, as far as its stretches are whole, and holds one of them at a time.
class Recording {
public:
    /// Accepts any bytes, which must outlive it.
    static Result<Recording> open(ByteView file);

    /// The room before the first entry.
    [[nodiscard]] const Checkpoint& opening() const { return opening_; }
    /// Null after the last. It lasts until the next call.
    const Entry* next();
    /// After the steps that have been read.
    [[nodiscard]] std::uint64_t tick() const { return tick_; }
    /// Empty until the last stretch has been reached.
    [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }

private:
    Recording(Checkpoint opening, ByteView rest);
    void read_stretch();

    Checkpoint opening_;
    ByteView rest_;
    KnownShapes shapes_;           ///< That stretches have given.
    std::size_t shape_bytes_ = 0;  ///< Of those.
    std::vector<Entry> entries_;
    std::size_t next_ = 0;
    std::uint64_t tick_;
    std::optional<Ending> ending_;
};

}  // namespace fulcrum::storage
