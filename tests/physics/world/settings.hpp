// The tick rates, sizes and shapes over which a case is repeated.
#pragma once

#include <algorithm>

#include "rig.hpp"
#include "tests/physics/collision/dice.hpp"

namespace fulcrum::test {

/// Hz: the usual rate, and the ends of the range that games use.
inline auto tick_rates() {
    return Catch::Generators::values({60.0f, 20.0f, 128.0f});
}

inline int ticks_in(const World& world, float seconds) {
    return static_cast<int>(std::ceil(seconds * world.def().tick_rate));
}

/// m. A limit that is set for a scene at scale 1 follows the scale, down to the millimetre that no
/// camera shows.
inline double scaled_limit(double limit, float scale) {
    return std::max(limit * scale, 0.001);
}

/// Shapes that are flat above and below.
enum class Block : std::uint8_t { box, cylinder, prism };

inline auto blocks() {
    return Catch::Generators::values({Block::box, Block::cylinder, Block::prism});
}

inline Shape upright(Block block, float half_width, float half_height) {
    if (block == Block::box) return Box{{half_width, half_height, half_width}};
    if (block == Block::cylinder) return Cylinder{half_width, half_height};
    return Hull::create(prism(6, half_width, half_height)).value();
}

/// Where a point of a body is in the world.
inline DVec3 point_of(const BodyState& body, Vec3 local) {
    return body.position + widen(rotate(body.rotation, local));
}

/// The greatest value of `measure` after any tick of the next `seconds`.
template <class Measure>
double greatest(Rig& world, float seconds, const Measure& measure) {
    double most = -unlimited;
    world.run(ticks_in(world, seconds), [&] {
        const double now = measure();
        if (now > most || std::isnan(now)) most = now;
    });
    return most;
}

}  // namespace fulcrum::test
