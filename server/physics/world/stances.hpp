// What a controller needs of the engine to hold a body on the ground and still let both sleep.
#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::physics {

/// A body whose legs or wheels are on another.
struct Stance {
    BodyId rider, ground;
    friend auto operator<=>(const Stance&, const Stance&) = default;
};

/// In the world frame, about the centre of mass.
struct Effort {
    Vec3 impulse{}, angular_impulse{};  ///< At once.
    Vec3 force{}, torque{};             ///< Over the next step.
};

/// Neither wakes the body nor keeps it awake. A sleeper takes no impulse, and takes the force only
/// if something wakes it within the step.
void exert(World& world, BodyId id, const Effort& effort);

/// Holds for the next step. Both bodies wake if the rider is then taken away or no longer driven.
void take_stance(World& world, Stance stance);
/// Those of the last step, in order.
[[nodiscard]] std::span<const Stance> stances(const World& world);

struct State;
/// Begins a step: the stances that were taken replace the last ones.
void renew_stances(State& state);

}  // namespace fulcrum::physics
