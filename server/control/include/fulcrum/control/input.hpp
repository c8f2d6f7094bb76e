// What a player asks of a body. Client and server hold the same bits, so both can act on it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <fulcrum/physics/body.hpp>

namespace fulcrum {

enum class Axis : std::uint8_t { x, y, z, pitch, yaw, roll };

/// The bits of `Input::buttons` that controllers read. The lowest 16 are left to games.
namespace button {
inline constexpr std::uint32_t jump = 1 << 16;
inline constexpr std::uint32_t run = 1 << 17;
inline constexpr std::uint32_t brake = 1 << 18;
inline constexpr std::uint32_t boost = 1 << 19;
inline constexpr std::uint32_t handbrake = 1 << 20;
inline constexpr std::uint32_t crouch = 1 << 21;
}  // namespace button

/// Where a player looks, in the world frame. A step is 6 mm at a range of 1 km.
struct Aim {
    static constexpr std::int32_t steps_per_turn = 1 << 20;

    std::int32_t yaw = 0;    ///< Steps to the left of -z, about +y.
    std::int32_t pitch = 0;  ///< Steps above the level.

    /// With the yaw wrapped to half a turn either way, and the pitch clamped to a quarter.
    [[nodiscard]] Aim bounded() const;
    friend bool operator==(Aim, Aim) = default;
};

/// What a player holds from tick to tick. The default is neutral.
struct Input {
    std::array<std::int16_t, 6> axes{};  ///< By `Axis`. A controller gives them their meaning.
    std::uint32_t buttons = 0;
    Vec3 force{};                ///< N
    Vec3 torque{};               ///< N m
    Frame frame = Frame::world;  ///< Of `force` and `torque`.
    std::optional<Aim> aim{};

    /// From -1 to 1.
    [[nodiscard]] float axis(Axis which) const;
    /// Clamps to that range, and rounds as the wire does.
    void set_axis(Axis which, float value);
    /// rad, from -pi to pi and from -pi/2 to pi/2. Both are 0 if there is no aim.
    [[nodiscard]] float aim_yaw() const;
    [[nodiscard]] float aim_pitch() const;
    /// Of length 1. It is -z if there is no aim.
    [[nodiscard]] Vec3 aim_direction() const;
    /// In radians. Wraps the yaw, clamps the pitch, and rounds as the wire does.
    void set_aim(double yaw, double pitch);
    friend bool operator==(const Input&, const Input&) = default;
};

/// A force or a torque that acts once.
struct Push {
    Vec3 vector{};
    ForceMode mode = ForceMode::force;
    Frame frame = Frame::world;
    bool torque = false;
    std::optional<DVec3> point;
};

/// What a player holds from `tick` until the next change.
struct InputChange {
    std::uint64_t tick = 0;
    BodyId body{};  ///< The player's first body, if it names nothing.
    Input input{};
};

/// A push that acts at `tick`, or as soon after as it arrives, and on `ticks` ticks in all.
struct ScheduledPush {
    std::uint16_t number = 0;  ///< Counts a player's pushes, and wraps.
    std::uint64_t tick = 0;
    std::uint32_t ticks = 1;
    BodyId body{};  ///< The player's first body, if it names nothing.
    Push push{};
};

/// A body that a client drew later than the rest of the world, since it predicts it.
struct PredictedBody {
    std::uint32_t index = 0;  ///< As in `BodyId`.
    float view_lag = 0;       ///< Its own, in place of the batch's.
};

/// All that a client has not heard to have arrived, oldest first.
struct InputBatch {
    std::uint16_t number = 0;       ///< Counts a session's batches, and wraps.
    std::uint64_t tick = 0;         ///< How far the client's clock has come.
    std::vector<InputChange> held;  ///< Starts with the one in force; empty for neutral.
    std::vector<ScheduledPush> pushes;
    float view_lag = 0;  ///< Ticks by which the world on the player's screen was behind `tick`.
    std::vector<PredictedBody> predicted;
};

/// What the server has had of a player's batches.
struct InputReceipt {
    std::uint16_t batch = 0;  ///< The number of the newest.
    /// Ticks that it had to spare: 0 is just in time, and negative is late. Empty before the first.
    std::optional<std::int64_t> lead;
    std::uint16_t last_push = 0;  ///< The number of the last push taken.
};

bool is_finite(const Input& input);
bool is_finite(const Push& push);

namespace model {

template <>
inline constexpr auto fields<Aim> =
    table("aim", "", Field{"yaw", &Aim::yaw, no_key}, Field{"pitch", &Aim::pitch, no_key});

template <>
inline constexpr auto fields<Input> = table(
    "input", "", Field{"axes", &Input::axes, no_key}, Field{"buttons", &Input::buttons, no_key},
    Field{"force", &Input::force, no_key}, Field{"torque", &Input::torque, no_key},
    Field{"frame", &Input::frame, no_key}, Field{"aim", &Input::aim, no_key});

template <>
inline constexpr auto fields<Push> = table(
    "push", "", Field{"vector", &Push::vector, no_key}, Field{"torque", &Push::torque, no_key},
    Field{"mode", &Push::mode, any, "what the vector is"},
    Field{"frame", &Push::frame, any, "of the vector and the point"},
    Field{"point", &Push::point, any, "m: where a force acts. By default the centre of mass"});

}  // namespace model

}  // namespace fulcrum
