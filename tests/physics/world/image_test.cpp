#include <random>

#include <fulcrum/physics/world_image.hpp>

#include "rig.hpp"
#include "trace.hpp"

namespace fulcrum::test {
namespace {

WorldImage image_of_sampler(int ticks) {
    World world = sampler(1, false);
    play(world, ticks);
    return save_world(world);
}

TEST_CASE("a world restored from its image goes on as the original does", "[image]") {
    const bool tiered = GENERATE(false, true);
    World world = sampler(2, tiered);
    for (int round = 0; round < 40; ++round) {
        CAPTURE(tiered, round);
        if (round % 2 == 1) stir(world);  // Calls that wait for a step belong to the image.
        const WorldImage image = save_world(world);
        World restored = restore_world(image).value();
        REQUIRE(restored.hash() == world.hash());
        CHECK(restored.tick_hash() == world.tick_hash());
        CHECK(save_world(restored).caches == image.caches);
        REQUIRE(ticks_alike(play(restored, 11), play(world, 11)) == 11);
    }
}

TEST_CASE("an image does not depend on the threads that stepped its world", "[image]") {
    World alone = sampler(4, false), helped = alone;
    ThreadPool pool(3);
    play(alone, 40), play(helped, 40, {&pool});
    CHECK(save_world(alone).caches == save_world(helped).caches);
}

TEST_CASE("another revision's image keeps every id and every state", "[image]") {
    Rig world;
    world.add_ground();
    const BodyId gone = world.add({.position = {9, 9, 9}});
    const BodyId resting = world.add({.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = {0, 0.5, 0}});
    const BodyId bob = world.add({.position = {5, 4, 0}});
    const JointId pivot = world.join({.kind = BallJoint{}, .b = bob}, {3, 4, 0});
    world.destroy_body(gone).value();
    world.run(90);
    REQUIRE(world[resting].asleep);

    WorldImage image = save_world(world);
    ++image.revision;
    image.caches.assign(7, std::byte{0xff});
    World restored = restore_world(image).value();
    CHECK(restored.tick() == world.tick());
    CHECK(restored.bodies() == world.bodies());
    CHECK(restored.joint_state(pivot));
    CHECK(restored.state(resting)->asleep);
    CHECK(restored.state(bob)->velocity == world[bob].velocity);
    CHECK(restored.create_body({.position = {9, 9, 9}}).value() != gone);
    CHECK_FALSE(restored.state(gone));

    for (int i = 0; i < 60; ++i) world.step(), restored.step();
    CHECK(distance(restored.state(bob)->position, world[bob].position) < 0.005);
}

TEST_CASE("an image that contradicts itself is refused by name", "[image]") {
    WorldImage image = image_of_sampler(30);
    std::string field;
    SECTION("a body twice") {
        image.bodies.push_back(image.bodies[3]);
        field = "bodies[3]";
    }
    SECTION("a bad definition") {
        image.bodies[3].second.friction = -1;
        field = "bodies[3].friction";
    }
    SECTION("a joint with no slot") {
        image.joint_generations.clear();
        field = "joints[" + std::to_string(image.joints[0].first.index) + "]";
    }
    SECTION("caches cut short") {
        image.caches.pop_back();
        field = "caches";
    }
    SECTION("another world's caches") {
        image.caches = save_world(sampler(2, false)).caches;
        field = "caches";
    }
    const Result<World> restored = restore_world(image);
    REQUIRE_FALSE(restored);
    CHECK(restored.error().field == field);
}

TEST_CASE("damaged caches are refused, or give a world that stays finite", "[image]") {
    const WorldImage sound = image_of_sampler(60);
    std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat.
    int refused = 0;
    constexpr int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
        CAPTURE(round);
        WorldImage image = sound;
        for (int i = 0; i <= round % 4; ++i) {
            image.caches[random() % image.caches.size()] ^= std::byte{1} << random() % 8;
        }
        Result<World> restored = restore_world(image);
        if (!restored) {
            ++refused;
            continue;
        }
        World& world = restored.value();
        for (int i = 0; i < 3; ++i) world.step();
        const std::vector<BodyId> ids = world.bodies();
        REQUIRE(std::all_of(ids.begin(), ids.end(), [&](BodyId id) {
            const BodyState state = world.state(id).value();
            return std::isfinite(length(state.position) + length(state.velocity) +
                                 length(state.angular_velocity) + state.rotation.w);
        }));
        WorldImage again = save_world(world);
        again.caches.clear();
        REQUIRE_NOTHROW(restore_world(again).value());
    }
    CHECK((refused > 0 && refused < rounds));
}

}  // namespace
}  // namespace fulcrum::test
