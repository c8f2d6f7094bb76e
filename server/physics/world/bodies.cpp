// Making, changing and removing bodies.
#include <utility>

#include <fulcrum/physics/validation.hpp>

#include "physics/state/body_setup.hpp"
#include "physics/state/field_search.hpp"
#include "physics/state/joint_setup.hpp"
#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

/// Keeps the lists and counts that let a step skip features which no body uses.
void enrol(State& state, Index body, bool joining) {
    const auto count = [&](Index& total, bool has) { total += has ? (joining ? 1 : none) : 0; };
    count(state.reporting_bodies, state.bodies[body].contact_events);
    count(state.ccd_bodies, state.collidables[body].ccd);
    count(state.tiered_bodies, state.activities[body].tiering == Tiering::on);
    count(state.surface_bodies, has_triangles(state.collidables[body].shape));
    count(state.surface_effect_bodies, state.collidables[body].surface_effects);
    if (!state.bodies[body].important) return;
    joining ? state.important.push_back(body) : void(std::erase(state.important, body));
}

bool is_moving(const Motion& motion) {
    return motion.velocity != Vec3{} || motion.angular_velocity != Vec3{};
}

bool starts_awake(const State& state, Index body, const BodyDef& def) {
    if (def.type != BodyType::dynamic) return is_moving(state.motions[body]);
    return !def.asleep || !def.can_sleep || state.activities[body].driven ||
           is_moving(state.motions[body]);
}

void note_placed(State& state, Index body) {
    state.activities[body].placed = true;
    touch(state, body);
    forget_forecast(state, body);
}

void enter_world(State& state, Index body, bool awake) {
    state.tree_of(body).insert(body, bounds::empty);
    state.activities[body].awake = awake;
    if (awake) {
        state.awake.push_back(body);
        state.awake_untidy = true;
        ++state.membership_version;
    }
    note_placed(state, body);
}

void leave_world(State& state, Index body) {
    wake_neighbours(state, body);
    state.for_each_pair(body, [&](Index pair) { destroy_pair(state, pair); });
    state.tree_of(body).remove(body);
    state.proxies[body].box = state.proxies[body].paired = bounds::empty;
    state.activities[body].awake = false;
    state.awake_untidy = true;
    ++state.membership_version;
}

/// Whether the body's pairs can stay as they are.
bool meets_the_same(const Collidable& collidable, const BodyDef& def) {
    const Filter reach = combined_filter(def.shape, def.filter);
    return collidable.type == def.type && collidable.sensor == def.sensor &&
           collidable.reach == reach && is_solid(collidable.shape) == is_solid(def.shape);
}

/// A sensor, and a visitor that is in it.
using Visit = std::array<Index, 2>;

/// Takes the visits off the body's pairs, which can then go with no exit.
std::vector<Visit> suspend_visits(State& state, Index body) {
    std::vector<Visit> visits;
    state.for_each_pair(body, [&](Index index) {
        Pair& pair = state.pairs[index];
        if (pair.sensor && std::exchange(pair.reported, false)) visits.push_back(pair.bodies);
    });
    return visits;
}

/// The next step finds out whether those that may go on still overlap.
void resume_visits(State& state, const std::vector<Visit>& visits) {
    for (const auto& [sensor, visitor] : visits) {
        if (can_hold_visitor(state, sensor, visitor)) {
            create_pair(state, sensor, visitor);
            state.pairs[find_pair(state, sensor, visitor)].reported = true;
        } else {
            state.coming_events.sensors.push_back(
                {state.id_of(sensor), state.id_of(visitor), false});
        }
    }
}

}  // namespace

Result<BodyId> World::create_body(const BodyDef& def) {
    if (const Status status = check(def); !status) return status.error();
    State& s = impl_->state;
    const Index body = take_body_slot(s);
    if (++s.generations[body] == 0) s.generations[body] = 1;
    s.bodies[body] = {.alive = true};
    s.activities[body] = {.touched = s.activities[body].touched};
    write_body(s, body, def);
    enrol(s, body, true);
    enter_world(s, body, starts_awake(s, body, def));
    add_field(s, body, def);
    return s.id_of(body);
}

Status World::destroy_body(BodyId id) {
    State& state = impl_->state;
    if (!state.contains(id)) return no_such_body();
    state.for_each_joint(id.index, [&](Index joint) { remove_joint(state, joint); });
    remove_field(state, id.index);
    leave_world(state, id.index);
    enrol(state, id.index, false);
    state.bodies[id.index].alive = false;
    state.collidables[id.index] = {};
    state.types[id.index] = BodyType::static_;
    state.free_bodies.push_back(id.index);
    return {};
}

