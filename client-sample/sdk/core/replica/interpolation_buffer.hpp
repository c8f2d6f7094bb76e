#pragma once

#include <cstdint>
#include <vector>

#include <fulcrum/physics/body.hpp>

namespace fulcrum::client {

/// A body's state as the server told it.
struct StateSample {
    enum class Source : std::uint8_t { snapshot, own, spawn };

    std::uint64_t tick = 0;
    BodyState state{};
    std::uint8_t teleports = 0;  ///< As on the wire.
    Source source = Source::snapshot;

    [[nodiscard]] bool has_velocity() const { return source == Source::own; }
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
///
/// A gap between two samples has two meanings. The body may have stood still, or it may be one that
/// the budget or its tier lets through seldom, which is drawn late so that it moves evenly. The
/// server judges shots by the view's own time, so a body is late only on evidence of the second.
class InterpolationBuffer {
public:
    /// Takes samples in any order. `view` is as it was last drawn.
    void add(const StateSample& sample, const ViewTime& view);
    /// Also forgets what the view has passed. The buffer must not be empty.
    [[nodiscard]] BodyState advance(const ViewTime& view);
    /// Of the pose that `advance` has just given.
    [[nodiscard]] std::uint8_t teleports(const ViewTime& view) const;
    /// Until the next sample, `advance` will give the same state.
    [[nodiscard]] bool at_rest(const ViewTime& view) const;
    [[nodiscard]] std::size_t footprint() const { return points_.capacity() * sizeof(Point); }

private:
    struct Point {
        double due = 0;  ///< When it is drawn: its tick, or later while the body is catching up.
        std::uint64_t tick = 0;
        Pose pose{};
        Vec3 velocity{}, angular_velocity{};  ///< Zero unless `has_velocity`.
        float span = 0;   ///< Ticks since the sample before, if the body was seen to move from it.
        float speed = 0;  ///< m a tick over those, by its turning too.
        std::uint8_t teleports = 0;
        bool asleep = false;
        bool has_velocity = false;

        [[nodiscard]] BodyState state() const {
            return {pose.position, pose.rotation, velocity, angular_velocity, asleep};
        }
    };

    void add_overtaken(const Point& point, const ViewTime& view);
    /// Readies the path to go on to `next`, and gives the time at which that is due.
    double lead_up_to(const Point& next, const ViewTime& view);
    void end_delay(const ViewTime& view);
    [[nodiscard]] bool may_extrapolate(const ViewTime& view) const;

    std::vector<Point> points_;
};

}  // namespace fulcrum::client
