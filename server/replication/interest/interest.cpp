#include "replication/interest/interest.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/room/assemblies.hpp>

#include "replication/limits.hpp"

namespace fulcrum::replication {

using snapshot::bit_of;
using snapshot::page_size;

Interest::Interest(const Ledger& ledger, PlayerId player) : ledger_(ledger), player_(player) {}

void Interest::update(const Player& seat, const DVec3& focus, double radius,
                      const std::optional<DVec3>& surrounded) {
    focus_ = focus;
    departures_.clear();
    arrivals_.clear();
    pages_.resize(ledger_.page_count());
    seat_ = &seat;

    const bool changed_team = seat_->team != team_;
    const bool has_strayed = follow_surrounded(std::isfinite(radius) ? surrounded : std::nullopt);
    const bool rescans = changed_team || has_strayed || needs_rescan(radius);
    if (rescans) {
        anchor_ = focus;
        radius_ = radius;
        scanned_at_ = ledger_.tick();
    }
    for (const std::uint32_t index : ledger_.revised()) revise(index);
    if (changed_team) review_visibility();
    if (rescans) {
        rescan();
    } else if (std::isfinite(radius_)) {
        const Grid& grid = ledger_.grid();
        for (const Grid::Member& body : grid.everywhere().changed) consider(body.index);
        grid.visit_near(*anchor_, radius_ * leave_distance,
                        [&](const Grid::Cell& cell) { screen(cell.changed); });
    }
    if (second_anchor_) {
        ledger_.grid().visit_near(*second_anchor_, radius_ * second_share() * leave_distance,
                                  [&](const Grid::Cell& cell) {
                                      if (rescans) {
                                          for (const Grid::Member& body : cell.bodies)
                                              consider(body.index);
                                      } else {
                                          for (const Grid::Member& body : cell.changed)
                                              consider(body.index);
                                      }
                                  });
    }
    std::ranges::sort(departures_, {}, &Departure::body);
}

void Interest::prefetch() const {
    constexpr std::size_t most_pages = 64;
    fulcrum::prefetch(std::span(pages_).first(std::min(pages_.size(), most_pages)));
}

bool Interest::needs_rescan(double radius) const {
    if (!anchor_ || radius != radius_) return true;
    if (!std::isfinite(radius_)) return false;
    const auto waited = static_cast<float>(ledger_.tick() - scanned_at_);
    return ledger_.grid_is_new() || length(focus_ - *anchor_) > radius_ * rescan_distance ||
           (focus_ != *anchor_ && waited >= rescan_time * ledger_.tick_rate());
}

bool Interest::follow_surrounded(const std::optional<DVec3>& surrounded) {
    constexpr double slack = 0.1;  // Of its radius.
    const bool holds_still = surrounded && second_anchor_ ? length(*surrounded - *second_anchor_) <
                                                                slack * radius_ * second_share()
                                                          : !surrounded && !second_anchor_;
    if (!holds_still) second_anchor_ = surrounded;
    return !holds_still;
}

/// Of the radius.
double Interest::second_share() const {
    return std::min(surroundings_radius / radius_, 1.0);
}

void Interest::rescan() {
    if (!std::isfinite(radius_)) {
        for (std::uint32_t index = 0; index < ledger_.size(); ++index) consider(index);
        return;
    }
    const Grid& grid = ledger_.grid();
    const double leave = radius_ * leave_distance;
    for (std::uint32_t page = 0; page < pages_.size(); ++page) {
        snapshot::for_each_body(page, pages_[page].wanted, [&](std::uint32_t index) {
            if (length_squared(grid.position(index) - *anchor_) > leave * leave) consider(index);
        });
    }
    grid.visit_near(*anchor_, radius_, [&](const Grid::Cell& cell) { screen(cell.bodies); });
    for (const Grid::Member& body : grid.everywhere().bodies) consider(body.index);
    for (const BodyId own : seat_->bodies) consider(own.index);
}

void Interest::review_visibility() {
    team_ = seat_->team;
    for (std::uint32_t page = 0; page < pages_.size(); ++page) {
        snapshot::for_each_body(page, pages_[page].wanted, [&](std::uint32_t index) {
            consider(index);
            const Ride* ride = room::ride_of(ledger_.room(), {index, ledger_[index].generation});
            if (ride && wants(index) && ledger_[ride->vehicle.index].has_visibility_rules) {
                queue_spawn(index);
            }
        });
    }
}

void Interest::revise(std::uint32_t index) {
    const Entry& entry = ledger_[index];
    if (wants(index) && entry.replaced != 0) drop({index, entry.replaced}, true);
    consider(index);
    if (wants(index) && entry.redescribed) queue_spawn(index);
}

void Interest::screen(std::span<const Grid::Member> bodies) {
    const DVec3 centre = *anchor_;
    const double enter = radius_ * radius_, leave = enter * leave_distance * leave_distance;
    for (const Grid::Member& body : bodies) {
        const double distance = length_squared(body.position - centre);
        // Without a branch, since only their conjunction is predictable.
        const auto wanted = static_cast<unsigned>(wants(body.index));
        const auto enters = static_cast<unsigned>(distance <= enter) & ~wanted;
        const auto leaves = static_cast<unsigned>(distance > leave) & wanted;
        if ((enters | leaves) != 0) consider(body.index);
    }
}

void Interest::consider(std::uint32_t index) {
    if (wants(index)) {
        if (is_relevant(index, radius_ * leave_distance)) return;
        drop({index, ledger_[index].generation}, false);
    } else if (is_relevant(index, radius_)) {
        pages_[index / page_size].wanted |= bit_of(index);
        ++size_;
        queue_spawn(index);
    }
}

bool Interest::is_relevant(std::uint32_t index, double distance) const {
    const Entry& entry = ledger_[index];
    if (entry.generation == 0) return false;
    if (entry.has_visibility_rules) {
        const Visibility visibility = ledger_.room().visibility({index, entry.generation}, *seat_);
        if (visibility != Visibility::nearby) return visibility == Visibility::always;
    } else if (entry.owner == player_ || entry.always_relevant) {
        return true;
    }
    if (!std::isfinite(distance)) return true;
    const double reach = entry.shape->reach;
    const double limit = distance + (reach > radius_ * large_reach ? reach : 0);
    const DVec3& position = ledger_.grid().position(index);
    if (length_squared(position - *anchor_) <= limit * limit) return true;
    return second_anchor_ &&
           length(position - *second_anchor_) <= distance * second_share() + (limit - distance);
}

void Interest::drop(BodyId body, bool destroyed) {
    Page& page = pages_[body.index / page_size];
    const snapshot::BodyMask others = ~bit_of(body.index);
    if ((page.held & ~others) != 0) departures_.push_back({body, destroyed});
    page = {page.wanted & others, page.held & others, page.queued & others};
    --size_;
}

void Interest::queue_spawn(std::uint32_t index) {
    Page& page = pages_[index / page_size];
    if ((page.queued & bit_of(index)) != 0) return;
    page.queued |= bit_of(index);
    const Entry& entry = ledger_[index];
    const double gap = std::max(length(entry.position - focus_) - entry.shape->reach, 0.0);
    float nearness = -static_cast<float>(gap);
    if (entry.owner == player_) {
        // In the player's order, which is how the client tells the first.
        const std::vector<BodyId>& own = seat_->bodies;
        const BodyId id{index, entry.generation};
        nearness = static_cast<float>(own.end() - std::ranges::find(own, id));
    }
    // Bodies that came and went while a slow link was busy must not pile up.
    if (queue_.size() > 2 * size_ + page_size) {
        std::erase_if(queue_, [&](const QueuedSpawn& spawn) {
            snapshot::BodyMask& queued = pages_[spawn.index / page_size].queued;
            return spawn.index == index || (std::exchange(queued, queued & ~bit_of(spawn.index)) &
                                            bit_of(spawn.index)) == 0;
        });
        for (const QueuedSpawn& spawn : queue_) {
            pages_[spawn.index / page_size].queued |= bit_of(spawn.index);
        }
        std::ranges::make_heap(queue_);
    }
    queue_.push_back({nearness, index});
    std::ranges::push_heap(queue_);
}

std::optional<std::uint32_t> Interest::next_arrival() {
    while (!queue_.empty()) {
        std::ranges::pop_heap(queue_);
        const std::uint32_t index = queue_.back().index;
        queue_.pop_back();
        Page& page = pages_[index / page_size];
        if ((page.queued & bit_of(index)) == 0) continue;
        page.queued &= ~bit_of(index);
        page.held |= bit_of(index);
        arrivals_.push_back(index);
        return index;
    }
    if (queue_.capacity() > page_size) queue_.shrink_to_fit();
    return std::nullopt;
}

Interest::Concern Interest::concern(const Notice& notice) const {
    if (!notice.is_for(player_)) return Concern::none;
    const Happening& what = notice.event.what;
    bool knows = true;
    for_each_member<BodyId>(what, [&](BodyId body) {
        knows = knows && (body == BodyId{} || holds(body) ||
                          std::ranges::binary_search(departures_, body, {}, &Departure::body));
    });
    if (!knows) return Concern::none;

    for (const auto& [body, rules] : notice.visibility) {
        if (rules->for_player(*seat_) != Visibility::hidden) continue;
        const bool is_held = holds(body);
        if (is_held && ledger_[body.index].owner == player_) continue;
        const bool describes = std::holds_alternative<PropertyChanged>(what) ||
                               std::holds_alternative<OwnerChanged>(what);
        return is_held && describes ? Concern::outcome : Concern::none;
    }
    return Concern::whole;
}

}  // namespace fulcrum::replication
