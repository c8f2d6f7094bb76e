// Tells callers which part of a body, and which material, a hit or a contact is on.
#pragma once

#include "physics/shapes/surfaces.hpp"
#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// Only body b can have triangles.
inline Spot spot_of(const ContactNode& node, int side) {
    return side == 0 ? Spot{node.child_a} : Spot{node.child_b, node.material};
}

/// Returns the spot's coefficients.
inline const Material& name_spot(const State& state, Index body, Spot spot, std::string& part,
                                 std::string& material_name) {
    const SpotSurface found = surface_at(state.collidables[body].shape, spot);
    if (found.part != nullptr) part = *found.part;
    if (found.material_name != nullptr) {
        material_name = *found.material_name;
    } else if (body < state.material_names.size()) {
        material_name = state.material_names[body];
    }
    return found.material != nullptr ? *found.material : state.collidables[body].material;
}

/// For a `Hit` or a `ContactPoint`.
template <class Found>
void describe_spot(const State& state, Index body, Spot spot, Found& found) {
    found.child = spot.child;
    found.material = name_spot(state, body, spot, found.part, found.material_name);
}

inline void describe_sides(const State& state, Index contact, ContactEvent& event) {
    const ContactNode& node = state.contact_nodes[contact];
    const auto [a, b] = state.pairs[node.pair].bodies;
    event.child_a = node.child_a, event.child_b = node.child_b;
    name_spot(state, a, spot_of(node, 0), event.part_a, event.material_a);
    name_spot(state, b, spot_of(node, 1), event.part_b, event.material_b);
}

}  // namespace fulcrum::physics
