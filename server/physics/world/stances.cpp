#include <algorithm>

#include <fulcrum/physics/validation.hpp>

#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

void World::exert(BodyId id, const Effort& effort) {
    State& state = impl_->state;
    if (!state.contains(id) || !state.is_dynamic(id.index)) return;
    Activity& activity = state.activities[id.index];
    if (activity.awake) {
        const float still_time = activity.still_time;
        (void)add_force(id, effort.impulse, ForceMode::impulse);
        (void)add_torque(id, effort.angular_impulse, ForceMode::impulse);
        activity.still_time = still_time;
    }
    if ((effort.force == Vec3{} && effort.torque == Vec3{}) ||
        !check_vector("force", widen(effort.force), max_force) ||
        !check_vector("torque", widen(effort.torque), max_force)) {
        return;
    }
    // The force is for one tick, and a slower tier would apply it for several.
    if (activity.awake) activity.wanted_tier = Tier::near;
    state.pushes.push_back({id, effort.force, effort.torque, true});
}

void World::take_stance(Stance stance) {
    impl_->state.coming_stances.push_back(stance);
}

std::span<const Stance> World::stances() const {
    return impl_->state.stances;
}

}  // namespace fulcrum
