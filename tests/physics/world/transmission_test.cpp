// Gears and pulleys, against their closed forms.
#include "rig.hpp"

namespace fulcrum::test {
namespace {

struct Wheel {
    BodyId body;
    JointId hinge;
};

/// Its moment of inertia is 0.4 m r^2 about every axis.
Wheel add_wheel(Rig& rig, const DVec3& at, Vec3 axis, float mass, BodyId housing = {}) {
    const BodyId body = rig.add({.shape = Sphere{0.5f}, .position = at, .mass = mass});
    return {body, rig.join({HingeJoint{}, housing, body}, at, axis)};
}

JointId add_gear(Rig& rig, BodyId a, BodyId b, float ratio) {
    return rig.join({GearJoint{ratio}, a, b}, {});
}

JointId add_pulley(Rig& rig, BodyId a, BodyId b, float ratio, float height, float slack = 0) {
    const DVec3 at_a = rig[a].position, at_b = rig[b].position, up{0, height, 0};
    JointDef def{PulleyJoint{{{0, height * (1 + ratio) + slack}}, ratio, at_a + up, at_b + up}, a,
                 b};
    rig.place_joint(def, {at_a}, {at_b}).value();
    return rig.create_joint(def).value();
}

TEST_CASE("a torque on a gear meets the other's inertia over the square of the ratio") {
    const float ratio = GENERATE(0.1f, 1.0f, -2.0f, 30.0f), mass = GENERATE(0.01f, 100.0f);
    const float rate = GENERATE(20.0f, 128.0f);
    // Spur, bevel, skew and in line.
    const auto [at, axis] =
        GENERATE(std::pair{DVec3{2, 0, 0}, along_z}, std::pair{DVec3{2, 0, 1}, along_x},
                 std::pair{DVec3{2, 1, 0}, along_x}, std::pair{DVec3{0, 0, 2}, along_z});
    CAPTURE(ratio, mass, rate, at.x, at.y, at.z);
    Rig rig({.tick_rate = rate});
    const Wheel a = add_wheel(rig, {}, along_z, 1), b = add_wheel(rig, at, axis, mass);
    const JointId gear = add_gear(rig, a.body, b.body, ratio);
    const float inertia = 0.1f * (1 + mass / (ratio * ratio)), acceleration = 2;
    rig.edit(a.body, [&](BodyDef& def) { def.torque = along_z * (inertia * acceleration); });
    rig.run(static_cast<int>(2 * rate));
    CHECK(std::abs(rig[a.body].angular_velocity.z - 2 * acceleration) < 0.01f);
    CHECK(std::abs(rig[a.hinge].angles.x + ratio * rig[b.hinge].angles.x) < 2e-3f);
    const float on_b = -0.1f * mass * acceleration / ratio;
    CHECK(std::abs(dot(rig[gear].torque, axis) - on_b) < 0.02f * std::abs(on_b));
}

TEST_CASE("gears keep their mesh for ten minutes on a housing that tumbles") {
    Rig rig(weightless);
    const BodyId housing = rig.add({.shape = Box{{1, 0.2f, 0.6f}}, .mass = 20});
    const Wheel a = add_wheel(rig, {-1, 1, 0}, along_y, 1, housing);
    const Wheel b = add_wheel(rig, {1, 1, 0}, along_y, 2, housing);
    add_gear(rig, a.body, b.body, 3);
    rig.add_torque(housing, {1, 2, 1}, ForceMode::impulse).value();
    rig.add_torque(a.body, {0, 0.05f, 0}, ForceMode::impulse).value();
    rig.run(600 * 60);
    CHECK(std::abs(rig[b.hinge].angles.x) > 20);
    CHECK(std::abs(rig[a.hinge].angles.x + 3 * rig[b.hinge].angles.x) < 0.05f);
}

TEST_CASE("a rack falls as fast as its pinion's inertia lets it") {
    Rig rig;
    const Wheel pinion = add_wheel(rig, {}, along_z, 10);
    const BodyId rack = rig.add({.shape = Box{{0.1f, 1, 0.1f}}, .position = {1, 0, 0}, .mass = 2});
    rig.join({SliderJoint{}, {}, rack}, {1, 0, 0}, along_y);
    add_gear(rig, rack, pinion.body, 0.5f);
    rig.run(60);
    const float acceleration = gravity * 2 / (2 + 1 / (0.5f * 0.5f));
    CHECK(std::abs(rig[rack].velocity.y + acceleration) < 0.005f);
}

TEST_CASE("a gear needs hinges, and breaks without them") {
    Rig rig;
    const BodyId housing = rig.add({.shape = Box{}, .position = {0, 5, 0}});
    const Wheel a = add_wheel(rig, {}, along_z, 1, housing);
    const Wheel b = add_wheel(rig, {2, 0, 0}, along_z, 1, housing);
    JointDef loose{GearJoint{}, a.body, rig.add({.shape = Box{}, .position = {9, 0, 0}})};
    CHECK(rig.place_joint(loose, {}, {}).error().field == "b");
    JointDef in_line{GearJoint{}, a.body, add_wheel(rig, {0, 0, 2}, along_z, 1, housing).body};
    CHECK_FALSE(rig.place_joint(in_line, {}, {}));

    const JointId gear = add_gear(rig, a.body, b.body, 2);
    rig.destroy_joint(b.hinge).value();
    rig.step();
    REQUIRE(rig.events().joint_breaks.size() == 1);
    CHECK(rig.events().joint_breaks[0].joint == gear);
}

TEST_CASE("a pulley is Atwood's machine") {
    const float ratio = GENERATE(1.0f, 2.0f, 0.25f), mass = GENERATE(0.002f, 1.5f, 1000.0f);
    const float rate = GENERATE(20.0f, 60.0f, 128.0f);
    CAPTURE(ratio, mass, rate);
    Rig rig({.tick_rate = rate});
    const BodyId a = rig.add({.shape = Box{}}),
                 b = rig.add({.shape = Box{}, .position = {3, 0, 0}, .mass = mass});
    const JointId pulley = add_pulley(rig, a, b, ratio, 40);
    rig.run(static_cast<int>(rate));
    // With the tension T on a and ratio T on b, the length's acceleration is 0.
    const float tension = gravity * (1 + ratio) / (1 + ratio * ratio / mass);
    CHECK(std::abs(rig[a].velocity.y - (tension - gravity)) < 0.02f);
    CHECK(std::abs(rig[pulley].force.y / (ratio * tension) - 1) < 0.01f);
    CHECK(std::abs(rig[pulley].travel.x - 40 * (1 + ratio)) < 1e-3f);
}

TEST_CASE("a pulley's rope goes slack, and a balanced one sleeps") {
    Rig rig;
    const BodyId a = rig.add({.shape = Box{}}),
                 b = rig.add({.shape = Box{}, .position = {3, 0, 0}, .mass = 2});
    add_pulley(rig, a, b, 2, 5, 3);
    rig.run(20);
    CHECK(std::abs(rig[a].velocity.y + gravity / 3) < 1e-3f);
    rig.run(120);
    CHECK(std::abs(rig[b].position.y + 1) < 0.01);
    CHECK(rig[a].asleep);
}

TEST_CASE("a pulley holds a net that is too large to be solved directly") {
    Rig rig;
    constexpr int side = 12;
    std::vector<BodyId> net;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const DVec3 at{0.5 * column, -0.5 * row, 0};
            net.push_back(rig.add({.shape = Sphere{0.1f}, .position = at}));
            if (column > 0) rig.join({BallJoint{}, net[net.size() - 2], net.back()}, at);
            if (row > 0) rig.join({BallJoint{}, net[net.size() - 1 - side], net.back()}, at);
        }
    }
    const BodyId weight = rig.add({.shape = Box{}, .position = {-9, 0, 0}, .mass = side * side});
    const JointId pulley = add_pulley(rig, net[side / 2], weight, 1, 10);
    rig.run(120);
    CHECK(rig[pulley].travel.x < 20.01f);
    CHECK(std::abs(rig[pulley].force.y / (side * side * gravity) - 1) < 0.15f);
}

}  // namespace
}  // namespace fulcrum::test
