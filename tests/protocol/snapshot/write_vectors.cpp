// Prints test vectors for decoders of `packed`: `snapshot_vectors SESSIONS TICKS BODIES`.
#include <cstdlib>
#include <iostream>

#include "tests/protocol/snapshot/exchange.hpp"
#include "tests/protocol/snapshot/vectors.hpp"

using namespace fulcrum::snapshot;
using namespace fulcrum::snapshot::testing;

namespace {

constexpr const char* preface = R"(# Test vectors for the packed snapshot codec. A line is one of:
#   session ROTATION_BITS GX GY GZ   start afresh, with these settings and no histories
#   keep TICK HEX                    decodes to the samples below it; record them
#   try TICK HEX                     the same, but record nothing
#   refuse TICK HEX                  is malformed, or lacks a baseline
#     INDEX BEHIND X Y Z LARGEST A B C ASLEEP TELEPORTS
)";

void print(const char* verb, const Arrival& arrival) {
    if (arrival.datagram.bytes.empty()) return;
    std::cout << (arrival.status == DecodeStatus::ok ? verb : "refuse") << ' '
              << arrival.datagram.tick << ' ' << std::hex;
    for (const std::byte byte : arrival.datagram.bytes) {
        std::cout << static_cast<int>(byte >> 4) << static_cast<int>(byte & std::byte{15});
    }
    std::cout << std::dec << '\n';
    print_samples(std::cout, arrival.decoded);
}

void print_session(std::uint32_t seed, std::uint32_t ticks, std::uint32_t bodies) {
    constexpr std::array<Precision, 4> precisions{{{}, {65536, 15}, {8, 4}, {4096, 12}}};
    Exchange exchange({.seed = seed,
                       .precision = precisions[seed % precisions.size()],
                       .first_tick = seed % 2 == 0 ? 0xffffffe0 : 0x7fffffe0,
                       .bodies = bodies,
                       .delay = (3 + seed * seed) % 12,
                       .jitter = seed % 3,
                       .loss = seed % 3 * 10,
                       .origin = seed % 3 == 2 ? 4e6 : 0});
    const auto& [rotation_bits, gravity] = exchange.settings();
    std::cout << "session " << int{rotation_bits} << ' ' << gravity[0] << ' ' << gravity[1] << ' '
              << gravity[2] << '\n';

    std::mt19937 random(seed);
    for (std::uint32_t i = 0; i < ticks; ++i) {
        const std::vector<Arrival> arrivals = exchange.step();
        for (const Arrival& arrival : arrivals) print("keep", arrival);
        if (i % 4 != 0 || arrivals.empty() || arrivals.back().datagram.bytes.empty()) continue;
        Datagram damaged = arrivals.back().datagram;
        const std::size_t place = random() % damaged.bytes.size();
        damaged.bytes[place] ^= static_cast<std::byte>(1 << random() % 8);
        print("try", exchange.decode(damaged));
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        std::cerr << "usage: snapshot_vectors SESSIONS TICKS BODIES\n";
        return 2;
    }
    const auto argument = [&](int i) {
        return static_cast<std::uint32_t>(std::strtoul(argv[i], nullptr, 10));
    };
    std::cout << preface;
    for (std::uint32_t seed = 0; seed < argument(1); ++seed) {
        print_session(seed, argument(2), std::max(argument(3), 1u));
    }
}
