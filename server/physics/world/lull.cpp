#include "physics/world/lull.hpp"

#include "physics/world/impl.hpp"

namespace fulcrum::physics {

void lull(World& world, BodyId id) {
    State& state = Access::state(world);
    if (!state.contains(id)) return;
    std::vector<Index> island;
    const auto take = [&](Index body) {
        if (!state.paces[body].awake) return;
        put_to_sleep(state, body);
        touch(state, body);
        if (state.is_dynamic(body)) island.push_back(body);
    };
    const auto spread_to = [&](Index body) {
        if (state.is_dynamic(body)) take(body);
    };
    take(id.index);
    while (!island.empty()) {
        const Index body = island.back();
        island.pop_back();
        state.for_each_pair(body, [&](Index pair) {
            if (state.pairs[pair].first_contact != none) spread_to(state.pairs[pair].other(body));
        });
        state.for_each_joint(body,
                             [&](Index joint) { spread_to(state.joints[joint].other(body)); });
    }
}

bool may_lull_alone(const World& world, BodyId id) {
    const State& state = Access::state(world);
    if (!state.contains(id)) return false;
    const Index body = id.index;
    const Pace& pace = state.paces[body];
    bool alone = pace.can_sleep && !pace.driven && !pace.touched;
    state.for_each_joint(body, [&](Index /*joint*/) { alone = false; });
    state.for_each_pair(body, [&](Index index) {
        const Pair& pair = state.pairs[index];
        if (pair.first_contact == none) return;
        alone = alone && state.forms[pair.other(body)].type == BodyType::static_;
    });
    return alone;
}

}  // namespace fulcrum::physics
