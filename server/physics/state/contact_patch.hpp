// From the narrow phase's manifolds to the solver's contacts.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// A pair's query, with where the centres of mass lie in its frame.
struct PairView {
    ContactQuery query;
    Vec3 centre_a, centre_b;
    const Collidable *collidable_a, *collidable_b;
    Vec3 half_turn_a, half_turn_b;  ///< rad, in half a step
    bool rocks;
    Vec3 turn_a, turn_b;  ///< rad; if it rocks, how far ahead each body has been turned
};

/// Fills in all but the forces.
void make_contact(const PairView& view, const Manifold& manifold, Contact& contact);
/// Hands the old contact's forces on, each to the nearest new point, to warm start the solver.
void inherit_forces(const Contact& old, int old_count, Contact& contact, int count);

/// Undoes the slightest changes to a patch's arms, along each of body a's axes.
void steady_arms(const PairView& view, const Contact& old, Contact& contact);

inline Vec3 velocity_at(const Motion& motion, const Vec3& arm) {
    return motion.velocity + cross(motion.angular_velocity, arm);
}

/// Of point i, from the centre.
inline Vec3 point_offset(const Contact& contact, int count, int i) {
    if (count == 1) return {};
    const Vec3 tangent = tangent_of(contact.normal);
    return tangent * contact.x[i] + cross(contact.normal, tangent) * contact.y[i];
}

/// It does nothing until it is next found.
inline void switch_off(Contact& contact, int count) {
    contact.force = {};
    contact.separation_or_twist = count == 1 ? absent : 0;
    contact.separation.fill(absent);
    contact.normal_force = {};
}

inline float least_separation(const Contact& contact, int count) {
    if (count == 1) return contact.separation_or_twist;
    return *std::min_element(contact.separation.begin(), contact.separation.end());
}

}  // namespace fulcrum::physics
