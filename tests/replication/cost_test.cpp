// What a client costs, in bytes on the wire and in memory.
#include <algorithm>

#include <malloc.h>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

using Seat = Match::Seat;

/// It reads 0 under a sanitizer, which brings its own allocator.
double heap_in_use() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

Scene busy_scene() {
    Scene scene = open_space();
    add_balls(scene, 901, 1, 5, {1, 2, 0});
    return scene;
}

TEST_CASE("with nothing relevant awake, a tick is at most 80 bytes of UDP payload") {
    const auto encoding = GENERATE(SnapshotEncoding::packed, SnapshotEncoding::plain);
    Scene scene = open_space();
    scene.interest.radius = 50;
    add_balls(scene, 900, 1, 5);
    add_balls(scene, 100, 1, 500, {0, 1, 0});
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms), .join = interpolating(encoding)});
    match.run(4s);
    REQUIRE(seat->bodies().size() == 901);

    const std::uint64_t first_count = seat->stats().snapshots;
    std::uint64_t sent = match.server.clients().at(0).link.bytes_sent, most = 0;
    match.run(5s, [&] {
        const std::uint64_t before = sent;
        sent = match.server.clients().at(0).link.bytes_sent;
        most = std::max(most, sent - before);
    });
    CHECK(most <= 80);
    CHECK(seat->stats().snapshots - first_count == 300);
}

TEST_CASE("a client of 901 moving bodies costs under 256 kB") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    // The figure also takes in the network and the far end of each link, so it is an upper bound.
    const auto peak_with = [&](int clients) {
        const double start = heap_in_use();
        Match match(busy_scene());
        for (int n = 0; n < clients; ++n) {
            match.add({transport,
                       path_with(100ms, 20ms, 0.05),
                       {.spectate = true, .follow_world = false}});
        }
        double peak = 0;
        match.run(4s, [&] { peak = std::max(peak, heap_in_use() - start); });
        REQUIRE(match.server.clients().at(0).bodies_in_interest == 901);
        return peak;
    };
    const double each = (peak_with(10) - peak_with(2)) / 8;
    CAPTURE(transport);
    CHECK(each < 256e3);
}

TEST_CASE("a moving body's history costs the room about 2 kB") {
    Match match(busy_scene());
    match.join({.join = {.spectate = true, .follow_world = false}});
    const double start = heap_in_use();
    double peak = 0;
    match.run(4s, [&] { peak = std::max(peak, heap_in_use() - start); });
    CHECK(peak / 901 < 2100);
}

TEST_CASE("a TCP client that stops reading holds under 1 MiB and disturbs no one") {
    const bool with_events = GENERATE(false, true);
    CAPTURE(with_events);
    Match match(busy_scene());
    Seat& bystander = match.join({.join = {.follow_world = false}});
    Seat& deaf = match.join({Transport::stream, {}, {.encoding = SnapshotEncoding::plain}});
    match.run(3s);

    const double start = heap_in_use();
    const std::uint64_t first_count = bystander->stats().snapshots;
    const PlayerId player = deaf->room().player;
    match.stall(deaf, 1h);
    double peak = 0;
    match.run(8s, [&] {
        if (with_events) (void)match.room().send({"news", std::string(4000, 'x')}, player);
        peak = std::max(peak, heap_in_use() - start);
    });
    // This takes in the 208 KiB of its simulated socket.
    CHECK(peak < 1 << 20);
    CHECK(bystander->stats().snapshots - first_count == 8 * 60);
    // Snapshots can be skipped, but a client that lets events pile up is cut off.
    CHECK(match.room().player(player)->connected == !with_events);
}

TEST_CASE("a room's limit on bytes and its send rate both hold") {
    Scene scene = busy_scene();
    scene.snapshots.rate = 20;
    scene.snapshots.bytes_per_second = 20000;
    Match match(scene);
    Seat& seat = match.join({GENERATE(Transport::datagram, Transport::stream)});
    match.run(2s);

    const std::uint64_t first_bytes = match.server.stats().snapshots.bytes;
    const std::uint64_t first_count = seat->stats().snapshots;
    match.run(5s);
    CHECK(seat->stats().snapshots - first_count == 100);
    const auto rate = static_cast<double>(match.server.stats().snapshots.bytes - first_bytes) / 5;
    CHECK(rate < 20000 * 1.02);
    CHECK(rate > 20000 * 0.8);
}

}  // namespace
}  // namespace fulcrum::test
