// Prints the hash that tools/determinism.sh compares between compilers and processors.
#include <cinttypes>
#include <cstdio>

#include "sampler.hpp"

namespace {

/// Speeds die away through the subnormal numbers, which a processor may be set to flush to zero.
std::uint64_t subnormal_hash() {
    fulcrum::World world = fulcrum::World::create({.gravity = {}}).value();
    for (const float side : {-1.0f, 1.0f}) {
        fulcrum::BodyDef def{.shape = fulcrum::Box{}, .position = {side / 2, 0, 0}};
        def.velocity = {side * -3e-38f, side * 2e-38f, 1e-40f};
        def.angular_velocity = {1e-20f, 0, side * 1e-39f};
        def.linear_damping = 5;
        def.can_sleep = false;
        world.create_body(def).value();
    }
    while (world.tick() < 30) world.step();
    return world.hash();
}

}  // namespace

int main() {
    // Kept small, since a debug build under an emulator is thousands of times slower.
    fulcrum::World world = fulcrum::test::sampler_world(2);
    while (world.tick() < 100) {
        fulcrum::test::stir(world);
        world.step();
    }
    std::printf("%016" PRIx64 " %" PRIu32 "\n", world.hash() ^ subnormal_hash(),
                world.stats().lanes);
}
