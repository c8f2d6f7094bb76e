// A sleeping island is stored as nothing more than its contacts, which stay as they were. Waking
// floods along them.
#include <algorithm>

#include "physics/world/graph.hpp"

namespace fulcrum::physics {
namespace {

void rouse(State& state, Index body) {
    Pace& pace = state.paces[body];
    pace.still_time = 0;
    pace.wanted_tier = Tier::near;
    if (pace.awake) return;
    pace.awake = true;
    state.awake.push_back(body);
    state.awake_untidy = true;
    ++state.roster_version;
    state.coming_events.sleeps.push_back({state.id_of(body), false});
    touch(state, body);
}

void rouse_neighbours(State& state, Index body) {
    const auto visit = [&](Index other) {
        if (state.is_dynamic(other) && !state.paces[other].awake) rouse(state, other);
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
            state.for_each_contact(pair, [&](Index contact) { link_contact(state, contact); });
        });
    }
}

}  // namespace

void wake(State& state, Index body) {
    if (body == none || state.forms[body].type == BodyType::static_) return;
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
    Pace& pace = state.paces[body];
    pace.awake = false;
    pace.surprise = pace.spin = 0;
    state.motions[body].velocity = state.motions[body].angular_velocity = {};
    state.forecasts[body] = {};
    state.awake_untidy = true;
    ++state.roster_version;
    state.coming_events.sleeps.push_back({state.id_of(body), true});
    state.for_each_pair(body, [&](Index index) {
        const Pair& pair = state.pairs[index];
        if (!state.paces[pair.other(body)].awake) deactivate_pair(state, index);
        if (pair.bodies[0] != body) return;
        state.for_each_contact(index, [&](Index contact) { unlink_contact(state, contact); });
    });
}

void tidy_awake(State& state) {
    if (!state.awake_untidy) return;
    state.awake_untidy = false;
    std::vector<Index>& awake = state.awake;
    std::erase_if(awake, [&](Index body) { return !state.paces[body].awake; });
    if (!std::is_sorted(awake.begin(), awake.end())) std::sort(awake.begin(), awake.end());
    awake.erase(std::unique(awake.begin(), awake.end()), awake.end());
}

}  // namespace fulcrum::physics
