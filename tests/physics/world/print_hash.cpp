// Prints the hash that tools/determinism.sh compares between compilers and processors.
#include <cinttypes>
#include <cstdio>

#include "sampler.hpp"

int main() {
    fulcrum::ThreadPool pool(1);
    fulcrum::World world = fulcrum::test::sampler_world(4);
    while (world.tick() < 160) {
        fulcrum::test::stir(world);
        world.step({.executor = &pool});
    }
    std::printf("%016" PRIx64 " %" PRIu32 "\n", world.hash(), world.stats().lanes);
}
