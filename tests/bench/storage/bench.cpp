// What checkpoints and recordings cost, as rows of the table in docs/storage.md. Up to eight
// players push their bodies round circles for ten seconds. Usage: bench_storage SCENE.json...
#include <algorithm>
#include <cstdio>
#include <ctime>

#include <fulcrum/room/storage/recorder.hpp>
#include <fulcrum/scene/load.hpp>

#include "room/state/state.hpp"

namespace fulcrum {
namespace {

constexpr int seconds = 10;
constexpr int players = 8;

double cpu_ms() {
    return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

template <class Work>
double median_ms(const Work& work) {
    std::array<double, 5> times{};
    for (double& time : times) {
        const double start = cpu_ms();
        work();
        time = cpu_ms() - start;
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void steer(Room& room) {
    for (const auto& [id, player] : room.players()) {
        const float angle = static_cast<float>(room.tick()) / 40 + static_cast<float>(id);
        Input input;
        input.set_axis(Axis::x, std::cos(angle));
        input.set_axis(Axis::z, std::sin(angle));
        input.force = Vec3{std::cos(angle), 0, std::sin(angle)} * 1e4f;
        const std::uint64_t next = room.tick() + 1;
        room.receive(id, {static_cast<std::uint16_t>(next), next, {{next, {}, input}}});
    }
}

/// Two of them stand round the recorder, and add up the time between them.
struct Timing final : RoomObserver {
    Timing(double& total, double sign) : total_ms(total), factor(sign) {}
    void after_step() override { total_ms += factor * cpu_ms(); }
    double& total_ms;
    double factor;
};

void measure(const std::filesystem::path& file) {
    Room room = Room::create({.scene = std::make_shared<Scene>(load_scene(file).value())}).value();
    for (int n = 0; room.scene().player && n < players; ++n) {
        room.join({std::to_string(n)}).value();
    }

    std::vector<Bytes> stretches;
    storage::Recorder recorder(
        room, [&](Result<Bytes> stretch) { stretches.push_back(std::move(stretch).value()); });
    double recording_ms = 0;
    Timing before(recording_ms, -1), after(recording_ms, 1);
    std::vector<RoomObserver*>& observers = room::Access::state(room).observers;
    observers.insert(observers.begin(), &before);
    observers.push_back(&after);
    const double ticks = seconds * double{room.world().def().tick_rate};
    double awake = 0;
    while (static_cast<double>(room.tick()) < ticks) {
        steer(room);
        room.step();
        awake += room.world().stats().awake_bodies / ticks;
    }
    double recorded_bytes = 0;
    for (const Bytes& stretch : stretches) {
        recorded_bytes += static_cast<double>(storage::pack(stretch).size());
    }

    std::vector<storage::Checkpoint> taken;
    Bytes saved;
    const double first_ms =
        median_ms([&] { taken.push_back(storage::take_checkpoint(room).value()); });
    const double again_ms =
        median_ms([&] { taken[0] = storage::take_checkpoint(room, std::move(taken[0])).value(); });
    const double encode_ms = median_ms([&] { saved = storage::encode(taken[0]).value(); });
    const double restore_ms = median_ms(
        [&] { storage::restore_room(storage::decode_checkpoint(saved).value()).value(); });
    std::printf(
        "| %s | %u, %.0f | %.0f kB | %.2f, %.2f ms | %.1f ms | %.1f ms | %.0f kB/s | %.3f ms |\n",
        file.c_str(), room.world().stats().bodies, awake, static_cast<double>(saved.size()) / 1e3,
        first_ms, again_ms, encode_ms, restore_ms, recorded_bytes / 1e3 / seconds,
        recording_ms / ticks);
}

}  // namespace
}  // namespace fulcrum

int main(int argc, char** argv) try {
    for (int i = 1; i < argc; ++i) fulcrum::measure(argv[i]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
