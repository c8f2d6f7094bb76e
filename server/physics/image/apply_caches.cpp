// Each part checks what the step will take for granted of it.
#include <algorithm>
#include <utility>

#include <fulcrum/physics/validation.hpp>

#include "physics/image/caches.hpp"
#include "physics/state/graph.hpp"

namespace fulcrum::physics {
namespace {

bool is_sound(const Motion& motion) {
    // A body may leave the space in which one can be made, but takes years to go this far.
    return check_vector("", motion.position, 1e4 * max_coordinate) &&
           check_vector("", widen(motion.velocity), bounds::far_away / 1e12) &&
           check_vector("", widen(motion.angular_velocity), bounds::far_away / 1e12) &&
           std::abs(dot(motion.rotation, motion.rotation) - 1) < 1e-3f;
}

/// The order of a free list decides which ids come next.
bool reorder(std::vector<Index>& free, const std::vector<Index>& wanted) {
    std::vector<Index> sorted = wanted;
    std::sort(sorted.begin(), sorted.end());
    std::sort(free.begin(), free.end());
    return std::exchange(free, wanted) == sorted;
}

bool apply_slots(const Caches& caches, State& state) {
    return reorder(state.free_bodies, caches.free_bodies) &&
           reorder(state.free_joints, caches.free_joints) &&
           caches.bodies.size() + state.free_bodies.size() == state.bodies.size() &&
           caches.joints.size() + state.free_joints.size() == state.joints.size();
}

bool apply_bodies(const Caches& caches, State& state) {
    state.awake.clear(), state.moved.clear();
    auto kept = caches.bodies.begin();
    for (Index body = 0; body < state.bodies.size(); ++body) {
        if (!state.bodies[body].alive) continue;
        const auto& [motion, activity, forecast, proxy] = *kept++;
        const bool moves =
            activity.awake || motion.velocity != Vec3{} || motion.angular_velocity != Vec3{};
        if (!is_sound(motion) || (moves && state.types[body] == BodyType::static_)) return false;
        state.motions[body] = motion;
        state.forecasts[body] = forecast;
        state.proxies[body] = proxy;
        state.tree_of(body).move(body, proxy.box);
        const Activity defined = std::exchange(state.activities[body], activity);
        Activity& own = state.activities[body];
        own.min_substeps = defined.min_substeps, own.tiering = defined.tiering;
        own.can_sleep = defined.can_sleep, own.driven = defined.driven;
        if (activity.awake) state.awake.push_back(body);
        if (proxy.moved) state.moved.push_back(body);
    }
    return true;
}

bool apply_joints(const Caches& caches, State& state) {
    auto kept = caches.joints.begin();
    for (Index joint = 0; joint < state.joints.size(); ++joint) {
        if (!state.joints[joint].alive) continue;
        const auto& [lock_forces, force, torque, drive_forces] = *kept++;
        JointRows& rows = state.joint_rows[joint];
        if (drive_forces.size() != (rows.driven_axes == 0 ? 0 : 4 * joint_axes)) return false;
        rows.force = force, rows.torque = torque;
        auto next = drive_forces.begin();
        for (int axis = 0; axis < joint_axes; ++axis) {
            rows.axes[axis].force = lock_forces[axis];
            if (rows.driven_axes == 0) continue;
            JointDrive& drive = state.joint_drives[joint][axis];
            drive.lower_force = *next++, drive.upper_force = *next++;
            drive.motor_force = *next++, drive.spring_force = *next++;
        }
    }
    return true;
}

/// Hands out each slot of an array once.
class Slots {
public:
    explicit Slots(std::size_t count) : taken_(count) {}

