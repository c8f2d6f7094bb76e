#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

#include "tests/protocol/snapshot/exchange.hpp"
#include "tests/protocol/snapshot/vectors.hpp"
#include "tests/support/catch.hpp"

using namespace fulcrum::snapshot;
using namespace fulcrum::snapshot::testing;

namespace {

/// Checks every datagram that decodes, and returns the share of those that arrived which did.
double check_exchange(const ExchangeDef& def, int ticks) {
    CAPTURE(def.seed, def.delay, def.jitter, def.loss, def.byte_limit);
    Exchange exchange(def);
    double arrived = 0, decoded = 0, bodies = 0;
    for (int i = 0; i < ticks; ++i) {
        for (const Arrival& arrival : exchange.step()) {
            ++arrived;
            REQUIRE(arrival.datagram.bytes.size() <= def.byte_limit);
            if (arrival.status == DecodeStatus::missing_baseline) continue;
            REQUIRE(arrival.status == DecodeStatus::ok);
            REQUIRE(arrival.decoded == arrival.datagram.sent);
            ++decoded;
            bodies += static_cast<double>(arrival.decoded.size());
        }
    }
    CHECK(bodies > ticks / 4.0);
    return decoded / arrived;
}

}  // namespace

TEST_CASE("a quantised pose is within half a step", "[snapshot]") {
    const Precision precision = GENERATE(Precision{}, Precision{100, 6}, Precision{65536, 15});
    std::mt19937 random(7);
    std::normal_distribution<float> normal;
    for (int i = 0; i < 2000; ++i) {
        std::array<float, 4> q{normal(random), normal(random), normal(random), normal(random)};
        const float length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (float& component : q) component /= length;
        const std::array<double, 3> position{normal(random), normal(random) * 100.0, 30000.123};

        const QuantisedPose pose = quantise(position, q, precision);
        const auto back = rotation_of(pose, precision);
        const float sign = q[pose.rotation.largest] < 0 ? -1.0f : 1.0f;
        const double half_step = 0.5 / (rotation_limit(precision.rotation_bits) * std::sqrt(2.0));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            REQUIRE_THAT(position_of(pose, precision)[axis],
                         WithinAbs(position[axis], 0.5001 / precision.steps_per_metre));
            const std::size_t kept = kept_component(pose.rotation.largest, axis);
            REQUIRE_THAT(back[kept], WithinAbs(sign * q[kept], half_step + 1e-7));
        }
    }
}

TEST_CASE("no rotation is exact, and what is out of reach stops at the edge", "[snapshot]") {
    const QuantisedPose pose = quantise({1e30, -1e30, std::nan("")}, {0, 0, 0, -1}, {});
    constexpr auto edge = std::numeric_limits<std::int32_t>::max();
    CHECK(pose.position == std::array{edge, -edge, 0});
    CHECK(rotation_of(pose, {}) == std::array<float, 4>{0, 0, 0, 1});
}

TEST_CASE("a history finds the newest sample by a tick, or nothing", "[snapshot]") {
    History history;
    for (const std::uint32_t tick : {0xfffffffeu, 4u, 1u, 4u}) history.record({.tick = tick});
    CHECK(history.size() == 3);
    CHECK(history.at(0xfffffffd) == nullptr);
    CHECK(history.at(0)->tick == 0xfffffffe);
    CHECK(history.at(3)->tick == 1);

    history.record({.tick = 5000});
    CHECK(history.at(4999)->tick == 4);
    history.record({.tick = 0});
    CHECK(history.at(3) == nullptr);
}

