#include "tests/control/rig.hpp"

using namespace fulcrum;

namespace {

const CarDef usual;

BodyDef chassis(float mass = 1200) {
    return {.shape = Box{{0.9f, 0.3f, 2}}, .position = {0, 0.7, 0}, .mass = mass};
}

Rig on_road(const CarDef& def = usual, float friction = 0.5f) {
    Rig rig({}, chassis(), def);
    rig.add_ground({0, 1, 0}, friction);
    rig.run(1.5f);
    return rig;
}

Input pedal(float throttle, float left = 0, std::uint32_t buttons = 0) {
    return stick({{Axis::z, -throttle}, {Axis::yaw, left}}, buttons);
}

float speed(const Rig& rig) {
    return -unrotate(rig.state().rotation, rig.state().velocity).z;
}

}  // namespace

TEST_CASE("a car settles where its springs bear its weight", "[car]") {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, chassis(GENERATE(5.0f, 20000.0f)),
            usual);
    rig.add_ground();
    // Wheels pass through what the chassis would.
    rig.add({.type = BodyType::static_, .shape = Box{{5, 0.1f, 5}}, .filter = {.mask = 2}});
    rig.run(3);
    const double omega = 2 * pi * usual.suspension_frequency;
    check_near(rig.position(), {0, 0.1 + 0.3 + 0.35 - earth_gravity / (omega * omega), 0}, 0.001);
}

TEST_CASE("a parked car does not creep on a slope", "[car]") {
    const float slope = GENERATE(5.0f, 20.0f, 35.0f) * pi / 180;
    const float heading = GENERATE(0.0f, 0.8f, pi / 2, pi);
    CAPTURE(slope, heading);
    const Quat tilt = from_axis_angle({1, 0, 0}, slope);
    BodyDef body = chassis();
    body.position = widen(rotate(tilt, Vec3{0, 0.66f, 0}));
    body.rotation = tilt * from_axis_angle({0, 1, 0}, heading);
    Rig rig({}, body, usual);
    rig.add_ground(rotate(tilt, Vec3{0, 1, 0}));
    rig.run(3);
    const DVec3 parked = rig.position();
    rig.run(60);
    check_near(rig.position(), parked, 0.001);
    CHECK(rig.state().asleep);
}

TEST_CASE("a parked car sleeps until it is driven, pushed or left without a road", "[car]") {
    Rig rig({}, chassis(), usual);
    const BodyId road =
        rig.add({.type = BodyType::kinematic, .shape = Box{{50, 1, 50}}, .position = {0, -1, 0}});
    rig.run(3);
    const DVec3 parked = rig.position();
    rig.run(1, pedal(0, 1), [&] { REQUIRE(rig.world.changed_bodies().empty()); });
    REQUIRE(rig.state().asleep);

    SECTION("driven") {
        rig.run(1, pedal(1));
        CHECK_THAT(speed(rig), WithinRel(usual.acceleration, 0.01f));
        rig.run(5, pedal(0, 0, button::brake));
        CHECK(rig.state().asleep);
    }
    SECTION("pressed on") {
        rig.run(3, {}, [&] {
            rig.world.add_force(rig.body, {0, -1, 0}, ForceMode::acceleration).value();
        });
        const double omega = 2 * pi * usual.suspension_frequency;
        check_near(rig.position(), parked - DVec3{0, 1 / (omega * omega), 0}, 0.001);
    }
    SECTION("hit") {
        rig.add(
            {.shape = Sphere{0.3f}, .position = {3, 0.9, 0}, .velocity = {-20, 0, 0}, .mass = 200});
        rig.run(2);
        CHECK(rig.position().x < -0.1);
        CHECK_THAT(rig.position().y, WithinAbs(parked.y, 0.002));
    }
    SECTION("the road moves") {
        rig.world.set_velocity(road, {0, 1, 0}).value();
        rig.run(2);
        check_near(rig.position(), parked + DVec3{0, 2, 0}, 0.01);
    }
    SECTION("the road goes") {
        rig.world.destroy_body(road).value();
        rig.run(1);
        CHECK_THAT(rig.state().velocity.y, WithinRel(-earth_gravity, 0.001f));
    }
}

TEST_CASE("a car on its roof sleeps as any body does", "[car]") {
    BodyDef body = chassis();
    body.rotation = {0, 0, 1, 0};
    Rig rig({}, body, usual);
    rig.add_ground();
    rig.run(3);
    rig.run(1, {}, [&] { REQUIRE(rig.state().asleep); });
}

