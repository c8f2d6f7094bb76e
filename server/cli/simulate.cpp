#include <algorithm>
#include <chrono>
#include <sstream>
#include <utility>

#include <CLI/CLI.hpp>

#include <fulcrum/json/writer.hpp>

#include "cli/commands.hpp"
#include "cli/games.hpp"
#include "cli/offline.hpp"

namespace fulcrum::cli {
namespace {

struct SimulateOptions {
    std::string scene;
    std::int64_t ticks = 0;
    std::int64_t every = 0;
    unsigned threads = 1;
    unsigned lanes = 0;
    bool json = false;
};

using Clock = std::chrono::steady_clock;

float milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<float, std::milli>(Clock::now() - start).count();
}

/// How long each step has taken, in ms.
class StepTimes {
public:
    struct Summary {
        float mean = 0, p50 = 0, p99 = 0, max = 0;
    };

    void add(float ms) {
        times_.push_back(ms);
        total_ += ms;
    }

    /// With nearest-rank percentiles.
    Summary summarize() {
        if (times_.empty()) return {};
        const auto unsorted = times_.begin() + static_cast<std::ptrdiff_t>(sorted_);
        std::sort(unsorted, times_.end());
        std::inplace_merge(times_.begin(), unsorted, times_.end());
        sorted_ = times_.size();
        const auto rank = [&](std::size_t percent) {
            return times_[(sorted_ * percent + 99) / 100 - 1];
        };
        return {static_cast<float>(total_ / static_cast<double>(sorted_)), rank(50), rank(99),
                rank(100)};
    }

private:
    std::vector<float> times_;
    std::size_t sorted_ = 0;
    double total_ = 0;
};

Room start(const std::string& name) {
    const auto scene = std::make_shared<Scene>(or_exit(open_scene(name)));
    Room room = open_offline(scene);
    print_warnings(*scene);
    // An open room no longer reads these, and they are as large as its world.
    scene->contents.bodies = std::vector<SceneBody>();
    scene->contents.joints = std::vector<SceneJoint>();
    return room;
}

std::string hexadecimal(std::uint64_t hash) {
    std::string digits(16, '0');
    for (std::size_t i = 0; i < 16; ++i) digits[15 - i] = "0123456789abcdef"[hash >> (4 * i) & 15];
    return digits;
}

void print_json(const Room& room, const StepTimes::Summary& step) {
    const World& world = room.world();
    std::string out = R"({"ticks":)" + std::to_string(world.tick());
    append_json(out += R"(,"hash":)", hexadecimal(world.hash()));
    append_json(out += R"(,"step_ms":{"mean":)", step.mean);
    append_json(out += R"(,"p50":)", step.p50);
    append_json(out += R"(,"p99":)", step.p99);
    append_json(out += R"(,"max":)", step.max);
    out += R"(},"bodies":[)";

    constexpr std::size_t batch_bytes = 1 << 16;
    const char* opening = "{";
    for (const BodyId id : world.bodies()) {
        out += std::exchange(opening, ",{");
        append_body_members(out, room.body(id)->name, world.state(id).value());
        out += '}';
        if (out.size() < batch_bytes) continue;
        print(out);
        out.clear();
    }
    print(out + "]}\n");
}

void print_summary(const World& world, const StepTimes::Summary& step) {
    const WorldStats stats = world.stats();
    std::ostringstream out;
    out.precision(3);
    out << "tick " << world.tick() << ": hash " << hexadecimal(world.hash()) << "; " << stats.bodies
        << " bodies, " << stats.awake_bodies << " awake, " << stats.contacts << " contacts, "
        << stats.joints << " joints, " << stats.max_substeps << " sub-steps, " << stats.lanes
        << " lanes; step " << step.mean << " ms, median " << step.p50 << ", p99 " << step.p99
        << ", max " << step.max << '\n';
    print(out.str());
}

void simulate(const SimulateOptions& options) {
    ReportPrinter reports;
    Room room = start(options.scene);
    room.add_observer(reports);
    ThreadPool helpers(options.threads - 1);
    const StepOptions step{.executor = options.threads > 1 ? &helpers : nullptr,
                           .max_lanes = options.lanes};
    StepTimes times;
    const auto report = [&] {
        if (options.json) {
            print_json(room, times.summarize());
        } else {
            print_summary(room.world(), times.summarize());
        }
    };
    for (std::int64_t tick = 1; tick <= options.ticks; ++tick) {
        const Clock::time_point before = Clock::now();
        room.step(step);
        times.add(milliseconds_since(before));
        reports.exit_on_error();
        if (options.every > 0 && tick % options.every == 0) report();
    }
    if (options.every == 0) report();
}

}  // namespace

void add_simulate(CLI::App& app) {
    const auto options = std::make_shared<SimulateOptions>();
    const auto at_least = [](std::int64_t least) {
        return CLI::Range(least, std::int64_t{INT32_MAX}).description("");
    };
    CLI::App* command = app.add_subcommand("simulate", "Step a scene with no network");
    command->add_option("scene", options->scene, "A scene, a level or a bundled game")->required();
    command->add_option("--ticks", options->ticks, "How many steps to take")
        ->required()
        ->check(at_least(0));
    command
        ->add_option("--every", options->every,
                     "Print after every this many ticks, not only at the end")
        ->check(at_least(1));
    command->add_option("--threads", options->threads, "Threads that step, counting the first")
        ->capture_default_str()
        ->check(CLI::Range(1, 256));
    command->add_option("--lanes", options->lanes, "Cap the vector width; the outcome is the same")
        ->check(CLI::Range(1, 64));
    command->add_flag("--json", options->json,
                      "Print every body's state, as one JSON object a line");
    command->callback([options] { simulate(*options); });
}

}  // namespace fulcrum::cli
