#include "replication/interest/interest.hpp"

#include <algorithm>

#include "replication/limits.hpp"

namespace fulcrum::replication {

using snapshot::ticks_after;

Interest::Interest(const Ledger& ledger, PlayerId player)
    : ledger_(ledger), player_(player), radius_(ledger.radius()) {}

void Interest::update(const DVec3& focus) {
    focus_ = focus;
    departures_.clear();

    bool rescan = !anchor_;
    if (anchor_ && std::isfinite(radius_) && focus != *anchor_) {
        const auto waited = static_cast<float>(ledger_.tick() - scanned_at_);
        rescan = length(focus - *anchor_) > radius_ * rescan_distance ||
                 waited >= rescan_time * ledger_.tick_rate();
    }
    if (rescan) {
        anchor_ = focus;
        scanned_at_ = ledger_.tick();
        for (Slot slot = 0; slot < bodies_.slots(); ++slot) {
            if (bodies_[slot].generation != 0) consider(bodies_[slot].index);
        }
    }
    const double known_within = radius_ * leave_distance * 1.001;  // With room for rounding.
    ledger_.grid().visit_near(*anchor_, [&](const Grid::Cell& cell) {
        for (const std::uint32_t index : rescan ? cell.bodies : cell.changed) {
            // A full scan has dealt with the known ones, and needs only those that can enter.
            // Otherwise, most of these cells' bodies were too far off to be known, and still are;
            // their distance shows that for less than a look into this client's memory costs.
            const Entry& entry = ledger_[index];
            if (within(entry, *anchor_, rescan ? radius_ : known_within + entry.moved)) {
                consider(index);
            }
        }
    });
    std::sort(departures_.begin(), departures_.end(),
              [](const Departure& a, const Departure& b) { return a.body < b.body; });
}

bool Interest::within(const Entry& entry, const DVec3& centre, double distance) const {
    const double limit = distance + entry.reach;
    return length_squared(entry.position - centre) <= limit * limit || entry.owner == player_;
}

void Interest::consider(std::uint32_t index) {
    const Entry& entry = ledger_[index];
    if (const Slot slot = bodies_.find(index); slot != KnownBodies::none) {
        Known& known = bodies_[slot];
        const bool destroyed = known.generation != entry.generation;
        if (!destroyed && within(entry, *anchor_, radius_ * leave_distance)) {
            if (entry.redescribed) queue_spawn(slot, entry);
            // A full scan also comes by bodies whose last change may be too old to compare.
            const bool changed = entry.touched_at == ledger_.tick();
            if (changed && known.spawned && !known.listed &&
                ticks_after(entry.changed_at, known.current_at) > 0) {
                known.listed = true;
                changed_.push_back(slot);
            }
            return;
        }
        if (known.spawned) departures_.push_back({{index, known.generation}, destroyed});
        bodies_.erase(slot);
    }
    if (entry.generation != 0 && within(entry, focus_, radius_)) {
        queue_spawn(bodies_.insert(index, entry.generation), entry);
    }
}

void Interest::queue_spawn(Slot slot, const Entry& entry) {
    if (bodies_[slot].awaits_spawn) return;
    bodies_[slot].awaits_spawn = true;
    const double gap = std::max(length(entry.position - focus_) - entry.shape->reach, 0.0);
    float nearness = -static_cast<float>(gap);
    if (entry.owner == player_) {
        // In the player's order, which is how the client tells the first.
        const std::vector<BodyId>& own = ledger_.room().player(player_)->bodies;
        const BodyId id{bodies_[slot].index, entry.generation};
        nearness = static_cast<float>(own.end() - std::ranges::find(own, id));
    }
    arrivals_.push_back({nearness, slot});
    std::push_heap(arrivals_.begin(), arrivals_.end());
}

std::optional<std::uint32_t> Interest::next_arrival() {
    while (!arrivals_.empty()) {
        std::pop_heap(arrivals_.begin(), arrivals_.end());
        Known& known = bodies_[arrivals_.back().slot];
        arrivals_.pop_back();
        if (!known.awaits_spawn) continue;
        known.awaits_spawn = false;
        known.spawned = true;
        known.current_at = known.sent_at = ledger_.tick();
        return known.index;
    }
    arrivals_.shrink_to_fit();
    return std::nullopt;
}

bool Interest::holds(BodyId body) const {
    const Slot slot = bodies_.find(body.index);
    return slot != KnownBodies::none && bodies_[slot].generation == body.generation &&
           bodies_[slot].spawned;
}

bool Interest::knows(BodyId body) const {
    if (holds(body)) return true;
    const auto place =
        std::partition_point(departures_.begin(), departures_.end(),
                             [&](const Departure& departure) { return departure.body < body; });
    return place != departures_.end() && place->body == body;
}

}  // namespace fulcrum::replication
