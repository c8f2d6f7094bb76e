#include <algorithm>

#include "tests/control/rig.hpp"

using namespace fulcrum;

namespace {

constexpr double half_height = 0.9;
constexpr float radius = 0.3f, degree = pi / 180;
const CharacterDef usual;

Rig on_ground(float tick_rate = 60) {
    Rig rig({.tick_rate = tick_rate}, person(), usual);
    rig.add_ground();
    rig.run(0.2f);
    return rig;
}

double feet(const Rig& rig) {
    return rig.position().y - half_height;
}

/// A block from x = `from` onwards, as a box or as the triangles that a level would have.
void add_block(Rig& rig, float from, float top, bool as_mesh = false) {
    if (!as_mesh) {
        rig.add({.type = BodyType::static_,
                 .shape = Box{{50, top / 2, 50}},
                 .position = {from + 50, top / 2, 0}});
        return;
    }
    const MeshDef mesh{{{from, 0, -50},
                        {from, 0, 50},
                        {from, top, -50},
                        {from, top, 50},
                        {99, top, -50},
                        {99, top, 50}},
                       {{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 5}}};
    rig.add({.type = BodyType::static_, .shape = Mesh::create(mesh).value()});
}

/// It rises eastwards from x = 2.
void add_slope(Rig& rig, float angle) {
    rig.add({.type = BodyType::static_,
             .shape = Plane{{-std::sin(angle), std::cos(angle), 0}},
             .position = {2, 0, 0}});
}

}  // namespace

TEST_CASE("a force of more than its weight lifts a character off the ground", "[character]") {
    const float tick_rate = GENERATE(from_range(tick_rates));
    const float weights = GENERATE(0.9f, 1.2f, 3.0f, 10.0f);
    const Input input = GENERATE(Input{}, east());
    CAPTURE(tick_rate, weights);
    Rig rig = on_ground(tick_rate);
    for (long n = std::lround(tick_rate); n > 0; --n) {
        rig.world.add_force(rig.body, {0, weights * 80 * earth_gravity, 0}).value();
        rig.tick(input);
    }
    const double free_rise = std::max(weights - 1.0, 0.0) * earth_gravity / 2;
    const double time_aloft = 1 - 2 / tick_rate;  // It holds on to the ground for two ticks.
    CHECK(feet(rig) > free_rise * time_aloft * time_aloft - 0.01);
    CHECK(feet(rig) < free_rise + 0.01);
    CHECK(rig.status.grounded == (weights < 1));
}

TEST_CASE("a character walks, runs, faces its way, stops and falls asleep", "[character]") {
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    const float rate = rig.world.def().tick_rate, start = std::round(0.1f * rate) / rate;
    rig.run(start, east());
    CHECK_THAT(rig.state().velocity.x, WithinRel(usual.acceleration * start, 0.01f));
    rig.run(1, east());
    check_near(rig.state().velocity, {usual.speed, 0, 0}, 0.01);
    check_near(rotate(rig.state().rotation, Vec3{0, 0, -1}), {1, 0, 0}, 0.01);
    rig.run(1, stick({{Axis::x, 1}, {Axis::z, 1}}, button::run));
    CHECK_THAT(length(rig.state().velocity), WithinAbs(usual.run_speed, 0.01));

    const DVec3 released = rig.position();
    rig.run(2);
    CHECK_THAT(length(rig.position() - released), WithinAbs(7.5 * 7.5 / (2 * 40), 0.06));
    CHECK_THAT(feet(rig), WithinAbs(0, 0.005));
    CHECK(rig.state().asleep);
}

TEST_CASE("a jump reaches its height, once for each press and only from the ground",
          "[character]") {
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    double top = 0;
    const auto watch = [&] { top = std::max(top, feet(rig)); };
    rig.run(0.3f, stick({}, button::jump), watch);
    rig.run(0.1f, {}, watch);
    rig.run(1, stick({}, button::jump), watch);
    CHECK_THAT(top, WithinAbs(usual.jump_height, 0.02));
    CHECK_THAT(feet(rig), WithinAbs(0, 0.005));
    rig.check_replay(east(button::jump));
}

