#include <fulcrum/control/controller.hpp>

#include "tests/support/near.hpp"

namespace fulcrum {
namespace {

constexpr float dt = 1.0f / 60;

/// A ball of 2 kg, with a moment of 0.2 kg m^2, whose x axis points along the world's y.
struct Rig {
    World world = World::create({.gravity = {}}).value();
    BodyId body = world
                      .create_body({.shape = Sphere{0.5f},
                                    .position = {5, 0, 0},
                                    .rotation = from_axis_angle({0, 0, 1}, pi / 2),
                                    .mass = 2,
                                    .max_angular_speed = 1000})
                      .value();
    Controller controller{
        DirectDef{.max_force = 60, .max_torque = 6, .max_impulse = 10, .max_angular_impulse = 1}};

    bool step(const Input& input, const std::vector<Push>& pushes = {}) {
        const bool clamped = controller.drive(world, body, input, pushes).clamped;
        world.step();
        return clamped;
    }
    [[nodiscard]] Vec3 velocity() const { return world.state(body)->velocity; }
    [[nodiscard]] Vec3 spin() const { return world.state(body)->angular_velocity; }
};

TEST_CASE("each force mode changes the velocities as Unity's does, in either frame") {
    const auto [mode, per_newton, per_newton_metre] =
        GENERATE(table<ForceMode, float, float>({{ForceMode::force, dt / 2, dt / 0.2f},
                                                 {ForceMode::acceleration, dt, dt},
                                                 {ForceMode::impulse, 0.5f, 5.0f},
                                                 {ForceMode::velocity_change, 1.0f, 1.0f}}));
    const Frame frame = GENERATE(Frame::world, Frame::body);
    const Vec3 along = frame == Frame::world ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    Rig rig;
    CHECK_FALSE(rig.step({}, {{{3, 0, 0}, mode, frame}, {{0.5f, 0, 0}, mode, frame, true}}));
    check_near(rig.velocity(), along * (3 * per_newton));
    check_near(rig.spin(), along * (0.5f * per_newton_metre));
}

TEST_CASE("a force at a point turns the body by r x F") {
    const Push push =
        GENERATE(Push{.vector = {4, 0, 0}, .point = DVec3{5, 0.5, 0}},
                 Push{{0, -4, 0}, ForceMode::force, Frame::body, false, DVec3{0.5, 0, 0}});
    Rig rig;
    rig.step({}, {push});
    check_near(rig.velocity(), {4 * dt / 2, 0, 0});
    check_near(rig.spin(), {0, 0, -2 * dt / 0.2f});
}

TEST_CASE("the sum within a tick is clamped, however it is asked for") {
    Rig rig;
    SECTION("held, pushed and accelerated together") {
        CHECK(
            rig.step({.force = {30, 0, 0}}, {{{30, 0, 0}}, {{30, 0, 0}, ForceMode::acceleration}}));
        check_near(rig.velocity(), {60 * dt / 2, 0, 0});
    }
    SECTION("the largest floats") {
        const float most = std::numeric_limits<float>::max();
        CHECK(rig.step({.force = {most, 0, 0}, .torque = {0, most, 0}},
                       {{{most, 0, 0}, ForceMode::acceleration}}));
        check_near(rig.velocity(), {60 * dt / 2, 0, 0});
        check_near(rig.spin(), {0, 6 * dt / 0.2f, 0});
    }
    SECTION("a long lever") {
        CHECK(rig.step({}, {{.vector = {1, 0, 0}, .point = DVec3{5, 1e300, 0}}}));
        check_near(rig.spin(), {0, 0, -6 * dt / 0.2f});
    }
}

TEST_CASE("impulses draw on an allowance that refills at the force limit") {
    Rig rig;
    for (int tick = 0; tick <= 60; ++tick) {
        rig.step({}, {{{100, 0, 0}, ForceMode::velocity_change},
                      {{100, 0, 0}, ForceMode::impulse, Frame::world, true}});
    }
    check_near(rig.velocity(), {(10 + 60) / 2.0f, 0, 0}, 1e-3);
    check_near(rig.spin(), {(1 + 6) / 0.2f, 0, 0}, 1e-2);
}

TEST_CASE("a controller that is given another's state goes on as that one does") {
    Rig first, second;
    const Push kick{{8, 0, 0}, ForceMode::impulse};
    first.step({}, {kick});
    second.world = first.world;
    REQUIRE(second.controller.set_state(first.controller.state()));
    CHECK(first.step({}, {kick}));
    CHECK(second.step({}, {kick}));
    CHECK(first.world.hash() == second.world.hash());
    CHECK_FALSE(second.controller.set_state(std::vector<float>{1}));
}

}  // namespace
}  // namespace fulcrum
