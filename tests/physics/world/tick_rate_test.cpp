// A long tick is cut into steps, but what a caller gives and reads still goes by the tick.
#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

TEST_CASE("a heap falls at a low tick rate exactly as it does at 60 Hz", "[tick_rate]") {
    const int rate = GENERATE(1, 10, 20, 30);
    const int seed = GENERATE(range(0, 4));
    CAPTURE(rate, seed);
    const auto after_two_seconds = [&](int tick_rate) {
        Rig world({.tick_rate = static_cast<float>(tick_rate)});
        world.add_ground();
        Dice dice(seed);
        std::vector<BodyId> bodies;
        for (int i = 0; i < 8; ++i) {
            bodies.push_back(world.add(
                {.shape = i % 2 == 0 ? Shape{Box{{0.3f, 0.1f, 0.2f}}} : Shape{Capsule{0.1f, 0.3f}},
                 .position = {0, 1.0 + i, 0},
                 .rotation = dice.rotation(),
                 .velocity = {0, -dice.between(0, 30), 0},
                 .restitution = 0.3f,
                 .can_sleep = false}));
        }
        world.run(2 * tick_rate);
        std::vector<DVec3> positions;
        for (const BodyId body : bodies) positions.push_back(world[body].position);
        return positions;
    };
    CHECK(after_two_seconds(rate) == after_two_seconds(60));
}

TEST_CASE("a force and a kinematic move last for one whole tick", "[tick_rate]") {
    const float rate = GENERATE(1.0f, 7.0f, 20.0f, 25.0f, 39.0f, 128.0f);
    CAPTURE(rate);
    Rig world({.tick_rate = rate, .gravity = {}});
    const BodyId ball = world.add({.shape = Sphere{0.5f}, .mass = 2});
    const BodyId lift = world.add_kinematic({.shape = Box{{1, 1, 1}}, .position = {0, 9, 0}});
    world.add_force(ball, {6, 0, 0}).value();
    world.move_kinematic(lift, {{0, 10, 0}}).value();
    world.run(2);
    CHECK(world.tick() == 2);
    CHECK_THAT(world[ball].velocity.x, WithinRel(3 / rate, 1e-4f));
    CHECK_THAT(world[ball].position.x, WithinRel(4.5 / (rate * rate), 1e-4));
    CHECK(world[lift].position == DVec3{0, 10, 0});
}

TEST_CASE("a begin has the impulse of its whole tick", "[tick_rate]") {
    const float rate = GENERATE(5.0f, 20.0f, 30.0f);
    const double height = GENERATE(0.5, 0.93, 1.7, 3.1);
    CAPTURE(rate, height);
    Rig world({.tick_rate = rate, .contact_events = true});
    world.add_ground();
    const BodyId ball = world.add({.shape = Sphere{0.5f}, .position = {0, height, 0}, .mass = 3});
    float before = 0;
    while (world.events().contacts.empty() && world.tick() < 100) {
        before = world[ball].velocity.y;
        world.step();
    }
    REQUIRE(world.events().contacts.size() == 1);
    const float gained = world[ball].velocity.y - before + gravity / rate;
    CHECK_THAT(world.events().contacts[0].impulse, WithinRel(3 * gained, 0.01f));
}

TEST_CASE("a joint's force is the mean over the tick, and breaks it as that", "[tick_rate]") {
    const float rate = GENERATE(10.0f, 20.0f, 30.0f);
    const float rating = GENERATE(0.9f, 1.1f);
    CAPTURE(rate, rating);
    Rig world({.tick_rate = rate, .gravity = {}});
    const BodyId ball = world.add({.shape = Sphere{0.5f}, .velocity = {2, 0, 0}, .mass = 3});
    const float mean = 3 * 2 * rate;
    const JointId joint =
        world.join({.kind = BallJoint{}, .b = ball, .break_force = rating * mean}, {});
    world.step();
    REQUIRE(world.events().joint_breaks.size() == (rating < 1 ? 1 : 0));
    const float force =
        rating < 1 ? world.events().joint_breaks[0].force : length(world[joint].force);
    CHECK_THAT(force, WithinRel(mean, 0.02f));
}

TEST_CASE("a far body is owed whole ticks, and is met by a near one", "[tick_rate][tiers]") {
    const float rate = GENERATE(10.0f, 20.0f, 30.0f);
    CAPTURE(rate);
    Rig world({.tick_rate = rate, .gravity = {}, .tiers = {.enabled = true}});
    const BodyId far = world.add({.shape = Sphere{0.5f}, .velocity = {1, 0, 0}});
    const BodyId near = world.add({.shape = Sphere{0.5f},
                                   .position = {43, 0, 0},
                                   .velocity = {-19, 0, 0},
                                   .tiering = Tiering::off});
    bool waited = false;
    world.run(static_cast<int>(1.5f * rate), [&] {
        const auto ticks = static_cast<double>(world.tick() - world[far].ticks_behind);
        CHECK_THAT(world[far].position.x, WithinAbs(ticks / rate, 1e-4));
        waited |= world[far].ticks_behind > 0;
    });
    CHECK(waited);
    world.run(static_cast<int>(rate));
    CHECK_THAT(world[far].velocity.x, WithinAbs(-9, 0.1));
    CHECK_THAT(world[near].velocity.x, WithinAbs(-9, 0.1));
}

}  // namespace
}  // namespace fulcrum::test