    bool take(Index slot, std::vector<Index>& free) {
        if (slot >= taken_.size() || taken_[slot]) return false;
        taken_[slot] = true;
        free.push_back(slot);
        return true;
    }
    bool take(const std::vector<Index>& slots, std::vector<Index>& free) {
        return std::all_of(slots.begin(), slots.end(),
                           [&](Index slot) { return take(slot, free); });
    }

private:
    std::vector<bool> taken_;
};

bool may_pair(const State& state, Index a, Index b, bool reported) {
    const auto alive = [&](Index body) {
        return body < state.bodies.size() && state.bodies[body].alive;
    };
    if (a == b || !alive(a) || !alive(b) || find_pair(state, a, b) != none) return false;
    return pair_key(state, a, b) == (std::uint64_t{a} << 32U | b) ||
           (reported && can_hold_visitor(state, a, b));
}

bool may_hold_contacts(const State& state, const Pair& pair, std::size_t count) {
    if (count == 0) return pair.sensor || !pair.reported;
    const auto [a, b] = pair.bodies;
    return count <= max_manifolds && !pair.sensor && !pair.muted &&
           (!state.is_dynamic(b) || state.activities[a].awake == state.activities[b].awake);
}

bool apply_pairs(const Caches& caches, State& state) {
    std::size_t contact_count = caches.free_contacts.size();
    for (const Caches::OfPair& pair : caches.pairs) contact_count += pair.contacts.size();
    state.pairs.resize(caches.pairs.size() + caches.free_pairs.size());
    state.contacts.resize(contact_count), state.contact_nodes.resize(contact_count);
    if (state.surface_effect_bodies > 0) state.surface_effects.resize(contact_count);

    Slots pair_slots(state.pairs.size()), contact_slots(contact_count);
    for (const auto& [index, a, b, cache, reported, contacts] : caches.pairs) {
        if (!may_pair(state, a, b, reported) || !pair_slots.take(index, state.free_pairs))
            return false;
        create_pair(state, a, b);
        deactivate_pair(state, index);
        Pair& pair = state.pairs[index];
        pair.cache = cache, pair.reported = reported;
        if (!may_hold_contacts(state, pair, contacts.size())) return false;
        for (const auto& [slot, node, contact, rolling_torque] : contacts) {
            if (node.count < 1 || node.count > 4) return false;
            if (!contact_slots.take(slot, state.free_contacts)) return false;
            add_contact(state, index, contact, node);
            if (slot < state.surface_effects.size())
                state.surface_effects[slot].rolling_torque = rolling_torque;
        }
    }
    return pair_slots.take(caches.free_pairs, state.free_pairs) &&
           contact_slots.take(caches.free_contacts, state.free_contacts);
}

bool apply_active(const Caches& caches, State& state) {
    for (const auto [index, slack] : caches.active) {
        if (index >= state.pairs.size()) return false;
        const Pair& pair = state.pairs[index];
        if (pair.bodies[0] == none || pair.muted || pair.active != none) return false;
        activate_pair(state, index);
        (pair.sensor ? state.watching : state.active).back().slack = slack;
    }
    return true;
}

/// The right contacts are awake already, but not in their order or with their colours.
bool apply_awake_contacts(const Caches& caches, State& state) {
    if (caches.awake_contacts.size() != state.awake_contacts.size()) return false;
    while (!state.awake_contacts.empty()) sleep_contact(state, state.awake_contacts.back().contact);
    for (const auto [contact, colour] : caches.awake_contacts) {
        if (contact >= state.contacts.size() || colour > colour_count) return false;
        const ContactNode& node = state.contact_nodes[contact];
        if (node.pair == none || node.awake_contact != none) return false;
        const auto [a, b] = state.pairs[node.pair].bodies;
        const std::uint64_t used = state.colours[a] | state.colours[b];
        if (!state.activities[a].awake || (used >> colour & 1U) != 0) return false;
        wake_contact(state, contact, colour);
    }
    state.unsorted_contacts = caches.unsorted_contacts;
    return true;
}

bool apply_pending(const Caches& caches, State& state) {
    state.touched.clear();
    for (const Index body : caches.touched) {
        if (body >= state.bodies.size()) return false;
        touch(state, body);
    }
    state.pushes = caches.pushes;
    state.kinematic_moves = caches.kinematic_moves;
    state.stances = caches.stances, state.coming_stances = caches.coming_stances;
    state.lagging_bodies = caches.lagging_bodies;
    state.events = caches.events, state.coming_events = caches.coming_events;
    state.changed = caches.changed;
    return std::all_of(state.changed.begin(), state.changed.end(),
                       [&](BodyId id) { return id.index < state.bodies.size(); }) &&
           std::all_of(state.kinematic_moves.begin(), state.kinematic_moves.end(),
                       [](const KinematicMove& move) { return is_sound(move.target); });
}

}  // namespace

Status apply_caches(const Caches& caches, State& state) {
    for (const auto& [apply, what] : {std::pair{&apply_slots, "free slots"},
                                      {&apply_bodies, "bodies"},
                                      {&apply_joints, "joints"},
                                      {&apply_pairs, "pairs"},
                                      {&apply_active, "active pairs"},
                                      {&apply_awake_contacts, "contacts"},
                                      {&apply_pending, "pending calls"}}) {
        if (!apply(caches, state)) {
            return Error{"caches", std::string("their ") + what + " do not fit this world"};
        }
    }
    return {};
}

}  // namespace fulcrum::physics
