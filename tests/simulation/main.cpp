// Rooms, rules and clients in one process, under faults that a seed draws.
#include <iostream>
#include <list>

#include <fulcrum/host/log.hpp>

#include "tests/simulation/arena.hpp"
#include "tests/simulation/failure.hpp"
#include "tests/simulation/trial.hpp"

namespace fulcrum::simulation {
namespace {

/// Gives a hash of how the worlds ended. Some seeds run two rooms in turn, which share their
/// shapes.
std::uint64_t run(std::uint64_t seed, Tally& tally, std::ostream* trace) {
    Dice dice(seed);
    const Scene scene = make_arena(dice);
    std::list<Trial> trials;
    for (int rooms = dice.chance(0.2) ? 2 : 1; rooms > 0; --rooms) {
        trials.emplace_back(scene, dice.bits(), tally, trace);
    }
    std::uint64_t hash = 0;
    while (!trials.empty()) {
        trials.remove_if([&](Trial& trial) {
            if (trial.advance()) return false;
            hash ^= trial.hash();
            return true;
        });
    }
    return hash;
}

int run_all(std::uint64_t first, std::uint64_t count) {
    host::set_log_level(host::LogLevel::off);
    Tally tally, unused;
    std::uint64_t failed = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        try {
            const std::uint64_t hash = run(seed, tally, count == 1 ? &std::cout : nullptr);
            require(seed != first || run(seed, unused, nullptr) == hash, "it does not repeat");
        } catch (const std::exception& failure) {
            ++failed;
            std::cout << "seed " << seed << " failed: " << failure.what() << '\n' << std::flush;
        }
    }
    for (const auto& [fault, times] : tally) std::cout << times << ' ' << fault << '\n';
    std::cout << count - failed << " passed, " << failed << " failed\n";
    return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace fulcrum::simulation

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    return fulcrum::simulation::run_all(std::stoull(arguments.at(1)), std::stoull(arguments.at(0)));
} catch (const std::logic_error&) {
    std::cerr << "usage: fault-simulation COUNT FIRST_SEED\n";
    return 2;
}
