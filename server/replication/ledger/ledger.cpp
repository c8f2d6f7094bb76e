#include "replication/ledger/ledger.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/base/visit.hpp>
#include <fulcrum/wire/poses.hpp>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

using snapshot::ticks_after;

snapshot::Precision precision_of(const SnapshotDef& def) {
    // Rounded up, but for the error in a float, so that a step is never coarser than was asked.
    const double steps = std::ceil((1 - 1e-6) / def.position_precision);
    return {
        static_cast<std::uint32_t>(std::clamp<double>(steps, 1, snapshot::max_steps_per_metre)),
        std::clamp(def.rotation_bits, snapshot::min_rotation_bits, snapshot::max_rotation_bits)};
}

std::uint16_t interval_of(const Scene& scene) {
    if (!(scene.snapshots.rate > 0)) return 1;
    const float ticks = std::round(scene.world.tick_rate / scene.snapshots.rate);
    return static_cast<std::uint16_t>(std::clamp<float>(ticks, 1, UINT16_MAX));
}

}  // namespace

PlayerJoined arrival_of(const Player& player) {
    const Identity& who = player.identity;
    return {player.id, who.name, who.plays() ? Role::player : Role::spectator};
}

Ledger::Ledger(const Room& room)
    : room_(room),
      precision_(precision_of(room.scene().snapshots)),
      interval_(interval_of(room.scene())),
      tick_(wire::wrap_tick(room.tick()) - 1),
      previous_tick_(tick_),
      grid_(radius() * leave_distance) {
    const Vec3 gravity = room.world().def().gravity;
    packed_ = snapshot::packed_settings(precision_, {gravity.x, gravity.y, gravity.z}, tick_rate());
    // Done now so that encoding a large level is part of loading it, and not of a tick.
    for (const BodyId body : room.world().bodies()) mark(body, moved);
    begin_round();
    end_round();
}

void Ledger::mark(BodyId body, Mark mark) {
    if (body.index >= marks_.size()) {
        marks_.resize(body.index + 1);
        latest_.resize(body.index + 1);
    }
    if (marks_[body.index] == 0) marked_.push_back(body.index);
    marks_[body.index] |= mark;
    if (latest_[body.index] != body && room_.world().contains(body)) latest_[body.index] = body;
}

void Ledger::begin_round() {
    const std::uint32_t now = wire::wrap_tick(room_.tick());
    repeats_ = now == tick_ ? repeats_ + 1 : 0;
    if (now != tick_) previous_tick_ = std::exchange(tick_, now);
    entries_.resize(marks_.size());
    std::erase_if(marked_, [&](std::uint32_t index) {
        refresh(index, std::exchange(marks_[index], 0));
        return marks_[index] == 0;
    });

    while (!settling_.empty() &&
           ticks_after(tick_, settling_.front().second) > snapshot::baseline_window) {
        Entry& entry = entries_[settling_.front().first];
        if (entry.asleep) entry.history.shrink(tick_);
        settling_.pop_front();
    }
}

void Ledger::end_round() {
    for (const std::uint32_t index : redescribed_) entries_[index].redescribed = false;
    redescribed_.clear();
    grid_.forget_changes();
    notices_.clear();
}

void Ledger::refresh(std::uint32_t index, unsigned marks) {
    Entry& entry = entries_[index];
    const BodyId id = latest_[index];
    const std::optional<BodyState> state = room_.world().state(id);
    if (!state) {
        entry = {};
        return grid_.remove(index);
    }

    const bool is_new = entry.generation != id.generation;
    if (is_new) entry = {.generation = id.generation};
    // A tick has one state of a body, which later ones are coded against. A move waits for the
    // next, and until then its spawn stands for it.
    const bool waits = repeats_ > 0 && !is_new;
    if (waits) marks_[index] = static_cast<std::uint8_t>(moved | (marks & teleported));
    const bool jumped = !is_new && !waits && (marks & teleported) != 0;
    entry.teleports = wire::continuity(id.generation, entry.teleports + (jumped ? 1u : 0u));
    if (is_new || (marks & redefined) != 0) {
        describe(entry, id);
        entry.redescribed = true;
        redescribed_.push_back(index);
    }
    const PlayerId owner = room_.body(id)->owner;
    const bool only_moved = !entry.redescribed && entry.owner == owner;
    entry.moved = only_moved ? length(state->position - entry.position) : double{INFINITY};
    entry.position = state->position;
    entry.speed = length(state->velocity);
    entry.owner = owner;
    entry.touched_at = tick_;
    entry.on_slow_tier = state->tier != Tier::near && !state->asleep;

    const bool was_asleep = std::exchange(entry.asleep, state->asleep);
    if (entry.asleep && !was_asleep && !is_new) settling_.emplace_back(index, tick_);
    if (!waits) record(entry, *state);

    // An owner must hear of a body wherever it is, and a large body is near many cells.
    const bool local = entry.reach == 0 && entry.owner == no_player && std::isfinite(radius());
    grid_.place(index, local ? grid_.key_of(entry.position) : Grid::everywhere);
}

