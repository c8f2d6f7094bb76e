#include "physics/step/contacts/rocking.hpp"

#include <bit>

#include "physics/shapes/compound_data.hpp"

namespace fulcrum::physics {
namespace {

/// One with more than three contacts is wedged in a heap, where friction takes far more than lag
/// gives.
bool is_loose(const State& state, Index body) {
    std::uint32_t beyond_three = state.colours[body];
    for (int i = 0; i < 3; ++i) beyond_three &= beyond_three - 1;
    return beyond_three == 0 && state.is_dynamic(body) &&
           state.collidables[body].extent.turn_radius > 0;
}

/// On a flat, nothing turns back a ball or a capsule whose weight is centred.
bool rolls_true(const Collidable& collidable) {
    return collidable.centre == Vec3{} && (std::holds_alternative<Sphere>(collidable.shape) ||
                                           std::holds_alternative<Capsule>(collidable.shape));
}

bool is_surface(const Shape& shape) {
    return std::holds_alternative<Mesh>(shape) || std::holds_alternative<HeightField>(shape);
}

/// A capsule that tips over a ridge slides through a contact that was found before it turned.
bool tips_over_ridge(const State& state, Index body, Index base) {
    const Collidable& collidable = state.collidables[body];
    return std::holds_alternative<Capsule>(collidable.shape) &&
           is_surface(state.collidables[base].shape) &&
           state.activities[body].spin > collidable.margin / 2;
}

}  // namespace

bool is_loose_on_surface(const State& state, const Pair& pair) {
    const auto [a, b] = pair.bodies;
    return is_surface(state.collidables[b].shape) && is_curved(state.collidables[a].shape) &&
           std::popcount(state.colours[a]) <= 3;
}

bool may_rock(const State& state, const Pair& pair) {
    const auto can_rock = [&](Index body, Index base) {
        const Collidable& collidable = state.collidables[body];
        return is_loose(state, body) && (is_curved(state.collidables[base].shape) ||
                                         (is_curved(collidable.shape) && !rolls_true(collidable)) ||
                                         tips_over_ridge(state, body, base));
    };
    const auto [a, b] = pair.bodies;
    if (pair.first_contact == none || !(can_rock(a, b) || can_rock(b, a))) return false;
    if (state.contact_nodes[pair.first_contact].count < 3) return true;
    const std::array<float, 4>& forces = state.contacts[pair.first_contact].normal_force;
    return std::count(forces.begin(), forces.end(), 0.0f) > 1;
}

Vec3 turn_to_mid_step(const State& state, Index body, float time, float margin) {
    if (!is_loose(state, body)) return {};
    const Vec3 turn = state.motions[body].angular_velocity * (time / 2);
    // Any further, and the turn might lift the body out of contact.
    const float most = std::min(0.75f * margin / state.collidables[body].extent.turn_radius, 0.3f);
    const float angle = length(turn);
    return angle > most ? turn * (most / angle) : turn;
}

void set_back(Contact& contact, int count, Vec3 turn_a, Vec3 turn_b) {
    const Vec3 normal = contact.normal;
    const float rise_a = dot(normal, cross(turn_a, contact.arm_a));
    const float rise_b = dot(normal, cross(turn_b, contact.arm_b));
    contact.arm_a -= normal * rise_a;
    contact.arm_b -= normal * rise_b;
    if (count == 1) return void(contact.separation_or_twist -= rise_b - rise_a);
    for (int i = 0; i < count; ++i) {
        const float tilt = dot(normal, cross(turn_b - turn_a, point_offset(contact, count, i)));
        contact.separation[i] -= rise_b - rise_a + tilt;
    }
}

}  // namespace fulcrum::physics
