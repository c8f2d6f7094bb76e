#include <random>

#include "tests/control/rig.hpp"

using namespace fulcrum;

namespace {

Rig ship(const ShipDef& def, const Inertia& inertia = {{10, 10, 10}}, Vec3 spin = {}) {
    return {{.gravity = {}},
            {.shape = Box{}, .angular_velocity = spin, .mass = 20, .inertia = inertia},
            def};
}

Vec3 own_spin(const Rig& rig) {
    return unrotate(rig.state().rotation, rig.state().angular_velocity);
}

}  // namespace

TEST_CASE("a ship reaches its target spin without overshoot, whatever its inertia", "[ship]") {
    const unsigned seed = GENERATE(range(0U, 60U));
    std::mt19937 random(seed);
    const auto within = [&](float min, float max) {
        return min + (max - min) * static_cast<float>(random() % 10001) / 10000;
    };
    // Boxes from needles to plates, over eight orders of magnitude; a third are mounted askew.
    const float size = std::pow(10.0f, within(-2, 6));
    const Vec3 sides{within(0.1f, 1), within(0.1f, 1), within(0.1f, 1)}, s = scale(sides, sides);
    const Vec3 tilt = seed % 3 == 0 ? Vec3{within(-1, 1), within(-1, 1), within(-1, 1)} : Vec3{};
    const Inertia inertia{Vec3{s.y + s.z, s.x + s.z, s.x + s.y} * size, from_rotation_vector(tilt)};
    const ShipDef def{.max_torque = Vec3{within(1, 9), within(1, 9), within(1, 9)} * size};
    const Input input = stick(
        {{Axis::pitch, within(-1, 1)}, {Axis::yaw, within(-1, 1)}, {Axis::roll, within(-1, 1)}});
    CAPTURE(seed, inertia.moments, def.max_torque);

    Rig rig = ship(def, inertia);
    const Quat start = rig.state().rotation;
    const Vec3 target = unrotate(start, rig.tick(input).target_spin.value());
    float overshoot = 0;
    rig.run(6, input, [&] {
        for (int axis = 0; axis < 3; ++axis) {
            const float past = own_spin(rig)[axis] - target[axis];
            overshoot = std::max(overshoot, target[axis] > 0 ? past : -past);
        }
    });
    CHECK(overshoot < 0.005f * length(target));
    check_near(own_spin(rig), target, 0.005f * length(target));

    rig.run(6);
    check_near(own_spin(rig), {}, 1e-3);
}

TEST_CASE("a ship's spin builds up as fast as each axis's torque allows", "[ship]") {
    Rig rig = ship({.max_torque = {2, 4, 8}});
    rig.run(0.5f, stick({{Axis::pitch, 1}, {Axis::yaw, -1}, {Axis::roll, 1}}));
    check_near(own_spin(rig), Vec3{2, -4, 8} * (0.5f / 10), 1e-3);
}

TEST_CASE("with torque to spare, the spin closes in at the rate of its response", "[ship]") {
    Rig rig = ship({.max_torque = {1e4f, 1e4f, 1e4f}, .response = 0.5f});
    rig.run(0.5f, stick({{Axis::roll, 1}}));
    CHECK_THAT(own_spin(rig).z, WithinRel(2 * (1 - std::exp(-1.0f)), 0.02f));
}

TEST_CASE("the stabiliser stops a wild tumble, and the ship then sleeps", "[ship]") {
    Rig rig = ship({}, {{4, 9, 11}}, {12, -20, 7});
    rig.run(8);
    CHECK(rig.state().asleep);
}

TEST_CASE("without the stabiliser a released stick leaves the spin", "[ship]") {
    Rig rig = ship({.stabiliser = false});
    rig.run(2, stick({{Axis::yaw, 1}}));
    rig.run(2);
    check_near(own_spin(rig), {0, 1.5f, 0}, 1e-3);
}

TEST_CASE("thrust acts in the body frame, up to the top speed, and the brake undoes it", "[ship]") {
    Rig rig = ship({.max_speed = 15});
    rig.world.teleport(rig.body, {{}, from_axis_angle({0, 1, 0}, pi / 2)}).value();
    rig.run(1, stick({{Axis::z, -1}}));
    check_near(rig.state().velocity, {-200.0f / 20, 0, 0}, 1e-3);
    rig.run(2, stick({{Axis::z, -1}}));
    check_near(rig.state().velocity, {-15, 0, 0}, 1e-3);
    rig.run(1, stick({}, button::brake));
    check_near(rig.state().velocity, {-5, 0, 0}, 1e-3);
    rig.run(1, stick({}, button::brake));
    check_near(rig.state().velocity, {}, 1e-3);
    rig.check_replay(stick({{Axis::x, 1}, {Axis::pitch, 0.3f}}));
}

TEST_CASE("a controller of intent applies no raw force", "[ship]") {
    Rig rig = ship({});
    CHECK(rig.tick({.force = {1e6f, 0, 0}}).clamped);
    CHECK(rig.state().velocity == Vec3{});
}

TEST_CASE("a setting out of range is refused by name", "[ship][character][car]") {
    CHECK(validate(ShipDef{.max_torque = {1, 0, 1}}).error().field == "max_torque");
    CHECK(validate(CharacterDef{.max_slope = 45}).error().message() ==
          "max_slope: must be from 0 to 1.5, not 45");
    CHECK(validate(CarDef{.grip = NAN}).error().field == "grip");
    CHECK(validate(CarDef{.wheels = {}}).error().field == "wheels");
}