void Ledger::describe(Entry& entry, BodyId id) {
    const BodyDef def = room_.world().body_def(id).value();
    entry.shape = shapes_.find(def.shape);
    entry.is_dynamic = def.type == BodyType::dynamic;
    entry.is_movable = def.type != BodyType::static_ && !def.sensor;
    entry.reach = entry.shape->reach > radius() * large_reach ? entry.shape->reach : 0;
    if (room_.body(id)->always_relevant) entry.reach = INFINITY;
}

void Ledger::record(Entry& entry, const BodyState& state) {
    // Clients may have been sent this body for any tick up to the last round's.
    const std::uint32_t behind = std::min<std::uint32_t>(
        state.ticks_behind, std::max(ticks_after(tick_, previous_tick_) - 1, 0));
    const snapshot::Sample sample{tick_ - behind,
                                  wire::quantise({state.position, state.rotation}, precision_),
                                  state.asleep, entry.teleports};
    if (!entry.history.empty()) {
        const snapshot::Sample& last = entry.history.newest();
        if (last.pose == sample.pose && last.asleep == sample.asleep &&
            last.teleports == sample.teleports) {
            return;
        }
    }
    entry.history.record(sample);
    entry.changed_at = sample.tick;
}

void Ledger::on_join(const Player& player) {
    notices_.push_back({{room_.tick(), arrival_of(player)}});
}

void Ledger::on_leave(const Player& player) {
    notices_.push_back({{room_.tick(), PlayerLeft{player.id}}});
}

void Ledger::on_message_to(PlayerId recipient, const CustomMessage& message) {
    notices_.push_back({{room_.tick(), message}, recipient});
}

void Ledger::after_step() {
    const World& world = room_.world();
    for (const BodyId body : world.changed_bodies()) mark(body, moved);
    const auto announce = [&](const auto& events) {
        for (const auto& event : events) notices_.push_back({{room_.tick(), event}});
    };
    announce(world.events().contacts);
    announce(world.events().sensors);
    announce(world.events().joint_breaks);
}

void Ledger::on_effect(const Effect& effect) {
    const auto announce = [&](const auto& event) { notices_.push_back({{room_.tick(), event}}); };
    visit_cases(
        effect, [&](const effect::BodyAdded& e) { mark(e.body, moved); },
        [&](const effect::BodyRemoved& e) { mark(e.body, moved); },
        [&](const effect::BodyRedefined& e) { mark(e.body, redefined); },
        [&](const effect::ControllerChanged& e) { mark(e.body, redefined); },
        [&](const effect::Announced& e) { announce(e.what); },
        [&](const OwnerChanged& e) {
            mark(e.body, moved);
            announce(e);
        },
        [&](const Teleported& e) {
            mark(e.body, teleported);
            announce(e);
            // A level's pieces are large, so that only a spawn places them finely enough. In a
            // pause a spawn tells the move too, since snapshots have one state of a body for a
            // tick.
            if (room_.paused() || room_.world().body_def(e.body)->type == BodyType::static_) {
                mark(e.body, redefined);
            }
        },
        Ignore<effect::Pushed, effect::Blasted, effect::KinematicMoved, effect::JointAdded,
               effect::JointRedefined, effect::JointRemoved>());
}

}  // namespace fulcrum::replication
