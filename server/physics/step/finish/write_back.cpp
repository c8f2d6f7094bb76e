// Writes the solver's results back, and readies each body for its next step while it is in cache.
#include "physics/state/contact_patch.hpp"
#include "physics/step/substeps.hpp"

namespace fulcrum::physics {
namespace {

constexpr float max_speed = 1e5f;  // m/s; keeps every number finite, whatever the forces

/// Drops what is too small to mean anything, and with it the sign of a zero.
Vec3 cleaned(Vec3 v, float limit) {
    const float squared = dot(v, v);
    if (squared > 1e-24f && squared <= limit * limit) return v + Vec3{};
    return squared > 1e-24f && squared < bounds::far_away ? v * (limit / std::sqrt(squared))
                                                          : Vec3{};
}

/// m/s. Only friction brings a body to rest; one in free flight must hardly move at all.
float sleep_speed(const Collidable& collidable, bool constrained) {
    if (collidable.type == BodyType::kinematic) return 0;
    // Under gravity, like motions have speeds that go as the root of their size.
    return constrained ? std::sqrt(collidable.margin * contact_margin)
                       : collidable.margin * tuning::free_sleep_rate;
}

/// m/s at which a body may only be rocking or trembling in place.
float rocking_speed(const Step& step, Index body) {
    const Plan& plan = step.scratch.plan;
    const Body& own = step.state.bodies[body];
    const Index index = plan.candidate_of[body];
    if (own.first_joint == none || index == none || plan.candidates[index].anchored)
        return step.state.collidables[body].margin < contact_margin ? tuning::rocking_speed : 0;
    const bool lies = step.state.colours[body] != 0 && own.mass < plan.candidates[index].most_mass;
    return lies ? tuning::limb_rocking_speed : tuning::rocking_speed;
}

/// Weightless bodies that hold only each other would lose their momentum by sleeping.
bool is_adrift(const Step& step, Index body) {
    const Plan& plan = step.scratch.plan;
    return step.state.def.gravity * step.state.dynamics[body].gravity_scale == Vec3{} &&
           !plan.islands[plan.island_of[body]].grounded;
}

/// How much of a step counts towards sleep.
float restfulness(const Step& step, Index body, float speed) {
    const Collidable& collidable = step.state.collidables[body];
    const bool constrained = step.state.activities[body].constrained && !is_adrift(step, body);
    if (speed <= sleep_speed(collidable, constrained)) return 1;
    const bool rocks = speed <= tuning::limb_rocking_speed && speed <= rocking_speed(step, body);
    return constrained && rocks ? tuning::rocking_rest : 0;
}

/// m: about how far a body's surface is from an axis. A rod that rolls moves little.
float turning_radius(const State& state, Index body, const Vec3& axis) {
    const Body& own = state.bodies[body];
    const float outer = state.collidables[body].extent.outer_radius;
    if (!state.is_dynamic(body) || own.own_inertia) return outer;
    const Vec3 local = unrotate(state.motions[body].rotation, axis);
    return std::min(outer, 2 * std::sqrt(dot(scale(local, local), own.moments) / own.mass));
}

/// Contacts have checked the straight path that was forecast. A sweep is for when a body strayed
/// from it, or was pushed along it further than the body is thick.
bool may_have_tunnelled(const Collidable& collidable, const Activity& activity,
                        const LastMove& last_move, float deviation) {
    if (collidable.sensor) return false;
    if (collidable.type == BodyType::kinematic) return last_move.turned > contact_margin;
    const float thickness = collidable.extent.inner_radius;
    return deviation + last_move.turned > thickness / 2 ||
           (activity.constrained && length_squared(last_move.moved) > thickness * thickness);
}

}  // namespace

void finish_bodies(const Step& step, const Group& group, const GroupView& view, const float* loads,
                   Index begin, Index end, ThreadScratch& local) {
    State& state = step.state;
    const float time = static_cast<float>(group.span) * state.steps.length;
    for (Index row = begin; row < end; ++row) {
        const Index body = view.bodies[row];
        const Collidable& collidable = state.collidables[body];
        Motion& motion = state.motions[body];
        Activity& activity = state.activities[body];
        const ShiftRow& shift = view.shifts[row];
        const float raw_turn = length(shift.turned),
                    turn = raw_turn < bounds::far_away ? raw_turn : 0;
        LastMove& last_move = step.scratch.last_moves[body];
        last_move = {motion.rotation, cleaned(shift.moved, max_speed * time),
                     turn * collidable.extent.turn_radius, state.forecasts[body].travel};

        const VelocityRow& solved = view.velocities[row];
        if (!(length_squared(solved.velocity) + length_squared(solved.angular_velocity) <
              bounds::far_away))
            local.overflowed.push_back(body);
        motion.position += widen(last_move.moved);
        // An overflow in the last sub-step's tumble spoils the rotation, though the turn is finite.
        const Quat rotation = view.rotations[row];
        if (turn > 0 && dot(rotation, rotation) > 0.5f) motion.rotation = rotation;
        motion.velocity = cleaned(solved.velocity, max_speed);
        motion.angular_velocity =
            cleaned(solved.angular_velocity, state.dynamics[body].max_angular_speed);

        note_load(activity, collidable, loads[row], group.ballistic,
                  step.scratch.plan.candidate_of[body] == none);
        activity.constrained = !group.ballistic;
        activity.ticks_behind = 0;

        const float distance = bounds::taxicab(last_move.moved);
        if (activity.can_sleep) {
            float travel = length(last_move.moved);
            if (turn > 0 && travel < tuning::limb_rocking_speed * time)
                travel += turn * turning_radius(state, body, shift.turned / turn);
            const float rest = activity.driven ? 0 : restfulness(step, body, travel / time);
            activity.still_time = rest > 0 ? activity.still_time + rest * time : 0;
            local.any_sleepy |= rest > 0;
        }

        const float deviation = bounds::taxicab(last_move.moved - state.forecasts[body].travel);
        if (may_have_tunnelled(collidable, activity, last_move, deviation))
            local.fast.push_back(body);
        activity.surprise = deviation + std::max(0.0f, last_move.turned - activity.spin);
        activity.box_room -= distance + last_move.turned;
        if (step.tiered) activity.wanted_tier = tier_wanted(state, body);
        if (forecast(state, body,
                     period_of(state, std::min(activity.tier, activity.wanted_tier)))) {
            local.moved.push_back(body);
        }
    }
}

void forget_overflows(const Step& step) {
    State& state = step.state;
    std::vector<Index>& bodies = step.merged(&ThreadScratch::overflowed);
    for (const Index body : bodies) {
        state.for_each_joint(body, [&](Index joint) {
            JointRows& rows = state.joint_rows[joint];
            rows.force = rows.torque = {}, rows.twist = 0;
            for (JointRows::Axis& axis : rows.axes) axis.force = 0;
            if (rows.driven_axes == 0) return;
            for (JointDrive& drive : state.joint_drives[joint]) {
                drive.lower_force = drive.upper_force = drive.motor_force = drive.spring_force = 0;
            }
        });
        state.for_each_pair(body, [&](Index pair) {
            state.for_each_contact(pair, [&](Index contact) {
                switch_off(state.contacts[contact], state.contact_nodes[contact].count);
                state.contacts[contact].impulse = 0;
                if (contact < state.surface_effects.size()) state.surface_effects[contact] = {};
            });
            activate_pair(state, pair);
        });
    }
    bodies.clear();
}

}  // namespace fulcrum::physics
