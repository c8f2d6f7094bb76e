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
};

/// A place where two bodies touch or nearly do.
struct ContactPoint {
    BodyId a{}, b{};
    DVec3 point{};
    Vec3 normal{};         ///< From `a` to `b`.
    float separation = 0;  ///< m; negative in overlap
    float force = 0;       ///< N, along the normal; 0 in the result of a query
};

}  // namespace fulcrum
