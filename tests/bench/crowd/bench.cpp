// One room and its wandering bots in one thread, on the simulated network. It gives the CPU time of
// the room's tick, without sockets or encryption, and so is steady on a busy machine.
// `capacity.py --simulated` runs it.
#include <cstdio>
#include <ctime>
#include <map>

#include <fulcrum/protocol/snapshot/packed.hpp>
#include <fulcrum/scene/load.hpp>

#include "client-sample/terminal/view_age.hpp"
#include "client-sample/terminal/wanderer.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;
using Options = std::map<std::string, double, std::less<>>;

/// The bots' round trips, in ms, are spread evenly from `delay` to `delay` + `spread`.
const Options defaults{{"bots", 8},  {"warm-up", 3}, {"seconds", 2}, {"predict", 0},
                       {"loss", 0},  {"delay", 0},   {"spread", 0},  {"range", 12},
                       {"speed", 4}, {"decoders", 4}};

Instant cpu_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return Instant(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

struct Totals {
    double ticks = 0;
    Milliseconds receive{}, step{}, send{}, worst{};
};

class Crowd {
public:
    Crowd(Room room, Options options)
        : options_(std::move(options)),
          network_(1, {.codecs = {snapshot::packed_codec_id}, .engine_revision = engine_revision}),
          server_(std::move(room), cpu_time),
          tick_rate_(server_.room().world().def().tick_rate) {
        const auto count = static_cast<std::size_t>(options_["bots"]);
        for (std::size_t n = 0; n < count; ++n) add_bot(n, count);
    }

    void measure() {
        const Totals joining = run(options_["warm-up"]);
        const RoomServerStats before = server_.stats();
        const LinkStats traffic_before = traffic();
        age_ = {};
        const Totals steady = run(options_["seconds"]);

        const double turns = steady.ticks * static_cast<double>(bots_.size());
        const auto each = [&](std::uint64_t after, std::uint64_t earlier) {
            return static_cast<double>(after - earlier) / turns;
        };
        const RoomServerStats& after = server_.stats();
        std::printf("  %u players, %u bodies awake\n", after.clients,
                    server_.room().world().stats().awake_bodies);
        std::printf("  ms a tick: receive %.2f, step %.2f, replicate %.2f\n",
                    steady.receive.count() / steady.ticks, steady.step.count() / steady.ticks,
                    steady.send.count() / steady.ticks);
        std::printf("  ms in the longest tick: %.1f, and %.1f while joining\n",
                    steady.worst.count(), joining.worst.count());
        std::printf("  a player's tick: %.0f states, %.0f codes, %.0f bytes down, %.1f up\n",
                    each(after.snapshots.body_states, before.snapshots.body_states),
                    each(after.snapshots.body_codes, before.snapshots.body_codes),
                    each(traffic().bytes_sent, traffic_before.bytes_sent),
                    each(traffic().bytes_received, traffic_before.bytes_received));
        std::printf("  age of a moving body in view: %.1f ms, %.1f within 20 m\n", age_.of_all(),
                    age_.of_near());
    }

private:
    struct Bot {
        std::unique_ptr<client::Core> core;
        terminal::Wanderer wanderer;
        bool decodes = false;
    };

    void add_bot(std::size_t n, std::size_t count) {
        // The golden ratio spreads the round trips evenly over any run of bots.
        const double share = std::fmod(0.618034 * static_cast<double>(n), 1.0);
        const Milliseconds round_trip(options_["delay"] + options_["spread"] * share);
        const NetworkConditions path =
            path_with(std::chrono::duration_cast<Duration>(round_trip), {}, options_["loss"] / 100);
        constexpr std::size_t stride = 37;
        const bool decodes = static_cast<double>(n * stride % count) < options_["decoders"];
        const auto dial = [this, path](protocol::JoinRequest request, Instant at) {
            request.predict = options_["predict"] != 0;
            return network_.connect(at, Transport::datagram, request, path);
        };
        const JoinDef join{.follow_world = decodes, .prediction = {.enabled = false}};
        const terminal::WanderDef wander{static_cast<float>(options_["range"]),
                                         static_cast<float>(options_["speed"])};
        bots_.push_back({std::make_unique<client::Core>(join, dial),
                         {wander, static_cast<unsigned>(n)},
                         decodes});
    }

    Totals run(double seconds) {
        const auto half = std::chrono::duration_cast<Duration>(0.5s / tick_rate_);
        Totals totals;
        for (; totals.ticks < seconds * tick_rate_; ++totals.ticks) {
            network_.advance(now_ += half);
            const Instant start = cpu_time();
            while (auto link = server_.has_time_to_admit() ? network_.accept() : nullptr) {
                server_.admit(std::move(link));
            }
            server_.tick(now_);
            totals.worst = std::max<Milliseconds>(totals.worst, cpu_time() - start);
            const RoomServerStats& stats = server_.stats();
            totals.receive += stats.receive_time;
            totals.step += stats.step_time;
            totals.send += stats.send_time;
            network_.advance(now_);
            network_.advance(now_ += half);
            play();
            network_.advance(now_);
        }
        return totals;
    }

    void play() {
        const std::uint64_t tick = server_.room().tick();
        for (Bot& bot : bots_) {
            bot.wanderer.play(*bot.core);
            bot.core->update(now_);
            while (bot.core->poll_event()) continue;
            if (bot.decodes && tick % 7 == 0) age_.sample(*bot.core, static_cast<double>(tick));
        }
    }

    [[nodiscard]] LinkStats traffic() const {
        LinkStats sum;
        for (const ClientInfo& client : server_.clients()) {
            sum.bytes_sent += client.link.bytes_sent;
            sum.bytes_received += client.link.bytes_received;
        }
        return sum;
    }

    Options options_;
    protocol::SimulatedNetwork network_;
    RoomServer server_;
    double tick_rate_;
    std::vector<Bot> bots_;
    terminal::ViewAge age_;
    Instant now_{1h};
};

int fail(const std::string& why) {
    std::fprintf(stderr, "%s\nusage: bench_crowd SCENE [--OPTION=NUMBER]...\n", why.c_str());
    for (const auto& [name, value] : defaults)
        std::fprintf(stderr, "  --%s=%g\n", name.c_str(), value);
    return 2;
}

int run(std::span<char*> arguments) {
    if (arguments.empty()) return fail("no scene was given");
    Options options = defaults;
    for (const std::string word : arguments.subspan(1)) {
        const std::size_t equals = word.find('=');
        const bool is_option = word.starts_with("--") && equals != std::string::npos;
        const auto found = is_option ? options.find(word.substr(2, equals - 2)) : options.end();
        if (found == options.end()) return fail(word + " is no option");
        found->second = std::strtod(word.c_str() + equals + 1, nullptr);
    }
    Result<Scene> scene = load_scene(arguments[0]);
    if (!scene) return fail(scene.error().message());
    Result<Room> room = Room::create({.scene = std::make_shared<Scene>(std::move(scene).value())});
    if (!room) return fail(room.error().message());
    Crowd(std::move(room).value(), options).measure();
    return 0;
}

}  // namespace
}  // namespace fulcrum::test

int main(int argc, char** argv) {
    return fulcrum::test::run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
}
