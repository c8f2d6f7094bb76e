#include <algorithm>
#include <random>
#include <thread>

#include <sys/resource.h>

#include <fulcrum/protocol/admission/token.hpp>

#include "client-sample/terminal/latency.hpp"
#include "client-sample/terminal/script.hpp"

namespace fulcrum::terminal {
namespace {

using namespace std::chrono_literals;

constexpr unsigned crowd_size = 200;

void allow_many_sockets() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

std::string token_for(const std::string& subject, const std::string& room, const Bots& bots) {
    const auto expires = (std::chrono::system_clock::now() + 1h).time_since_epoch();
    return protocol::sign_token(
        {.subject = subject,
         .room = room.empty() ? "default" : room,
         .expires = std::chrono::floor<std::chrono::seconds>(expires).count()},
        bots.secret);
}

double mean_awake_in_view(std::span<const Client> clients, std::size_t decode_every) {
    double awake = 0;
    double decoders = 0;
    for (std::size_t n = 0; n < clients.size(); n += decode_every, ++decoders) {
        for (const ClientBody& body : clients[n].bodies()) {
            if (body.type != BodyType::static_ && !body.latest.asleep) ++awake;
        }
    }
    return awake / decoders;
}

}  // namespace

int run_bots(ClientDef def, const Bots& bots, const Script& script, Interrupt& interrupted) {
    if (bots.count > 1 && !def.join.token.empty() && bots.secret.empty()) {
        return fail(exit_usage, "one token seats one player: set FULCRUM_SECRET to sign one a bot");
    }
    allow_many_sockets();
    def.join.reconnect_for = {};
    const std::string run = std::to_string(std::random_device()());
    std::vector<Client> clients;
    std::vector<Wanderer> wanderers;
    const std::string room = def.join.room;
    for (unsigned n = 0; n < bots.count; ++n) {
        if (bots.rooms > 0) {
            def.join.room =
                room + '-' + std::to_string(std::uint64_t{n} * bots.rooms / bots.count + 1);
        }
        def.join.name = "bot-" + std::to_string(n + 1);
        def.join.follow_world = n % bots.decode_every == 0;
        if (!bots.secret.empty()) {
            def.join.token = token_for(def.join.name + "-" + run, def.join.room, bots);
        }
        Result<Client> client = Client::connect(def);
        if (!client) return fail(exit_cut_off, client.error().message());
        start(clients.emplace_back(std::move(client).value()), script);
        wanderers.emplace_back(bots.wander, n);
    }

    std::vector<InputTimer> timers(bots.count);
    Latencies latencies;
    ViewAge age;
    // A crowd is updated less often, but still more than once a tick.
    const Duration period = bots.count > crowd_size ? 12ms : 5ms;
    unsigned turn = 0;
    for (bool finished = false; !finished && !interrupted;) {
        const Instant round = std::chrono::steady_clock::now();
        finished = true;
        for (unsigned n = 0; n < bots.count; ++n) {
            Client& client = clients[n];
            if (!script.pushes()) wanderers[n].play(client);
            hold_on(client, script);
            client.update();
            timers[n].update(client, std::chrono::steady_clock::now(), latencies);
            while (client.poll_event()) continue;
            if (const Closure* closure = client.closure()) {
                return fail(exit_cut_off,
                            "bot " + std::to_string(n + 1) + ": " + closure->message());
            }
            finished = finished && has_finished(client, script);
        }
        // The decoding bots take turns. Each has its newest snapshot half a round trip late.
        if (const std::size_t n = std::size_t{turn++} * bots.decode_every; n < bots.count) {
            const std::chrono::duration<double> delay = clients[n].stats().link.round_trip / 2;
            age.sample(clients[n], static_cast<double>(clients[n].server_tick()) +
                                       delay.count() * clients[n].room().tick_rate);
        } else {
            turn = 0;
        }
        std::this_thread::sleep_until(round + period);
    }
    const BotFigures figures{clients, latencies.quantile(0.5), latencies.quantile(0.99),
                             mean_awake_in_view(clients, bots.decode_every), age};
    print_report(clients.front(), figures, script.json);
    for (Client& client : clients) client.leave();
    return 0;
}

}  // namespace fulcrum::terminal
