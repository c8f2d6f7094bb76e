#include <fulcrum/physics/validation.hpp>

#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

World::World() : impl_(std::make_unique<Impl>()) {}

Result<World> World::create(const WorldDef& def) {
    if (const Status status = check(def); !status) return status.error();
    World world;
    world.impl_->state.def = def;
    world.impl_->state.steps = StepTiming(def.tick_rate);
    return world;
}

World::World(const World& other) : World() {
    impl_->state = other.impl_->state;
}

World& World::operator=(const World& other) {
    if (this == &other) return *this;
    if (!impl_) impl_ = std::make_unique<Impl>();
    // Assigning reuses this world's memory, so rolling back allocates nothing.
    impl_->state = other.impl_->state;
    impl_->scratch.plan.membership_version = Plan::outdated;
    return *this;
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::step(const StepOptions& options) {
    take_step(impl_->state, impl_->scratch, options);
}

std::uint64_t World::tick() const {
    return impl_->state.tick;
}

const Events& World::events() const {
    return impl_->state.events;
}

std::span<const BodyId> World::changed_bodies() const {
    return impl_->state.changed;
}

WorldStats World::stats() const {
    const State& state = impl_->state;
    WorldStats stats = state.last_step;
    stats.bodies = size_of(state.bodies) - size_of(state.free_bodies);
    stats.joints = size_of(state.joints) - size_of(state.free_joints);
    stats.pairs = size_of(state.pairs) - size_of(state.free_pairs);
    stats.contacts = size_of(state.contacts) - size_of(state.free_contacts);
    stats.awake_bodies = size_of(state.awake);
    if (state.awake_untidy) {
        stats.awake_bodies = static_cast<Index>(
            std::count_if(state.activities.begin(), state.activities.end(),
                          [](const Activity& activity) { return activity.awake; }));
    }
    return stats;
}

const WorldDef& World::def() const {
    return impl_->state.def;
}

Status World::set_gravity(Vec3 gravity) {
    State& state = impl_->state;
    WorldDef def = state.def;
    def.gravity = gravity;
    if (Status status = check(def); !status || gravity == state.def.gravity) return status;
    state.def = def;
    for (Index body = 0; body < state.bodies.size(); ++body) {
        if (state.is_dynamic(body)) physics::wake(state, body);
    }
    return {};
}

void World::set_contact_events(bool for_all_bodies) {
    impl_->state.def.contact_events = for_all_bodies;
}

}  // namespace fulcrum
