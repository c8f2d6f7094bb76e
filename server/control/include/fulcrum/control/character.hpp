#pragma once

#include <fulcrum/control/direct.hpp>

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

    struct State {
        float grounded = 0;    ///< 1 or 0
        float jump_held = 0;   ///< 1 or 0
        float jump_wish = 0;   ///< s for which a press still waits for the ground
        float jump_grace = 0;  ///< s for which it can still jump, having left the ground
        float rise = 0;        ///< m/s upwards, as the last tick began
        Vec3 carried{};        ///< m/s, of the ground that it last stood on
    };
};

Status validate(const CharacterDef& def);
ControlReport drive(const CharacterDef& def, CharacterDef::State& state, World& world, BodyId body,
                    const Input& input, std::span<const Push> pushes);

}  // namespace fulcrum
