#include "physics/world/stances.hpp"

#include <algorithm>

#include "physics/world/impl.hpp"
#include "physics/world/validation.hpp"

namespace fulcrum::physics {

void exert(World& world, BodyId id, const Effort& effort) {
    State& state = Access::state(world);
    if (!state.contains(id) || !state.is_dynamic(id.index)) return;
    Pace& pace = state.paces[id.index];
    if (pace.awake) {
        const float still_time = pace.still_time;
        (void)world.add_force(id, effort.impulse, ForceMode::impulse);
        (void)world.add_torque(id, effort.angular_impulse, ForceMode::impulse);
        pace.still_time = still_time;
    }
    if ((effort.force == Vec3{} && effort.torque == Vec3{}) ||
        !check_vector("force", widen(effort.force), max_force) ||
        !check_vector("torque", widen(effort.torque), max_force)) {
        return;
    }
    // The force is for one tick, and a slower tier would apply it for several.
    if (pace.awake) pace.wanted_tier = Tier::near;
    state.pushes.push_back({id, effort.force, effort.torque, true});
}

void take_stance(World& world, Stance stance) {
    Access::state(world).coming_stances.push_back(stance);
}

std::span<const Stance> stances(const World& world) {
    return Access::state(world).stances;
}

void renew_stances(State& state) {
    std::vector<Stance>& coming = state.coming_stances;
    std::ranges::sort(coming);
    coming.erase(std::unique(coming.begin(), coming.end()), coming.end());
    for (const Stance& old : state.stances) {
        if (std::ranges::binary_search(coming, old)) continue;
        // One that rests on two bodies may name either, and that is no cause to wake.
        const bool stands = state.contains(old.rider) && !state.paces[old.rider.index].touched &&
                            std::ranges::binary_search(coming, old.rider, {}, &Stance::rider);
        for (const BodyId id : {old.rider, old.ground}) {
            if (stands || !state.contains(id) || !state.is_dynamic(id.index)) continue;
            if (!state.paces[id.index].awake) wake(state, id.index);
        }
    }
    state.stances.swap(coming);
    coming.clear();
}

}  // namespace fulcrum::physics
