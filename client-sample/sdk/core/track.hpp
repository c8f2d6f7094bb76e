#pragma once

#include <cstdint>
#include <vector>

#include <fulcrum/physics/body.hpp>

namespace fulcrum::client {

/// A body's state as the server told it.
struct Sighting {
    std::uint64_t tick = 0;
    BodyState state{};
    std::uint8_t teleports = 0;  ///< As on the wire.
    bool has_velocity = false;
};

/// Where the view stands, in ticks.
struct ViewTime {
    double now = 0;
    std::uint64_t newest = 0;  ///< The tick of the newest snapshot.
    double interval = 1;       ///< From one snapshot to the next.
    double tick_rate = 60;     ///< Hz

    /// The view has run past the snapshots, so that a body's silence says nothing.
    [[nodiscard]] bool starved() const { return now > static_cast<double>(newest); }
};

/// The path that one body is drawn along.
class Track {
public:
    /// Takes sightings in any order. `view` is as it was last drawn.
    void add(const Sighting& sighting, const ViewTime& view);
    /// Also forgets what the view has passed. The track must not be empty.
    [[nodiscard]] Pose advance(const ViewTime& view);
    /// Of the pose that `advance` has just given.
    [[nodiscard]] std::uint8_t teleports(const ViewTime& view) const;
    /// Until the next sighting, `advance` will give the same pose.
    [[nodiscard]] bool at_rest(const ViewTime& view) const;
    [[nodiscard]] std::size_t footprint() const { return points_.capacity() * sizeof(Point); }

private:
    struct Point {
        double due = 0;  ///< When it is drawn: its tick, or later while the body is catching up.
        std::uint64_t tick = 0;
        Pose pose{};
        std::uint8_t teleports = 0;
        bool asleep = false;
    };

    [[nodiscard]] bool may_extrapolate(const ViewTime& view) const;

    std::vector<Point> points_;
};

}  // namespace fulcrum::client
