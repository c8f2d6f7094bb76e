// Whole matches on bad networks.
#include <algorithm>
#include <utility>

#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

using Seat = Match::Seat;

constexpr float dt = 1.0f / 60;

/// Boxes that tumble on to the ground, and take a few seconds to settle.
Scene falling_boxes() {
    Scene scene = open_space();
    scene.world.gravity = {0, -9.81f, 0};
    scene.player->body.def.shape = Box{};
    for (DVec3& point : scene.player->spawn_points) point += {-5, 1, 0};
    scene.contents.bodies.push_back({.def = {.type = BodyType::static_, .shape = Plane{}}});
    for (int n = 0; n < 200; ++n) {
        const int column = n % 20, row = n / 20;
        const auto turn = static_cast<float>(n % 11 - 5);
        scene.contents.bodies.push_back({.def = {.shape = Box{{0.2f, 0.3f, 0.25f}},
                                                 .position = {1.5 * column, 2.0 + n % 5, 1.5 * row},
                                                 .angular_velocity = {turn, 1, 2 - turn}}});
    }
    return scene;
}

TEST_CASE("at 20% loss and 250 ms, with a blackout, clients match 2 s after the bodies rest") {
    const auto seed = GENERATE(range<std::uint64_t>(1, 7));
    CAPTURE(seed);
    Match match(falling_boxes(), {.seed = seed});
    NetworkConditions awful = path_with(250ms, 40ms, 0.2);
    awful.duplicates = awful.reordering = 0.05;
    match.join({Transport::datagram, awful});
    match.join({Transport::datagram, awful, {.encoding = SnapshotEncoding::plain}});
    match.join({Transport::stream, path_with(250ms, 40ms, 0.02)});

    const RadialImpulse blast{{15, -2, 7}, 30, 6};
    match.room().apply(command::Blast{blast}).value();
    // The blackout falls in the flight for some seeds, and on the last movements for others.
    match.run(seed * 400ms);
    for (Seat& seat : match.seats) match.network.black_out_until(*seat.link, match.now + 500ms);
    REQUIRE(match.run_until([&] { return match.room().world().stats().awake_bodies == 0; }, 20s));
    match.run(2s);
    for (Seat& seat : match.seats) {
        CHECK(match.mismatch(seat) == "");
        CHECK(seat->stats().snapshots_refused == 0);
    }
}

TEST_CASE("at 100 ms and 5% loss, 10 N for 60 ticks and 5 N s give 15 m/s") {
    const auto seed = GENERATE(range<std::uint64_t>(1, 41));
    CAPTURE(seed);
    Match match(open_space(), {.seed = seed});
    NetworkConditions path = path_with(100ms, 20ms, 0.05);
    path.duplicates = 0.05;
    Seat& seat = match.join({.conditions = path});
    match.run(500ms);

    // As a game does it: tick by tick, not knowing when the player will let go.
    const std::uint64_t start = seat->input_tick();
    seat->set_input({.force = {10, 0, 0}});
    seat->push({{5, 0, 0}, ForceMode::impulse}).value();
    REQUIRE(match.run_until([&] { return seat->input_tick() >= start + 60; }, 2s));
    const auto held = static_cast<float>(seat->input_tick() - start);
    seat->set_input({});
    match.run(1s);

    const Vec3 velocity = match.state_of(match.body_of(seat)).velocity;
    check_near(velocity, {10 * held * dt + 5, 0, 0}, 10 * dt + 1e-4);
    CHECK(seat->own_body()->latest.velocity == velocity);
}

