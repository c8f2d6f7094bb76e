#include "client-sample/sdk/core/replica/interpolation_buffer.hpp"

#include <algorithm>

#include "client-sample/sdk/core/replica/pose_blend.hpp"

namespace fulcrum::client {
namespace {

constexpr double max_extrapolation = 0.1;  // s
/// s by which a body that is heard of seldom may be drawn later than the rest.
constexpr double max_extra_delay = 0.25;
/// Such a body covers each stretch in this share of its true time, and so catches up.
constexpr double catch_up_share = 0.8;
/// A body that is this many times as fast as over the gap before was at rest for most of that gap.
constexpr float setting_off_ratio = 3;
constexpr float usual_radius = 0.25f;  // m, by which a turn counts as travel
constexpr std::size_t max_points = 256;

}  // namespace

void InterpolationBuffer::add(const StateSample& sample, const ViewTime& view) {
    const BodyState& state = sample.state;
    Point point{.due = static_cast<double>(sample.tick),
                .tick = sample.tick,
                .pose = {state.position, state.rotation},
                .teleports = sample.teleports,
                .asleep = state.asleep,
                .has_velocity = sample.has_velocity()};
    if (point.has_velocity) {
        point.velocity = state.velocity;
        point.angular_velocity = state.angular_velocity;
    }
    if (points_.size() == max_points) points_.erase(points_.begin());
    if (!points_.empty() && point.tick <= points_.back().tick) return add_overtaken(point, view);

    if (!points_.empty() && points_.back().teleports == point.teleports) {
        const Point& last = points_.back();
        // A spawn comes whether or not the body has moved, and is rounded otherwise.
        if (!last.asleep && sample.source != StateSample::Source::spawn) {
            const float turn = length(turn_between(last.pose.rotation, point.pose.rotation));
            const auto travel = static_cast<float>(length(state.position - last.pose.position));
            point.span = static_cast<float>(point.tick - last.tick);
            point.speed = (travel + usual_radius * turn) / point.span;
        }
        point.due = lead_up_to(point, view);
    }
    // A point that is due no later than those before it overrules them.
    while (!points_.empty() && points_.back().due >= point.due) points_.pop_back();
    points_.push_back(point);
}

/// It is of use only if it fits in where the view has yet to go.
void InterpolationBuffer::add_overtaken(const Point& point, const ViewTime& view) {
    const auto next = std::find_if(points_.begin(), points_.end(),
                                   [&](const Point& p) { return p.tick >= point.tick; });
    if (next->tick == point.tick) {
        // Of two for one tick, the later to come is a spawn's or an own body's, and the finer.
        next->pose = point.pose;
        if (!point.has_velocity) return;
        next->velocity = point.velocity;
        next->angular_velocity = point.angular_velocity;
        next->has_velocity = true;
    } else if (next != points_.begin() && (next - 1)->due < point.due && view.now < point.due) {
        points_.insert(next, point);
    }
}

double InterpolationBuffer::lead_up_to(const Point& next, const ViewTime& view) {
    const bool sets_off = 2 * next.span <= points_.back().span &&
                          next.speed > setting_off_ratio * points_.back().speed;
    if (sets_off) end_delay(view);

    Point last = points_.back();
    const auto tick = static_cast<double>(next.tick);
    const double gap = tick - static_cast<double>(last.tick);
    // It takes two long gaps in a row, with motion in each, to show that a body is sent seldom.
    const bool is_seldom = !last.asleep && !sets_off && last.span > view.interval && last.speed > 0;
    const bool was_left_out =
        static_cast<double>(view.newest) >= static_cast<double>(last.tick) + 2 * view.interval;
    const bool stood = last.asleep || (was_left_out && !is_seldom);

    // The body sets off from where it is drawn now, but one that stood waits until it really did.
    const double start = stood ? std::max(view.now, tick - view.interval) : view.now;
    if (start > last.due && (start < tick || !stood)) {
        if (view.now > last.due) {
            const BodyState drawn = advance(view);
            last.pose = {drawn.position, drawn.rotation};
        }
        last.due = start;
        points_.push_back(last);
    }

    const double longest = max_extra_delay * view.tick_rate;
    if (stood || view.starved() || gap > 2 * longest) return tick;
    const double stretch = std::min<double>(gap, is_seldom ? 2 * last.span : view.interval);
    return std::clamp(last.due + catch_up_share * stretch, tick, tick + longest);
}

/// What it skips is the little that the body moved before it set off.
void InterpolationBuffer::end_delay(const ViewTime& view) {
    const auto tick = static_cast<double>(points_.back().tick);
    if (points_.size() < 2 || points_.back().due <= tick) return;
    points_.erase(points_.begin(), points_.end() - 2);
    points_[0].due = tick - view.interval;
    points_[1].due = tick;
}

BodyState InterpolationBuffer::advance(const ViewTime& view) {
    // Two are always kept, to extrapolate from.
    std::size_t passed = 0;
    while (passed + 2 < points_.size() && points_[passed + 1].due <= view.now) ++passed;
    points_.erase(points_.begin(), points_.begin() + static_cast<std::ptrdiff_t>(passed));
    if (points_.size() == 1 || view.now < points_[0].due) return points_[0].state();

    const Point& from = points_[0];
    const Point& to = points_[1];
    if (view.now > to.due && !(view.starved() && may_extrapolate(view))) return to.state();
    if (from.teleports != to.teleports) return (view.now < to.due ? from : to).state();

    const double until = std::min(view.now, to.due + max_extrapolation * view.tick_rate);
    const double share = (until - from.due) / (to.due - from.due);
    const DVec3 shift = to.pose.position - from.pose.position;
    const Vec3 turn = turn_between(from.pose.rotation, to.pose.rotation);
    const Pose pose = displaced(from.pose, shift * share, turn * static_cast<float>(share));
    BodyState state{pose.position, pose.rotation, to.velocity, to.angular_velocity,
                    from.asleep && to.asleep};
    if (!to.has_velocity && until == view.now && !state.asleep) {
        // Over less than a tick, the speed would be that of a correction and not the body's.
        const auto per_second =
            static_cast<float>(view.tick_rate / std::max(to.due - from.due, 1.0));
        state.velocity = narrow(shift) * per_second;
        state.angular_velocity = turn * per_second;
    }
    return state;
}

std::uint8_t InterpolationBuffer::teleports(const ViewTime& view) const {
    return points_[points_.size() > 1 && view.now >= points_[1].due ? 1 : 0].teleports;
}

bool InterpolationBuffer::may_extrapolate(const ViewTime& view) const {
    if (points_.size() < 2) return false;
    const Point& last = points_.back();
    const Point& before = points_[points_.size() - 2];
    // Over less than a tick, the speed would be that of a correction and not the body's.
    return !last.asleep && last.tick >= view.newest && before.teleports == last.teleports &&
           last.due - before.due >= 1;
}

bool InterpolationBuffer::at_rest(const ViewTime& view) const {
    return view.now > points_.back().due && !may_extrapolate(view);
}

}  // namespace fulcrum::client
