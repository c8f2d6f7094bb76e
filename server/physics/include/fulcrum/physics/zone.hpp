// What a sensor can do to the dynamic bodies that are in it. Vectors are in the sensor's frame.
#pragma once

#include <optional>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum {

/// Fills the sensor's shape.
struct Fluid {
    float density = 1000;
    float drag = 1;
    Vec3 flow{};
};

struct Wind {
    Vec3 velocity{};
    float density = 1.2f;
};

/// Acts on a body whose centre of mass is in the sensor's shape.
struct GravityZone {
    std::optional<Vec3> acceleration;
    Vec3 centre{};
    float strength = 9.81f;
    float unit_distance = 0;
    float priority = 0;
    bool additive = false;
    bool replace = false;
};

namespace model {

template <>
inline constexpr auto fields<Fluid> =
    table("fluid", "", Field{"density", &Fluid::density, within(1e-4, 1e5), "kg/m³"},
          Field{"drag", &Fluid::drag, within(0, 100), "multiplies all its resistance to motion"},
          Field{"flow", &Fluid::flow, up_to(1e3), "m/s, in the sensor's frame"});

template <>
inline constexpr auto fields<Wind> =
    table("wind", "",
          Field{"velocity", &Wind::velocity, up_to(1e3), "m/s of the air, in the sensor's frame"},
          Field{"density", &Wind::density, within(1e-4, 1e5), "kg/m³"});

template <>
inline constexpr auto fields<GravityZone> = table(
    "gravity_zone", "",
    Field{"acceleration", &GravityZone::acceleration, up_to(1e4),
          "m/s², in the sensor's frame. Without it, the zone pulls towards `centre`"},
    Field{"centre", &GravityZone::centre, up_to(1e6), "m, in the sensor's frame"},
    Field{"strength", &GravityZone::strength, up_to(1e4), "m/s² towards `centre`; negative repels"},
    Field{"unit_distance", &GravityZone::unit_distance, within(0, 1e6),
          "m at which the pull is `strength`, by the inverse square. With 0 it is so everywhere"},
    Field{"priority", &GravityZone::priority, up_to(1e9),
          "where zones overlap, the highest comes first, and then the nearest"},
    Field{"additive", &GravityZone::additive, any,
          "lets the zones after it, and the world's gravity, act too"},
    Field{"replace", &GravityZone::replace, any, "drops what the zones before it have added"});

}  // namespace model

}  // namespace fulcrum
