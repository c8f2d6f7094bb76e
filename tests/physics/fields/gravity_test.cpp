// Gravity zones, against Galileo and Kepler.
#include "zones.hpp"

namespace fulcrum::test {
namespace {

BodyDef planet(const GravityZone& pull, const DVec3& position = {}) {
    return zone({.shape = Sphere{200}, .position = position, .gravity = pull});
}

TEST_CASE("a zone's gravity takes the place of the world's, in the sensor's frame") {
    const float rate = GENERATE(20.0f, 60.0f, 128.0f);
    Rig rig({.tick_rate = rate});
    BodyDef room = planet({.acceleration = Vec3{3, 0, 0}});
    room.rotation = from_axis_angle(along_y, 130 * pi / 180);
    rig.add(room);
    const BodyId inside = rig.add({.mass = 7, .gravity_scale = 2});
    const BodyId outside = rig.add({.position = {190, 0, 190}});
    rig.run(ticks_in(rig, 2));
    CHECK(distance(rig[inside].position, widen(heading(130) * 12.0f)) < 1e-3);
    CHECK_THAT(rig[outside].position.y, WithinAbs(-2 * gravity, 1e-3));
    CHECK(distance(rig.gravity_on(inside), heading(130) * 6.0f) < 1e-5f);
}

TEST_CASE("an orbit closes in Kepler's period, and keeps its energy") {
    const float rate = GENERATE(20.0f, 60.0f, 128.0f), haste = GENERATE(0.8f, 1.0f, 1.2f);
    CAPTURE(rate, haste);
    constexpr double radius = 20, mu = 9.0 * 10 * 10;
    const DVec3 centre{5000, 0, -300};
    Rig rig({.tick_rate = rate});
    rig.add(
        planet({.centre = {0, 4, 0}, .strength = 9, .unit_distance = 10}, centre - DVec3{0, 4, 0}));
    const double speed = haste * std::sqrt(mu / radius), energy = speed * speed / 2 - mu / radius;
    const double axis = -mu / (2 * energy), period = 2 * pi * std::sqrt(axis * axis * axis / mu);
    const DVec3 start = centre + DVec3{radius, 0, 0};
    const BodyId moon = rig.add({.position = start, .velocity = narrow(DVec3{0, speed, 0})});
    double worst = 0;
    rig.run(ticks_in(rig, static_cast<float>(5 * period)), [&] {
        const double now =
            length_squared(rig[moon].velocity) / 2 - mu / distance(rig[moon].position, centre);
        worst = std::max(worst, std::abs(now / energy - 1));
    });
    CHECK(worst < 0.001);
    CHECK(distance(rig[moon].position, start) < speed / rate + 0.05);
}

TEST_CASE("bodies fall on a planet from every side, in Galileo's time, and sleep there") {
    const Vec3 up = normalize(GENERATE(Vec3{0, -1, 0}, Vec3{1, 0.2f, -3}, Vec3{-1, 1, 1}));
    Rig rig;
    rig.add(planet({.strength = 4}));
    rig.add_static({.shape = Sphere{10}});
    const Quat upright = joint_frame({}, up).rotation;
    const BodyId crate =
        rig.add({.shape = Box{}, .position = widen(up * 18.5f), .rotation = upright});
    rig.run(90);
    CHECK(distance(rig[crate].position, widen(up * 14.0f)) < 1e-3);
    CHECK(sleeps_within(rig, crate, 5));
    CHECK(distance(rig[crate].position, widen(up * 10.5f)) < 0.01);
}

TEST_CASE("a stack of flat things stands still on a planet of any size") {
    const float size = GENERATE(0.04f, 0.2f, 1.0f), ratio = GENERATE(5.0f, 40.0f, 180.0f);
    const Vec3 half = Vec3{0.2f, 0.5f, 0.4f} * size;
    const bool round = GENERATE(false, true);
    CAPTURE(size, ratio, round);
    const Vec3 up = normalize(Vec3{1, -2, 2});
    const Quat upright =
        joint_frame({}, up).rotation * from_axis_angle(along_z, round ? pi / 2 : 0);
    Rig rig;
    rig.add(planet({}));
    rig.add_static({.shape = Sphere{ratio * size}});
    BodyId top;
    for (const float layer : {1.0f, 3.0f}) {
        top = rig.add({.shape = round ? Shape{Cylinder{half.y, half.x}} : Box{half},
                       .position = widen(up) * double{ratio * size + layer * half.x},
                       .rotation = upright});
    }
    const DVec3 start = rig[top].position;
    CHECK(sleeps_within(rig, top, 2));
    CHECK(distance(rig[top].position, start) < 0.001 + 0.005 * size);
}

TEST_CASE("of zones that overlap the highest acts, then the nearest, and additive ones add") {
    Rig rig;
    const auto at_origin_is = [&](Vec3 expected) {
        return distance(rig.gravity_at({}), expected) < 1e-5f;
    };
    rig.add(planet({.acceleration = Vec3{0, 0, 1}, .priority = 5, .additive = true}));
    CHECK(at_origin_is({0, -gravity, 1}));
    rig.add(planet({.strength = 2}, {-50, 0, 0}));
    CHECK(at_origin_is({-2, 0, 1}));
    rig.add(planet({.strength = 3}, {40, 0, 0}));
    CHECK(at_origin_is({3, 0, 1}));
    const BodyId high = rig.add(planet({.strength = -4, .priority = 1}, {0, 90, 0}));
    CHECK(at_origin_is({0, -4, 1}));
    rig.edit(high, [](BodyDef& def) { def.gravity->replace = true; });
    CHECK(at_origin_is({0, -4, 0}));
    CHECK(rig.gravity_at({0, 0, 500}) == rig.def().gravity);
}

TEST_CASE("a body floats on a round sea, under its planet's gravity") {
    Rig rig;
    rig.add(planet({}));
    rig.add(zone({.shape = Sphere{50}, .fluid = Fluid{}}));
    const Vec3 up = normalize(Vec3{1, -2, 2});
    const BodyId ball =
        rig.add(of_density(500, {.shape = Sphere{}, .position = widen(up * 52.0f)}));
    CHECK(sleeps_within(rig, ball, 20));
    CHECK(distance(rig[ball].position, widen(up * 50.0f)) < 0.005);
}

}  // namespace
}  // namespace fulcrum::test