TEST_CASE("a shared history finds in its window just what a list of every sample does",
          "[snapshot]") {
    const std::uint32_t seed = GENERATE(range(0u, 6u));
    std::mt19937 random(seed);
    const std::uint32_t first = seed % 2 == 0 ? 0xffffff00 : 5;
    constexpr std::uint32_t bodies = 70;
    SharedHistory history;
    std::vector<std::map<std::uint32_t, Sample>> all(bodies);  // By ticks since `first`.
    int faults = 0;
    for (std::uint32_t now = baseline_window, round = 0; round < 600; ++round) {
        // A pause repeats a tick, and a room with no clients leaves some out.
        now += random() % 50 == 0 ? random() % 100 : random() % (2 + seed % 3);
        const std::uint32_t busy = std::array{100u, 30u, 2u, 0u}.at((round / 75 + seed) % 4);
        for (std::uint32_t index = 0; index < bodies; ++index) {
            if (random() % 300 == 0) history.forget(index), all[index].clear();
            if (random() % 100 >= busy && !all[index].empty()) continue;
            const Sample sample{first + now, {{static_cast<std::int32_t>(random() >> 1), 0, 0}}};
            history.record(index, all[index][now] = sample);
        }
        history.commit(first + now);

        for (std::uint32_t index = 0; index < bodies; ++index) {
            const PageHistory& page = history.page(index / page_size);
            const auto age = static_cast<std::uint32_t>(random() % (baseline_window + 1));
            const Sample* found = page.at(index % page_size, first + now - age);
            const auto later = all[index].upper_bound(now - age);
            if (!found) {
                faults += later != all[index].begin() && age < baseline_window ? 1 : 0;
                continue;
            }
            const auto next =
                later == all[index].end() ? std::nullopt : std::optional(later->second.tick);
            const bool is_right = later != all[index].begin() &&
                                  *found == std::prev(later)->second &&
                                  page.change_after(index % page_size, first + now - age) == next;
            faults += is_right ? 0 : 1;
        }
    }
    CHECK(faults == 0);
}

TEST_CASE("any symbols and bits come back, in little more than their information", "[snapshot]") {
    std::mt19937_64 random(GENERATE(range(0u, 200u)));
    // The rare symbols at each end make long runs of carries.
    Distribution odds{{0, 1, 2000, 4095}};
    std::fill(odds.starts.begin() + 4, odds.starts.end(), probability_total);
    const std::uint32_t favourite = random() % 4;
    std::vector<std::uint32_t> symbols(3 * (random() % 60));
    for (std::uint32_t& symbol : symbols) symbol = random() % 8 == 0 ? random() % 4 : favourite;

    std::vector<std::byte> buffer;
    RangeEncoder encoder(buffer, 1000);
    double information = 0;
    for (std::size_t i = 0; i < symbols.size(); i += 3) {
        Interval body;
        for (const std::size_t n : {i + 1, i + 2}) body.narrow(odds, symbols[n]);
        encoder.symbol(odds, symbols[i]);
        encoder.interval(body);
        encoder.bits(5, i % 32);
        information += 5;
    }
    for (const std::uint32_t symbol : symbols) {
        information += probability_bits - std::log2(odds.starts[symbol + 1] - odds.starts[symbol]);
    }
    const std::span<const std::byte> bytes = encoder.finish();
    CHECK(static_cast<double>(bytes.size()) <= information / 8 + RangeEncoder::final_bytes);

    RangeDecoder decoder(bytes);
    for (std::size_t i = 0; i < symbols.size(); i += 3) {
        REQUIRE(decoder.outer_symbol(odds) == symbols[i]);
        decoder.begin_body();
        for (const std::size_t n : {i + 1, i + 2}) REQUIRE(decoder.symbol(odds, 0) == symbols[n]);
        decoder.end_body();
        REQUIRE(decoder.bits(5, 0) == i % 32);
    }
    CHECK(decoder.at_end());
    CHECK_FALSE(decoder.failed());
}

TEST_CASE("every datagram decodes to what was sent, on any link", "[snapshot]") {
    const std::uint32_t seed = GENERATE(range(0u, 24u));
    const ExchangeDef def{
        .seed = seed,
        .precision = {1u << (seed % 17), static_cast<std::uint8_t>(4 + seed % 12)},
        .first_tick = seed % 2 == 0 ? 0xffffff00 : 0x7fffff00,
        .byte_limit = seed % 4 == 0 ? 40u : 1200u,
        .delay = seed % 7,
        .jitter = seed % 5,
        .loss = seed % 3 * 10,
        .origin = seed % 6 == 0 ? 4e6 : 0};
    CHECK(check_exchange(def, 500) > 0.97);
}

