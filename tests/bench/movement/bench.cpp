// Prints the figures of docs/movement.md.
//
//   bench_movement [--calls | --lone]
//   bench_movement --log FOLDER SECONDS SEED    logs a browser's calls, for the module to repeat
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>

#include <fulcrum/room/rules.hpp>

#include "tests/scripted/games.hpp"

namespace fulcrum::test {
namespace {

/// Times what lies between its two hooks: the scripts of a room, with the commands that they give.
class ScriptTimer final : public RoomObserver, public Rules {
public:
    void before_step() override { start_ = std::clock(); }
    void on_script_effect(Room&, const ScriptEffect& effect, ByteView) override {
        if (effect.name == "last") times.push_back(static_cast<double>(std::clock() - start_));
    }

    std::vector<double> times;

private:
    std::clock_t start_ = 0;
};

/// µs for one body, at the median of 600 ticks of 200 bodies.
double time_call(Scene scene) {
    constexpr int bodies = 200;
    scene.scripts.push_back({"last.lua", {}, BallGame{"body:effect('last')"}.source()});
    const auto timer = std::make_shared<ScriptTimer>();
    Room room = Room::create({.scene = std::make_shared<Scene>(scene), .rules = timer}).value();
    room.add_observer(*timer);
    std::vector<BodyId> ids;
    for (int n = 0; n <= bodies; ++n) {
        command::Spawn spawn{scene.player->body, no_player, scene.player->controller};
        const int row = n / 15;
        spawn.body.def.position = {4.0 * (n % 15) - 28, n < bodies ? 1.0 : 1000.0, 2.0 * row};
        spawn.body.def.filter = {.layers = 2, .mask = 1};
        if (n == bodies) spawn.controller = ScriptDef{"last.lua"};
        ids.push_back(room.apply(std::move(spawn)).value().body);
    }
    std::mt19937_64 random(1);
    for (int tick = 0; tick < 600; ++tick) {
        for (const BodyId id : ids) {
            if (random() % 15 == 0) (void)room.apply(command::Hold{id, any_movement(random)});
        }
        room.step();
    }
    std::ranges::sort(timer->times);
    return timer->times.at(timer->times.size() / 2) * 1e6 / CLOCKS_PER_SEC / bodies;
}

Scene with_source(Scene scene, const std::string& code) {
    scene.scripts.at(0).source = BallGame{code}.source();
    return scene;
}

void report_calls() {
    std::printf("%-22s %10s\n", "a call, with its base", "µs");
    const Scene walker = alone_in(movement_example("dash"));
    std::printf("%-22s %9.2f\n", "nothing", time_call(with_source(walker, "")));
    std::printf("%-22s %9.2f\n", "only body:drive()",
                time_call(with_source(walker, "body:drive()")));
    std::printf("%-22s %9.2f\n", "a jetpack, no base", time_call(with_source(walker, R"(
        state.fuel = state.fuel or 2
        if input:held("jump") and state.fuel > 0 then
          state.fuel = state.fuel - dt
          body:add_force(vec(0, 1500, 0))
        end)")));
    for (const char* name : movement_examples)
        std::printf("%-22s %9.2f\n", name, time_call(alone_in(movement_example(name))));
}

void report_lone() {
    std::printf("%-11s %7s %10s %12s\n", "at 150 ms", "ticks", "predicted", "corrections");
    for (const char* name : movement_examples) {
        unsigned long long ticks = 0, predicted = 0, corrections = 0;
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            const Outcome one =
                play_movement(alone_in(movement_example(name)), predicting(150ms), seed, 60s);
            ticks += one.ticks, predicted += one.ticks_predicted, corrections += one.corrections;
        }
        std::printf("%-11s %7llu %10llu %12llu\n", name, ticks, predicted, corrections);
    }
}

void write_logs(const std::string& folder, int seconds, std::uint64_t seed) {
    const auto write = [&](const std::string& name, const Scene& scene) {
        std::ofstream log(folder + '/' + name);
        (void)play_movement(scene, predicting(150ms), seed, seconds * 1s, &log);
    };
    for (const char* name : movement_examples) write(name, alone_in(movement_example(name)));
    write("arithmetic", arithmetic_game());
}

}  // namespace
}  // namespace fulcrum::test

int main(int argc, char** argv) {
    const auto wants = [&](std::string_view part) { return argc < 2 || argv[1] == part; };
    if (wants("--calls")) fulcrum::test::report_calls();
    if (wants("--lone")) fulcrum::test::report_lone();
    if (argc == 5 && wants("--log"))
        fulcrum::test::write_logs(argv[2], std::stoi(argv[3]), std::stoull(argv[4]));
}