Status World::redefine_body(BodyId id, const BodyDef& def) {
    State& state = impl_->state;
    if (!state.contains(id)) return no_such_body();
    if (Status status = check(def); !status) return status;
    const Index body = id.index;
    const bool in_place = meets_the_same(state.collidables[body], def);
    const bool was_awake = state.activities[body].awake;
    // A pending move goes on, unless the definition gives the body another velocity.
    const bool same_course = def.type == BodyType::kinematic &&
                             def.velocity == state.motions[body].velocity &&
                             def.angular_velocity == state.motions[body].angular_velocity;
    const std::optional<Pose> target = cancel_kinematic_move(state, id);
    enrol(state, body, false);
    remove_field(state, body);
    const std::vector<Visit> visits = in_place ? std::vector<Visit>{} : suspend_visits(state, body);
    in_place ? wake_neighbours(state, body) : leave_world(state, body);
    write_body(state, body, def);
    enrol(state, body, true);
    state.for_each_joint(body, [&](Index joint) { write_joint_rows(state, joint); });
    if (!in_place) enter_world(state, body, was_awake && def.type != BodyType::static_);
    resume_visits(state, visits);
    add_field(state, body, def);
    physics::wake(state, body);
    if (!state.is_dynamic(body)) state.activities[body].ticks_behind = 0;
    note_placed(state, body);
    // One that has been put too far away to get there stays where it is.
    if (target && same_course && !move_kinematic(id, *target)) {
        state.motions[body].velocity = state.motions[body].angular_velocity = {};
    }
    return {};
}

bool World::contains(BodyId id) const {
    return impl_->state.contains(id);
}

std::vector<BodyId> World::bodies() const {
    const State& state = impl_->state;
    std::vector<BodyId> ids;
    for (Index body = 0; body < state.bodies.size(); ++body) {
        if (state.bodies[body].alive) ids.push_back(state.id_of(body));
    }
    return ids;
}

std::optional<BodyState> World::state(BodyId id) const {
    const State& s = impl_->state;
    if (!s.contains(id)) return std::nullopt;
    const Motion& motion = s.motions[id.index];
    const Activity& activity = s.activities[id.index];
    const Pose pose = shape_pose(s, id.index);
    const bool asleep = !activity.awake && s.collidables[id.index].type != BodyType::static_;
    return BodyState{pose.position, pose.rotation, motion.velocity,      motion.angular_velocity,
                     asleep,        activity.tier, activity.ticks_behind};
}

std::optional<BodyDef> World::body_def(BodyId id) const {
    if (!contains(id)) return std::nullopt;
    return read_body(impl_->state, id.index);
}

std::optional<MassProperties> World::mass_properties(BodyId id) const {
    if (!contains(id)) return std::nullopt;
    const Body& body = impl_->state.bodies[id.index];
    const Collidable& collidable = impl_->state.collidables[id.index];
    return MassProperties{body.mass, collidable.centre, {body.moments, collidable.principal}};
}

Status World::set_inertia(BodyId id, const Inertia& inertia) {
    std::optional<BodyDef> def = body_def(id);
    if (!def) return no_such_body();
    def->inertia = inertia;
    return redefine_body(id, *def);
}

Status World::reset_inertia(BodyId id) {
    std::optional<BodyDef> def = body_def(id);
    if (!def) return no_such_body();
    def->inertia.reset();
    return redefine_body(id, *def);
}

Status World::teleport(BodyId id, const Pose& pose) {
    State& state = impl_->state;
    if (!state.contains(id)) return no_such_body();
    if (Status status = check(pose); !status) return status;
    cancel_kinematic_move(state, id);
    wake_neighbours(state, id.index);
    physics::wake(state, id.index);
    note_field_placed(state, id.index);
    const Motion placed = motion_at(state.collidables[id.index], pose);
    state.motions[id.index].position = placed.position;
    state.motions[id.index].rotation = placed.rotation;
    state.activities[id.index].ticks_behind = 0;
    note_placed(state, id.index);
    note_field_placed(state, id.index);
    return {};
}

Status World::move_kinematic(BodyId id, const Pose& target) {
    State& state = impl_->state;
    if (!state.contains(id)) return no_such_body();
    if (state.collidables[id.index].type != BodyType::kinematic)
        return Error{"body", "must be kinematic"};
    if (Status status = check(target); !status) return status;
    Motion& motion = state.motions[id.index];
    const Motion end = motion_at(state.collidables[id.index], target);
    const DVec3 velocity = (end.position - motion.position) * double{state.def.tick_rate};
    if (!check_vector("position", velocity, max_velocity)) {
        return Error{"position", "is too far to move to in one tick; teleport instead"};
    }
    cancel_kinematic_move(state, id);
    motion.velocity = narrow(velocity);
    motion.angular_velocity =
        rotation_vector(end.rotation * conjugate(motion.rotation)) * state.def.tick_rate;
    state.kinematic_moves.push_back({id, end});
    physics::wake(state, id.index);
    touch(state, id.index);
    return {};
}

Status World::wake(BodyId id) {
    if (!contains(id)) return no_such_body();
    physics::wake(impl_->state, id.index);
    return {};
}

}  // namespace fulcrum
