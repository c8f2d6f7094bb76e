// The benchmark's scenes at full size, since some faults show only in a deep pile or a long swing.
#include <set>

#include "physics/world/impl.hpp"
#include "rig.hpp"
#include "sampler.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

/// Of unit boxes, 5 cm apart. Returns the top one.
BodyId add_pyramid(Rig& world, int layers, bool can_sleep) {
    world.add_static({.shape = Box{{60, 1, 60}}, .position = {0, -1, 0}});
    BodyId top;
    for (int side = layers; side > 0; --side) {
        const auto along = [side](int i) { return (i - (side - 1) / 2.0) * 1.05; };
        for (int i = 0; i < side * side; ++i) {
            top = world.add({.shape = Box{{0.5f, 0.5f, 0.5f}},
                             .position = {along(i / side), layers - side + 0.5, along(i % side)},
                             .can_sleep = can_sleep});
        }
    }
    return top;
}

TEST_CASE("the top of a pyramid of 20 layers drifts by at most 26 mm", "[large]") {
    Rig world;
    const BodyId top = add_pyramid(world, 20, false);
    world.run(300);
    CHECK(distance(world[top].position, {0, 19.5, 0}) < 0.026);
}

TEST_CASE("a pyramid of 29 layers stops swaying, and sleeps", "[large]") {
    Rig world;
    const BodyId top = add_pyramid(world, 29, true);
    world.run(240);
    CHECK(world[top].asleep);
}

TEST_CASE("chains that swing into each other open by at most 48 mm", "[large][joint]") {
    Dice dice(GENERATE(1, 2, 3));
    Rig world;
    world.add_ground();
    const Quat level = from_axis_angle(along_z, pi / 2);
    for (int chain = 0; chain < 200; ++chain) {
        const int row = chain / 2;
        const double outward = chain % 2 == 0 ? -1 : 1, z = row + dice.between(-0.25f, 0.25f);
        BodyId last;
        for (int link = 0; link < 20; ++link) {
            const double start = outward * (2 + link / 2.0);
            const BodyId next = world.add({.shape = Capsule{0.1f, 0.15f},
                                           .position = {start + outward / 4, 12, z},
                                           .rotation = level,
                                           .can_sleep = false});
            const JointKind kind = link % 2 == 0 ? JointKind(BallJoint{}) : HingeJoint{};
            world.join({.kind = kind, .a = last, .b = next}, {start, 12, z}, along_z);
            last = next;
        }
    }
    const std::vector<JointId> joints = world.joints();
    float widest = 0;
    world.run(300, [&] {
        for (const JointId joint : joints) widest = std::max(widest, length(world[joint].travel));
    });
    CHECK(widest < 0.048f);
}

TEST_CASE("no two bodies are paired twice, whether few or many have moved", "[broad phase]") {
    World world = sampler_world(GENERATE(1, 6));
    for (int i = 0; i < 240; ++i) {
        stir(world);
        world.step();
        std::set<std::array<physics::Index, 2>> distinct;
        for (const physics::Pair& pair : physics::Access::state(world).pairs) {
            if (pair.bodies[0] != physics::none) distinct.insert(pair.bodies);
        }
        REQUIRE(distinct.size() == world.stats().pairs);
    }
}

}  // namespace
}  // namespace fulcrum::test