TEST_CASE("a character climbs a step up to its limit, and no higher", "[character]") {
    const float height = GENERATE(0.1f, 0.2f, 0.3f, 0.35f, 0.38f, 0.6f);
    const float pace = GENERATE(0.2f, 1.0f);
    const float sideways = GENERATE(0.0f, 1.0f);
    const bool as_mesh = GENERATE(false, true);
    CAPTURE(height, pace, sideways, as_mesh);
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    CAPTURE(rig.world.def().tick_rate);
    add_block(rig, 1, height, as_mesh);
    double top = 0;
    rig.run(3, stick({{Axis::x, pace}, {Axis::z, pace * sideways}}),
            [&] { top = std::max(top, feet(rig)); });
    const bool climbs = height <= usual.step_height;
    CHECK((rig.position().x > 1.5) == climbs);
    CHECK_THAT(feet(rig), WithinAbs(climbs ? height : 0, 0.005));
    CHECK(top < (climbs ? height : 0) + 0.03);
}

TEST_CASE("a flat foot rests on the edge of a step of triangles", "[character]") {
    const float overhang = GENERATE(0.01f, 0.04f, 0.1f);
    BodyDef body = person({overhang - radius, 0.2, 0});
    body.shape = GENERATE(Shape{Cylinder{radius, 0.9f}}, Shape{Box{{radius, 0.9f, radius}}});
    Rig rig({}, body, usual);
    add_block(rig, 0, 0.2f, true);
    rig.run(1);
    check_near(rig.position(), body.position, 0.003);
}

TEST_CASE("stairs hardly slow a character, and it keeps to them on the way down", "[character]") {
    Rig rig = on_ground();
    for (int i = 0; i < 12; ++i) add_block(rig, 2 + 0.3f * float(i), 0.18f * float(i + 1));
    rig.run(2, east());
    CHECK(rig.position().x > 0.85 * 2 * usual.speed);
    CHECK_THAT(feet(rig), WithinAbs(12 * 0.18, 0.005));

    double clearance = 0;
    rig.run(2.5f, stick({{Axis::x, -1}}), [&] {
        const double nosings = std::clamp((rig.position().x - 1.7) * 0.6, 0.0, 12 * 0.18);
        clearance = std::max(clearance, feet(rig) - nosings);
    });
    CHECK(clearance < 0.18);
    CHECK_THAT(feet(rig), WithinAbs(0, 0.005));
}

TEST_CASE("a character walks up a slope, stands on it, and keeps to it downhill", "[character]") {
    const float angle = GENERATE(10.0f, 30.0f, 44.0f) * degree;
    CAPTURE(angle / degree);
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    CAPTURE(rig.world.def().tick_rate);
    add_slope(rig, angle);
    rig.run(3, east());
    CHECK_THAT(rig.state().velocity.x, WithinAbs(usual.speed, 0.05));
    rig.run(1);
    const DVec3 stood = rig.position();
    rig.run(10);
    check_near(rig.position(), stood, 0.001);
    CHECK(rig.state().asleep);

    double gap = 0;
    rig.run(1.5f, stick({{Axis::x, -1}}), [&] {
        const double above =
            (feet(rig) + radius) * std::cos(angle) - (rig.position().x - 2) * std::sin(angle);
        gap = std::max(gap, above - radius);
    });
    // It descends at one speed through a tick in which it speeds up.
    const double dt = 1 / rig.world.def().tick_rate;
    CHECK(gap < std::max(0.02, usual.acceleration * dt * dt / 4));
}

TEST_CASE("a slope past the limit cannot be run up, jumped up or stood on", "[character]") {
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    CAPTURE(rig.world.def().tick_rate);
    add_slope(rig, GENERATE(48.0f, 60.0f, 80.0f) * degree);
    double top = 0;
    const auto watch = [&] { top = std::max(top, feet(rig)); };
    rig.run(3, east(button::run), watch);
    CHECK(top < 0.05);
    for (int i = 0; i < 20; ++i) rig.run(0.2f, east(i % 2 == 0 ? button::jump : 0), watch);
    CHECK(top < usual.jump_height + 0.3);
    rig.run(2);
    CHECK_THAT(feet(rig), WithinAbs(0, 0.005));
}