TEST_CASE("a client has 5,000 changing bodies within 3 s, nearest first, and disturbs no one") {
    const auto seed = GENERATE(range<std::uint64_t>(1, 4));
    CAPTURE(seed);
    Scene scene = open_space();
    add_balls(scene, 5000, 1, 5, {0, 0.3f, 0});
    Match match(scene, {.seed = seed});
    Seat& bystander = match.join({.join = {.spectate = true, .follow_world = false}});

    NetworkConditions path = path_with(100ms, {}, 0.05);
    path.bits_per_second = 4e6;
    const std::uint64_t first_tick = match.room().tick();
    const std::uint64_t first_count = bystander->stats().snapshots;
    Seat& seat = match.add({.conditions = path});
    REQUIRE(match.run_until([&] { return seat->bodies().size() == 5001; }, 3s));
    CHECK(match.room().tick() - first_tick <= 180);
    CHECK(bystander->stats().snapshots - first_count == match.room().tick() - first_tick);

    double farthest = 0, worst_step_back = 0;
    for (const BodySpawned& spawned : seat.all<BodySpawned>()) {
        const DVec3 place = match.state_of(spawned.body).position;
        const double distance = std::hypot(place.x, place.z);
        worst_step_back = std::max(worst_step_back, farthest - distance);
        farthest = std::max(farthest, distance);
    }
    CHECK(worst_step_back < 1);
}

TEST_CASE("a large level mesh delays no event, and on a slow link only briefly") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const double bits_per_second = GENERATE(256e3, 4e6, 10e6);
    CAPTURE(transport, bits_per_second);
    const bool is_slow = bits_per_second < 1e6;
    const std::uint32_t side = is_slow ? 60 : 200;
    MeshDef mesh;
    for (std::uint32_t z = 0; z < side; ++z) {
        for (std::uint32_t x = 0; x < side; ++x) {
            mesh.vertices.push_back({static_cast<float>(x), -5, static_cast<float>(z)});
            const std::uint32_t n = z * side + x;
            if (x == 0 || z == 0) continue;
            mesh.triangles.push_back({n, n - side, n - 1});
            mesh.triangles.push_back({n - 1, n - side, n - side - 1});
        }
    }
    Scene scene = open_space();
    scene.contents.bodies.push_back({.def = {BodyType::static_, Mesh::create(mesh).value()}});
    Match match(scene);
    NetworkConditions path = path_with(100ms);
    path.bits_per_second = bits_per_second;
    Seat& seat = match.join({transport, path});

    std::size_t sent = 0, most_on_the_way = 0;
    const auto mesh_has_come = [&] {
        most_on_the_way = std::max(most_on_the_way, sent - seat.all<CustomMessage>().size());
        match.room().send({"tick", std::to_string(sent++)}).value();
        return !seat.all<ShapeArrived>().empty();
    };
    REQUIRE(match.run_until(mesh_has_come, is_slow ? 20s : 7s));
    CHECK(sent > 60);
    // The path takes just under 3 ticks, so a wait of a few milliseconds already shows as a fourth.
    // On the slow one events do wait, for about two full packets.
    CHECK(most_on_the_way <= (is_slow ? 8 : 4));
    const auto& level = std::get<Mesh>(*seat->body(match.room().world().bodies()[0])->shape);
    CHECK(level.def().triangles.size() == mesh.triangles.size());
}

TEST_CASE("on 256 kbit/s with 2,000 awake bodies, the own body updates at 20 Hz and none starves") {
    const auto encoding = GENERATE(SnapshotEncoding::packed, SnapshotEncoding::plain);
    Scene scene = open_space();
    add_balls(scene, 2000, 1, 5, {0, 0.3f, 0});
    Match match(scene);
    NetworkConditions path = path_with(100ms);
    path.bits_per_second = 256e3;
    Seat& seat = match.join({.conditions = path, .join = interpolating(encoding)});
    seat->set_input({.force = {0.1f, 0, 0}});

    // The first seconds, in which the spawns compete for the link, count too.
    for (int second = 0; second < 20; ++second) {
        int updates = 0;
        std::uint64_t last = seat->own_body()->latest_tick;
        match.run(1s, [&] {
            updates +=
                std::exchange(last, seat->own_body()->latest_tick) != seat->own_body()->latest_tick;
        });
        CAPTURE(second);
        CHECK(updates >= 20);
    }
    REQUIRE(seat->bodies().size() == 2001);
    CHECK(seat->stats().link.round_trip < 250ms);
    double near_age = 0, far_age = 0, oldest = 0, near_count = 0;
    for (const ClientBody& body : seat->bodies()) {
        const auto age = static_cast<double>(match.room().tick() - body.latest_tick) * dt;
        const bool is_near = length(body.latest.position - seat->own_body()->latest.position) < 20;
        (is_near ? near_age : far_age) += age;
        near_count += is_near ? 1 : 0;
        oldest = std::max(oldest, age);
    }
    CHECK(near_age / near_count < far_age / (2001 - near_count));
    CHECK(oldest < (encoding == SnapshotEncoding::packed ? 4 : 10));
}

