// Tells the solver of the conveyors and the rolling resistance at each awake contact.
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// m; 0 unless the collider is round.
float round_radius(const Shape& shape, unsigned child) {
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound != nullptr && child >= compound->children().size()) return 0;
    return std::visit(
        [](const auto& kind) {
            if constexpr (requires { kind.radius; }) return kind.radius;
            return 0.0f;
        },
        compound != nullptr ? compound->children()[child].shape : shape);
}

/// m. Of two round bodies it is the smaller that rolls. Any other shape rolls at the height of its
/// centre of mass, unless it lies on a face.
float rolling_radius(const State& state, const AwakeContact& edge) {
    const ContactNode& node = state.contact_nodes[edge.contact];
    const Contact& contact = state.contacts[edge.contact];
    if (node.count > 2) return 0;
    const bool b_rolls = edge.type_b == BodyType::dynamic;
    const float a = round_radius(state.collidables[edge.a].shape, node.child_a);
    const float b = b_rolls ? round_radius(state.collidables[edge.b].shape, node.child_b) : 0;
    if (a > 0 || b > 0) return a > 0 && b > 0 ? std::min(a, b) : a + b;
    return std::max(std::abs(dot(contact.arm_a, contact.normal)),
                    b_rolls ? std::abs(dot(contact.arm_b, contact.normal)) : 0);
}

void find_effect(State& state, const AwakeContact& edge, SurfaceEffect& effect) {
    const Contact& contact = state.contacts[edge.contact];
    const Vec3 slip = surface_velocity(state, edge.b) - surface_velocity(state, edge.a);
    effect.slip = slip - contact.normal * dot(slip, contact.normal);
    // However slowly a belt runs, what lies on it has not come to rest.
    if (contact.friction > 0 && contact.force != Vec3{} &&
        length_squared(effect.slip) > 1e-6f * length_squared(slip))
        state.activities[edge.a].still_time = 0;

    const auto resistance_of = [&](Index body) {
        return state.bodies[body].settings.get<&BodyDef::rolling_resistance>();
    };
    const float resistance = std::max(resistance_of(edge.a), resistance_of(edge.b));
    effect.rolling_arm = resistance > 0 ? resistance * rolling_radius(state, edge) : 0;
    if (effect.rolling_arm == 0) effect.rolling_torque = {};
}

}  // namespace

void find_surface_effects(const Step& step) {
    State& state = step.state;
    if (state.surface_effect_bodies == 0) return state.surface_effects.clear();
    state.surface_effects.resize(state.contacts.size());
    for (const AwakeContact& edge : state.awake_contacts) {
        SurfaceEffect& effect = state.surface_effects[edge.contact];
        if (state.collidables[edge.a].surface_effects ||
            state.collidables[edge.b].surface_effects) {
            find_effect(state, edge, effect);
        } else {
            effect = {};
        }
    }
}

}  // namespace fulcrum::physics
