// Conveyors and rolling resistance, against their closed forms, on both solvers.
#include <fulcrum/physics/world_image.hpp>

#include "rig.hpp"

namespace fulcrum::test {
namespace {

constexpr std::uint8_t solved_directly = 128;

/// A second contact lets a body be solved directly.
BodyId add_on_seam(Rig& rig, const BodyDef& floor, const BodyDef& body, bool direct) {
    rig.add(floor);
    if (direct) rig.add(floor);
    const BodyId id = rig.add(body);
    if (direct) rig.set_min_substeps(id, solved_directly);
    return id;
}

TEST_CASE("a conveyor brings a crate up to its speed at mu g, in its own frame") {
    const float rate = GENERATE(20.0f, 60.0f, 128.0f), degrees = GENERATE(0.0f, 130.0f);
    const bool direct = GENERATE(false, true);
    CAPTURE(rate, degrees, direct);
    constexpr float speed = 3, friction = 0.4f;
    Rig rig({.tick_rate = rate});
    const BodyId crate = add_on_seam(rig,
                                     {.type = BodyType::static_,
                                      .shape = Box{{50, 0.5f, 50}},
                                      .position = {0, -0.5, 0},
                                      .rotation = from_axis_angle(along_y, degrees * pi / 180),
                                      .friction = friction,
                                      .surface_velocity = {speed, 1, 0}},
                                     {.shape = Box{{0.5f, 0.2f, 0.5f}},
                                      .position = {0, 0.2, 0},
                                      .friction = friction,
                                      .asleep = true},
                                     direct);
    rig.run(static_cast<int>(3 * rate));
    const float lag = speed * speed / (2 * friction * gravity);
    const DVec3 expected = widen(heading(degrees) * (3 * speed - lag)) + DVec3{0, 0.2, 0};
    CHECK(distance(rig[crate].position, expected) < speed / rate);
    CHECK(distance(rig[crate].velocity, heading(degrees) * speed) < 1e-3f);
    CHECK((rig.last_substeps(crate) >= solved_directly) == direct);
}

TEST_CASE("a stack sags no more on a belt than on a floor") {
    const float load = GENERATE(1.0f, 10.0f, 100.0f);
    const auto top_of_stack = [&](Vec3 speed) {
        Rig rig;
        rig.add_static({.shape = Plane{}, .surface_velocity = speed});
        BodyId top;
        for (int level = 0; level < 4; ++level) {
            top = rig.add({.shape = Box{{0.3f, 0.1f, 0.3f}},
                           .position = {0, 0.1 + 0.2 * level, 0},
                           .velocity = speed,
                           .mass = level == 3 ? load : 1});
        }
        rig.run(180);
        return rig[top].position.y;
    };
    CAPTURE(load);
    CHECK(top_of_stack({2, 0, 0}) > top_of_stack({}) - 2e-3);
}

TEST_CASE("a slow belt keeps its load awake, and a belt that starts wakes it") {
    Rig rig;
    const BodyId belt = rig.add_ground();
    const BodyId crate = rig.add({.shape = Box{}, .position = {0, 0.5, 0}});
    rig.run(60);
    REQUIRE(rig[crate].asleep);
    rig.edit(belt, [](BodyDef& def) { def.surface_velocity = {0.005f, 0, 0}; });
    rig.run(600);
    CHECK(std::abs(rig[crate].position.x - 0.05) < 1e-3);
    rig.edit(belt, [](BodyDef& def) { def.surface_velocity = {}; });
    rig.run(60);
    CHECK(rig[crate].asleep);
}

TEST_CASE("a track and what it runs on keep their momentum") {
    Rig rig;
    rig.add_ground(0);
    const BodyId raft = rig.add({.shape = Box{{20, 0.1f, 2}}, .position = {0, 0.1, 0}, .mass = 3});
    const BodyId track = rig.add(
        {.shape = Box{{1, 0.1f, 1}}, .position = {0, 0.3, 0}, .surface_velocity = {-2, 0, 0}});
    rig.run(120);
    CHECK(distance(rig[track].velocity, {1.5f, 0, 0}) < 2e-3f);
    CHECK(distance(rig[raft].velocity, {-0.5f, 0, 0}) < 2e-3f);
}

TEST_CASE("rolling resistance stops a round body where its torque says, and it sleeps") {
    const float radius = GENERATE(0.03f, 0.5f), rate = GENERATE(30.0f, 128.0f);
    const bool ball = GENERATE(true, false), direct = GENERATE(false, true);
    CAPTURE(radius, rate, ball, direct);
    constexpr float speed = 2, resistance = 0.1f;
    Rig rig({.tick_rate = rate});
    const BodyId body = add_on_seam(
        rig, {.type = BodyType::static_, .shape = Plane{}, .rolling_resistance = resistance},
        {.shape = ball ? Shape{Sphere{radius}} : Cylinder{radius, 2 * radius},
         .position = {0, radius, 0},
         .rotation = from_axis_angle(along_x, pi / 2),
         .velocity = {speed, 0, 0},
         .angular_velocity = {0, 0, -speed / radius},
         .rolling_resistance = resistance / 2},
        direct);
    rig.run(static_cast<int>(5 * rate));
    // The torque c m g r slows the inertia about the contact, m r^2 (1 + k).
    const float slowing = resistance * gravity / (ball ? 1.4f : 1.5f);
    const float reach = speed * speed / (2 * slowing);
    CHECK(std::abs(rig[body].position.x - reach) < 0.01 * reach);
    CHECK(rig[body].asleep);
}

TEST_CASE("a ball rests on a slope that is gentler than its rolling resistance, and no other") {
    const float share = GENERATE(0.3f, 0.9f, 1.2f, 3.0f);
    const bool direct = GENERATE(false, true);
    CAPTURE(share, direct);
    constexpr float resistance = 0.05f, radius = 0.11f;
    const Vec3 normal = normalize(Vec3{share * resistance, 1, 0});
    Rig rig;
    const BodyId ball = add_on_seam(rig, {.type = BodyType::static_, .shape = Plane{normal}},
                                    {.shape = Sphere{radius},
                                     .position = widen(normal * radius),
                                     .can_sleep = false,
                                     .rolling_resistance = resistance},
                                    direct);
    rig.run(300);
    const float acceleration = std::max(normal.x - resistance * normal.y, 0.0f) * gravity / 1.4f;
    const double expected = acceleration * 5 * 5 / 2;
    CHECK(std::abs(distance(rig[ball].position, widen(normal * radius)) - expected) <
          0.002 + 0.02 * expected);
}

TEST_CASE("a football that is left on a slope of one degree stays there, and sleeps") {
    Rig rig;
    rig.add_static({.shape = Plane{normalize(Vec3{0.0175f, 1, 0})}});
    const BodyId ball =
        rig.add({.shape = Sphere{0.11f}, .position = {0, 0.11, 0}, .rolling_resistance = 0.05f});
    rig.run(600);
    CHECK(std::abs(rig[ball].position.x) < 0.01);
    CHECK(rig[ball].asleep);
}

TEST_CASE("rolling resistance stops a ball that spins on the spot") {
    Rig rig;
    rig.add_ground();
    const BodyId ball = rig.add({.shape = Sphere{0.5f},
                                 .position = {0, 0.5, 0},
                                 .angular_velocity = {0, 10, 0},
                                 .rolling_resistance = 0.1f});
    rig.run(60);
    CHECK(std::abs(rig[ball].angular_velocity.y - (10 - 0.1f * gravity / (0.4f * 0.5f))) < 0.05f);
    rig.run(150);
    CHECK(rig[ball].asleep);
}

TEST_CASE("surface effects are the same on every vector width, and in a restored world") {
    Rig rig;
    rig.add_ground();
    rig.add_static({.shape = Box{{3, 0.1f, 3}}, .surface_velocity = {1, 0, 0}});
    for (int i = 0; i < 40; ++i) {
        rig.add({.shape = i % 3 == 0 ? Shape{Box{{0.3f, 0.2f, 0.3f}}} : Sphere{0.3f},
                 .position = {0.7 * (i % 8), 0.5 + 0.05 * i, 0.9 * (i % 5) + 0.01 * i},
                 .rolling_resistance = i % 2 == 0 ? 0.1f : 0});
    }
    rig.run(60);
    World narrow = restore_world(save_world(rig)).value();
    for (int i = 0; i < 120; ++i) rig.step(), narrow.step({.max_lanes = 1});
    CHECK(narrow.hash() == rig.hash());
}

}  // namespace
}  // namespace fulcrum::test
