#include <set>

#include "tests/protocol/link/rig.hpp"

namespace fulcrum::protocol::test {
namespace {

constexpr NetworkConditions wifi{.delay = 50ms, .jitter = 10ms, .loss = 0.05};
constexpr NetworkConditions awful{
    .delay = 125ms, .jitter = 20ms, .loss = 0.2, .duplicates = 0.1, .reordering = 0.1};

NetworkConditions limited(NetworkConditions conditions, double bits_per_second) {
    conditions.bits_per_second = bits_per_second;
    return conditions;
}

void drain(Link& link) {
    while (link.receive()) {
    }
}

struct Flow {
    double bytes_per_second = 0.0;
    double mean_delay = 0.0;          ///< Seconds, one way.
    double updates_per_second = 0.0;  ///< Ticks of which anything arrived.
};

/// The server sends all that it is allowed, as a room with too much to say does, and the client
/// sends an input each tick.
Flow saturate(Rig& rig, Duration duration) {
    const auto tick_now = [&] {
        return static_cast<std::uint32_t>(rig.now.time_since_epoch() / tick);
    };
    double bytes = 0.0;
    double delay = 0.0;
    std::set<std::uint32_t> ticks;
    rig.run(duration, [&] {
        drain(*rig.server);
        while (rig.server->allowance(rig.now) >= 64) {
            const std::size_t size = std::min(rig.server->allowance(rig.now), max_unreliable_size);
            rig.server->send_unreliable(numbered(tick_now(), size));
        }
        rig.client->send_unreliable(numbered(0, 60));
        while (const auto message = rig.client->receive()) {
            const auto size = static_cast<double>(message->bytes.size());
            bytes += size;
            delay += size * (tick_now() - number_of(message->bytes)) * in_seconds(tick);
            ticks.insert(number_of(message->bytes));
        }
    });
    const double seconds = in_seconds(duration);
    return {bytes / seconds, delay / bytes, static_cast<double>(ticks.size()) / seconds};
}

TEST_CASE("reliable messages arrive once and in order on an awful network", "[link]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const int seed = GENERATE(1, 2, 3, 4);
    CAPTURE(transport, seed);
    Rig rig({}, static_cast<std::uint64_t>(seed));
    REQUIRE(rig.join(transport, {}, awful));

    // Even numbers go as events, and odd ones as bulk.
    const auto size_of = [](std::uint32_t n) -> std::size_t {
        return n % 97 == 0 ? 5000 : 8 + n % 60;
    };
    const std::array<Link*, 2> ends{rig.client.get(), rig.server.get()};
    std::array<std::array<std::uint32_t, 2>, 2> expected{{{0, 1}, {0, 1}}};
    std::uint32_t sent = 0;
    int faults = 0;
    rig.run(20s, [&] {
        if (sent == 200) rig.network.black_out_until(*rig.client, rig.now + 500ms);
        for (std::size_t end = 0; end < 2; ++end) {
            const Stream stream = sent % 2 == 0 ? Stream::events : Stream::bulk;
            if (sent < 800) ends[end]->send_reliable(stream, numbered(sent, size_of(sent)));
            while (const auto message = ends[end]->receive()) {
                std::uint32_t& next = expected[end][number_of(message->bytes) % 2];
                faults += std::ranges::equal(message->bytes, numbered(next, size_of(next))) ? 0 : 1;
                next += 2;
            }
        }
        ++sent;
    });
    CHECK(faults == 0);
    for (std::size_t end = 0; end < 2; ++end) {
        CHECK(expected[end] == std::array<std::uint32_t, 2>{800, 801});
        CHECK(ends[end]->backlog(Stream::events) + ends[end]->backlog(Stream::bulk) == 0);
    }
}

TEST_CASE("a link reports the round trip, loss and bandwidth that it meets", "[link]") {
    Rig rig;
    REQUIRE(rig.join(Transport::datagram, {},
                     {.delay = 50ms, .jitter = 10ms, .loss = 0.1, .duplicates = 0.2}));
    std::multiset<std::uint32_t> received;
    std::uint32_t sent = 0;
    double loss = 0.0;
    rig.run(40s, [&] {
        rig.server->send_unreliable(numbered(sent++, 500));
        while (const auto message = rig.client->receive())
            received.insert(number_of(message->bytes));
        loss += rig.server->stats().loss;
    });
    CHECK(std::adjacent_find(received.begin(), received.end()) == received.end());
    CHECK_THAT(loss / sent, WithinAbs(0.1, 0.03));
    CHECK_THAT(in_seconds(rig.server->stats().round_trip), WithinAbs(0.1, 0.012));
    CHECK_THAT(in_seconds(rig.client->stats().round_trip), WithinAbs(0.1, 0.012));
    CHECK_THAT(rig.server->stats().send_rate, WithinRel(60.0f * 525.0f, 0.05f));
    CHECK_THAT(rig.client->stats().receive_rate, WithinRel(54.0f * 525.0f, 0.12f));
}

TEST_CASE("an idle tick is one small datagram", "[link]") {
    Rig rig;
    REQUIRE(rig.join(Transport::datagram, {}, wifi));
    std::uint64_t before = rig.server->stats().bytes_sent;
    std::uint64_t largest = 0;
    rig.run(10s, [&] {
        drain(*rig.server);
        drain(*rig.client);
        largest = std::max(largest, rig.server->stats().bytes_sent - before);
        before = rig.server->stats().bytes_sent;
        rig.client->send_unreliable(numbered(0, 60));
        rig.server->send_unreliable(numbered(0, 32));
    });
    CHECK(largest == 32 + idle_datagram_overhead);
}

TEST_CASE("counters wrap unnoticed", "[link]") {
    Rig rig;
    REQUIRE(rig.join(Transport::datagram, {},
                     {.delay = 5ms, .jitter = 2ms, .loss = 0.02, .duplicates = 0.02}));
    // Each message needs a packet and a segment, and both are numbered in 16 bits.
    constexpr std::uint32_t count = 70000;
    std::uint32_t sent = 0;
    std::uint32_t received = 0;
    rig.run(90s, [&] {
        while (sent < count && rig.server->backlog(Stream::events) < 300'000) {
            rig.server->send_reliable(Stream::events, numbered(sent++, 1160));
        }
        while (const auto message = rig.client->receive()) {
            received += number_of(message->bytes) == received ? 1 : 0;
        }
    });
    CHECK(received == count);
    CHECK(rig.client->is_open());
}

TEST_CASE("the rate fits the bottleneck, keeps its queue short and ignores Wi-Fi loss",
          "[congestion]") {
    const double bits_per_second = GENERATE(256e3, 1e6, 4e6, 15e6);
    const Duration queue = GENERATE(as<Duration>{}, 100ms, 2s);
    const int seed = GENERATE(1, 2);
    CAPTURE(bits_per_second, in_seconds(queue), seed);
    NetworkConditions conditions = limited(wifi, bits_per_second);
    conditions.queue = queue;
    Rig rig({}, static_cast<std::uint64_t>(seed));
    REQUIRE(rig.join(Transport::datagram, {}, conditions));
    const Flow start = saturate(rig, 3s);
    const Flow flow = saturate(rig, 15s);
    CHECK(start.bytes_per_second * 8 > 0.45 * bits_per_second);
    CHECK(flow.bytes_per_second * 8 > 0.7 * bits_per_second);
    CHECK(flow.mean_delay < 0.125);
    CHECK(flow.updates_per_second > 45);
}

TEST_CASE("the rate falls under congestion or heavy loss, and recovers", "[congestion]") {
    const NetworkConditions good = limited(wifi, 4e6);
    NetworkConditions lossy = good;
    lossy.loss = 0.3;
    const NetworkConditions bad = GENERATE_COPY(limited(wifi, 256e3), lossy);
    Rig rig;
    REQUIRE(rig.join(Transport::datagram, {}, good));
    saturate(rig, 4s);
    rig.network.set_conditions(*rig.client, bad);
    saturate(rig, 5s);
    CHECK(rig.server->stats().send_limit < 50e3f);
    CHECK(saturate(rig, 3s).mean_delay < 0.15);

    rig.network.set_conditions(*rig.client, good);
    saturate(rig, 4s);
    CHECK(saturate(rig, 3s).bytes_per_second > 300e3);
}

TEST_CASE("bulk holds up neither events nor snapshots", "[congestion]") {
    Rig rig;
    REQUIRE(rig.join(Transport::datagram, {}, {.delay = 50ms, .bits_per_second = 2e6}));
    std::uint32_t ticks = 0;
    std::uint32_t slowest = 0;
    std::size_t bulk = 0;
    int starved = 0;
    rig.run(12s, [&] {
        while (rig.server->backlog(Stream::bulk) < 200'000) {
            rig.server->send_reliable(Stream::bulk, numbered(0, 16000));
        }
        rig.server->send_reliable(Stream::events, numbered(++ticks, 20));
        starved += rig.server->allowance(rig.now) < 300 ? 1 : 0;
        rig.server->send_unreliable(numbered(ticks, 300));
        while (const auto message = rig.client->receive()) {
            if (message->bytes.size() == 20)
                slowest = std::max(slowest, ticks - number_of(message->bytes));
            if (message->bytes.size() == 16000) bulk += 16000;
        }
    });
    CHECK(slowest * tick < 90ms);  // The backlog alone takes 800 ms to send.
    CHECK(starved < 5);
    CHECK(bulk > 1'400'000);  // Half of the path, of which the rest take a tenth.
}

TEST_CASE("a stall of either end heals within two seconds", "[link]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const auto end = GENERATE(SimulatedNetwork::End::client, SimulatedNetwork::End::server);
    CAPTURE(transport, end);
    Rig rig;
    REQUIRE(rig.join(transport, {}, limited(wifi, 4e6)));
    saturate(rig, 4s);
    const Flow before = saturate(rig, 2s);
    rig.network.stall(*rig.client, end, rig.now + 2s);
    rig.run(2s, [&] {
        if (end == SimulatedNetwork::End::server) {
            rig.client->send_unreliable(numbered(0, 60));
        } else if (rig.server->allowance(rig.now) >= 1000) {
            rig.server->send_unreliable(numbered(0, 1000));
        }
    });
    saturate(rig, 1500ms);
    const Flow after = saturate(rig, 500ms);
    CHECK(after.bytes_per_second > 0.6 * before.bytes_per_second);
    CHECK(after.mean_delay < before.mean_delay + 0.1);
}

TEST_CASE("a session follows its client to a new address", "[link]") {
    Rig rig;
    REQUIRE(rig.join(Transport::datagram, {}, wifi));
    for (int move = 0; move < 5; ++move) {
        rig.network.change_address(*rig.client);
        saturate(rig, 600ms);
        CHECK(saturate(rig, 500ms).updates_per_second > 40);
    }
}

TEST_CASE("the last events and the reason for closing reach the other end", "[link]") {
    Rig rig;
    REQUIRE(rig.join(GENERATE(Transport::datagram, Transport::stream), {}, {.delay = 30ms}));
    rig.server->send_reliable(Stream::events, numbered(5, 3000));
    rig.server->close(CloseCode::kicked, "for\ncheating");
    rig.run(300ms);
    CHECK(rig.client->receive().value().bytes.size() == 3000);
    CHECK(rig.client->closure()->message() == "for?cheating (kicked)");
    CHECK(rig.client->closure()->by_peer);
    CHECK(rig.client->finished());
    CHECK(rig.server->finished());
}

TEST_CASE("a link closes, with the reason, when a limit is passed", "[link]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    Rig rig;
    REQUIRE(rig.join(transport));
    SECTION("silence") {
        rig.run(30s);
        REQUIRE(rig.client->is_open());
        rig.network.black_out_until(*rig.client, rig.now + 1h);
        rig.run(silence_timeout + 1s);
        CHECK(rig.client->closure()->code == CloseCode::timed_out);
        rig.run(60s);
        CHECK(rig.server->closure()->code == CloseCode::timed_out);
        CHECK(rig.server->finished());
    }
    SECTION("a reader that has stopped") {
        rig.network.stall(*rig.client, SimulatedNetwork::End::client, rig.now + 1h);
        std::size_t peak = 0;
        rig.run(5s, [&] {
            rig.server->send_reliable(Stream::events, numbered(0, 8000));
            peak = std::max(peak, rig.server->backlog(Stream::events));
        });
        CHECK(rig.server->closure()->code == CloseCode::too_slow);
        CHECK(peak <= max_reliable_backlog + 100);
    }
    SECTION("a flood of messages") {
        rig.run(3s, [&] {
            drain(*rig.server);
            for (int i = 0; i < 100; ++i) rig.client->send_unreliable(numbered(0, 8));
        });
        CHECK(rig.client->closure()->code == CloseCode::rate_limited);
    }
    SECTION("an oversized message") {
        rig.client->send_reliable(Stream::events, numbered(0, max_message_to_server + 1));
        CHECK(rig.client->closure()->code == CloseCode::message_too_large);
    }
}

}  // namespace
}  // namespace fulcrum::protocol::test
