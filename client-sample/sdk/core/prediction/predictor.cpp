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
                     PredictionStats& stats, EventQueue& events, scripted::Program::Clock clock)
    : replica_(replica),
      stats_(stats),
      tick_rate_(room.tick_rate),
      max_lead_(static_cast<std::uint64_t>(
          std::clamp(max_lead_time * room.tick_rate, 4.0f, max_lead_ticks))),
      view_(replica, std::chrono::duration<double>(def.smoothing).count(), room.position_precision),
      reconciler_(definitions_, replica, view_),
      spawns_(definitions_, replica, view_),
      scripts_({script_store_, replica, reconciler_.statics(), spawns_}, std::move(clock),
               stats.script_error),
      effects_(events, room.tick_rate) {
    // A tick rate that the engine refuses is no real server's.
    Result<World> world = World::create({.tick_rate = room.tick_rate, .gravity = room.gravity});
    if (world) confirmed_.world = std::move(world).value();
}

Status Predictor::receive(const fb::Update& update) {
    if (Status status = definitions_.receive(update); !status) return status;
    spawns_.receive(update, confirmed_, present_);
    return script_store_.receive(update);
}

void Predictor::update(const Time& time, const ViewTime& view,
                       std::vector<Correction>& corrections) {
    scripts_.begin_update(time.local / tick_rate_);
    const Neighbourhood* neighbourhood = neighbourhoods_.take();
    bool outdated = neighbourhood && confirm(*neighbourhood, time.input_tick);
    outdated |= std::exchange(inputs_revision_, inputs_.revision()) != inputs_.revision();
    const double elapsed = (time.local - std::exchange(drawn_at_, time.local)) / tick_rate_;

    const std::uint64_t target =
        std::clamp(time.input_tick, confirmed_.tick, confirmed_.tick + max_lead_);
    if (outdated || present_.tick > target) replay(target, corrections);
    if (!present_.bodies.empty()) present_.run_to(target, inputs_);
    // A server that sends no neighbourhoods must not make the log grow.
    inputs_.forget_until(confirmed_.tick,
                         time.input_tick - std::min(time.input_tick, 2 * max_lead_));

    // The newest tick is stamped as it begins, so the view spends that tick getting there.
    const double share = std::clamp(time.input - static_cast<double>(target), 0.0, time.stride);
    const double lead = static_cast<double>(target) - 1 + share - view.now;
    show_scripts();
    view_.draw(present_, confirmed_, {elapsed, lead / tick_rate_, share, is_trusted(), time.paused},
               view);
    const ClientBody* own = replica_.own_body();
    stats_.active = own && own->predicted;
    stats_.bodies = view_.predicted_count();
}

bool Predictor::confirm(const Neighbourhood& neighbourhood, std::uint64_t input_tick) {
    // After a long silence, nothing that stepping would keep is worth the time.
    const bool resumes =
        confirmed_.bodies.empty() || neighbourhood.tick > confirmed_.tick + max_lead_;
    if (resumes) {
        confirmed_.tick = neighbourhood.tick;
    } else {
        confirmed_.run_to(neighbourhood.tick, inputs_);
        present_.run_to(neighbourhood.tick, inputs_);
    }
    inputs_.receive(neighbourhood.tick, neighbourhood.last_push);
    const std::uint64_t lead =
        std::min(input_tick - std::min(input_tick, neighbourhood.tick), max_lead_);
    is_blind_ = neighbourhood.is_blind;
    confirm_effects(neighbourhood);
    bool changed = spawns_.settle(neighbourhood, confirmed_);
    changed |= reconciler_.apply(neighbourhood, static_cast<float>(lead) / tick_rate_, confirmed_);
    changed |= scripts_.reconcile(neighbourhood, confirmed_);
    PredictedSpawns::keep_listed(confirmed_);
    return changed || resumes;
}

/// The server's own word of an effect is reliable, and so may come long after its snapshot.
void Predictor::confirm_effects(const Neighbourhood& neighbourhood) {
    for (const auto& [given, memory] : confirmed_.scripts) {
        const auto told = std::ranges::find(neighbourhood.scripts, given->body.index,
                                            &Neighbourhood::Script::index);
        if (told == neighbourhood.scripts.end() || told->memory.effects != memory.effects) continue;
        for (const RaisedEffect& raised : confirmed_.effects) {
            if (raised.effect.body == given->body) effects_.confirm(raised);
        }
    }
    confirmed_.effects.clear();
}

bool Predictor::is_trusted() const {
    return !is_blind_ && reconciler_.has_static_bodies() && scripts_.can_predict(present_);
}

void Predictor::show_scripts() {
    std::erase_if(present_.effects,
                  [&](const RaisedEffect& raised) { return raised.tick < confirmed_.tick; });
    replica_.release_states();
    const bool trusted = is_trusted();
    spawns_.show(trusted ? &present_ : nullptr);
    effects_.deliver(std::span(present_.effects).first(trusted ? present_.effects.size() : 0),
                     confirmed_.tick);
    if (!trusted) return;
    for (const auto& [given, memory] : present_.scripts)
        replica_.predict_state(given->body, memory.state);
}

void Predictor::replay(std::uint64_t target, std::vector<Correction>& corrections) {
    std::swap(stale_, present_);
    present_ = confirmed_;
    if (present_.bodies.empty()) return;
    present_.run_to(std::min(stale_.tick, target), inputs_);
    stats_.replayed_ticks += present_.tick - confirmed_.tick;
    if (present_.tick == stale_.tick && is_trusted()) list_corrections(corrections);
    view_.absorb(stale_, present_);
}

/// A teleport is the game's doing, and a body that is not drawn from here shows no correction.
void Predictor::list_corrections(std::vector<Correction>& corrections) {
    double farthest = 0;
    for (const SimulatedBody& is : present_.bodies) {
        const SimulatedBody* was = stale_.find(is.id);
        if (!was || !is.listed || is.undrawn || is.pinned || was->teleports != is.teleports ||
            !view_.shows(is.id)) {
            continue;
        }
        const Correction correction{is.id, stale_.pose_of(*was).position,
                                    present_.pose_of(is).position};
        const double size = length(correction.to - correction.from);
        if (size < least_correction) continue;
        corrections.push_back(correction);
        farthest = std::max(farthest, size);
    }
    if (farthest == 0) return;
    ++stats_.corrections;
    stats_.last_correction = static_cast<float>(farthest);
    stats_.largest_correction = std::max(stats_.largest_correction, stats_.last_correction);
    stats_.total_correction += farthest;
}

}  // namespace fulcrum::client
