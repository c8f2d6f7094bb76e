// libFuzzer's entry points. One program holds every target, and FULCRUM_FUZZ names the one to run.
// Without it, the program writes each target's seeds into a folder of its name under the one given.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

const Target* chosen = nullptr;

void write_seeds(const std::filesystem::path& corpora) {
    for (const Target* target : all_targets()) {
        const std::filesystem::path folder = corpora / target->name;
        std::filesystem::create_directories(folder);
        int number = 0;
        for (const Bytes& seed : target->seeds()) {
            std::ofstream(folder / ("seed-" + std::to_string(++number)), std::ios::binary)
                << as_text(seed);
        }
        std::cout << target->name << '\n';
    }
}

}  // namespace
}  // namespace fulcrum::fuzz

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace fulcrum::fuzz;
    const char* name = std::getenv("FULCRUM_FUZZ");
    if (!name && *argc == 2) {
        write_seeds((*argv)[1]);
        std::exit(0);
    }
    for (const Target* target : all_targets()) {
        if (name && target->name == name) chosen = target;
    }
    if (chosen) return 0;
    std::cerr << "FULCRUM_FUZZ must name a target\n";
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fulcrum::fuzz::chosen->run({data, size});
    return 0;
}

// NOLINTEND(readability-identifier-naming)
