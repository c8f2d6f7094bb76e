// The events that follow from where a step has left the bodies.
#include <map>
#include <utility>

#include "physics/state/contact_patch.hpp"
#include "physics/state/gears.hpp"
#include "physics/state/joint_setup.hpp"
#include "physics/state/touches.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

void report_pair(const Step& step, Index index) {
    State& state = step.state;
    Pair& pair = state.pairs[index];
    Index strongest = pair.first_contact;
    float impulse = 0, separation = absent;
    state.for_each_contact(index, [&](Index contact) {
        const Contact& patch = state.contacts[contact];
        impulse += patch.impulse;
        separation =
            std::min(separation, least_separation(patch, state.contact_nodes[contact].count));
        if (patch.impulse > state.contacts[strongest].impulse) strongest = contact;
    });
    // A touch must open by a few millimetres to end, so that a resting body does not flicker.
    const auto [a, b] = pair.bodies;
    const float margin = std::min(state.collidables[a].margin, state.collidables[b].margin);
    const bool touching = impulse > 0 || separation <= (pair.reported ? margin / 4 : 0);
    if (!touching) return report_parting(state, index);
    if (pair.reported) return;
    pair.reported = true;
    step.scratch.begun.push_back({index, size_of(state.coming_events.contacts)});
    state.coming_events.contacts.push_back({state.id_of(a), state.id_of(b), true,
                                            contact_centre(state, strongest),
                                            state.contacts[strongest].normal, impulse});
    describe_sides(state, strongest, state.coming_events.contacts.back());
}

/// A begin has the impulse of the whole tick, or of as much of it as the touch lasts.
void add_later_impulses(const Step& step) {
    State& state = step.state;
    std::erase_if(step.scratch.begun, [&](const Scratch::Begun& begun) {
        const Pair& pair = state.pairs[begun.pair];
        ContactEvent& event = state.coming_events.contacts[begun.event];
        if (!pair.reported || pair.bodies != std::array{event.a.index, event.b.index}) return true;
        state.for_each_contact(
            begun.pair, [&](Index contact) { event.impulse += state.contacts[contact].impulse; });
        return false;
    });
}

/// From where a body is now, back to where a static body turned it aside in this step, if one did.
std::optional<Vec3> back_to_bounce(const State& state, Index body) {
    if (state.activities[body].surprise <= state.collidables[body].margin) return std::nullopt;
    Index hardest = none;
    float impulse = 0;
    state.for_each_pair(body, [&](Index pair) {
        if (state.types[state.pairs[pair].bodies[1]] != BodyType::static_) return;
        state.for_each_contact(pair, [&](Index contact) {
            if (state.contacts[contact].impulse <= impulse) return;
            hardest = contact, impulse = state.contacts[contact].impulse;
        });
    });
    if (hardest == none) return std::nullopt;
    return narrow(contact_centre(state, hardest) - state.motions[body].position) -
           state.contacts[hardest].arm_a;
}

struct Visit {
    bool inside, passed_through;
};

Visit look_at(const Step& step, Index sensor, Index visitor, bool was_inside) {
    const State& state = step.state;
    const Collidable &collidable_a = state.collidables[sensor],
                     &collidable_b = state.collidables[visitor];
    const Pose pose_a = shape_pose(state, sensor), pose_b = shape_pose(state, visitor);
    const Placed a{&collidable_a.shape, pose_a.rotation, collidable_a.filter};
    const Placed b{&collidable_b.shape, pose_b.rotation, collidable_b.filter};
    const Vec3 offset = narrow(pose_b.position - pose_a.position);
    if (overlaps(a, b, offset)) return {true, false};

    const auto moved = [&](Index body) {
        return step.scratch.spans[body] != 0 ? step.scratch.last_moves[body].moved : Vec3{};
    };
    const auto enters = [&](Vec3 from, Vec3 to) {
        if (bounds::taxicab(to - from) <= collidable_b.margin) return false;
        const std::optional<ShapeHit> hit = is_solid(collidable_b.shape)
                                                ? cast_shape(a, b, from, to - from)
                                                : cast_shape(b, a, -from, from - to);
        return hit && hit->fraction > 0;
    };
    if (was_inside) return {false, false};
    Vec3 start = offset - (moved(visitor) - moved(sensor));
    const auto corners =
        std::ranges::equal_range(step.scratch.sweeps.corners, visitor, {}, &Corner::body);
    for (const Corner& corner : corners) {
        const Vec3 from = std::exchange(
            start, offset + narrow(corner.position - state.motions[visitor].position));
        if (enters(from, start)) return {false, true};
    }
    const std::optional<Vec3> back = step.scratch.spans[visitor] != 0 && corners.empty()
                                         ? back_to_bounce(state, visitor)
                                         : std::nullopt;
    if (!back) return {false, enters(start, offset)};
    return {false, enters(start, offset + *back) || enters(offset + *back, offset)};
}

/// A damped spring has its speed times its lag still to go, however slow that is.
bool is_creeping(const State& state, const Joint& joint) {
    constexpr float near_enough = 0.002f;  // m or rad
    if (joint.slide_lag + joint.turn_lag == 0) return false;
    const auto [a, b] = joint.bodies;
    const Motion from = a == none ? Motion{} : state.motions[a], &to = state.motions[b];
    return length(to.velocity - from.velocity) * joint.slide_lag > near_enough ||
           length(to.angular_velocity - from.angular_velocity) * joint.turn_lag > near_enough;
}

