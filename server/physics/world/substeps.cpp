#include "physics/world/substeps.hpp"

#include <utility>

#include "physics/world/impl.hpp"

namespace fulcrum::physics {

std::uint8_t last_substeps(const World& world, BodyId id) {
    const State& state = Access::state(world);
    const Plan& plan = Access::scratch(world).plan;
    if (!state.contains(id) || !state.paces[id.index].awake || id.index >= plan.island_of.size()) {
        return 0;
    }
    const Index island = plan.island_of[id.index];
    if (island >= plan.islands.size()) return 0;
    return plan.islands[island].substeps | (state.paces[id.index].direct ? solved_directly : 0);
}

bool set_min_substeps(World& world, BodyId id, std::uint8_t count) {
    State& state = Access::state(world);
    return state.contains(id) && std::exchange(state.paces[id.index].min_substeps, count) != count;
}

}  // namespace fulcrum::physics
