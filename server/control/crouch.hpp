// A crouching body keeps its origin and its centre of mass, so its path is unbroken. Its shape is a
// compound of one shorter collider, from which the standing shape follows with no bit lost.
#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::control {

[[nodiscard]] bool is_crouched(const Shape& shape);
/// The shape itself, or the one collider of a crouched one.
[[nodiscard]] const Shape& foot_of(const Shape& shape);
/// Lowers the top of a capsule, a cylinder or a box to this share of its height. False if the body
/// has another shape, or can get no shorter.
bool crouch(BodyDef& body, float share);
/// Whether the body's standing shape fits, but for light things that it would lift.
[[nodiscard]] bool has_headroom(const World& world, BodyId id, const BodyDef& body);

}  // namespace fulcrum::control
