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

}  // namespace fulcrum::physics
