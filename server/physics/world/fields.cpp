// Questions about gravity and fluids.
#include <fulcrum/physics/validation.hpp>

#include "physics/state/field_search.hpp"
#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

DVec3 up_against(Vec3 gravity) {
    return gravity == Vec3{} ? DVec3{0, 1, 0} : normalize(-widen(gravity));
}

}  // namespace

Vec3 World::gravity_at(const DVec3& point, Filter filter) const {
    const State& state = impl_->state;
    if (state.force_fields.empty() || !check_vector("point", point, max_coordinate))
        return state.def.gravity;
    return field_gravity(state, point, filter).value_or(state.def.gravity);
}

Vec3 World::gravity_on(BodyId id) const {
    const State& state = impl_->state;
    if (!state.contains(id)) return {};
    return gravity_round(state, id.index) * state.bodies[id.index].gravity_scale;
}

std::optional<FluidSample> World::fluid_at(const DVec3& point, Filter filter) const {
    const State& state = impl_->state;
    if (state.force_fields.empty() || !check_vector("point", point, max_coordinate))
        return std::nullopt;
    return ImmersionFinder().sample(state, point, filter, up_against(gravity_at(point, filter)));
}

std::optional<FluidSample> World::fluid_on(BodyId id) const {
    const State& state = impl_->state;
    if (state.force_fields.empty() || !state.contains(id)) return std::nullopt;
    const Collidable& collidable = state.collidables[id.index];
    if (!is_solid(collidable.shape)) return std::nullopt;
    const Vec3 gravity = gravity_round(state, id.index);
    const DVec3 up = up_against(gravity);
    ImmersionFinder finder;
    double volume = 0, mass = 0;
    for (const Immersion& part : finder.find(state, id.index, 0, up)) {
        if (part.liquid) volume += part.volume, mass += part.mass;
    }
    if (volume == 0) return std::nullopt;
    const DVec3 wet = finder.wettest_point();
    std::optional<FluidSample> found = finder.sample(state, state.motions[id.index].position + wet,
                                                     collidable.reach, up, id.index);
    if (!found) return found;
    found->depth += static_cast<float>(dot(wet, up));
    found->submerged =
        std::min(static_cast<float>(volume) / shape_mass(collidable.shape).volume, 1.0f);
    found->buoyancy = gravity * (-static_cast<float>(mass) * state.bodies[id.index].gravity_scale);
    return found;
}

void World::ignore_liquids(BodyId id) {
    ForceFields& fields = impl_->state.force_fields;
    if (fields.empty() || !contains(id)) return;
    fields.dry.insert(std::ranges::upper_bound(fields.dry, id.index), id.index);
}

void World::zones_near(BodyId id, float time, std::vector<BodyId>& out) const {
    const State& state = impl_->state;
    if (state.force_fields.empty() || !state.contains(id)) return;
    for_each_field_near(state, box_of_reach(state, id.index, time), time, id.index,
                        [&](const ForceField& field) { out.push_back(state.id_of(field.body)); });
}

}  // namespace fulcrum
