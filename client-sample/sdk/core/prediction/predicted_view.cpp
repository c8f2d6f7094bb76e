#include "client-sample/sdk/core/prediction/predicted_view.hpp"

#include <algorithm>
#include <array>

#include "client-sample/sdk/core/prediction/drawn_moment.hpp"
#include "client-sample/sdk/core/replica/pose_blend.hpp"

namespace fulcrum::client {
namespace {

// How long a hand-over takes, in leads. The weight's slope is at most 1.5, so a body seems to move
// at up to 1.75 times its speed while it is eased in, and at no less than half while eased out.
constexpr double easing_in = 2, easing_out = 3;
constexpr double min_lead = 0.02, max_lead = 0.5;  // s
/// rad. Poses this close, and within the snapshots' precision, need no easing between.
constexpr float same_rotation = 0.01f;

double smooth_step(double x) {
    return x * x * (3 - 2 * x);
}

/// `turn`, or the long way round to the same rotation if that is nearer to `last`.
Vec3 nearest_equivalent(Vec3 turn, Vec3 last) {
    const float angle = length(turn);
    if (angle < 1e-3f) return turn;
    const Vec3 other = turn * (1 - 2 * pi / angle);
    return length_squared(other - last) < length_squared(turn - last) ? other : turn;
}

}  // namespace

void PredictedView::absorb(const Simulation& stale, const Simulation& fresh) {
    for (auto& [id, shown] : shown_) {
        const SimulatedBody *was = stale.find(id), *is = fresh.find(id);
        if (!was || !is) continue;
        if (was->teleports != is->teleports) {
            shown.shift = {}, shown.turn = {};
            continue;
        }
        const Pose drawn =
            displaced(blend(was->before, stale.pose_of(*was), share_), shown.shift, shown.turn);
        const Pose truth = blend(is->before, fresh.pose_of(*is), share_);
        shown.shift = drawn.position - truth.position;
        shown.turn = turn_between(truth.rotation, drawn.rotation);
    }
}

void PredictedView::draw(const Simulation& present, const Simulation& latest, const Frame& frame,
                         const ViewTime& view) {
    share_ = frame.share;
    predicted_count_ = 0;
    drawn_ahead_.clear();
    std::erase_if(shown_, [&](const auto& entry) {
        if (!frame.paused && present.find(entry.first)) return false;
        replica_.draw(entry.first, replica_.interpolate(entry.first, view).state, false);
        return true;
    });

    if (frame.paused) return;

    // e^-3 is a twentieth.
    const double kept = smoothing_ > 0 ? std::exp(-3 * frame.elapsed / smoothing_) : 0;
    for (const SimulatedBody& body : present.bodies) {
        const SimulatedBody* told = latest.find(body.id);
        const SimulatedBody& newest = told ? *told : body;
        const bool wanted = frame.trusted && newest.listed && !newest.undrawn &&
                            newest.arrival == Arrival::complete && !body.pinned;
        if (!replica_.find(body.id) || (!wanted && !shows(body.id))) continue;

        Shown& shown = shown_[body.id];
        shown.shift *= kept;
        shown.turn *= static_cast<float>(kept);
        const Pose predicted = displaced(blend(body.before, present.pose_of(body), frame.share),
                                         shown.shift, shown.turn);
        const auto [past, teleports] = replica_.interpolate(body.id, view);
        const Pose interpolated{past.position, past.rotation};
        const bool differs = hand_over(shown, wanted, interpolated, predicted, frame);
        if (teleports != body.teleports) shown.progress = wanted ? 1 : 0;

        const double weight = smooth_step(shown.progress);
        const Pose between =
            displaced(interpolated, (predicted.position - interpolated.position) * weight,
                      shown.turn_ahead * static_cast<float>(weight));
        BodyState drawn = present.world.state(body.local).value();
        const Vec3 ahead = drawn.velocity;
        drawn.position = (weight == 1 ? predicted : between).position;
        drawn.rotation = (weight == 1 ? predicted : between).rotation;
        // A game steers by a predicted body's velocity, so that is the present's from the first.
        const auto behind = static_cast<float>(wanted ? 0 : 1 - weight);
        drawn.velocity += (past.velocity - drawn.velocity) * behind;
        drawn.angular_velocity += (past.angular_velocity - drawn.angular_velocity) * behind;
        drawn.asleep = drawn.asleep && (weight == 1 || past.asleep);
        replica_.draw(body.id, drawn, wanted);
        if (wanted && body.status) replica_.draw_status(body.id, *body.status);
        if (differs && weight > 0 && !body.is_provisional()) {
            const double lead = frame.lead * view.tick_rate;
            double tick = view.now + weight * lead;
            if (weight < 1 || length(shown.shift) > precision_) {
                const auto per_tick = static_cast<float>(1 / view.tick_rate);
                const BodyState known = latest.world.state(newest.local).value();
                const double told_at = static_cast<double>(latest.tick);
                const std::array<Waypoint, 3> path{
                    {{view.now, past.position, past.velocity * per_tick},
                     {told_at, known.position, known.velocity * per_tick},
                     {view.now + lead, predicted.position - shown.shift, ahead * per_tick}}};
                tick = drawn_moment(path, drawn.position, tick);
            }
            drawn_ahead_.push_back({body.id.index, tick});
        }
        predicted_count_ += wanted ? 1 : 0;
        if (!wanted && shown.progress == 0) shown_.erase(body.id);
    }
}

void PredictedView::rename(BodyId from, BodyId to) {
    const auto found = shown_.find(from);
    if (found == shown_.end()) return;
    shown_[to] = found->second;
    shown_.erase(found);
}

bool PredictedView::hand_over(Shown& shown, bool wanted, const Pose& interpolated,
                              const Pose& predicted, const Frame& frame) const {
    const Vec3 turn = turn_between(interpolated.rotation, predicted.rotation);
    const bool is_midway = shown.progress > 0 && shown.progress < 1;
    shown.turn_ahead = is_midway ? nearest_equivalent(turn, shown.turn_ahead) : turn;

    const bool alike = length(predicted.position - interpolated.position) <= precision_ &&
                       length(shown.turn_ahead) <= same_rotation;
    const double leads = frame.elapsed / std::clamp(frame.lead, min_lead, max_lead);
    const double step = alike ? 1 : leads / (wanted ? easing_in : easing_out);
    shown.progress = std::clamp(shown.progress + (wanted ? step : -step), 0.0, 1.0);
    return !alike;
}

}  // namespace fulcrum::client
