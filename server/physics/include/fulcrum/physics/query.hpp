#pragma once

#include <span>

#include <fulcrum/physics/body.hpp>

namespace fulcrum {

struct QueryFilter {
    std::uint32_t mask = 0xffffffff;  ///< The layers that can be found.
    std::span<const BodyId> ignore{};
    bool sensors = false;  ///< Whether sensors can be found.
};

/// Runs from `origin` to `origin + translation`. It does not hit a solid that it starts in.
struct Ray {
    DVec3 origin{};
    Vec3 translation{};  ///< m
};

/// Moves a shape without turning it. One that starts in overlap hits at fraction 0, unless it only
/// rests there, and leaves or slides along.
struct ShapeCast {
    Shape shape;  ///< Convex, or a compound of convex shapes.
    Pose start{};
    Vec3 translation{};  ///< m
};

struct Hit {
    BodyId body{};
    float fraction = 0;  ///< Of the translation.
    DVec3 point{};
    Vec3 normal{};            ///< Out of the body that was hit.
    std::uint32_t child = 0;  ///< Which collider, in a compound.
    std::string part{};       ///< That collider's name.
    Material material{};      ///< Of the triangle, cell or collider; or else the body's.
    std::string material_name{};
};

/// A place where two bodies touch or nearly do.
struct ContactPoint {
    BodyId a{}, b{};
    DVec3 point{};
    Vec3 normal{};         ///< From `a` to `b`.
    float separation = 0;  ///< m; negative in overlap
    float force = 0;       ///< N, along the normal; 0 in the result of a query
    // Of `b`, as in a `Hit`.
    std::uint32_t child = 0;
    std::string part{};
    Material material{};
    std::string material_name{};
};

/// The fluid at a point, or round a body.
struct FluidSample {
    BodyId zone{};
    float depth = 0;      ///< m, of the point or the centre of mass; negative above the surface
    Vec3 up{};            ///< Against gravity.
    float density = 0;    ///< kg/m^3
    Vec3 flow{};          ///< m/s, world frame
    float submerged = 1;  ///< The share of the body's volume.
    Vec3 buoyancy{};      ///< N on the body
};

}  // namespace fulcrum