TEST_CASE("delays as long as the window never give a wrong pose", "[snapshot]") {
    const std::uint32_t seed = GENERATE(range(0u, 8u));
    CHECK(check_exchange({.seed = seed, .delay = 5 * seed, .jitter = 100, .loss = 30}, 900) > 0.1);
}

TEST_CASE("free flight with a steady spin costs little more than its rounding", "[snapshot]") {
    Exchange exchange({.bodies = 100, .eventful = false});
    for (int i = 0; i < 30; ++i) exchange.step();
    const Datagram datagram = exchange.step().at(0).datagram;
    REQUIRE(datagram.sent.size() == 100);
    // Each of six components is off by about a step, and these indices are far apart. Without the
    // forecast they would move by some hundred steps, at 7 bits or more each.
    CHECK(datagram.bytes.size() * 8 / 100 <= 32);
}

TEST_CASE("a datagram is filled to within one body of its limit", "[snapshot]") {
    Exchange exchange({.bodies = 400, .byte_limit = 300, .delay = 0, .eventful = false});
    for (int i = 0; i < 20; ++i) CHECK(exchange.step().at(0).datagram.bytes.size() > 280);
}

TEST_CASE("the decoder survives any bytes", "[snapshot]") {
    Exchange exchange({});
    std::mt19937 random(3);
    int refused = 0, tried = 0;
    for (int i = 0; i < 300; ++i) {
        for (const Arrival& arrival : exchange.step()) {
            for (int round = 0; round < 20 && !arrival.datagram.bytes.empty(); ++round, ++tried) {
                Datagram bad = arrival.datagram;
                bad.bytes[random() % bad.bytes.size()] ^=
                    static_cast<std::byte>(1 + random() % 255);
                if (round % 4 == 0) bad.bytes.resize(random() % 200, std::byte{0xff});
                const Arrival outcome = exchange.decode(bad);
                if (outcome.status == DecodeStatus::ok) continue;
                REQUIRE(outcome.decoded.empty());
                ++refused;
            }
        }
    }
    CHECK(refused > tried * 3 / 4);
}

TEST_CASE("the published vectors decode as they always have", "[snapshot]") {
    std::ifstream file("vectors.txt");
    INFO("run this from tests/protocol/snapshot, as ctest does");
    REQUIRE(file);

    PackedSettings settings;
    std::map<std::uint32_t, History> histories;
    std::ostringstream expected, actual;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(' ')) expected << line << '\n';
        if (line.starts_with(' ') || line.starts_with('#')) continue;
        std::istringstream words(line);
        std::string verb, hex;
        std::uint32_t number = 0;
        words >> verb >> number;
        if (verb == "session") {
            settings.rotation_bits = static_cast<std::uint8_t>(number);
            for (std::int32_t& component : settings.gravity) words >> component;
            histories.clear();
            continue;
        }
        words >> hex;
        std::vector<std::byte> bytes;
        for (std::size_t i = 0; i < hex.size(); i += 2) {
            bytes.push_back(static_cast<std::byte>(std::stoi(hex.substr(i, 2), nullptr, 16)));
        }
        std::vector<BodySample> bodies;
        const DecodeStatus status = decode_packed(
            settings, number, bytes, [&](std::uint32_t index) { return &histories[index]; },
            bodies);
        REQUIRE((status == DecodeStatus::ok) == (verb != "refuse"));
        print_samples(actual, bodies);
        if (verb != "keep") continue;
        for (const BodySample& body : bodies) histories[body.index].record(body.sample);
    }
    CHECK(expected.str().size() > 10000);
    CHECK(actual.str() == expected.str());
}
