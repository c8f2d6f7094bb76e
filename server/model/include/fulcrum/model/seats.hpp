// Seats, and who is in one.
#pragma once

#include <cstdint>
#include <optional>

#include <fulcrum/physics/body.hpp>

namespace fulcrum {

/// In the frame of the body that has it.
struct SeatDef {
    Vec3 position{};
    Quat rotation{};
    std::optional<Vec3> exit;
};

/// Where a seated body is.
struct Ride {
    BodyId vehicle{};
    std::uint32_t seat = 1;  ///< From 1.
    Pose pose{};             ///< In the vehicle's frame.

    /// Of the rider's origin, given the vehicle's.
    [[nodiscard]] Pose pose_on(const Pose& carrier) const {
        return {carrier.position + widen(rotate(carrier.rotation, narrow(pose.position))),
                carrier.rotation * pose.rotation};
    }
};

inline constexpr std::uint32_t driving_seat = 1;

namespace model {

template <>
inline constexpr auto fields<SeatDef> = table(
    "seat", "",
    Field{"position", &SeatDef::position, up_to(1e6) | required,
          "m, body frame: where the rider's origin goes"},
    Field{"rotation", &SeatDef::rotation, any, "of the rider, body frame"},
    Field{"exit", &SeatDef::exit, up_to(1e6),
          "m, body frame: where the rider's origin is put on leaving, if that is free. By default "
          "the nearest free ground"});

template <>
inline constexpr auto fields<Ride> =
    table("ride", "", Field{"vehicle", &Ride::vehicle, any}, Field{"seat", &Ride::seat, any},
          Field{"pose", &Ride::pose, any});

}  // namespace model

}  // namespace fulcrum
