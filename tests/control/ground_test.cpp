// What the ground's friction and its surface velocity do to legs and wheels.
#include "tests/control/rig.hpp"

using namespace fulcrum;

namespace {

const BodyDef chassis{.shape = Box{{0.9f, 0.3f, 2}}, .position = {0, 0.66, 0}, .mass = 1200};

/// m/s^2, for the default character.
float traction_on(float friction) {
    return 40 * std::pow(std::min(friction / 0.5f, 1.0f), 1.5f);
}

/// A floor of which the part with x > 0 has this friction, and the rest the default.
Shape two_tone_floor(int kind, float friction) {
    const Material ice{.friction = friction};
    if (kind == 0) {
        return Compound::create(
                   {{Box{{50, 1, 50}}, {-50, -1, 0}}, {Box{{50, 1, 50}}, {50, -1, 0}, {}, ice}})
            .value();
    }
    const std::vector<SurfaceMaterial> materials{{"stone"}, {"ice", ice}};
    if (kind == 1) {
        return HeightField::create({3, 2, 100, 100, std::vector<float>(6), materials, {0, 1}})
            .value();
    }
    return Mesh::create({{{0, 0, -90}, {0, 0, 90}, {-200, 0, 0}, {200, 0, 0}},
                         {{0, 2, 1}, {0, 1, 3}},
                         materials,
                         {0, 1}})
        .value();
}

}  // namespace

TEST_CASE("a character stops in the distance that the material under its feet allows", "[grip]") {
    const float rate = GENERATE(from_range(tick_rates)),
                friction = GENERATE(0.02f, 0.1f, 0.5f, 3.0f);
    const int kind = GENERATE(0, 1, 2);
    CAPTURE(rate, friction, kind);
    Rig rig({.tick_rate = rate}, person({-4, 0, 0}), CharacterDef{});
    rig.add({.type = BodyType::static_, .shape = two_tone_floor(kind, friction)});
    rig.run(0.25f, east());
    CHECK_THAT(rig.state().velocity.x, WithinAbs(4.5, 1e-3));
    rig.run(1, east());
    const double start = rig.position().x;
    rig.run(16);
    // The engine's sub-steps fall short by half of one's travel, which is 1 cm.
    const double distance = 4.5 * 4.5 / (2 * traction_on(friction));
    CHECK_THAT(rig.position().x - start, WithinAbs(distance, 0.01 + 0.01 * distance));
    CHECK(rig.state().asleep);
}

TEST_CASE("a character slides down an icy slope only if it is too steep to hold", "[grip]") {
    const float rate = GENERATE(from_range(tick_rates)), slope = GENERATE(5.0f, 20.0f) * pi / 180;
    CAPTURE(rate, slope);
    Rig rig({.tick_rate = rate}, person({0, 0.3 / std::cos(slope) - 0.3, 0}), CharacterDef{});
    rig.add_ground({std::sin(slope), std::cos(slope), 0}, 0.05f);
    rig.run(3);
    const float gain = earth_gravity * std::sin(slope) - traction_on(0.05f) * std::cos(slope);
    CHECK_THAT(length(rig.state().velocity), WithinAbs(3 * std::max(gain, 0.0f), 0.1));
    CHECK(rig.state().asleep == (gain < 0));
    CHECK(rig.status.grounded);
}

TEST_CASE("a conveyor carries a character, which walks and jumps relative to it", "[conveyor]") {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person(), CharacterDef{});
    BodyDef belt = block({50, 1, 50}, {0, -1, 0}, from_axis_angle({0, 1, 0}, pi / 2));
    const BodyId id = rig.add(belt);
    rig.run(2);
    REQUIRE(rig.state().asleep);
    belt.surface_velocity = {0, 0, -3};
    rig.world.redefine_body(id, belt).value();
    rig.run(2);
    CHECK_THAT(rig.position().x, WithinAbs(-3 * 2 + 3 * 3 / (2 * 40.0), 0.01));
    rig.run(1, east());
    CHECK_THAT(rig.state().velocity.x, WithinAbs(4.5 - 3, 1e-3));
    rig.run(0.5f, east(button::jump));
    CHECK_FALSE(rig.status.grounded);
    CHECK_THAT(rig.state().velocity.x, WithinAbs(4.5 - 3, 1e-3));
    rig.check_replay({});
}

TEST_CASE("a conveyor carries a parked car, whose wheels then stand still", "[conveyor]") {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, chassis, CarDef{});
    BodyDef belt = block({50, 1, 50}, {0, -1, 0});
    const BodyId id = rig.add(belt);
    rig.run(4);
    REQUIRE(rig.state().asleep);
    belt.surface_velocity = GENERATE(Vec3{0, 0, 0.01f}, Vec3{2, 0, 0}, Vec3{0, 0, -2});
    rig.world.redefine_body(id, belt).value();
    rig.run(5);
    CHECK(length(rig.state().velocity - belt.surface_velocity) < 1e-3f);
    for (const WheelState& wheel : rig.status.wheels) CHECK(std::abs(wheel.spin) < 0.01f);
}

TEST_CASE("a car tells how its wheels hang, roll and steer", "[wheels]") {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, chassis, CarDef{.max_speed = 3});
    rig.add_ground();
    rig.run(4);
    const float sag = earth_gravity / std::pow(2 * pi * 1.6f, 2.0f);
    REQUIRE(rig.status.wheels.size() == 4);
    CHECK(rig.status.grounded);
    for (const WheelState& wheel : rig.status.wheels) {
        CHECK(wheel.contact);
        CHECK_THAT(wheel.travel, WithinAbs(0.3 - sag, 0.002));
    }

    // Each wheel rolls round the centre of the bend, 5 m to the left of the rear axle.
    rig.run(4, stick({{Axis::z, -1}, {Axis::yaw, 1}}));
    for (std::size_t i = 0; i < 4; ++i) {
        const Vec3 arm = CarDef{}.wheels[i].position - Vec3{-5, 0, 1.3f};
        const WheelState& wheel = rig.status.wheels[i];
        CHECK_THAT(wheel.steering, WithinAbs(std::atan2(-arm.z, arm.x), 1e-3));
        const float speed = rig.state().angular_velocity.y * std::hypot(arm.x, arm.z);
        CHECK_THAT(wheel.spin * 0.35f, WithinRel(speed, 0.02f));
    }
    rig.tick(stick({}, button::handbrake));
    CHECK(rig.status.wheels[0].spin > 1);
    CHECK(rig.status.wheels[2].spin == 0);

    rig.world.teleport(rig.body, {{0, 5, 0}}).value();
    rig.tick();
    CHECK_FALSE(rig.status.grounded);
    CHECK_FALSE(rig.status.wheels[0].contact);
    CHECK(rig.status.wheels[0].travel == 0.3f);
}
