#pragma once

#include <fulcrum/client/types.hpp>

namespace fulcrum::terminal {

/// The input that drives `body` along `heading` on the ground and turns it about Y, each from -1 to
/// 1. A direct controller takes that share of its limits, and any other takes the axes.
inline Input steer(const ClientBody& body, Vec3 heading, float turn) {
    Input input;
    if (const auto* direct =
            body.controller ? std::get_if<DirectDef>(&*body.controller) : nullptr) {
        input.force = heading * direct->max_force;
        input.torque = {0, turn * direct->max_torque, 0};
    } else {
        input.set_axis(Axis::x, heading.x);
        input.set_axis(Axis::z, heading.z);
        const bool steers =
            body.controller && std::holds_alternative<CarDef>(base_of(*body.controller));
        input.set_axis(Axis::yaw, steers ? turn - heading.x : turn);
    }
    return input;
}

}  // namespace fulcrum::terminal