TEST_CASE("walking off a ledge is a free fall", "[character]") {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person({3, 5, 0}), usual);
    add_block(rig, 0, 5);
    while (feet(rig) > 3) rig.tick(stick({{Axis::x, -1}}));
    const double time = std::sqrt(2 * (5 - feet(rig)) / earth_gravity);
    CHECK_THAT(rig.position().x, WithinAbs(-usual.speed * time, 0.15));
}

TEST_CASE("a character's feet stay within 2 cm of a moving lift", "[character]") {
    const float speed = GENERATE(0.5f, 2.0f, 3.0f);
    const bool walks = GENERATE(false, true);
    CAPTURE(speed, walks);
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person(), usual);
    CAPTURE(rig.world.def().tick_rate);
    const BodyId lift = rig.add(
        {.type = BodyType::kinematic, .shape = Box{{20, 0.1f, 20}}, .position = {0, -0.1, 0}});
    rig.run(1);
    double worst = 0;
    // It starts, stops and reverses within a tick.
    for (const float way : {1.0f, 0.0f, -1.0f, 1.0f, -1.0f, 0.0f}) {
        rig.world.set_velocity(lift, {0, way * speed, 0}).value();
        rig.run(1, stick({{Axis::x, walks ? 0.5f : 0}}), [&] {
            worst = std::max(worst, std::abs(feet(rig) - rig.world.state(lift)->position.y - 0.1));
        });
    }
    CHECK(worst < 0.02);
}

TEST_CASE("a platform carries a character, through a jump too", "[character]") {
    Rig rig({}, person(), usual);
    const BodyId platform = rig.add({.type = BodyType::kinematic,
                                     .shape = Box{{2, 0.1f, 2}},
                                     .position = {0, -0.1, 0},
                                     .velocity = {3, 0, 0}});
    rig.run(0.5f);
    const DVec3 place = rig.position() - rig.world.state(platform)->position;
    rig.run(3, stick({}, button::jump));
    check_near(rig.position() - rig.world.state(platform)->position, place, 0.005);
}

TEST_CASE("a character pushes what its strength can move", "[character]") {
    const float mass = GENERATE(20.0f, 100.0f, 150.0f);
    CAPTURE(mass);
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    CAPTURE(rig.world.def().tick_rate);
    const BodyId crate =
        rig.add({.shape = Box{{0.8f, 0.4f, 2}}, .position = {1.1, 0.4, 0}, .mass = mass});
    rig.run(2, east());
    const float spare = usual.max_push - 0.5f * mass * earth_gravity;
    const float speed = std::clamp(2 * spare / (mass + 80), 0.0f, usual.speed);
    CHECK_THAT(rig.world.state(crate)->velocity.x, WithinAbs(speed, 0.1 * speed + 0.01));
    CHECK(feet(rig) < 0.01);
}

TEST_CASE("a character is pushed by a heavy body and by another character", "[character]") {
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    SECTION("a boulder") {
        rig.add({.shape = Sphere{0.9f},
                 .position = {-2, 0.9, 0},
                 .velocity = {5, 0, 0},
                 .mass = 500,
                 .friction = 0});
        rig.run(1);
    }
    SECTION("a character") {
        const BodyId other = rig.add(person({-1, 0, 0}));
        Controller legs(usual);
        rig.run(2, {}, [&] { legs.drive(rig.world, other, east()); });
    }
    CHECK(rig.position().x > 2);
    check_near(rotate(rig.state().rotation, Vec3{0, 1, 0}), {0, 1, 0});
}

TEST_CASE("a blast throws a character off its feet", "[character]") {
    Rig rig = on_ground();
    rig.world.add_force(rig.body, {0, 4, 0}, ForceMode::velocity_change).value();
    rig.run(0.4f);
    CHECK_THAT(feet(rig), WithinAbs(4 * 0.4 - earth_gravity * 0.4 * 0.4 / 2, 0.02));
}

