#pragma once

#include <string_view>

#include <fulcrum/base/result.hpp>

namespace fulcrum {

/// Walks a dynamic body, best a capsule, with +y as up. The body's lowest point is its feet. The
/// controller locks it upright and takes its friction away, since the legs do the gripping.
///
/// Axes x and z are the way to walk, in the world frame. It turns its -z to face that way, and yaw
/// turns it while it stands. It reads `button::jump` and `button::run`.
struct CharacterDef {
    static constexpr std::string_view type = "character";

    float speed = 4.5f;           ///< m/s, over the ground and level
    float run_speed = 7.5f;       ///< m/s
    float acceleration = 40;      ///< m/s^2
    float air_acceleration = 12;  ///< m/s^2
    float turn_speed = 12;        ///< rad/s
    float jump_height = 1.1f;     ///< m
    float step_height = 0.35f;    ///< m
    float max_slope = 0.8f;       ///< rad
    float max_push = 600;         ///< N, against a dynamic body
};

Status validate(const CharacterDef& def);

}  // namespace fulcrum
