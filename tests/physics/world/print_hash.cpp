// Prints the hash that tools/determinism.sh compares between compilers and processors.
#include <cinttypes>
#include <cstdio>

#include "sampler.hpp"

int main() {
    // Kept small, since a debug build under an emulator is thousands of times slower.
    fulcrum::World world = fulcrum::test::sampler_world(2);
    while (world.tick() < 100) {
        fulcrum::test::stir(world);
        world.step();
    }
    std::printf("%016" PRIx64 " %" PRIu32 "\n", world.hash(), world.stats().lanes);
}