TEST_CASE("a character's weight bears on what it stands on, however light", "[character]") {
    const float mass = GENERATE(2.0f, 200.0f);
    Rig rig({}, person({0, 0.2, 0}), usual);
    const BodyId ground = rig.add_ground();
    const BodyId board =
        rig.add({.shape = Box{{3, 0.1f, 1}}, .position = {0, 0.1, 0}, .mass = mass});
    rig.run(0.5f, stick({{Axis::x, 0.5f}}));
    rig.run(2);
    check_near(rig.world.state(board)->position, {0, 0.1, 0}, 0.02);
    CHECK_THAT(rig.position().x, WithinAbs(0.5 * usual.speed / 2, 0.05));

    std::vector<ContactPoint> points;
    rig.world.contacts(board, points);
    float load = 0;
    for (const ContactPoint& point : points) load += point.b == ground ? point.force : 0;
    CHECK_THAT(load, WithinRel((mass + 80) * earth_gravity, 0.02f));
}

TEST_CASE("a character keeps its spot on a turntable", "[character]") {
    CHECK(drift_on_turntable(person({4, 0, 0}), usual, GENERATE(from_range(tick_rates))) < 0.01);
}

TEST_CASE("a character jumps out from between two slopes that are too steep", "[character]") {
    const float angle = 55 * degree;
    const double rest = radius / std::cos(angle) - radius;
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person({0, rest, 0}), usual);
    for (const float side : {1.0f, -1.0f}) {
        rig.add_ground({side * std::sin(angle), std::cos(angle), 0});
    }
    double top = 0;
    rig.run(1, stick({}, button::jump), [&] { top = std::max(top, feet(rig)); });
    CHECK_THAT(top - rest, WithinAbs(usual.jump_height, 0.02));
}

TEST_CASE("a character that stands on another moves neither", "[character]") {
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    BodyDef def = person({0.1, 1.85, 0});
    def.can_sleep = false;
    const BodyId upper = rig.add(def);
    Controller legs(usual);
    rig.run(30, {}, [&] { legs.drive(rig.world, upper, {}); });
    check_near(rig.position(), {0, half_height, 0}, 0.02);
    check_near(rig.world.state(upper)->position, {0.1, 2.68, 0}, 0.02);
}

TEST_CASE("walking on a raft on ice leaves their common centre where it is", "[character]") {
    const float mass = GENERATE(5.0f, 80.0f, 2000.0f);
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person({0, 0.2, 0}), usual);
    rig.add_ground({0, 1, 0}, 0);
    const BodyId raft =
        rig.add({.shape = Box{{6, 0.1f, 2}}, .position = {0, 0.1, 0}, .mass = mass});
    rig.run(1, east());
    const BodyState other = rig.world.state(raft).value();
    CHECK_THAT((80 * rig.position().x + mass * other.position.x) / (80 + mass), WithinAbs(0, 0.01));
    CHECK_THAT(rig.state().velocity.x - other.velocity.x, WithinAbs(usual.speed, 0.02));
}

TEST_CASE("a character that runs downstairs keeps to them", "[character]") {
    constexpr float rise = 0.2f, run = 0.28f;
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person({5, 12 * rise, 0}), usual);
    rig.add_ground();
    for (int i = 0; i < 12; ++i) add_block(rig, run * float(i), rise * float(i + 1));
    double air = 0;
    rig.run(1.5f, stick({{Axis::x, -1}}, button::run), [&] {
        air = std::max(air, feet(rig) - rise * std::clamp(rig.position().x / run + 1, 0.0, 12.0));
    });
    CHECK(air < usual.step_height);
}

TEST_CASE("a standing character holds its place against a steady force", "[character]") {
    Rig rig = on_ground(GENERATE(from_range(tick_rates)));
    rig.run(20, {}, [&] { rig.world.add_force(rig.body, {200, 0, 0}).value(); });
    check_near(rig.position(), {0, half_height, 0}, 0.01);
}
