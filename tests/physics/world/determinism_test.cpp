#include <cfenv>

#include "rig.hpp"
#include "trace.hpp"

namespace fulcrum::test {
namespace {

/// It never runs its tasks.
struct Busy : Executor {
    std::vector<std::shared_ptr<Task>> tasks;
    [[nodiscard]] unsigned helper_count() const override { return 3; }
    void post(std::shared_ptr<Task> task) override { tasks.push_back(std::move(task)); }
};

TEST_CASE("every thread count and vector width gives the same world", "[determinism]") {
    const bool tiered = GENERATE(false, true);
    constexpr int ticks = 120;
    const World start = sampler(10, tiered);
    World world = start;
    const auto expected = play(world, ticks, {.max_lanes = 1});
    REQUIRE(world.stats().awake_bodies > 256);

    for (const auto& [threads, lanes] : {std::pair{1U, 4U}, {2U, 8U}, {4U, 16U}, {4U, 4U}}) {
        CAPTURE(tiered, threads, lanes);
        ThreadPool pool(threads - 1);
        world = start;
        CHECK(ticks_alike(play(world, ticks, {&pool, lanes}), expected) == ticks);
        CHECK(world.stats().lanes <= lanes);
    }
}

/// One island with every kind of constraint: a heap of joined pairs on a kinematic floor, and
/// a lid with more contacts than there are colours.
World heap() {
    Rig world;
    world.add_kinematic(
        {.shape = Box{{30, 0.5f, 30}}, .position = {0, -0.5, 0}, .angular_velocity = {0, 0.2f, 0}});
    BodyId last{};
    for (int i = 0; i < 1200; ++i) {
        const int x = i % 20, z = i / 20 % 20, layer = i / 400;
        const DVec3 place{x - 10 + 0.5 * (layer % 2), 0.5 + layer, z - 10.0};
        const BodyId body = world.add({.shape = i % 7 == 0 ? Shape{Sphere{}} : Shape{Box{}},
                                       .position = place,
                                       .restitution = i % 5 == 0 ? 0.5f : 0});
        if (x % 3 == 1) world.join({.kind = BallJoint{}, .a = body, .b = last}, place);
        last = body;
    }
    world.add({.shape = Box{{5, 0.2f, 5}}, .position = {0, 3.2, 0}, .mass = 20});
    return world;
}

TEST_CASE("a heap that is cut into zones goes as it does whole", "[determinism]") {
    const World start = heap();
    const auto hash_after = [&](const StepOptions& options) {
        World world = start;
        for (int i = 0; i < 20; ++i) world.step(options);
        return world.hash();
    };
    const std::uint64_t whole = hash_after({});
    for (const auto& [threads, lanes] : {std::pair{2U, 0U}, {3U, 4U}, {7U, 1U}}) {
        ThreadPool pool(threads - 1);
        CHECK(hash_after({&pool, lanes}) == whole);
    }
    Busy busy;
    CHECK(hash_after({&busy}) == whole);
}

TEST_CASE("threads and widths may change from tick to tick", "[determinism]") {
    World plain = sampler(4, false), mixed = plain;
    ThreadPool one(1), three(3);
    const std::array<Executor*, 3> executors{nullptr, &one, &three};
    for (unsigned i = 0; i < 60; ++i) {
        REQUIRE(play(mixed, 1, {executors[i % 3], 1U << i % 5}) == play(plain, 1));
    }
}

TEST_CASE("a step does not wait for an executor that never runs its tasks", "[determinism]") {
    Busy busy;
    {
        World alone = sampler_world(4), helped = alone;
        CHECK(play(helped, 10, {&busy}) == play(alone, 10));
    }
    CHECK(busy.tasks.size() == 3);
    for (const auto& task : busy.tasks) task->run();  // Their world has gone.
}

TEST_CASE("a restored world repeats itself through spawns, removals and sleep", "[determinism]") {
    const bool tiered = GENERATE(false, true);
    World world = sampler(2, tiered);
    bool slept = false;
    for (int round = 0; round < 8; ++round) {
        CAPTURE(tiered, round);
        // Calls that are still pending belong to the snapshot.
        stir(world);
        const World saved = world;
        CHECK(saved.hash() == world.hash());
        const auto first = play(world, 50);
        World copy = saved;
        CHECK(ticks_alike(play(copy, 50), first) == 50);

        // Another future must leave no trace in the memory that a world reuses.
        world = saved;
        world.add_radial_impulse({{0, 0, 0}, 30, 5}).value();
        play(world, 3);
        world = saved;
        CHECK(ticks_alike(play(world, 50), first) == 50);
        for (const BodyId id : world.bodies()) slept |= world.state(id)->asleep && id.index > 1;
    }
    CHECK(slept);
}

TEST_CASE("the caller's rounding mode neither changes a step nor is changed", "[determinism]") {
    World usual = sampler_world(1), odd = usual;
    for (int i = 0; i < 30; ++i) {
        usual.step();
        std::fesetround(FE_UPWARD);
        odd.step();
        const int mode = std::fegetround();
        std::fesetround(FE_TONEAREST);
        REQUIRE(mode == FE_UPWARD);
    }
    CHECK(usual.hash() == odd.hash());
}

TEST_CASE("the hash notices a change in the last bit of a velocity", "[determinism]") {
    Rig a, b;
    a.add({.velocity = along_x});
    b.add({.velocity = {std::nextafter(1.0f, 2.0f), 0, 0}});
    a.step(), b.step();
    CHECK(a.hash() != b.hash());
    CHECK(a.tick_hash() != b.tick_hash());
}

}  // namespace
}  // namespace fulcrum::test
