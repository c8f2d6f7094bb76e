#pragma once

#include <fulcrum/control/step.hpp>

namespace fulcrum {

enum class Facing : std::uint8_t { movement, aim };

/// Walks a dynamic body, best a capsule, with its +y against gravity. The body's lowest point is
/// its feet. The controller locks it upright and takes its friction away, since the legs grip.
///
/// Axes x, y and z are the way to go, in the world frame. It turns its -z to face that way, and yaw
/// turns it while it stands. It reads `button::jump`, `button::run` and `button::crouch`.
struct CharacterDef {
    float speed = 4.5f;
    float run_speed = 7.5f;
    float acceleration = 40;
    float air_acceleration = 12;
    float turn_speed = 12;
    float jump_height = 1.1f;
    float step_height = 0.35f;
    float max_slope = 0.8f;
    float max_push = 600;
    Facing facing = Facing::movement;
    float crouch_height = 0.6f;
    float crouch_speed = 2;
    float swim_speed = 2.5f;

    struct State {
        float grounded = 0;    ///< 1 or 0
        float jump_held = 0;   ///< 1 or 0
        float jump_wish = 0;   ///< s for which a press still waits for the ground
        float jump_grace = 0;  ///< s for which it can still jump, having left the ground
        float rise = 0;        ///< m/s upwards, as the last tick began
        Vec3 carried{};        ///< m/s, of the ground that it last stood on
        float planted = 0;     ///< 1 if it was to stand still on that ground through the last tick
        Vec3 load{};           ///< m/s^2, level: the outside push that it stands against
        float yaw_load = 0;    ///< rad/s^2: likewise, about the vertical
        float lift = 0;        ///< m/s upwards with which it took a step in the last tick
        float crouching = 0;   ///< 1 or 0
        float swimming = 0;    ///< 1 or 0
        float posture = 0;     ///< A `control::Posture`.
        float stun = 0;        ///< s for which it is yet to tumble
        float yaw_locked = 0;  ///< 1 if the body's own lock about y is set
        Vec3 belt{};           ///< m/s, at which the surface of that ground slid along
        float was_lifted = 0;  ///< 1 if an outside force seemed to lift it in the tick before last
    };

    ControlReport step(State& state, const ControlTick& tick) const;
    /// These two are as in `Controller`.
    bool fit_body(const State& state, World& world, BodyId body) const;
    Status stun(State& state, World& world, BodyId body, float seconds) const;
    static constexpr bool changes_body = true;
};

/// What a crouching character's body is when it stands. Any other body is given back as it is.
[[nodiscard]] BodyDef standing(BodyDef body);

namespace model {

template <>
inline constexpr auto words<Facing> = spelt("movement", "aim");

template <>
inline constexpr auto fields<CharacterDef> = table(
    "character", "walks, jumps, climbs steps, crouches and swims",
    Field{"speed", &CharacterDef::speed, within(0, 1e4), "m/s, level and relative to the ground"},
    Field{"run_speed", &CharacterDef::run_speed, within(0, 1e4), "m/s, while `run` is held"},
    Field{"acceleration", &CharacterDef::acceleration, within(0, 1e4),
          "m/s², on ground of friction 0.5 or more. Below that, it is multiplied by (friction / "
          "0.5)^1.5"},
    Field{"air_acceleration", &CharacterDef::air_acceleration, within(0, 1e4),
          "m/s²; in the air, a released stick leaves the velocity alone"},
    Field{"turn_speed", &CharacterDef::turn_speed, within(0, 100), "rad/s"},
    Field{"jump_height", &CharacterDef::jump_height, within(0, 1e4),
          "m. A press counts up to 0.1 s before landing, and 0.1 s after leaving an edge"},
    Field{"step_height", &CharacterDef::step_height, within(0, 10),
          "m. It climbs this, and keeps to ground that drops by this. A body of under half its "
          "mass is pushed, not climbed"},
    Field{"max_slope", &CharacterDef::max_slope, within(0, 1.5),
          "rad: the steepest that it can stand on. Steeper ground stops it like a wall. Between "
          "such walls it can stand and jump, and walk along their groove"},
    Field{"max_push", &CharacterDef::max_push, within(0, 1e12),
          "N with which it walks against a dynamic body. Standing, it resists with half of that"},
    Field{"facing", &CharacterDef::facing, any,
          "with `aim` it faces the input's aim, if there is one, and so strafes"},
    Field{"crouch_height", &CharacterDef::crouch_height, within(0.1, 1),
          "the share of its height that it keeps while it crouches"},
    Field{"crouch_speed", &CharacterDef::crouch_speed, within(0, 1e4), "m/s"},
    Field{"swim_speed", &CharacterDef::swim_speed, within(0, 1e4), "m/s, relative to the water"});

}  // namespace model

}  // namespace fulcrum
