// Wind, against the drag equation.
#include "zones.hpp"

namespace fulcrum::test {
namespace {

BodyDef air(const Wind& wind) {
    return zone({.shape = Box{{1e4f, 1e4f, 1e4f}}, .wind = wind});
}

TEST_CASE("a body falls through a wind at its terminal speed, and drifts with it") {
    const float mass = GENERATE(0.001f, 0.1f, 5.0f), rate = GENERATE(20.0f, 60.0f, 128.0f);
    const bool ball = GENERATE(true, false);
    CAPTURE(mass, rate, ball);
    Rig rig({.tick_rate = rate});
    rig.add(air({{3, 1, 0}}));
    const BodyId body = rig.add({.shape = ball ? Shape{Sphere{0.5f}} : Box{{0.5f, 0.2f, 0.4f}},
                                 .mass = mass,
                                 .lock_rotation = {true, true, true}});
    rig.run(ticks_in(rig, 40));
    const float area = ball ? pi * 0.25f * 2 / 3 : 0.8f;
    const float terminal = std::sqrt(2 * mass * gravity / (1.2f * area));
    CHECK(distance(rig[body].velocity, {3, 1 - terminal, 0}) < 0.002f * terminal + 1e-3f);
}

TEST_CASE("a gust brings a free body up to speed as the square law says") {
    Rig rig(weightless);
    rig.add(air({{20, 0, 0}}));
    const BodyId crate = rig.add({.shape = Box{}, .mass = 30});
    rig.run(180);
    // du/dt = -k u^2 for the speed u of the air past it.
    const float k = 1.2f / 2 / 30;
    CHECK_THAT(rig[crate].velocity.x, WithinRel(20 - 20 / (1 + k * 20 * 3), 0.005f));
}

TEST_CASE("wind slides a crate only if it beats friction, and lets one that holds sleep") {
    const float share = GENERATE(0.9f, 1.2f);
    CAPTURE(share);
    const float holding = std::sqrt(2 * 0.5f * 10 * gravity / (1.2f * 0.8f));
    Rig rig;
    rig.add_ground();
    rig.add(air({{share * holding, 0, 0}}));
    const BodyId crate = rig.add({.shape = Box{{1, 0.2f, 1}}, .position = {0, 0.2, 0}, .mass = 10});
    rig.run(600);
    CHECK(rig[crate].asleep == (share < 1));
    CHECK_THAT(rig[crate].velocity.x, WithinAbs(std::max(share - 1, 0.0f) * holding, 0.02));
}

TEST_CASE("wind blows only on what is out of the water") {
    Rig rig;
    rig.add(sea());
    rig.add(air({{10, 0, 0}}));
    const BodyId diver = rig.add(of_density(water, {.shape = Box{}, .position = {0, -3, 0}}));
    const BodyId ball = rig.add(of_density(50, {.shape = Sphere{}, .position = {0, 0, 5}}));
    rig.run(600);
    CHECK(rig[diver].position.x == 0);
    CHECK((rig[ball].velocity.x > 0.2f && rig[ball].velocity.x < 2));
}

}  // namespace
}  // namespace fulcrum::test
