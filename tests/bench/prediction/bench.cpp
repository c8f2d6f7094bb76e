// Prints the figures of docs/prediction.md: the size of corrections, and the time of a replay.
// With `--lone`, `--games` or `--replay [LOG]` it prints only that part. The last logs the calls
// for chromium.js.
#include <algorithm>
#include <cstdio>
#include <fstream>

#include "tests/client-sample/prediction/games.hpp"
#include "tests/support/browser.hpp"

namespace fulcrum::test {
namespace {

constexpr std::uint64_t seeds = 20;

void report(const char* name, double loss, const std::function<Outcome(std::uint64_t)>& run) {
    Outcome all;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const Outcome one = run(seed);
        all.ticks += one.ticks;
        all.late_inputs += one.late_inputs;
        all.corrections += one.corrections;
        all.largest_correction = std::max(all.largest_correction, one.largest_correction);
    }
    const auto count = [](std::uint64_t n) { return static_cast<unsigned long long>(n); };
    std::printf("%-10s %3.0f%% %7llu %12llu %12llu %12.2f\n", name, loss * 100, count(all.ticks),
                count(all.late_inputs), count(all.corrections), all.largest_correction * 1000);
}

void report_corrections() {
    std::printf("%-10s %4s %7s %12s %12s %12s\n", "at 100 ms", "loss", "ticks", "late inputs",
                "corrections", "largest, mm");
    const std::pair<const char*, Vehicle> vehicles[] = {
        {"ship", Vehicle::ship}, {"character", Vehicle::character}, {"car", Vehicle::car}};
    for (const double loss : {0.0, 0.05}) {
        const Peer peer = predicting(100ms, loss);
        for (const auto& entry : vehicles) {
            report(entry.first, loss,
                   [&](std::uint64_t seed) { return play_alone(entry.second, peer, seed, 60s); });
        }
        report("car, ball", loss, [&](std::uint64_t seed) {
            return hit_ball(peer, seed, 0.08 * static_cast<double>(seed - 1)).outcome;
        });
    }
}

void report_games() {
    std::printf("\n%-10s %20s %12s %20s\n", "largest", "in the 1st second, mm", "later, mm",
                "own body's miss, mm");
    for (const char* game : {"football", "space", "door", "playground", "bridge", "cubes"}) {
        const auto [start, rest] = play_game(bundled(game), predicting());
        std::printf("%-10s %20.2f %12.2f %20.2f\n", game, start.largest_correction * 1000,
                    rest.largest_correction * 1000, rest.largest_miss * 1000);
    }
}

/// The two hardest, on other networks and by other ways through the cubes.
void report_variations() {
    const auto row = [](const char* game, const char* how, Vec3 force,
                        std::initializer_list<int> round_trips) {
        double largest = 0, miss = 0;
        for (const int round_trip : round_trips) {
            for (const Transport transport : {Transport::datagram, Transport::stream}) {
                Peer peer = predicting(round_trip * 1ms);
                peer.transport = transport;
                const auto [start, rest] = play_game(bundled(game), peer, force);
                largest = std::max({largest, start.largest_correction, rest.largest_correction});
                miss = std::max(miss, rest.largest_miss);
            }
        }
        std::printf("%-7s %-35s %12.2f %20.2f\n", game, how, largest * 1000, miss * 1000);
    };
    std::printf("\n%-43s %12s %20s\n", "on UDP and TCP", "largest, mm", "own body's miss, mm");
    row("bridge", "at 30 to 160 ms", {0, 0, -100}, {30, 100, 160});
    row("cubes", "at 30 to 160 ms", {0, 0, -100}, {30, 100, 160});
    row("cubes", "across the rows at 5 m/s, 100 ms", {30, 0, -95}, {100});
    row("cubes", "across the rows at 10 m/s, 100 ms", {10, 0, -200}, {100});
}

/// A car beside a heap of 49 boxes, which the server stirs so that every snapshot disagrees.
void report_replay(std::ostream* log) {
    constexpr std::uint32_t boxes = 49;
    constexpr std::uint64_t ticks = 12;
    Scene scene = scene_for(Vehicle::car);
    for (std::uint32_t n = 0; n < boxes; ++n) {
        const std::uint32_t column = n % 4, row = n / 4 % 4, layer = n / 16;
        const DVec3 place{2 + 0.62 * column + 0.1 * layer, 0.3 + 0.6 * layer, 0.62 * row};
        scene.contents.bodies.push_back({.def = {.shape = Box{{0.3f, 0.3f, 0.3f}},
                                                 .position = place,
                                                 .mass = 10,
                                                 .can_sleep = false}});
    }
    Match match(scene);
    Peer peer = predicting(200ms);
    peer.join.prediction.max_bodies = boxes;
    // A stream's snapshots have room for all the states.
    Browser browser(match, peer, log);
    Match::Seat& seat = browser.seat();
    match.run(3s, [&] { browser.read_socket(), browser.draw_frame(); });

    std::vector<double> times;
    for (std::uint32_t frame = 0; frame < 3000; ++frame) {
        const Vec3 nudge{frame % 2 == 0 ? 2.0f : -2.0f, 0, 0};
        match.room()
            .apply(command::Apply{{1 + frame % boxes, 1}, {nudge, ForceMode::impulse}})
            .value();
        match.tick();
        const std::uint64_t before = seat->stats().prediction.replayed_ticks;
        browser.read_socket();
        const Duration time = browser.draw_frame();
        match.network.advance(match.now);
        const PredictionStats stats = seat->stats().prediction;
        if (stats.replayed_ticks - before >= ticks && stats.bodies == boxes + 1) {
            times.push_back(std::chrono::duration<double, std::milli>(time).count());
        }
    }
    if (times.empty()) {
        const PredictionStats stats = seat->stats().prediction;
        throw std::runtime_error("only " + std::to_string(stats.replayed_ticks) + " ticks of " +
                                 std::to_string(stats.bodies) + " bodies were replayed in all");
    }
    std::sort(times.begin(), times.end());
    std::printf(
        "\nA whole frame that replays 12 ticks or more of 50 bodies, with %u contacts (%zu of "
        "them):\n"
        "10th percentile %.2f ms, median %.2f ms, 99th percentile %.2f ms; an eighth of a frame is "
        "%.2f ms\n",
        match.room().world().stats().contacts, times.size(), times[times.size() / 10],
        times[times.size() / 2], times[times.size() * 99 / 100], 1000.0 / 60 / 8);
}

}  // namespace
}  // namespace fulcrum::test

int main(int argc, char** argv) {
    const auto wants = [&](std::string_view part) { return argc < 2 || argv[1] == part; };
    if (wants("--lone")) fulcrum::test::report_corrections();
    if (wants("--games")) fulcrum::test::report_games(), fulcrum::test::report_variations();
    if (!wants("--replay")) return 0;
    std::ofstream log;
    if (argc > 2) log.open(argv[2]);
    fulcrum::test::report_replay(log.is_open() ? &log : nullptr);
}