/// A gear whose body has come off its hinge or slider breaks.
bool is_unmounted(const State& state, Index joint) {
    const auto [a, b] = state.joints[joint].bodies;
    return std::holds_alternative<GearJoint>(state.rare_kinds[joint]) &&
           (mount_of(state, a) == none || mount_of(state, b) == none);
}

}  // namespace

void report_contacts(const Step& step) {
    State& state = step.state;
    if (!state.def.contact_events && state.reporting_bodies == 0) return;
    add_later_impulses(step);
    for (const AwakeContact& awake_contact : state.awake_contacts) {
        if (!step.solves(awake_contact)) continue;
        if (!state.def.contact_events && !state.bodies[awake_contact.a].contact_events &&
            !state.bodies[awake_contact.b].contact_events) {
            continue;
        }
        const ContactNode& node = state.contact_nodes[awake_contact.contact];
        if (node.next == none) report_pair(step, node.pair);
    }
}

void join_interrupted_touches(State& state, std::size_t from_calls) {
    if (from_calls == 0) return;
    std::vector<ContactEvent>& events = state.coming_events.contacts;
    std::map<std::pair<BodyId, BodyId>, std::size_t> ends;
    std::vector<bool> joined(events.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
        const std::pair<BodyId, BodyId> bodies = std::minmax(events[i].a, events[i].b);
        if (i < from_calls) {
            ends[bodies] = i;
        } else if (const auto end = ends.extract(bodies)) {
            joined[i] = joined[end.mapped()] = true;
        }
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
        if (!joined[i]) events[kept++] = events[i];
    }
    events.resize(kept);
}

void report_sensors(const Step& step) {
    State& state = step.state;
    // Backwards, since a pair that leaves the list hands its place to the last.
    for (Index i = size_of(state.watching); i-- > 0;) {
        ActivePair& watched = state.watching[i];
        const auto [a, b, index, slack] = ActivePair(watched);
        if (slack >= 0 && (step.scratch.spans[a] | step.scratch.spans[b]) == 0) continue;
        watched.slack = 0;

        Pair& pair = state.pairs[index];
        const Visit visit = look_at(step, a, b, pair.reported);
        if ((visit.inside || visit.passed_through) && !pair.reported) {
            pair.reported = true;
            state.coming_events.sensors.push_back({state.id_of(a), state.id_of(b), true});
        }
        if (!visit.inside) report_parting(state, index);

        // A visitor that was made static stays until it is out, and cannot enter again.
        if (!bounds::overlap(state.proxies[a].box, state.proxies[b].box) ||
            (!visit.inside && state.types[b] == BodyType::static_)) {
            destroy_pair(state, index);
        } else if (!state.activities[a].awake && !state.activities[b].awake) {
            deactivate_pair(state, index);
        }
    }
}

void sum_joint_loads(const Step& step) {
    State& state = step.state;
    if (state.steps.per_tick == 1) return;
    step.scratch.joint_loads.resize(state.joints.size());
    for (const Edge& edge : step.scratch.plan.joints) {
        Scratch::JointLoad& sum = step.scratch.joint_loads[edge.record];
        sum.force += state.joint_rows[edge.record].force;
        sum.torque += state.joint_rows[edge.record].torque;
        ++sum.steps;
        // One that is sure to break bears nothing in the tick's other steps.
        if (!state.joints[edge.record].breakable) continue;
        const KeptJointDef& def = state.joint_defs[edge.record];
        JointRows& rows = state.joint_rows[edge.record];
        const auto left = [&](float rating, const Vec3& borne) {
            const auto steps = static_cast<float>(state.steps.per_tick);
            const bool spent = sum.steps < steps && length(borne) > rating * steps;
            return spent ? 0 : rating / state.def.tick_rate;
        };
        rows.break_impulse = left(def.break_force, sum.force);
        rows.break_couple = left(def.break_torque, sum.torque);
    }
}

void check_joints(const Step& step) {
    State& state = step.state;
    for (const Edge& edge : step.scratch.plan.joints) {
        const Index index = edge.record;
        const Joint& joint = state.joints[index];
        if (state.steps.per_tick > 1) {
            const Scratch::JointLoad sum = std::exchange(step.scratch.joint_loads[index], {});
            state.joint_rows[index].force = sum.force / sum.steps;
            state.joint_rows[index].torque = sum.torque / sum.steps;
        }
        if (joint.running || is_creeping(state, joint)) {
            for (const Index body : joint.bodies) {
                if (state.is_dynamic(body)) state.activities[body].still_time = 0;
            }
        }
        const bool unmounted = joint.transmits && is_unmounted(state, index);
        if (!joint.breakable && !unmounted) continue;
        const float force = length(state.joint_rows[index].force);
        const float torque = length(state.joint_rows[index].torque);
        const KeptJointDef& def = state.joint_defs[index];
        if (force <= def.break_force && torque <= def.break_torque && !unmounted) continue;
        state.coming_events.joint_breaks.push_back(
            {{index, joint.generation}, state.id_of(edge.a), state.id_of(edge.b), force, torque});
        remove_joint(state, index);
    }
}

}  // namespace fulcrum::physics
