// The poses of a recording's steps, as recording.fbs describes them. Bodies move smoothly, so what
// is left after a straight-line prediction is small, and compresses well.
#pragma once

#include <array>
#include <unordered_map>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/physics/body.hpp>

namespace fulcrum::storage {

struct RecordedPose {
    std::uint32_t body = 0;  ///< Its index.
    bool asleep = false;
    Pose pose;
};

struct PoseSteps {
    std::uint32_t per_metre = 4096;
    std::uint32_t per_rotation = 16384;  ///< In a quaternion's component of 1.
};

/// Writes or reads the steps of one stretch, in order.
class PoseCoder {
public:
    explicit PoseCoder(PoseSteps steps) : steps_(steps) {}

    /// Replaces what `bytes` holds.
    void write(std::span<const RecordedPose> poses, Bytes& bytes);
    Result<std::vector<RecordedPose>> read(ByteView bytes);

    [[nodiscard]] PoseSteps steps() const { return steps_; }

private:
    /// Unsigned, so that sums wrap.
    using Numbers = std::array<std::uint64_t, 7>;

    struct Track {
        Numbers last{}, predicted{};
        bool seen = false;

        void add(const Numbers& next);
    };

    PoseSteps steps_;
    std::unordered_map<std::uint32_t, Track> tracks_;
};

}  // namespace fulcrum::storage
