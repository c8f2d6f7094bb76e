#pragma once

#include <span>

#include <fulcrum/physics/math.hpp>

namespace fulcrum::client {

/// Where a body is at one moment.
struct Waypoint {
    double tick = 0;
    DVec3 position{};
    Vec3 velocity{};  ///< m a tick
};

/// The server judges a shot by where a body really was at the tick that the client names. One that
/// is drawn with a correction still fading, or is being handed over, is not where it is at
/// `nominal`. This gives the tick at which its path, which is in order of time, comes nearest to
/// `drawn`.
double drawn_moment(std::span<const Waypoint> path, const DVec3& drawn, double nominal);

}  // namespace fulcrum::client
