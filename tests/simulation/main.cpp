// Rooms, rules and clients in one process, under faults that a seed draws.
#include <fstream>
#include <iostream>
#include <list>

#include <fulcrum/host/log.hpp>

#include "tests/simulation/arena.hpp"
#include "tests/simulation/failure.hpp"
#include "tests/simulation/trial.hpp"

namespace fulcrum::simulation {
namespace {

/// Gives a hash of how the worlds ended. Some seeds run two rooms in turn, which share their
/// shapes. Each browser's calls go to a file in the folder `logs`, if that is not empty.
std::uint64_t run(std::uint64_t seed, Tally& tally, std::ostream* trace, const std::string& logs) {
    unsigned browsers = 0;
    const OpenLog open_log = [&]() -> std::shared_ptr<std::ostream> {
        if (logs.empty()) return nullptr;
        const std::string name = "seed-" + std::to_string(seed) + "-" + std::to_string(++browsers);
        auto file = std::make_shared<std::ofstream>(logs + "/" + name);
        require(file->is_open(), "cannot write in " + logs);
        return file;
    };
    Dice dice(seed);
    const Scene scene = make_arena(dice);
    std::list<Trial> trials;
    for (int rooms = dice.chance(0.2) ? 2 : 1; rooms > 0; --rooms) {
        trials.emplace_back(scene, dice.bits(), tally, trace, open_log);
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

int run_all(std::uint64_t first, std::uint64_t count, const std::string& logs) {
    host::set_log_level(host::LogLevel::off);
    Tally tally, unused;
    std::uint64_t failed = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        try {
            const std::uint64_t hash = run(seed, tally, count == 1 ? &std::cout : nullptr, logs);
            require(seed != first || run(seed, unused, nullptr, "") == hash, "it does not repeat");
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
    return fulcrum::simulation::run_all(std::stoull(arguments.at(1)), std::stoull(arguments.at(0)),
                                        arguments.size() > 2 ? arguments[2] : "");
} catch (const std::logic_error&) {
    std::cerr << "usage: fault-simulation COUNT FIRST_SEED [FOLDER_FOR_LOGS]\n";
    return 2;
}
