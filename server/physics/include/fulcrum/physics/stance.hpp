// What a controller needs of the engine to hold a body on the ground and still let both sleep.
#pragma once

#include <fulcrum/physics/body.hpp>

namespace fulcrum {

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

}  // namespace fulcrum
