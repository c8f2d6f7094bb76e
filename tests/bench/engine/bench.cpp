// The engine against itself: what tiers save, and what copies and threads cost. Each figure is the
// median over the rounds of the ratio of two runs, one straight after the other.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <thread>

#include <fulcrum/physics/world.hpp>

using namespace fulcrum;

namespace {

constexpr int rounds = 9;

using Work = std::function<void()>;

double seconds_for(const Work& work, int repeats) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
           repeats;
}

void compare(const char* title, const Work& first, const Work& second, int repeats) {
    std::vector<std::array<double, 3>> results;
    for (int round = 0; round < rounds; ++round) {
        const double a = seconds_for(first, repeats), b = seconds_for(second, repeats);
        results.push_back({a / b, a, b});
    }
    std::sort(results.begin(), results.end());
    const auto [ratio, a, b] = results[rounds / 2];
    std::printf("%-52s %5.2f  (%.4f ms, %.4f ms)\n", title, ratio, 1000 * a, 1000 * b);
}

World world_with_ground(const WorldDef& def = {}) {
    World world = World::create(def).value();
    world.create_body({.type = BodyType::static_, .shape = Plane{}}).value();
    return world;
}

/// Ten bodies that never sleep: a wall of six boxes, two sliding pucks and two rolling balls.
void add_camp(World& world, const DVec3& at) {
    for (int layer = 0; layer < 3; ++layer) {
        for (int i = 0; i < 3 - layer; ++i) {
            const DVec3 offset{1.05 * (i + layer / 2.0), layer + 0.5, 0};
            world.create_body({.shape = Box{}, .position = at + offset, .can_sleep = false})
                .value();
        }
    }
    for (int i = 0; i < 4; ++i) {
        const bool ball = i % 2 == 0;
        world
            .create_body({.shape = ball ? Shape{Sphere{0.3f}} : Shape{Box{{0.3f, 0.3f, 0.2f}}},
                          .position = at + DVec3{0, 0.3, 1.5 + i},
                          .velocity = {1.5f, 0, 0},
                          .friction = ball ? 0.5f : 0,
                          .can_sleep = false})
            .value();
    }
}

void add_camps(World& world, int count, double x) {
    for (int i = 0; i < count; ++i) {
        const int row = i / 10;
        add_camp(world, {x + 8.0 * row, 0, 8.0 * (i % 10) - 40});
    }
}

void settle(World& world) {
    for (int tick = 0; tick < 60; ++tick) world.step();
}

/// A tenth of the bodies are near a player, and the rest are far.
World crowd(bool tiers) {
    World world = world_with_ground(
        {.tiers = {.enabled = tiers, .middle_distance = 100, .far_distance = 200}});
    world.create_body({.shape = Sphere{}, .position = {-4, 0.5, -4}, .important = true}).value();
    add_camps(world, 100, -40);
    add_camps(world, 900, 300);
    settle(world);
    return world;
}

void tiers() {
    World full = crowd(false), tiered = crowd(true);
    compare(
        "10,000 bodies, 90% far: full rate / tiers", [&] { full.step(); }, [&] { tiered.step(); },
        24);
}

void copies() {
    World world = world_with_ground();
    add_camps(world, 100, 0);
    settle(world);
    World saved = world;
    const Work save_and_restore = [&] {
        saved = world;
        world = saved;
    };
    compare("1,000 bodies: save and restore / step", save_and_restore, [&] { world.step(); }, 100);
}

void threads() {
    ThreadPool pool(1);
    World alone = world_with_ground();
    add_camps(alone, 5, 0);
    settle(alone);
    World helped = alone;
    compare(
        "50 bodies: step with a pool / without", [&] { helped.step({.executor = &pool}); },
        [&] { alone.step(); }, 2000);

    World large = crowd(false);
    large.step({.executor = &pool});
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::seconds(1));
    std::printf("%-52s %.4f ms\n", "CPU time in the second after a threaded step",
                1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}

}  // namespace

int main() {
    try {
        tiers();
        copies();
        threads();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
