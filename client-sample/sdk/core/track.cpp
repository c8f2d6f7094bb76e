#include "client-sample/sdk/core/track.hpp"

#include <algorithm>

#include "client-sample/sdk/core/pose_blend.hpp"

namespace fulcrum::client {
namespace {

constexpr double max_extrapolation = 0.1;  // s
/// s by which a body that is heard of seldom may be drawn later than the rest.
constexpr double max_extra_delay = 0.25;
/// Such a body covers each stretch in this share of its true time, and so catches up.
constexpr double haste = 0.8;
constexpr std::size_t max_points = 256;

}  // namespace

void Track::add(const Sighting& sighting, const ViewTime& view) {
    const auto tick = static_cast<double>(sighting.tick);
    Point point{tick,
                sighting.tick,
                {sighting.state.position, sighting.state.rotation},
                sighting.teleports,
                sighting.state.asleep};
    if (points_.size() == max_points) points_.erase(points_.begin());

    if (!points_.empty() && sighting.tick <= points_.back().tick) {
        // It was overtaken, and is of use only if it fits in where the view has yet to go.
        const auto next = std::find_if(points_.begin(), points_.end(),
                                       [&](const Point& p) { return p.tick >= sighting.tick; });
        if (next->tick == sighting.tick) {
            // Of two for one tick, the later to come is a spawn's, and the finer.
            next->pose = point.pose;
        } else if (next != points_.begin() && (next - 1)->due < tick && view.now < tick) {
            points_.insert(next, point);
        }
        return;
    }

    if (!points_.empty() && points_.back().teleports == point.teleports) {
        Point last = points_.back();
        const double gap = tick - static_cast<double>(last.tick);
        const double longest = max_extra_delay * view.tick_rate;
        // One long gap after short ones is a body that stood still, and it must not set off late.
        const double gap_before =
            points_.size() > 1 ? static_cast<double>(last.tick - points_.end()[-2].tick) : gap;
        const double stretch = std::min(gap, 2 * gap_before);
        // The body sets off from where it is drawn now. A sleeper waits until it really woke.
        const double start = last.asleep ? std::max(view.now, tick - view.interval) : view.now;
        if (start > last.due && (start < tick || !last.asleep)) {
            if (view.now > last.due) last.pose = advance(view);
            last.due = start;
            points_.push_back(last);
        }
        if (!last.asleep && !view.starved() && gap <= 2 * longest) {
            point.due = std::clamp(last.due + haste * stretch, tick, tick + longest);
        }
    }
    // A point that is due no later than those before it overrules them.
    while (!points_.empty() && points_.back().due >= point.due) points_.pop_back();
    points_.push_back(point);
}

Pose Track::advance(const ViewTime& view) {
    // Two are always kept, to extrapolate from.
    std::size_t passed = 0;
    while (passed + 2 < points_.size() && points_[passed + 1].due <= view.now) ++passed;
    points_.erase(points_.begin(), points_.begin() + static_cast<std::ptrdiff_t>(passed));
    if (points_.size() == 1 || view.now <= points_[0].due) return points_[0].pose;

    const Point& from = points_[0];
    const Point& to = points_[1];
    if (view.now >= to.due && !(view.starved() && may_extrapolate(view))) return to.pose;
    if (from.teleports != to.teleports) return from.pose;
    const double until = std::min(view.now, to.due + max_extrapolation * view.tick_rate);
    return blend(from.pose, to.pose, (until - from.due) / (to.due - from.due));
}

std::uint8_t Track::teleports(const ViewTime& view) const {
    return points_[points_.size() > 1 && view.now >= points_[1].due ? 1 : 0].teleports;
}

bool Track::may_extrapolate(const ViewTime& view) const {
    if (points_.size() < 2) return false;
    const Point& last = points_.back();
    const Point& before = points_[points_.size() - 2];
    // Over less than a tick, the speed would be that of a correction and not the body's.
    return !last.asleep && last.tick >= view.newest && before.teleports == last.teleports &&
           last.due - before.due >= 1;
}

bool Track::at_rest(const ViewTime& view) const {
    return view.now >= points_.back().due && !may_extrapolate(view);
}

}  // namespace fulcrum::client
