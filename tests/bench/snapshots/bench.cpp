// Measures `packed` against Fiedler's scheme, on runs that the priors have not seen.
// `bench_snapshots [FIRST_SEED]` exits with 1 if a target for size is missed.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "tests/bench/snapshots/fiedler.hpp"

using namespace fulcrum::bench;

namespace {

constexpr std::uint32_t seeds = 3;
constexpr int timing_repeats = 3;

struct Case {
    const char* name;
    Script script;
    double target;  ///< The most of Fiedler's bytes that `packed` may take without loss.
};

/// Prints one row, and returns the share of Fiedler's bytes.
double measure(const char* name, const std::vector<Run>& runs, const LinkDef& link) {
    double ticks = 0, changes = 0, fiedler = 0, bytes = 0, bodies = 0, seconds = 0;
    for (const Run& run : runs) {
        ticks += static_cast<double>(run.changes.size() - 1);
        for (const auto& changed : run.changes) changes += static_cast<double>(changed.size());
        changes -= run.bodies;
        fiedler += fiedler_bytes(run, link);

        // Each datagram counts at its quickest, which leaves out time lost to other processes.
        PackedCost packed = replay(run, link);
        std::vector<double>& best = packed.encode_seconds;
        for (int i = 1; i < timing_repeats; ++i) {
            std::ranges::transform(best, replay(run, link).encode_seconds, best.begin(),
                                   std::ranges::min);
        }
        bytes += packed.bytes;
        bodies += packed.bodies;
        seconds = std::accumulate(best.begin(), best.end(), seconds);
    }
    std::printf("| %s | %u%% | %.0f | %.0f | %.0f | %.1f%% | %.1f | %.0f |\n", name, link.loss,
                changes / ticks, fiedler / ticks, bytes / ticks, 100 * bytes / fiedler,
                8 * bytes / bodies, 1e9 * seconds / bodies);
    return bytes / fiedler;
}

}  // namespace

int main(int argc, char** argv) {
    const auto first =
        static_cast<std::uint32_t>(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 0);
    if (first > first_training_seed - seeds) {
        std::fprintf(stderr, "seeds from %u up are for training\n", first_training_seed);
        return 2;
    }
    std::puts(
        "| run | loss | bodies moving | Fiedler, bytes a tick | packed | share | bits a body | ns "
        "a body |");
    std::puts("| --- | --- | --- | --- | --- | --- | --- | --- |");
    bool met = true;
    for (const Case& scene :
         {Case{"play", Script::play, 0.67}, Case{"blast", Script::blast, 0.535}}) {
        std::vector<Run> runs;
        for (std::uint32_t i = 0; i < seeds; ++i)
            runs.push_back(record_run({scene.script, first + i}));
        met &= measure(scene.name, runs, {}) <= scene.target;
        measure(scene.name, runs, {.loss = 5});
    }
    return met ? 0 : 1;
}
