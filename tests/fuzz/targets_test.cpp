// Keeps the targets working in builds that have no fuzzer.
#include <random>

#include "tests/fuzz/target.hpp"
#include "tests/support/catch.hpp"

using namespace fulcrum::fuzz;

TEST_CASE("each target takes its seeds, and survives damage to them", "[fuzz]") {
    std::mt19937 random(1);
    for (const Target* target : all_targets()) {
        int number = 0;
        for (const fulcrum::Bytes& seed : target->seeds()) {
            ++number;
            CAPTURE(target->name, number);
            CHECK(target->run(seed));
            for (int round = 0; round < 10; ++round) {
                fulcrum::Bytes damaged = seed;
                damaged[random() % seed.size()] ^= static_cast<std::uint8_t>(1 << random() % 8);
                CHECK_NOTHROW(target->run(damaged));
            }
        }
        CHECK(number > 0);
    }
}