TEST_CASE("a parked car sleeps on a slack rope, unless it may not sleep", "[car]") {
    BodyDef body = chassis();
    body.can_sleep = GENERATE(false, true);
    Rig rig({}, body, usual);
    rig.add_ground();
    const DistanceJoint slack_rope{{.limits = {0, 5}}};
    rig.world.create_joint({.kind = slack_rope, .b = rig.body}).value();
    rig.run(4);
    CHECK(rig.state().asleep == body.can_sleep);
}

TEST_CASE("a crate on its roof does not make a parked car creep, or keep it awake", "[car]") {
    const Quat tilt = from_axis_angle({1, 0, 0}, 10 * pi / 180);
    const Vec3 up = rotate(tilt, Vec3{0, 1, 0});
    BodyDef body = chassis();
    body.position = widen(up * 0.66f), body.rotation = tilt;
    body.can_sleep = GENERATE(false, true);
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, body, usual);
    rig.add_ground(up);
    rig.add({.shape = Box{{0.4f, 0.2f, 0.4f}},
             .position = widen(up * 1.16f),
             .rotation = tilt,
             .mass = 80,
             .friction = 1});
    rig.run(5);
    const DVec3 parked = rig.position();
    rig.run(60);
    check_near(rig.position(), parked, 0.002);
    CHECK(rig.state().asleep == body.can_sleep);
}

TEST_CASE("a sprung deck sleeps under a parked car, and rises when the car is gone", "[car]") {
    constexpr float stiffness = 1e5f;
    Rig rig({}, chassis(), usual);
    const BodyId deck = rig.add(
        {.shape = Box{{3, 0.1f, 3}}, .position = {0, -0.1, 0}, .mass = 500, .gravity_scale = 0});
    JointDef spring{.kind = SliderJoint{{.spring = {stiffness, 2e4f}}}, .b = deck};
    const Pose frame = joint_frame({}, {0, 1, 0});
    rig.world.place_joint(spring, frame, frame).value();
    rig.world.create_joint(spring).value();
    const auto sunk = [&] { return -0.1 - rig.world.state(deck)->position.y; };
    rig.run(8);
    REQUIRE(rig.world.stats().awake_bodies == 0);
    CHECK_THAT(sunk(), WithinAbs(1200 * earth_gravity / stiffness, 0.005));

    SECTION("destroyed") {
        rig.world.destroy_body(rig.body).value();
    }
    SECTION("put on other ground") {
        rig.add({.type = BodyType::static_, .shape = Box{{5, 1, 5}}, .position = {20, -1, 0}});
        rig.world.teleport(rig.body, {{20, 0.66, 0}}).value();
    }
    rig.run(3);
    CHECK_THAT(sunk(), WithinAbs(0, 0.005));
}

TEST_CASE("a sleeping car drops onto its chassis when it loses its controller", "[car]") {
    Rig rig = on_road();
    rig.run(2);
    REQUIRE(rig.state().asleep);
    for (int tick = 0; tick < 60; ++tick) rig.world.step();
    CHECK_THAT(rig.position().y, WithinAbs(0.3, 0.005));
}

TEST_CASE("a parked car keeps its spot on a turntable", "[car]") {
    BodyDef body = chassis();
    body.position = {5, 0.66, 0};
    CHECK(drift_on_turntable(body, usual, GENERATE(from_range(tick_rates))) < 0.01);
}

TEST_CASE("straight off a ramp, a car lands on its wheels", "[car]") {
    constexpr float angle = 15 * pi / 180;
    BodyDef body = chassis();
    body.shape = Box{{0.9f, 0.25f, 2}};
    body.position.y = 0.655, body.velocity.z = -22;
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, body, usual);
    rig.add_ground();
    rig.add({.type = BodyType::static_,
             .shape = Box{{4, 0.1f, 4}},
             .position = {0, 4 * std::sin(angle) - 0.1, -14},
             .rotation = from_axis_angle({1, 0, 0}, angle)});
    rig.run(4, pedal(1), [&] { REQUIRE(rotate(rig.state().rotation, Vec3{0, 1, 0}).y > 0.71f); });
}

TEST_CASE("a car accelerates in a straight line to its top speed, both ways", "[car]") {
    Rig rig = on_road();
    rig.run(2, pedal(1));
    CHECK_THAT(speed(rig), WithinRel(2 * usual.acceleration, 0.01f));
    rig.run(8, pedal(1));
    CHECK_THAT(speed(rig), WithinRel(usual.max_speed, 0.01f));
    CHECK_THAT(rig.position().x, WithinAbs(0, 0.01));
    rig.run(10, pedal(-1));
    CHECK_THAT(speed(rig), WithinRel(-usual.max_speed / 2, 0.01f));
}

