// What a predicting client is told of the bodies that it simulates, to and from FlatBuffers.
#pragma once

#include <optional>

#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

BodyState read(const fb::OwnBody& in);

struct Neighbour {
    std::uint32_t index = 0;
    BodyState state{};
    std::uint8_t teleports = 0;  ///< As on the wire.
    /// It only bears or holds a predicted body, and keeps its velocity whatever happens.
    bool pinned = false;
    std::uint8_t substeps =
        0;  ///< The least to simulate it with, up to 32; plus 128 to solve it directly.
};

/// The most by which a `Neighbour` within 100 m of the origin is out once it has been read.
namespace neighbour_error {
inline constexpr float position = 1e-5f;  ///< m
inline constexpr float rotation = 7e-5f;  ///< rad
inline constexpr float velocity = 6e-5f;  ///< As a share of the speed, linear or angular.
}  // namespace neighbour_error

fb::Neighbour write(const Neighbour& body, const DVec3& origin);
/// Empty if a number is not finite, or the rotation is none.
std::optional<Neighbour> read(const fb::Neighbour& in, const DVec3& origin);

/// `state` has the body's principal pose.
fb::ExactState write_exact(const BodyState& state, std::uint32_t index);
BodyState read(const fb::ExactState& in);
/// Whether a shape's pose has every bit of the principal pose.
bool is_principal_frame(const MassProperties& mass);

/// What the rules apply to a body tick after tick, in one mode and frame.
struct SteadyForce {
    Vec3 force{};
    Vec3 torque{};  ///< About the centre of mass.
    ForceMode mode = ForceMode::force;
    Frame frame = Frame::world;
    friend bool operator==(const SteadyForce&, const SteadyForce&) = default;
};

fb::SteadyForce write(const SteadyForce& force, std::uint32_t index);
Offset<fb::SteadyBlast> write(Builder& out, const RadialImpulse& blast);
// These are empty if a mode or a frame is out of range. The world checks the numbers.
std::optional<SteadyForce> read(const fb::SteadyForce& in);
std::optional<RadialImpulse> read(const fb::SteadyBlast& in);

}  // namespace fulcrum::wire
