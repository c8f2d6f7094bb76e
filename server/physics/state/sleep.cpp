// A sleeping island is stored as nothing more than its contacts, which stay as they were. Waking
// floods along them.
#include <algorithm>

#include "physics/state/graph.hpp"

namespace fulcrum::physics {
namespace {

void rouse(State& state, Index body) {
    Activity& activity = state.activities[body];
    activity.still_time = 0;
    activity.wanted_tier = Tier::near;
    if (activity.awake) return;
    activity.awake = true;
    state.awake.push_back(body);
    state.awake_untidy = true;
    ++state.membership_version;
    state.coming_events.sleeps.push_back({state.id_of(body), false});
    touch(state, body);
}

void rouse_neighbours(State& state, Index body) {
    const auto visit = [&](Index other) {
        if (state.is_dynamic(other) && !state.activities[other].awake) rouse(state, other);
    };
    state.for_each_pair(body, [&](Index pair) {
        if (state.pairs[pair].first_contact != none) visit(state.pairs[pair].other(body));
    });
    state.for_each_joint(body, [&](Index joint) { visit(state.joints[joint].other(body)); });
}

/// The end of the awake list serves as the flood's queue.
void spread_from(State& state, std::size_t first) {
    for (std::size_t next = first; next < state.awake.size(); ++next) {
        const Index body = state.awake[next];
        rouse_neighbours(state, body);
        state.for_each_pair(body, [&](Index pair) {
            activate_pair(state, pair);
            if (state.pairs[pair].bodies[0] != body) return;
            state.for_each_contact(pair, [&](Index contact) { wake_contact(state, contact); });
        });
    }
}

}  // namespace

void wake(State& state, Index body) {
    if (body == none || state.collidables[body].type == BodyType::static_) return;
    const std::size_t first = state.awake.size();
    rouse(state, body);
    spread_from(state, first);
}

void wake_neighbours(State& state, Index body) {
    const std::size_t first = state.awake.size();
    rouse_neighbours(state, body);
    spread_from(state, first);
}

void put_to_sleep(State& state, Index body) {
    Activity& activity = state.activities[body];
    activity.awake = false;
    activity.surprise = activity.spin = 0;
    state.motions[body].velocity = state.motions[body].angular_velocity = {};
    state.forecasts[body] = {};
    state.awake_untidy = true;
    ++state.membership_version;
    state.coming_events.sleeps.push_back({state.id_of(body), true});
    state.for_each_pair(body, [&](Index index) {
        const Pair& pair = state.pairs[index];
        if (!state.activities[pair.other(body)].awake) deactivate_pair(state, index);
        if (pair.bodies[0] != body) return;
        state.for_each_contact(index, [&](Index contact) { sleep_contact(state, contact); });
    });
}

void tidy_awake(State& state) {
    if (!state.awake_untidy) return;
    state.awake_untidy = false;
    std::vector<Index>& awake = state.awake;
    std::erase_if(awake, [&](Index body) { return !state.activities[body].awake; });
    if (!std::is_sorted(awake.begin(), awake.end())) std::sort(awake.begin(), awake.end());
    awake.erase(std::unique(awake.begin(), awake.end()), awake.end());
}

void renew_stances(State& state) {
    std::vector<Stance>& coming = state.coming_stances;
    std::ranges::sort(coming);
    coming.erase(std::unique(coming.begin(), coming.end()), coming.end());
    for (const Stance& old : state.stances) {
        if (std::ranges::binary_search(coming, old)) continue;
        // One that rests on two bodies may name either, and that is no cause to wake.
        const bool stands = state.contains(old.rider) &&
                            !state.activities[old.rider.index].touched &&
                            std::ranges::binary_search(coming, old.rider, {}, &Stance::rider);
        for (const BodyId id : {old.rider, old.ground}) {
            if (stands || !state.contains(id) || !state.is_dynamic(id.index)) continue;
            if (!state.activities[id.index].awake) wake(state, id.index);
        }
    }
    state.stances.swap(coming);
    coming.clear();
}

}  // namespace fulcrum::physics
