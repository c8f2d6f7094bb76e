// What gives way when legs or tyres push on a dynamic body.
//
// They grip far better than a contact does: a character starts off at 4 g, which would shoot any
// plank out from under it. So that grip is passed on. A body that is held by friction or joints
// counts as fixed, and a raft moves as one with its cargo and its other riders.
#pragma once

#include "control/rigid_body.hpp"

namespace fulcrum::control {

struct Platform {
    /// The dynamic bodies that move as one. It is empty if they are held fast.
    std::vector<RigidBody> members;
    /// How they answer to an impulse together. It starts at rest.
    RigidBody whole;
    /// Picks out the part of an impulse that they take. The rest goes into what holds them.
    Mat3 freedom{};
    Vec3 velocity{};      ///< m/s, of their common centre
    Vec3 slide{};         ///< m/s^2, down the slope that they lie on
    bool afloat = false;  ///< No contact or joint bears them.
};

Platform find_platform(const World& world, const RigidBody& ground, BodyId rider);

}  // namespace fulcrum::control
