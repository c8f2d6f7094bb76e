#pragma once

#include <vector>

#include <fulcrum/replication/room_server.hpp>

namespace fulcrum::host {

/// Decides how much of its snapshots a room leaves out so that its clock keeps time: first down to
/// 10 a second, then down to an eighth of the bytes, and then down to 2 a second.
///
/// The sign of overload is that ticks stay late, so it also serves a room that is itself light and
/// shares its threads with too many others.
class LoadShedder {
public:
    /// What one tick took, each in tick periods.
    struct Tick {
        double lateness = 0;  ///< From when it was due to its start.
        double stepping = 0;  ///< Inputs, rules and physics, which cannot be shed.
        double sending = 0;
    };

    /// Both in Hz.
    LoadShedder(double tick_rate, double snapshot_rate);

    void observe(const Tick& tick);
    [[nodiscard]] const LoadShedding& shedding() const { return levels_[level_]; }
    [[nodiscard]] bool is_shedding() const { return level_ > 0; }

private:
    struct Window {
        unsigned ticks = 0, late_ticks = 0;
        double stepping = 0, sending = 0;  ///< Sums.
        double worst_lateness = 0;
    };

    void shed(double stepping, double sending);
    void recover(double stepping, double sending);
    /// Of the time that sending takes at the present level.
    [[nodiscard]] double relative_cost(std::size_t level) const;

    std::vector<LoadShedding> levels_;
    std::size_t level_ = 0, last_smooth_level_ = 0;
    unsigned window_ticks_;
    Window window_;
    // All in windows.
    unsigned calm_ = 0;      ///< Since the level last changed, or the room was last behind.
    unsigned patience_ = 1;  ///< It grows with each recovery that came too soon.
    bool has_just_recovered_ = false;
};

}  // namespace fulcrum::host
