#include "replication/ledger/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fulcrum/base/visit.hpp>
#include <fulcrum/room/assemblies.hpp>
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
      pace_kept_(std::exp2(-static_cast<float>(interval_) / tick_rate() / pace_half_life)),
      tick_(wire::wrap_tick(room.tick()) - 1),
      previous_tick_(tick_) {
    const Vec3 gravity = room.world().def().gravity;
    packed_ = snapshot::packed_settings(precision_, {gravity.x, gravity.y, gravity.z}, tick_rate());
    // Done now so that encoding a large level is part of loading it, and not of a tick.
    for (const BodyId body : room.world().bodies()) mark(body, moved);
    begin_round(radius());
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

void Ledger::begin_round(double least_radius) {
    ++round_;
    const std::uint32_t now = wire::wrap_tick(room_.tick());
    repeats_ = now == tick_ ? repeats_ + 1 : 0;
    if (now != tick_) previous_tick_ = std::exchange(tick_, now);
    entries_.resize(marks_.size());
    changed_.resize((marks_.size() + snapshot::page_size - 1) / snapshot::page_size);
    fit_grid(least_radius);
    std::erase_if(marked_, [&](std::uint32_t index) {
        refresh(index, std::exchange(marks_[index], 0));
        return marks_[index] == 0;
    });
    history_.commit(tick_);
    statuses_.update(room_);
}

void Ledger::end_round() {
    for (const Notice& notice : notices_) {
        if (const auto* set = notice.as_public_setting()) publicly_set_[set->player] = round_;
        if (const auto* left = std::get_if<PlayerLeft>(&notice.event.what))
            publicly_set_.erase(left->player);
    }
    for (const std::uint32_t index : revised_) {
        entries_[index].redescribed = false;
        entries_[index].replaced = 0;
    }
    revised_.clear();
    for (const std::uint32_t page : changed_pages_) changed_[page] = 0;
    changed_pages_.clear();
    grid_is_new_ = false;
    grid_.forget_changes();
    notices_.clear();
}

void Ledger::refresh(std::uint32_t index, unsigned marks) {
    Entry& entry = entries_[index];
    const BodyId id = latest_[index];
    const std::optional<BodyState> state = room_.world().state(id);
    if (!state) {
        entry = {.replaced = entry.generation};
        history_.forget(index);
        revised_.push_back(index);
        return grid_.remove(index);
    }

    const bool is_new = entry.generation != id.generation;
    if (is_new) {
        entry = {.generation = id.generation, .replaced = entry.generation};
        history_.forget(index);
    }
    // A tick has one state of a body, which later ones are coded against. A move waits for the
    // next, and until then its spawn stands for it.
    const bool waits = repeats_ > 0 && !is_new;
    if (waits) marks_[index] = static_cast<std::uint8_t>(moved | (marks & teleported));
    const bool jumped = !is_new && !waits && (marks & teleported) != 0;
    entry.teleports = wire::continuity(id.generation, entry.teleports + (jumped ? 1u : 0u));
    entry.redescribed = is_new || (marks & redefined) != 0;
    if (entry.redescribed) describe(entry, id);
    const bool is_revised = entry.redescribed || (marks & reassigned) != 0;
    if (is_revised) {
        note_audience(entry, id);
        revised_.push_back(index);
    }
    entry.position = state->position;
    entry.speed = length(state->velocity);
    entry.touched_at = tick_;
    entry.pace = state->asleep ? 0 : std::max(entry.speed, entry.pace * pace_kept_);

    const bool was_asleep = std::exchange(entry.asleep, state->asleep);
    if (!waits) record(index, *state);
    const bool lags = state->tier != Tier::near && !state->asleep;
    if (std::exchange(entry.lags, lags) || lags) {
        history_.set_pose_tick(index,
                               lags ? std::optional(entry.changed_at - entry.lag) : std::nullopt);
    }

    if (!std::isfinite(grid_radius_)) return;
    const double slack = grid_radius_ * filing_distance;
    if (is_revised || (marks & teleported) != 0 || entry.asleep != was_asleep ||
        length_squared(entry.position - grid_.position(index)) > slack * slack) {
        file(index);
    }
}

void Ledger::file(std::uint32_t index) {
    const Entry& entry = entries_[index];
    // A large body is near many cells.
    grid_.place({entry.position, index},
                entry.always_relevant || entry.shape->reach > grid_radius_ * large_reach);
}

void Ledger::fit_grid(double least_radius) {
    // It is made again only for a large change, so a radius that shrinks steadily costs little.
    constexpr double margin = 0.8, most_spare = 4;
    constexpr double least_cell = 4;  // m
    if (least_radius >= grid_radius_ && least_radius <= most_spare * grid_radius_) return;
    grid_radius_ = least_radius * (least_radius == radius() ? 1 : margin);
    grid_ = Grid(std::max(grid_radius_ * leave_distance, least_cell));
    grid_is_new_ = true;
    for (std::uint32_t index = 0; index < size() && std::isfinite(grid_radius_); ++index) {
        if (entries_[index].generation != 0) file(index);
    }
}

void Ledger::describe(Entry& entry, BodyId id) {
    const BodyDef def = standing(room_.world().body_def(id).value());
    statuses_.describe(room_, id);
    entry.shape = shapes_.find(def.shape);
    entry.is_dynamic = def.type == BodyType::dynamic;
    entry.is_movable = def.type != BodyType::static_ &&
                       (def.is_zone() || (!def.sensor && !room::ride_of(room_, id)));
}

void Ledger::note_audience(Entry& entry, BodyId id) const {
    const BodyInfo& info = *room_.body(id);
    const std::shared_ptr<const VisibilityRules> rules = room_.visibility_rules(id);
    const auto is_always = [](const auto& rule) { return rule.second == Visibility::always; };
    entry.owner = info.owner;
    entry.has_visibility_rules = rules != nullptr;
    entry.always_relevant =
        info.always_relevant || (rules && std::ranges::any_of(rules->rules, is_always));
}

void Ledger::record(std::uint32_t index, const BodyState& state) {
    Entry& entry = entries_[index];
    const snapshot::Sample sample{tick_,
                                  wire::quantise({state.position, state.rotation}, precision_),
                                  state.asleep, entry.teleports};
    const snapshot::Sample* last = history_.newest(index);
    if (last && last->pose == sample.pose && last->asleep == sample.asleep &&
        last->teleports == sample.teleports) {
        return;
    }
    history_.record(index, sample);
    entry.changed_at = tick_;
    // Clients may have been sent this body for any tick up to the last round's.
    entry.lag = static_cast<std::uint8_t>(std::min<std::int32_t>(
        state.ticks_behind, std::max(ticks_after(tick_, previous_tick_) - 1, 0)));
    snapshot::BodyMask& changed = changed_[index / snapshot::page_size];
    if (changed == 0) changed_pages_.push_back(index / snapshot::page_size);
    changed |= snapshot::bit_of(index);
}

void Ledger::on_join(const Player& player) {
    notices_.push_back({{room_.tick(), arrival_of(player)}});
}

void Ledger::on_leave(const Player& player) {
    notices_.push_back({{room_.tick(), PlayerLeft{player.id}}});
}

void Ledger::on_visibility_changed(BodyId body) {
    mark(body, reassigned);
    // A rider's spawn names its vehicle only to those who may see that.
    for (const BodyId rider : room::riders_of(room_, body)) mark(rider, redefined);
}

void Ledger::on_message_to(PlayerId recipient, const CustomMessage& message) {
    announce(message,
             recipient == no_player ? std::nullopt : std::optional(std::vector{recipient}));
}

void Ledger::announce(const Happening& what,
                      const std::optional<std::vector<PlayerId>>& recipients) {
    if (recipients && recipients->empty()) return;
    Notice& notice = notices_.emplace_back(Notice{{room_.tick(), what}, recipients});
    for_each_member<BodyId>(what, [&](BodyId body) {
        if (auto rules = room_.visibility_rules(body))
            notice.visibility.emplace_back(body, std::move(rules));
    });
}

void Ledger::after_step() {
    const World& world = room_.world();
    for (const BodyId body : world.changed_bodies()) mark(body, moved);
    for (const ContactEvent& event : world.events().contacts) announce(event);
    for (const SensorEvent& event : world.events().sensors) announce(event);
    for (const JointBreakEvent& event : world.events().joint_breaks) announce(event);
}

void Ledger::on_effect(const Effect& effect) {
    visit_cases(
        effect, [&](const effect::BodyAdded& e) { mark(e.body, moved); },
        [&](const effect::BodyRemoved& e) { mark(e.body, moved); },
        [&](const effect::BodyRedefined& e) { mark(e.body, redefined); },
        [&](const effect::ControllerChanged& e) { mark(e.body, redefined); },
        [&](const effect::Announced& e) { announce(e.what, e.recipients); },
        [&](const OwnerChanged& e) {
            room_.visibility_rules(e.body) ? on_visibility_changed(e.body)
                                           : mark(e.body, reassigned);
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
