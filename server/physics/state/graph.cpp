#include "physics/state/graph.hpp"

#include <utility>

#include "physics/state/touches.hpp"

namespace fulcrum::physics {
namespace {

std::vector<ActivePair>& list_for(State& state, const Pair& pair) {
    return pair.sensor ? state.watching : state.active;
}

bool with_obstacle(const State& state, const Pair& pair) {
    return !pair.sensor && !state.is_dynamic(pair.bodies[1]);
}

void flip_colour(State& state, const AwakeContact& awake_contact) {
    if (awake_contact.colour == colour_count) return;
    state.colours[awake_contact.a] ^= 1U << awake_contact.colour;
    if (awake_contact.type_b == BodyType::dynamic)
        state.colours[awake_contact.b] ^= 1U << awake_contact.colour;
}

/// Later colours have the last word. So those of obstacles are in the upper half, where static
/// bodies take them from the top, and kinematic ones from the middle.
std::uint8_t colour_for(const State& state, Index a, Index b) {
    if (state.is_dynamic(b)) return free_colour(state.colours[a] | state.colours[b], false);
    const std::uint32_t with_lower_half = state.colours[a] | ((1U << colour_count / 2) - 1);
    return state.types[b] == BodyType::kinematic && ~with_lower_half != 0
               ? free_colour(with_lower_half, false)
               : free_colour(state.colours[a], true);
}

}  // namespace

bool can_hold_visitor(const State& state, Index sensor, Index visitor) {
    const Collidable &outer = state.collidables[sensor], &inner = state.collidables[visitor];
    return outer.sensor && !inner.sensor && can_meet(outer.reach, inner.reach) &&
           (is_solid(outer.shape) || is_solid(inner.shape));
}

std::uint64_t pair_key(const State& state, Index a, Index b) {
    const Collidable &first = state.collidables[a], &second = state.collidables[b];
    if (!can_meet(first.reach, second.reach)) return 0;
    if (first.sensor || second.sensor) {
        if (second.sensor) std::swap(a, b);
        if (state.collidables[b].type == BodyType::static_ || !can_hold_visitor(state, a, b))
            return 0;
    } else {
        if (first.type != BodyType::dynamic && second.type != BodyType::dynamic) return 0;
        if (first.type != BodyType::dynamic || (second.type == BodyType::dynamic && b < a)) {
            std::swap(a, b);
        }
    }
    return std::uint64_t{a} << 32U | b;
}

bool joint_forbids(const State& state, Index a, Index b) {
    if (state.bodies[b].first_joint == none) return false;
    bool forbids = false;
    state.for_each_joint(a, [&](Index joint) {
        forbids |= state.joints[joint].other(a) == b && !state.joints[joint].collide;
    });
    return forbids;
}

Index find_pair(const State& state, Index a, Index b) {
    if (state.bodies[b].pair_count < state.bodies[a].pair_count) std::swap(a, b);
    Index index = state.bodies[a].first_pair;
    while (index != none && state.pairs[index].other(a) != b) {
        index = state.pairs[index].next[state.pairs[index].side_of(a)];
    }
    return index;
}

void create_pair(State& state, Index a, Index b) {
    const Index index = take_slot(state.free_pairs, state.pairs);
    Pair& pair = state.pairs[index] = {.bodies = {a, b}, .sensor = state.collidables[a].sensor};
    pair.muted = !pair.sensor && joint_forbids(state, a, b);
    for (int side = 0; side < 2; ++side) {
        Body& body = state.bodies[pair.bodies[side]];
        pair.next[side] = body.first_pair;
        if (body.first_pair != none) {
            Pair& next = state.pairs[body.first_pair];
            next.previous[next.side_of(pair.bodies[side])] = index;
        }
        body.first_pair = index;
        ++body.pair_count;
    }
    if (with_obstacle(state, pair)) ++state.bodies[a].obstacle_pairs;
    activate_pair(state, index);
}

void destroy_pair(State& state, Index index) {
    report_parting(state, index);
    remove_contacts(state, index);
    deactivate_pair(state, index);
    Pair& pair = state.pairs[index];
    for (int side = 0; side < 2; ++side) {
        const Index body = pair.bodies[side], next = pair.next[side], before = pair.previous[side];
        if (next != none) state.pairs[next].previous[state.pairs[next].side_of(body)] = before;
        if (before != none) {
            state.pairs[before].next[state.pairs[before].side_of(body)] = next;
        } else {
            state.bodies[body].first_pair = next;
        }
        --state.bodies[body].pair_count;
    }
    if (with_obstacle(state, pair)) --state.bodies[pair.bodies[0]].obstacle_pairs;
    pair = {};
    state.free_pairs.push_back(index);
}

void activate_pair(State& state, Index index) {
    Pair& pair = state.pairs[index];
    if (pair.muted) return;
    std::vector<ActivePair>& list = list_for(state, pair);
    if (pair.active == none) {
        pair.active = size_of(list);
        list.push_back({pair.bodies[0], pair.bodies[1], index, 0});
    }
    list[pair.active].slack = -1;
}

void deactivate_pair(State& state, Index index) {
    Pair& pair = state.pairs[index];
    if (pair.active == none) return;
    std::vector<ActivePair>& list = list_for(state, pair);
    state.pairs[list.back().pair].active = pair.active;
    list[pair.active] = list.back();
    list.pop_back();
    pair.active = none;
}

void update_muting(State& state, Index a, Index b) {
    const Index index = a == none ? none : find_pair(state, a, b);
    if (index == none || state.pairs[index].sensor) return;
    state.pairs[index].muted = joint_forbids(state, a, b);
    if (!state.pairs[index].muted) return activate_pair(state, index);
    report_parting(state, index);
    remove_contacts(state, index);
    deactivate_pair(state, index);
}

void add_contact(State& state, Index pair, const Contact& contact, const ContactNode& node) {
    const Index index = take_slot(state.free_contacts, state.contacts, state.contact_nodes);
    state.contacts[index] = contact;
    if (index < state.surface_effects.size()) state.surface_effects[index] = {};
    ContactNode& added = state.contact_nodes[index] = node;
    added.pair = pair;
    added.next = std::exchange(state.pairs[pair].first_contact, index);
    added.awake_contact = none;
    if (state.activities[state.pairs[pair].bodies[0]].awake) wake_contact(state, index);
}

void remove_contacts(State& state, Index pair) {
    state.for_each_contact(pair, [&](Index contact) {
        sleep_contact(state, contact);
        state.contact_nodes[contact] = {};
        state.free_contacts.push_back(contact);
    });
    state.pairs[pair].first_contact = none;
}

DVec3 contact_centre(const State& state, Index contact) {
    // Body b is the one that may be static, and so the likelier to be where the contact was made.
    const Index b = state.pairs[state.contact_nodes[contact].pair].bodies[1];
    return state.motions[b].position + widen(state.contacts[contact].arm_b);
}

void report_parting(State& state, Index index) {
    Pair& pair = state.pairs[index];
    if (!std::exchange(pair.reported, false)) return;
    const BodyId a = state.id_of(pair.bodies[0]), b = state.id_of(pair.bodies[1]);
    if (pair.sensor) return state.coming_events.sensors.push_back({a, b, false});
    state.coming_events.contacts.push_back({a, b, false, contact_centre(state, pair.first_contact),
                                            state.contacts[pair.first_contact].normal});
    describe_sides(state, pair.first_contact, state.coming_events.contacts.back());
}

std::uint8_t free_colour(std::uint32_t used, bool from_top) {
    if (~used == 0) return colour_count;
    return static_cast<std::uint8_t>(from_top ? colour_count - 1 - std::countl_one(used)
                                              : std::countr_one(used));
}

void wake_contact(State& state, Index contact) {
    const ContactNode& node = state.contact_nodes[contact];
    if (node.awake_contact != none) return;
    const auto [a, b] = state.pairs[node.pair].bodies;
    wake_contact(state, contact, colour_for(state, a, b));
}

void wake_contact(State& state, Index contact, std::uint8_t colour) {
    ContactNode& node = state.contact_nodes[contact];
    const auto [a, b] = state.pairs[node.pair].bodies;
    node.awake_contact = size_of(state.awake_contacts);
    state.awake_contacts.push_back({a, b, contact, colour, state.types[b], node.count > 1,
                                    state.contacts[contact].restitution > 0});
    flip_colour(state, state.awake_contacts.back());
    ++state.unsorted_contacts;
    ++state.contact_version;
}

void sleep_contact(State& state, Index contact) {
    const Index awake_contact = state.contact_nodes[contact].awake_contact;
    if (awake_contact == none) return;
    flip_colour(state, state.awake_contacts[awake_contact]);
    state.contact_nodes[state.awake_contacts.back().contact].awake_contact = awake_contact;
    state.awake_contacts[awake_contact] = state.awake_contacts.back();
    state.awake_contacts.pop_back();
    state.contact_nodes[contact].awake_contact = none;
    ++state.unsorted_contacts;
    ++state.contact_version;
}

void touch(State& state, Index body) {
    if (!std::exchange(state.activities[body].touched, true)) state.touched.push_back(body);
}

}  // namespace fulcrum::physics