TEST_CASE("boost adds to the engine, and raises the top speed", "[car]") {
    Rig rig = on_road({.boost = 5});
    rig.run(1, pedal(1, 0, button::boost));
    CHECK_THAT(speed(rig), WithinRel(usual.acceleration + 5, 0.01f));
    rig.run(10, pedal(1, 0, button::boost));
    CHECK_THAT(speed(rig), WithinRel(1.5f * usual.max_speed, 0.01f));
}

TEST_CASE("a car stops as its brakes allow, or on ice as its grip does", "[car]") {
    const float friction = GENERATE(0.5f, 0.02f);
    Rig rig = on_road(usual, friction);
    rig.world.set_velocity(rig.body, {0, 0, -20}).value();
    rig.run(10, pedal(0, 0, button::brake));
    const float grip = usual.grip * std::sqrt(friction / 0.5f) * earth_gravity;
    CHECK_THAT(-rig.position().z, WithinRel(20.0 * 20 / (2 * std::min(usual.braking, grip)), 0.02));
    check_near(rig.state().velocity, {}, 1e-3);
}

TEST_CASE("at full lock a slow car follows its turning circle", "[car]") {
    const float left = GENERATE(1.0f, -1.0f);
    Rig rig = on_road({.max_speed = 3});
    rig.run(4, pedal(1, left));
    CHECK_THAT(speed(rig) / rig.state().angular_velocity.y,
               WithinRel(left * usual.turn_radius, 0.02f));
    rig.check_replay(pedal(1, -left));
}

TEST_CASE("a slalom at top speed neither spins a car nor rolls it", "[car]") {
    Rig rig = on_road();
    rig.run(6, pedal(1));
    float lean = 1, slide = 0, cornering = 0;
    for (const float left : {1.0f, -1.0f, 1.0f, -1.0f}) {
        rig.run(1.5f, pedal(1, left), [&] {
            const BodyState now = rig.state();
            lean = std::min(lean, rotate(now.rotation, Vec3{0, 1, 0}).y);
            slide = std::max(slide, std::abs(unrotate(now.rotation, now.velocity).x));
        });
        cornering = std::abs(rig.state().angular_velocity.y) * speed(rig);
        CHECK_THAT(cornering, WithinRel(0.85f * usual.grip * earth_gravity, 0.1f));
    }
    CHECK(lean > std::cos(0.1f));
    CHECK(slide < 2);
}

TEST_CASE("the handbrake swings the tail out", "[car]") {
    Rig rig = on_road();
    rig.run(2.5f, pedal(1));
    rig.run(0.7f, pedal(0, 1, button::handbrake));
    CHECK(unrotate(rig.state().rotation, rig.state().velocity).x > 4);
}

TEST_CASE("a car rides a moving deck, and weighs on a loose one", "[car]") {
    Rig rig({}, chassis(), usual);
    BodyDef deck{.shape = Box{{5, 0.1f, 30}}, .position = {0, -0.1, 0}, .mass = 50000};
    SECTION("moving") {
        deck.type = BodyType::kinematic;
        deck.velocity = {2, 0, 0};
        rig.add(deck);
        rig.run(3);
        check_near(rig.state().velocity, deck.velocity, 1e-3);
    }
    SECTION("loose") {
        deck.gravity_scale = 0;
        const BodyId raft = rig.add(deck);
        rig.run(2);
        const float momentum =
            1200 * rig.state().velocity.y + 50000 * rig.world.state(raft)->velocity.y;
        CHECK_THAT(momentum, WithinRel(-1200 * earth_gravity * 2, 0.01f));
    }
}

TEST_CASE("a car that is parked off a ferry's centre keeps its spot, and both sleep", "[car]") {
    const float tick_rate = GENERATE(from_range(tick_rates)), half = GENERATE(0.3f, 1.0f);
    const DVec3 spot = GENERATE(DVec3{1, 0, 0}, DVec3{0, 0, 2}, DVec3{1.5, 0, -3});
    CAPTURE(tick_rate, half, spot.x, spot.z);
    Rig rig(
        {.tick_rate = tick_rate},
        {.shape = Box{{0.9f, 0.3f, 2}}, .position = spot + DVec3{0, half + 0.8, 0}, .mass = 1000},
        CarDef{});
    rig.add(pool(20));
    const BodyId ferry = rig.add({.shape = Box{{3, half, 6}}, .mass = 12'000});
    const auto on_deck = [&] {
        const BodyState deck = rig.world.state(ferry).value();
        return unrotate(deck.rotation, narrow(rig.position() - deck.position));
    };
    rig.run(10);
    const Vec3 parked = on_deck();
    rig.run(20);
    CHECK(length(on_deck() - parked) < 0.002f);
    CHECK(rig.world.stats().awake_bodies == 0);
}
