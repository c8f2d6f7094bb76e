// What every kind of controller is written in.
#pragma once

#include <optional>
#include <span>

#include <fulcrum/control/input.hpp>
#include <fulcrum/control/status.hpp>
#include <fulcrum/physics/world.hpp>

namespace fulcrum {

/// All that a controller may read and change in one tick, besides its own state.
struct ControlTick {
    World& world;
    BodyId body;
    const Input& input;
    std::span<const Push> pushes;
};

/// What a controller did in one tick.
struct ControlReport {
    bool clamped = false;             ///< The player asked for more than is allowed.
    std::optional<Vec3> target_spin;  ///< rad/s, world frame, where the controller aims for one
    ControlStatus status{};
    std::optional<Shape> former_shape{};  ///< Its body's, if the controller has just changed that.
};

/// In full, with no controller in between.
inline Status apply_push(World& world, BodyId body, const Push& push) {
    if (push.torque) return world.add_torque(body, push.vector, push.mode, push.frame);
    if (push.point)
        return world.add_force_at(body, push.vector, *push.point, push.mode, push.frame);
    return world.add_force(body, push.vector, push.mode, push.frame);
}

}  // namespace fulcrum
