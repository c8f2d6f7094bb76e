// Buoyancy and drag, against hydrostatics.
#include "physics/shapes/interior.hpp"
#include "tests/physics/collision/dice.hpp"
#include "zones.hpp"

namespace fulcrum::test {
namespace {

/// A solid that is 2 h tall, with its origin in the middle.
struct Floater {
    Shape shape;
    float volume = 0;  ///< m^3, of what lies within the draught
    Quat rotation{};
};

constexpr int floater_kinds = 8;

Floater floater(int kind, float h, float draught) {
    const auto cap = [](float r, float depth) { return pi * depth * depth * (r - depth / 3); };
    const float d = draught, r = h / 2;
    const float segment = h * h * std::acos(1 - d / h) - (h - d) * std::sqrt(d * (2 * h - d));
    const Quat lying = from_axis_angle(along_x, pi / 2);
    switch (kind) {
        case 0: return {Sphere{h}, cap(h, d)};
        case 1: return {Box{{2 * h, h, 3 * h}}, 24 * h * h * d};
        case 2: return {Cylinder{2 * h, h}, 4 * pi * h * h * d};
        case 3: return {Cylinder{h, 2 * h}, 4 * h * segment, lying};
        case 4: return {Capsule{h, 2 * h}, 4 * h * segment + cap(h, d), lying};
        case 5: {
            const float tube = std::clamp(d - r, 0.0f, h);
            return {Capsule{r, r}, pi * r * r * tube + cap(r, d - tube)};
        }
        case 6: {
            // A pyramid on its point, whose section at a depth is a square of that side.
            const HullDef pyramid{{{0, -h, 0}, {-h, h, -h}, {-h, h, h}, {h, h, h}, {h, h, -h}},
                                  {{1, 2, 3, 4}, {0, 2, 1}, {0, 3, 2}, {0, 4, 3}, {0, 1, 4}}};
            return {Hull::create(pyramid).value(), d * d * d / 3};
        }
        default: {
            // A deck on two balls.
            const Compound raft = Compound::create({{Sphere{r}, {-h, -r, 0}},
                                                    {Sphere{r}, {h, -r, 0}},
                                                    {Box{{2 * h, r, h}}, {0, r, 0}}})
                                      .value();
            return {raft, 2 * cap(r, std::min(d, h)) + 8 * h * h * std::max(d - h, 0.0f)};
        }
    }
}

TEST_CASE("every kind of shape floats at its draught, and sleeps within 20 s") {
    const int kind = GENERATE(range(0, floater_kinds));
    const float height = GENERATE(0.05f, 1.0f, 6.0f), share = GENERATE(0.1f, 0.45f, 0.8f);
    const float rate = GENERATE(20.0f, 60.0f, 128.0f);
    CAPTURE(kind, height, share, rate);
    const Floater made = floater(kind, height / 2, share * height);
    Rig rig({.tick_rate = rate});
    rig.add(sea());
    const BodyId body = rig.add({.shape = made.shape,
                                 .position = {0, height / 2, 0},
                                 .rotation = made.rotation,
                                 .mass = water * made.volume,
                                 .lock_rotation = {true, true, true}});
    CHECK(sleeps_within(rig, body, 20));
    CHECK_THAT(0.5 - rig[body].position.y / height, WithinAbs(share, 0.002));
    CHECK_THAT(rig.fluid_on(body).value().buoyancy.y,
               WithinRel(water * made.volume * gravity, 0.05f));
}

TEST_CASE("a raft that is thrown in at any angle lies level and sleeps within 20 s") {
    const int seed = GENERATE(range(0, 120));
    Dice dice(seed);
    const float width = 0.1f * std::pow(100.0f, dice.between(0, 1));
    const float thickness = width * dice.between(0.04f, 0.25f), density = dice.between(50, 850);
    const float rate = std::array{20.0f, 30.0f, 60.0f, 128.0f}[seed % 4];
    CAPTURE(seed, width, thickness, density, rate);
    Rig rig({.tick_rate = rate});
    rig.add(sea());
    const Vec3 half{width / 2, thickness / 2, width * dice.between(0.5f, 1)};
    const Vec3 axis = heading(dice.between(0, 360));
    const BodyId raft =
        rig.add(of_density(density, {.shape = Box{half},
                                     .position = {0, std::min(width, 2.0f), 0},
                                     .rotation = from_axis_angle(axis, dice.between(0, 1.2f)),
                                     .velocity = dice.within(1)}));
    CHECK(sleeps_within(rig, raft, 20));
    CHECK(std::sin(tilt_of(rig[raft])) < 0.002f);
    CHECK_THAT(0.5 - rig[raft].position.y / thickness, WithinAbs(density / water, 0.005));
}

TEST_CASE("a ballasted boat rights itself from upside down") {
    Rig rig;
    rig.add(sea());
    const BodyId boat = rig.add(
        of_density(400, {.shape = Capsule{0.8f, 2},
                         .rotation = from_axis_angle(along_z, 3) * from_axis_angle(along_x, pi / 2),
                         .centre_of_mass = Vec3{0, 0, 0.4f}}));
    CHECK(sleeps_within(rig, boat, 20));
    CHECK(distance(rotate(rig[boat].rotation, along_z), -along_y) < 0.002f);
}

TEST_CASE("a raft bears its cargo, heels as its metacentre says, and they sleep") {
    const double aside = GENERATE(0.0, 0.6);
    const float rate = GENERATE(20.0f, 60.0f), raft_mass = GENERATE(200.0f, 1500.0f);
    CAPTURE(aside, rate, raft_mass);
    constexpr float cargo_mass = 300, half_beam = 1.5f, area = 12;
    Rig rig({.tick_rate = rate});
    rig.add(sea());
    const BodyId raft = rig.add({.shape = Box{{half_beam, 0.25f, 2}}, .mass = raft_mass});
    const BodyId cargo = rig.add(
        {.shape = Box{{0.25f, 0.25f, 0.25f}}, .position = {aside, 0.5, 0}, .mass = cargo_mass});
    CHECK(sleeps_within(rig, cargo, 20));

    // GM = KB + BM - KG, and tan(heel) = the centre of mass's offset over GM.
    const double mass = raft_mass + cargo_mass, draught = mass / water / area;
    const double metacentre =
        draught / 2 + half_beam * half_beam / (3 * draught) - (0.25 + 0.5 * cargo_mass / mass);
    const Vec3 on_deck =
        unrotate(rig[raft].rotation, narrow(rig[cargo].position - rig[raft].position));
    const double heel = std::atan(on_deck.x * cargo_mass / mass / metacentre);
    CHECK_THAT(on_deck.x, WithinAbs(aside, 0.05));
    CHECK_THAT(tilt_of(rig[raft]), WithinAbs(heel, 3e-4 + 0.01 * heel));
    CHECK_THAT(rig[raft].position.y, WithinAbs(0.25 - draught, 0.001));
}

TEST_CASE("a body sinks or rises at the speed at which drag bears its weight") {
    const float density = GENERATE(1.0f, 500.0f, 7800.0f), radius = GENERATE(0.02f, 1.0f);
    const float drag = GENERATE(1.0f, 5.0f), rate = GENERATE(20.0f, 128.0f);
    CAPTURE(density, radius, drag, rate);
    Rig rig({.tick_rate = rate});
    rig.add(sea({.drag = drag}));
    const BodyId ball =
        rig.add(of_density(density, {.shape = Sphere{radius}, .position = {0, -500, 0}}));
    rig.run(ticks_in(rig, 15));
    // For each kg displaced, drag is v / 1 s + A v^2 / 2 V, and a ball's A is 2/3 of its disc.
    const double pull = (density / water - 1) * gravity / drag, square = 1 / (4.0 * radius);
    const double speed = (std::sqrt(1 + 4 * square * std::abs(pull)) - 1) / (2 * square);
    CHECK_THAT(rig[ball].velocity.y, WithinRel(std::copysign(speed, -pull), 0.002));
}

TEST_CASE("a stone rests on the bed with its weight less its buoyancy") {
    Rig rig;
    rig.add(sea());
    rig.add_static({.shape = Plane{along_y, -3}});
    const BodyId stone = rig.add({.shape = Box{}, .position = {0, 1, 0}, .mass = 2500});
    CHECK(sleeps_within(rig, stone, 10));
    std::vector<ContactPoint> points;
    rig.contacts(stone, points);
    float load = 0;
    for (const ContactPoint& point : points) load += point.force;
    CHECK_THAT(load, WithinRel(1500 * gravity, 0.01f));
}

TEST_CASE("a flow, in its sensor's frame, carries any floating body at its own speed") {
    const int seed = GENERATE(range(0, 18));
    CAPTURE(seed);
    Dice dice(seed);
    Rig rig;
    BodyDef river = sea({.flow = {2, 0, 0}});
    river.rotation = from_axis_angle(along_y, 130 * pi / 180);
    rig.add(river);
    const Shape shape = dice.shape(seed % solid_kinds);
    const BodyId body = rig.add(of_density(dice.between(20, 900), {.shape = shape}));
    rig.run(1200);
    CHECK(distance(rig[body].velocity, heading(130) * 2.0f) < 0.02f);
}

TEST_CASE("with no drag a bob has the period of its water plane, and does not grow") {
    Rig rig;
    rig.add(sea({.drag = 0}));
    const BodyId buoy =
        rig.add(of_density(500, {.shape = Box{{4, 2, 4}}, .position = {0, 0.5, 0}}));
    const double period = 2 * pi * std::sqrt(2 / gravity);
    rig.run(ticks_in(rig, static_cast<float>(period / 4)));
    CHECK(std::abs(rig[buoy].position.y) < 0.02);
    double highest = 0;
    rig.run(1200, [&] { highest = std::max(highest, rig[buoy].position.y); });
    CHECK((highest > 0.4 && highest <= 0.5));
}

TEST_CASE("pools that meet or overlap hold a body as one would, and the denser lies lower") {
    Rig rig;
    const auto add_pool = [&](const DVec3& at, float density) {
        rig.add(zone({.shape = Box{{5, 2, 5}}, .position = at, .fluid = Fluid{density}}));
    };
    float density = 400;
    double expected = 0.1;
    SECTION("side by side") {
        add_pool({-5, -2, 0}, water), add_pool({5, -2, 0}, water);
    }
    SECTION("overlapping") {
        add_pool({-1, -2, 0}, water), add_pool({4.5, -2, 0.5}, water),
            add_pool({0, -2.2, 5}, water);
    }
    SECTION("oil on water") {
        add_pool({0, -2, 0}, water), add_pool({0, 0, 0}, 600);
        density = 900, expected = -0.25;
    }
    const BodyId raft = rig.add(of_density(density, {.shape = Box{{2, 0.5f, 2}}}));
    CHECK(sleeps_within(rig, raft, 20));
    CHECK(distance(rig[raft].position, {0, expected, 0}) < 0.002);
    CHECK(tilt_of(rig[raft]) < 0.001f);
}

TEST_CASE("the volume that is in a fluid is that of the points which are in both") {
    const int seed = GENERATE(range(0, 100));
    CAPTURE(seed);
    Dice dice(seed);
    const Shape solid = dice.shape(seed % convex_kinds);
    // Of one child's points, none may be counted again for another.
    const Shape pool = seed % 2 == 0
                           ? dice.shape(1 + 3 * (seed % 4 / 2), 2)
                           : Compound::create({{Box{}, dice.within(0.6f), dice.rotation()},
                                               {Box{}, dice.within(0.6f), dice.rotation()}})
                                 .value();
    const Pose pose{widen(dice.within(0.6f)), dice.rotation()};
    Rig rig;
    rig.add(zone({.shape = pool, .fluid = Fluid{}}));
    const BodyId body =
        rig.add({.shape = solid, .position = pose.position, .rotation = pose.rotation});
    const Aabb box = shape_bounds(solid);
    const Vec3 middle = (box.max + box.min) / 2.0f, half = (box.max - box.min) / 2.0f;
    int inside = 0, wet = 0;
    while (inside < 6000) {
        const Vec3 point = middle + scale(dice.within(1), half);
        if (!physics::holds_point(solid, {}, widen(point), {})) continue;
        ++inside;
        wet +=
            physics::holds_point(pool, {}, pose.position + widen(rotate(pose.rotation, point)), {});
    }
    const std::optional<FluidSample> found = rig.fluid_on(body);
    // Four standard errors.
    CHECK_THAT(found ? found->submerged : 0, WithinAbs(static_cast<double>(wet) / inside, 0.026));
}

TEST_CASE("a sample gives the depth through stacked pools, and the flow of a pool that moves") {
    Rig rig;
    const BodyId lower = rig.add_kinematic({.shape = Box{{5, 1, 5}},
                                            .position = {0, -3, 0},
                                            .velocity = {1, 0, 0},
                                            .sensor = true,
                                            .fluid = Fluid{1200, 1, {0, 0, 2}}});
    rig.add(zone({.shape = Box{{5, 1, 5}}, .position = {0, -1, 0}, .fluid = Fluid{}}));
    const FluidSample deep = rig.fluid_at({0, -3.5, 0}).value();
    CHECK((deep.zone == lower && deep.density == 1200));
    CHECK_THAT(deep.depth, WithinAbs(3.5, 1e-4));
    CHECK(distance(deep.flow, {1, 0, 2}) < 1e-6f);
    CHECK_FALSE(rig.fluid_at({0, 0.01, 0}));
    CHECK_FALSE(rig.fluid_at({0, NAN, 0}));

    const FluidSample round =
        rig.fluid_on(rig.add({.shape = Box{}, .position = {0, 0.3, 0}})).value();
    CHECK_THAT(round.depth, WithinAbs(-0.3, 1e-4));
    CHECK_THAT(round.submerged, WithinAbs(0.2, 1e-4));
}

TEST_CASE("a very light ball rises smoothly to its steady speed") {
    const float rate = GENERATE(20.0f, 60.0f, 128.0f), density = GENERATE(1.5f, 20.0f, 200.0f);
    CAPTURE(rate, density);
    Rig rig({.tick_rate = rate});
    rig.add(sea());
    const BodyId ball =
        rig.add(of_density(density, {.shape = Sphere{0.25f}, .position = {0, -50, 0}}));
    std::vector<float> speeds;
    rig.run(ticks_in(rig, 3), [&] { speeds.push_back(rig[ball].velocity.y); });
    const auto peak = std::ranges::max_element(speeds);
    for (auto next = peak + 1; next < speeds.end(); ++next) CHECK(*next < next[-1] + 0.01f);
    CHECK(speeds.back() > 1);
}

}  // namespace
}  // namespace fulcrum::test
