#include "client-sample/sdk/core/prediction/predictor.hpp"

#include <algorithm>
#include <utility>

namespace fulcrum::client {
namespace {

/// s that the present may be ahead of the newest snapshot. There it waits, which bounds a replay.
constexpr float max_lead_time = 1;
constexpr float max_lead_ticks = 512;
constexpr double least_correction = 1e-4;  // m

}  // namespace

Predictor::Predictor(const PredictionDef& def, const RoomInfo& room, Replica& replica,
                     PredictionStats& stats)
    : replica_(replica),
      stats_(stats),
      tick_rate_(room.tick_rate),
      max_lead_(static_cast<std::uint64_t>(
          std::clamp(max_lead_time * room.tick_rate, 4.0f, max_lead_ticks))),
      view_(replica, std::chrono::duration<double>(def.smoothing).count(), room.position_precision),
      reconciler_(blueprints_, replica, view_) {
    // A tick rate that the engine refuses is no real server's.
    Result<World> world = World::create({.tick_rate = room.tick_rate, .gravity = room.gravity});
    if (world) confirmed_.world = std::move(world).value();
}

void Predictor::update(const Time& time, const ViewTime& view) {
    const Briefing* briefing = briefings_.take();
    bool outdated = briefing && confirm(*briefing, time.input_tick);
    outdated |= std::exchange(inputs_revision_, inputs_.revision()) != inputs_.revision();
    const double elapsed = (time.local - std::exchange(drawn_at_, time.local)) / tick_rate_;

    const std::uint64_t target =
        std::clamp(time.input_tick, confirmed_.tick, confirmed_.tick + max_lead_);
    if (outdated || present_.tick > target) replay(target);
    if (!present_.actors.empty()) present_.run_to(target, inputs_);
    // A server that sends no briefings must not make the log grow.
    inputs_.forget_until(
        std::max(confirmed_.tick, time.input_tick - std::min(time.input_tick, 2 * max_lead_)));

    // The newest tick is stamped as it begins, so the view spends that tick getting there.
    const double share = std::clamp(time.input - static_cast<double>(target), 0.0, time.stride);
    const double lead = static_cast<double>(target) - 1 + share - view.now;
    view_.draw(present_, confirmed_, {elapsed, lead / tick_rate_, share, reconciler_.has_scenery()},
               view);
    const ClientBody* own = replica_.own_body();
    stats_.active = own && own->predicted;
    stats_.bodies = view_.predicted_count();
}

bool Predictor::confirm(const Briefing& briefing, std::uint64_t input_tick) {
    // After a long silence, nothing that stepping would keep is worth the time.
    const bool resumes = confirmed_.actors.empty() || briefing.tick > confirmed_.tick + max_lead_;
    if (resumes) {
        confirmed_.tick = briefing.tick;
    } else {
        confirmed_.run_to(briefing.tick, inputs_);
        present_.run_to(briefing.tick, inputs_);
    }
    inputs_.receive(briefing.tick, briefing.last_push);
    const std::uint64_t lead =
        std::min(input_tick - std::min(input_tick, briefing.tick), max_lead_);
    return reconciler_.apply(briefing, static_cast<float>(lead) / tick_rate_, confirmed_) ||
           resumes;
}

void Predictor::replay(std::uint64_t target) {
    std::swap(stale_, present_);
    present_ = confirmed_;
    if (present_.actors.empty()) return;
    present_.run_to(std::min(stale_.tick, target), inputs_);
    stats_.replayed_ticks += present_.tick - confirmed_.tick;
    if (present_.tick == stale_.tick && reconciler_.has_scenery()) count_correction();
    view_.absorb(stale_, present_);
}

/// A teleport is the game's doing, and a body that is not drawn from here shows no correction.
void Predictor::count_correction() {
    double farthest = 0;
    for (const Actor& is : present_.actors) {
        const Actor* was = stale_.find(is.id);
        if (!was || !is.listed || is.pinned || was->teleports != is.teleports ||
            !view_.shows(is.id)) {
            continue;
        }
        farthest = std::max(farthest,
                            length(present_.pose_of(is).position - stale_.pose_of(*was).position));
    }
    if (farthest < least_correction) return;
    ++stats_.corrections;
    stats_.last_correction = static_cast<float>(farthest);
    stats_.largest_correction = std::max(stats_.largest_correction, stats_.last_correction);
    stats_.total_correction += farthest;
}

}  // namespace fulcrum::client
