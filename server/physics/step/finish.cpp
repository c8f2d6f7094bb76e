// Writes the solver's results back, and readies each body for its next step while it is in cache.
#include "physics/step/contact_patch.hpp"
#include "physics/step/step.hpp"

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
float sleep_speed(const Form& form, bool constrained) {
    if (form.type == BodyType::kinematic) return 0;
    // Under gravity, like motions have speeds that go as the root of their size.
    return constrained ? std::sqrt(form.margin * contact_margin) : form.margin / 50;
}

/// How much of a step counts towards sleep. A tiny round body may rock in place for ever, at a
/// speed that is high only for its size, so that counts a little.
float restfulness(const Form& form, bool constrained, float speed) {
    constexpr float rocking_speed = 0.04f;  // m/s
    if (speed <= sleep_speed(form, constrained)) return 1;
    return constrained && form.margin < contact_margin && speed <= rocking_speed ? 0.1f : 0;
}

/// An impact is over in one step, so a load counts only once it has lasted for two. A peak is soon
/// forgotten, unless it is near what the body goes on bearing: each change of sub-steps makes a
/// stack or a chain bob, which would bring the peak back, again and again.
void note_load(Pace& pace, float load, bool free) {
    const float lasting = std::min(load, pace.last_load);
    pace.last_load = load;
    pace.mean_load += 0.04f * (lasting - pace.mean_load);
    pace.load = std::max({lasting, 0.95f * pace.load, std::min(pace.load, 3 * pace.mean_load)});
    if (free || pace.load < 1e-3f) pace.load = pace.mean_load = 0;
}

/// Contacts have checked the straight path that was forecast. A sweep is for when a body strayed
/// from it, or was pushed along it further than the body is thick.
bool may_have_tunnelled(const Form& form, const Pace& pace, const Trail& trail, float strayed) {
    if (form.sensor) return false;
    if (form.type == BodyType::kinematic) return trail.turned > contact_margin;
    const float thickness = form.extent.inner_radius;
    return strayed + trail.turned > thickness / 2 ||
           (pace.constrained && length_squared(trail.moved) > thickness * thickness);
}

}  // namespace

void finish_bodies(const Step& step, const Group& group, const GroupView& view, const float* loads,
                   Index begin, Index end, Bench& bench) {
    State& state = step.state;
    const float time = static_cast<float>(group.span) * state.tick_length();
    for (Index row = begin; row < end; ++row) {
        const Index body = view.bodies[row];
        const Form& form = state.forms[body];
        Motion& motion = state.motions[body];
        Pace& pace = state.paces[body];
        const ShiftRow& shift = view.shifts[row];
        const float raw_turn = length(shift.turned),
                    turn = raw_turn < bounds::far_away ? raw_turn : 0;
        Trail& trail = step.scratch.trails[body];
        trail = {motion.rotation, cleaned(shift.moved, max_speed * time),
                 turn * form.extent.turn_radius};

        const VelocityRow& solved = view.velocities[row];
        if (!(length_squared(solved.velocity) + length_squared(solved.angular_velocity) <
              bounds::far_away))
            bench.overflowed.push_back(body);
        motion.position += widen(trail.moved);
        // An overflow in the last sub-step's tumble spoils the rotation, though the turn is finite.
        const Quat rotation = view.rotations[row];
        if (turn > 0 && dot(rotation, rotation) > 0.5f) motion.rotation = rotation;
        motion.velocity = cleaned(solved.velocity, max_speed);
        motion.angular_velocity =
            cleaned(solved.angular_velocity, state.dynamics[body].max_angular_speed);

        // A small body may give only in proportion to its size.
        const float load = loads[row] * (contact_margin / form.margin);
        note_load(pace, load < bounds::far_away ? load : 0, group.ballistic);
        pace.constrained = !group.ballistic;
        pace.ticks_behind = 0;

        const float distance = bounds::taxicab(trail.moved);
        if (pace.can_sleep) {
            const float travel = length(trail.moved) + turn * form.extent.outer_radius;
            const float rest = pace.driven ? 0 : restfulness(form, pace.constrained, travel / time);
            pace.still_time = rest > 0 ? pace.still_time + rest * time : 0;
            bench.any_sleepy |= rest > 0;
        }

        const float strayed = bounds::taxicab(trail.moved - state.forecasts[body].travel);
        if (may_have_tunnelled(form, pace, trail, strayed)) bench.fast.push_back(body);
        pace.surprise = strayed + std::max(0.0f, trail.turned - pace.spin);
        pace.box_room -= distance + trail.turned;
        if (step.tiered) pace.wanted_tier = tier_wanted(state, body);
        if (forecast(state, body, period_of(state, std::min(pace.tier, pace.wanted_tier)))) {
            bench.moved.push_back(body);
        }
    }
}

void forget_overflows(const Step& step) {
    State& state = step.state;
    std::vector<Index>& bodies = step.merged(&Bench::overflowed);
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
            });
            activate_pair(state, pair);
        });
    }
    bodies.clear();
}

}  // namespace fulcrum::physics
