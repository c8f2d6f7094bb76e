// Landings, loads and bounces, whose outcome is known.
#include "settings.hpp"

namespace fulcrum::test {
namespace {

TEST_CASE("a flat drop lands in place", "[landing]") {
    const float rate = GENERATE(tick_rates());
    const Block block = GENERATE(blocks());
    const auto [size, mass] = GENERATE(table<float, float>({{1, 1}, {0.05f, 0.1f}, {8, 5e4f}}));
    const float drop = GENERATE(5.0f, 0.3f, 17.0f);
    const int substeps = GENERATE(0, 7, 64);
    CAPTURE(rate, block, size, drop, substeps);
    Rig world({.tick_rate = rate});
    world.add_ground();
    const BodyId crate = world.add({.shape = upright(block, size / 2, size / 2),
                                    .position = {0, size / 2 + drop, 0},
                                    .mass = mass,
                                    .min_substeps = static_cast<std::uint8_t>(substeps)});
    world.run(ticks_in(world, 5));
    const BodyState end = world[crate];
    const double aside = std::hypot(end.position.x, end.position.z);
    const double turned = distance(end.rotation, Quat{}) * size / 2;
    CAPTURE(aside, turned);
    CHECK(std::max(aside, turned) < scaled_limit(0.01, size));
}

TEST_CASE("a post lands upright, from any height", "[landing]") {
    const float rate = GENERATE(tick_rates());
    const Block block = GENERATE(blocks());
    const auto [scale, mass] = GENERATE(table<float, float>({{1, 1}, {0.1f, 0.2f}, {5, 2e4f}}));
    CAPTURE(rate, block, scale);
    Rig world({.tick_rate = rate});
    world.add_ground();
    std::vector<BodyId> posts;
    for (int i = 0; i < 41; ++i) {
        posts.push_back(world.add({.shape = upright(block, 0.3f * scale, 0.9f * scale),
                                   .position = {5.0 * scale * i, 0.9 * scale + 1 + 0.1 * i, 0},
                                   .mass = mass}));
    }
    world.run(ticks_in(world, 10));
    const auto fallen = std::ranges::count_if(
        posts, [&](BodyId post) { return !(world[post].position.y > 0.85 * scale); });
    CHECK(fallen == 0);
}

TEST_CASE("a heavy body lands on a light one, and does not rebound", "[landing][mass ratio]") {
    const float rate = GENERATE(tick_rates());
    const Block block = GENERATE(Block::box, Block::cylinder);
    const auto [scale, mass] = GENERATE(table<float, float>({{1, 1}, {0.2f, 0.01f}, {4, 300}}));
    const float ratio = GENERATE(100.0f, 20.0f, 1000.0f);
    CAPTURE(rate, block, scale, ratio);
    Rig world({.tick_rate = rate});
    world.add_ground();
    world.add({.shape = upright(block, 0.5f * scale, 0.25f * scale),
               .position = {0, 0.25 * scale, 0},
               .mass = mass});
    const BodyId heavy = world.add({.shape = upright(block, 0.4f * scale, 0.4f * scale),
                                    .position = {0, 0.9 * scale + 2, 0},
                                    .mass = mass * ratio});
    const double rebound = greatest(world, 3.5f, [&] { return world[heavy].velocity.y; });
    CHECK(rebound < 0.3);
    CHECK_THAT(world[heavy].position.y, WithinAbs(0.9 * scale, 0.05 * scale));
}

TEST_CASE("heavy bodies that all land at once do not rebound either", "[landing][mass ratio]") {
    const float rate = GENERATE(tick_rates()), ratio = GENERATE(20.0f, 100.0f);
    CAPTURE(rate, ratio);
    Rig world({.tick_rate = rate});
    world.add_ground();
    std::vector<BodyId> heavies;
    for (int i = 0; i < 80; ++i) {
        world.add({.shape = Box{{0.5f, 0.25f, 0.5f}}, .position = {3.0 * i, 0.25, 0}});
        heavies.push_back(world.add(
            {.shape = Box{{0.4f, 0.4f, 0.4f}}, .position = {3.0 * i, 2.9, 0}, .mass = ratio}));
    }
    const auto rise_of = [&](BodyId id) { return world[id].velocity.y; };
    CHECK(greatest(world, 2, [&] { return rise_of(std::ranges::max(heavies, {}, rise_of)); }) <
          0.3);
}

TEST_CASE("a heavy body that shoves light ones aside needs no direct solve", "[mass ratio]") {
    constexpr unsigned solved_directly = 128;
    Rig world;
    world.add_ground(0);
    const BodyId plough =
        world.add({.shape = Box{}, .position = {0, 0.5, 0}, .velocity = {4, 0, 0}, .mass = 50});
    for (int i = 0; i < 3; ++i)
        world.add({.shape = Box{{0.2f, 0.5f, 0.2f}}, .position = {2 + 0.5 * i, 0.5, 0}});
    world.run(60, [&] { REQUIRE(world.last_substeps(plough) < solved_directly); });
    CHECK_THAT(world[plough].velocity.x, WithinRel(4.0f * 50 / 53, 0.02f));
}

TEST_CASE("a heavy slab that lands on a pile of crates adds no energy", "[mass]") {
    const int seed = GENERATE(range(0, 4));
    Dice dice(seed);
    const float mass = dice.between(300, 1000), drop = dice.between(1, 4);
    CAPTURE(seed, mass, drop);
    Rig world;
    world.add_ground();
    std::vector<BodyId> bodies{world.add(
        {.shape = Box{{0.48f, 0.2f, 0.48f}}, .position = {0, 0.68 + drop, 0}, .mass = mass})};
    for (const double y : {0.12, 0.36}) {
        for (const double x : {-0.31, 0.0, 0.31}) {
            for (const double z : {-0.31, 0.0, 0.31}) {
                const Vec3 aside = scale(dice.within(0.03f), {1, 0, 1});
                bodies.push_back(world.add({.shape = Box{{0.12f, 0.12f, 0.12f}},
                                            .position = DVec3{x, y, z} + widen(aside)}));
            }
        }
    }
    const auto energy = [&] {
        double sum = 0;
        for (const BodyId body : bodies) sum += world.energy(body);
        return sum;
    };
    const double start = energy();
    world.run(80, [&] {
        REQUIRE(energy() < 1.001 * start);
        REQUIRE(world[bodies[0]].velocity.y < 0.3f);
    });
    CHECK(world[bodies[0]].position.y > 0.67);
}

TEST_CASE("a tall wall stands and sleeps", "[stack]") {
    const auto [base, size, mass, rate] =
        GENERATE(table<int, float, float, float>({{60, 1, 100, 60},
                                                  {40, 1, 100, 20},
                                                  {40, 0.2f, 0.5f, 60},
                                                  {30, 4, 1e5f, 30},
                                                  {40, 0.5f, 10, 128}}));
    CAPTURE(base, size, rate);
    Rig world({.tick_rate = rate});
    world.add_ground();
    BodyId top;
    for (int row = 0; row < base; ++row) {
        for (int i = 0; i < base - row; ++i) {
            const DVec3 place{i - (base - row - 1) / 2.0, row + 0.5, 0};
            top = world.add({.shape = upright(Block::box, size / 2, size / 2),
                             .position = place * size,
                             .mass = mass});
        }
    }
    world.run(ticks_in(world, 15));
    CHECK(world[top].position.y > (base - 0.8) * size);
    CHECK(world[top].asleep);
}

TEST_CASE("a blow passes along a row of balls", "[bounce]") {
    const float rate = GENERATE(tick_rates());
    const auto [radius, mass] =
        GENERATE(table<float, float>({{0.03f, 1}, {0.01f, 0.03f}, {0.5f, 400}}));
    const int count = GENERATE(4, 2, 9);
    const float speed = GENERATE(2.0f, 7.0f);
    CAPTURE(rate, radius, count, speed);
    Rig world({.tick_rate = rate, .gravity = {}});
    BodyDef ball{.shape = Sphere{radius}, .mass = mass, .friction = 0, .restitution = 1};
    BodyDef cue = ball;
    cue.position.x = -0.24 - 2 * radius, cue.velocity.x = speed;
    world.add(cue);
    BodyId last;
    for (int i = 0; i < count; ++i, ball.position.x += 2 * radius + 0.001) last = world.add(ball);
    world.run(ticks_in(world, 1));
    CHECK_THAT(world[last].velocity.x / speed, WithinAbs(1, 0.05));
}

TEST_CASE("a bounce in a groove gains no height", "[bounce][energy]") {
    const float rate = GENERATE(tick_rates());
    const float degrees = GENERATE(20.0f, 5.0f, 35.0f, 55.0f);
    const auto [radius, mass, drop] =
        GENERATE(table<float, float, float>({{0.2f, 1, 3}, {0.02f, 0.01f, 1}, {2, 5e3f, 12}}));
    const bool capsule = GENERATE(false, true);
    CAPTURE(rate, degrees, radius, capsule);
    Rig world({.tick_rate = rate});
    const SinCos slope = sin_cos(degrees * pi / 180);
    for (const float side : {1.0f, -1.0f}) {
        world.add_static({.shape = Plane{{side * slope.sin, slope.cos, 0}}});
    }
    // The capsule lies along the groove.
    const BodyId body =
        world.add({.shape = capsule ? Shape{Capsule{radius, 2 * radius}} : Sphere{radius},
                   .position = {0, drop, 0},
                   .rotation = capsule ? from_axis_angle(along_x, pi / 2) : Quat{},
                   .mass = mass,
                   .restitution = 1});
    CHECK(greatest(world, 15, [&] { return world[body].position.y; }) < 1.01 * drop);
}

}  // namespace
}  // namespace fulcrum::test
