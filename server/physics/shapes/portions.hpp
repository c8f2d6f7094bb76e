// The part of a convex solid that lies behind some planes.
#pragma once

#include <span>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::physics {

/// The points with normal . x <= offset. The normal has length 1.
struct HalfSpace {
    DVec3 normal;
    double offset = 0;  ///< m

    [[nodiscard]] HalfSpace complement() const { return {-normal, -offset}; }
};

struct Portion {
    double volume = 0;  ///< m^3
    DVec3 moment{};     ///< m^4: the volume times its centroid

    void operator+=(const Portion& more) { volume += more.volume, moment += more.moment; }
};

/// In the solid's frame. A box's or a hull's is exact. A round shape's is right to a millionth of
/// its volume behind one plane, and to about a thousandth where two planes meet inside it.
Portion portion_within(const Shape& solid, std::span<const HalfSpace> cuts);

}  // namespace fulcrum::physics
