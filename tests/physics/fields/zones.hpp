// Short ways to set fluids, winds and gravity zones up.
#pragma once

#include "tests/physics/world/rig.hpp"

namespace fulcrum::test {

inline constexpr float water = 1000;  // kg/m^3

/// `def`, as a static sensor.
inline BodyDef zone(BodyDef def) {
    def.type = BodyType::static_, def.sensor = true;
    return def;
}

/// Its surface is at y = 0.
inline BodyDef sea(const Fluid& fluid = {}) {
    return zone({.shape = Plane{}, .fluid = fluid});
}

/// `def`, with the mass that gives it this density.
inline BodyDef of_density(float density, BodyDef def) {
    def.mass = density * shape_mass(def.shape).volume;
    return def;
}

inline int ticks_in(const World& world, float seconds) {
    return static_cast<int>(std::lround(seconds * world.def().tick_rate));
}

/// False if it is still awake after that long.
inline bool sleeps_within(Rig& rig, BodyId body, float seconds) {
    for (int left = ticks_in(rig, seconds); left > 0 && !rig[body].asleep; --left) rig.step();
    return rig[body].asleep;
}

/// rad, between its y axis and the world's
inline float tilt_of(const BodyState& body) {
    const Vec3 mast = rotate(body.rotation, along_y);
    return std::atan2(std::hypot(mast.x, mast.z), mast.y);
}

}  // namespace fulcrum::test