TEST_CASE("the budget falls under congestion, and recovers") {
    Scene scene = open_space();
    add_balls(scene, 300, 1, 5, {0, 1, 0});
    Match match(scene);
    NetworkConditions path = path_with(60ms);
    Seat& seat = match.join({.conditions = path, .join = interpolating(SnapshotEncoding::plain)});
    const auto bytes_sent_after = [&](Duration settling) {
        match.run(settling);
        const std::uint64_t before = match.server.stats().snapshots.bytes;
        match.run(1s);
        return static_cast<double>(match.server.stats().snapshots.bytes - before);
    };
    const double free = bytes_sent_after(2s);
    CHECK(free > 300 * 24 * 60);

    path.bits_per_second = 400e3;
    match.network.set_conditions(*seat.link, path);
    CHECK(bytes_sent_after(3s) < 400e3 / 8);
    match.network.set_conditions(*seat.link, path_with(60ms));
    CHECK(bytes_sent_after(4s) > 0.9 * free);
}

TEST_CASE("ticks and every 16-bit number wrap unnoticed") {
    Scene scene = open_space();
    scene.world.tick_rate = 250;
    add_balls(scene, 4, 1, 5, {0, 0.1f, 0});
    constexpr int ticks = 70000;
    Match match(scene, {.first_tick = (std::uint64_t{1} << 32) - ticks / 2});
    Seat& seat = match.join({.conditions = path_with(20ms, 4ms, 0.02)});

    // Sums of these are exact in a float.
    constexpr float impulse = 1.0f / 16384;
    double worst_error = 0;
    const BodyId ball = match.room().world().bodies()[0];
    match.run(ticks * 4ms, [&] {
        seat->push({{impulse, 0, 0}, ForceMode::impulse}).value();
        const DVec3 error = seat->body(ball)->pose.position - match.state_of(ball).position;
        worst_error = std::max(worst_error, length(error));
    });
    match.run(1s);
    CHECK(match.state_of(match.body_of(seat)).velocity.x == ticks * impulse);
    CHECK(worst_error < 0.01);
    CHECK(seat->server_tick() > std::uint64_t{1} << 32);
    CHECK(seat->stats().snapshots > ticks * 0.9);
    CHECK(seat->stats().snapshots_refused == 0);
}

TEST_CASE("a 2 s stall of either end heals within 2 s") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const bool server_stalls = GENERATE(false, true);
    CAPTURE(transport, server_stalls);
    Scene scene = open_space();
    add_balls(scene, 200, 1, 5, {0, 1, 0});
    Match match(scene);
    Seat& seat = match.join({transport, path_with(100ms, 20ms, 0.01)});
    match.run(1s);

    server_stalls ? match.stall_server(2s) : match.stall(seat, 2s);
    match.run(1s);
    seat->push({{0, 0, -1}, ForceMode::impulse}).value();
    match.run(3s);

    REQUIRE(seat.all<Disconnected>().empty());
    const auto now = static_cast<double>(match.room().tick());
    CHECK(now - seat->view_tick() < 15);
    CHECK(static_cast<double>(seat->input_tick()) - now < 15);
    for (const ClientBody& body : seat->bodies()) {
        // They move at up to 1.3 m/s.
        REQUIRE(length(body.pose.position - match.state_of(body.id).position) < 1.3 * 15 * dt);
    }
    seat->hold_input({.force = {10, 0, 0}}, 30);
    match.run(1s);
    check_near(match.state_of(match.body_of(seat)).velocity, {5, 0, -1}, 10 * dt + 1e-4);
}

}  // namespace
}  // namespace fulcrum::test
