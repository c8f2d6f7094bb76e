// Many clients of one room: what they share, what is shed, and what they upload.
#include <map>
#include <random>

#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

using Seat = Match::Seat;

JoinDef watcher(bool decodes = true) {
    return {.spectate = true, .follow_world = decodes, .prediction = {.enabled = false}};
}

TEST_CASE("a body is coded once for all the clients that hold the same baselines") {
    Scene scene = open_space();
    add_balls(scene, 600, 1, 5, {0, 1, 0});
    const bool fits = GENERATE(true, false);
    if (!fits) scene.snapshots.bytes_per_second = 30000;
    Match match(scene);
    constexpr std::uint64_t clients = 12;
    for (std::uint64_t n = 0; n < clients; ++n) {
        match.add({.conditions = path_with(60ms), .join = watcher(false)});
        match.tick();
    }
    match.run(2s);
    const SnapshotCounts before = match.server.stats().snapshots;
    match.run(1s);
    const SnapshotCounts& after = match.server.stats().snapshots;
    const std::uint64_t states = after.body_states - before.body_states;
    const std::uint64_t codes = after.body_codes - before.body_codes;
    CHECK((states == clients * 600 * 60) == fits);
    CHECK(codes * clients <= states * (fits ? 1 : 2));
}

TEST_CASE("whatever the link, the budget and the threads, no client decodes a wrong pose") {
    const auto seed = GENERATE(range<std::uint32_t>(0, 6));
    CAPTURE(seed);
    Scene scene = open_space();
    scene.world.tick_rate = seed == 5 ? 240 : 60;
    scene.snapshots.rate = seed % 3 == 1 ? 20 : 0;
    scene.snapshots.bytes_per_second = seed % 2 == 0 ? 500000 : 12000;
    if (seed >= 3) scene.interest.radius = 7;
    add_balls(scene, 200, 1, 5);
    for (SceneBody& ball : scene.contents.bodies)
        ball.def.linear_damping = ball.def.angular_damping = 5;
    ThreadPool pool(2);
    Match match(scene, {.seed = seed, .executor = &pool});
    for (const Duration round_trip : {0ms, 40ms, 40ms, 150ms, 500ms}) {
        NetworkConditions path = path_with(round_trip, round_trip / 3, 0.15);
        path.reordering = path.duplicates = 0.1;
        match.add({.conditions = path, .join = watcher()});
    }
    match.add({Transport::stream, path_with(80ms), watcher()});

    std::mt19937 random(seed);
    const auto draw = [&] { return static_cast<float>(random() % 21) - 10; };
    const std::vector<BodyId> bodies = match.room().world().bodies();
    std::map<std::uint64_t, std::vector<DVec3>> truth;
    double worst = 0;
    int checked = 0;
    const auto check = [&] {
        std::vector<DVec3>& now = truth[match.room().tick()];
        for (const BodyId id : bodies) now.push_back(match.state_of(id).position);
        for (Seat& seat : match.seats) {
            for (const ClientBody& body : seat->bodies()) {
                if (body.latest_tick != seat->server_tick()) continue;
                const DVec3 error =
                    body.latest.position - truth.at(body.latest_tick)[body.id.index];
                worst = std::max(worst, length(error));
                ++checked;
            }
        }
    };
    // Bodies are kicked, come to rest for short and long times, and are kicked again.
    match.run(seed == 5 ? 3s : 8s, [&] {
        check();
        const BodyId body = bodies[random() % bodies.size()];
        match.room()
            .apply(command::SetVelocity{body, Vec3{draw(), 0, draw()}, Vec3{draw(), 1, 0}})
            .value();
        if (match.room().tick() % 90 == 0)
            match.server.set_shedding({1 + static_cast<std::uint32_t>(random() % 3)});
    });
    match.server.set_shedding({});
    match.run(6s, check);

    CHECK(checked > 10000);
    CHECK(worst < 1.0 / 512);
    for (Seat& seat : match.seats) {
        for (const ClientBody& body : seat->bodies()) REQUIRE(match.mismatch(seat, body.id) == "");
        // Only a snapshot that is overtaken by more than the client allows for lacks a baseline.
        CHECK(seat->stats().snapshots_refused <= (seed == 5 ? seat->stats().snapshots / 20 : 0));
    }
}

TEST_CASE("shedding thins every client's snapshots alike, on different ticks, and drops no event") {
    Scene scene = open_space();
    add_balls(scene, 400, 1, 5, {0, 1, 0});
    scene.snapshots.bytes_per_second = 30000;
    Match match(scene);
    for (int n = 0; n < 6; ++n) match.add({.join = watcher()});
    match.run(2s);
    match.server.set_shedding({.stride = 3, .byte_share = 0.5f});
    match.run(1s);

    std::vector<std::uint64_t> counts;
    for (Seat& seat : match.seats) counts.push_back(seat->stats().snapshots);
    const std::uint64_t first_bytes = match.server.stats().snapshots.bytes;
    std::uint64_t shed = match.server.stats().snapshots.shed;
    match.run(2s, [&] {
        REQUIRE(match.server.stats().snapshots.shed == (shed += 4));
        match.room().send({"news"}).value();
    });
    const auto bytes = static_cast<double>(match.server.stats().snapshots.bytes - first_bytes);
    CHECK_THAT(bytes / 6 / 2, WithinRel(30000 * 0.5 / 3, 0.1));
    for (std::size_t n = 0; n < 6; ++n) CHECK(match.seats[n]->stats().snapshots - counts[n] == 40);
    match.tick();
    for (Seat& seat : match.seats) CHECK(seat.all<CustomMessage>().size() == 120);
}

TEST_CASE("an overloaded room sends only the latest of players' public properties") {
    Match match(open_space());
    for (int n = 0; n < 4; ++n) match.add();
    match.run(1s);
    match.server.set_shedding({.stride = 10});
    const auto set = [&](const char* key, const std::string& value) {
        for (const auto& [id, player] : match.room().players()) {
            match.room().apply(command::SetPlayerProperty{id, key, value}).value();
        }
    };
    set("once", "1");
    int count = 0;
    match.run(2s, [&] {
        set("stamina", std::to_string(++count));
        set("brief", count % 7 == 1 ? "" : "true");
    });
    match.run(500ms);
    for (Seat& seat : match.seats) {
        const auto changes = seat.all<PlayerPropertyChanged>();
        CHECK(std::ranges::count(changes, "stamina", &PlayerPropertyChanged::key) <= 4 * 14);
        CHECK(std::ranges::count(changes, "once", &PlayerPropertyChanged::key) == 4);
        for (const auto& [id, player] : match.room().players()) {
            CHECK(seat->player_properties(id) == Properties{{"once", "1"}, {"stamina", "120"}});
        }
    }
}

TEST_CASE("a crowd that comes at once is seated over several ticks, and all are introduced") {
    Scene scene = open_space();
    scene.max_players = 300;
    Match match(scene);
    for (std::uint32_t n = 0; n < scene.max_players; ++n) match.add({.join = watcher(false)});
    REQUIRE(match.run_until([&] { return !match.room().players().empty(); }, 1s));
    CHECK(match.room().players().size() < 150);
    match.run(700ms);
    for (Seat& seat : match.seats) REQUIRE(seat->players().size() == scene.max_players);
}

TEST_CASE("a force that changes on every tick takes at most 56 bytes, and none of it is lost") {
    const double loss = GENERATE(0.0, 0.02);
    CAPTURE(loss);
    Match match(open_space(), {.seed = GENERATE(range<std::uint64_t>(1, 4))});
    Seat& seat = match.join({.conditions = path_with(80ms, {}, loss)});
    match.run(3s);

    const std::uint64_t first_bytes = seat->stats().link.bytes_sent;
    Vec3 impulse;
    float time = 0;
    std::uint64_t tick = seat->input_tick();
    Vec3 force;
    match.run(10s, [&] {
        impulse += force * static_cast<float>(seat->input_tick() - tick) / 60.0f;
        tick = seat->input_tick();
        time += 1.0f / 60;
        seat->set_input({.force = force = {3 * std::sin(2 * time), 0, 1 + 2 * std::cos(3 * time)}});
    });
    CHECK(static_cast<double>(seat->stats().link.bytes_sent - first_bytes) / 600 <= 56);
    seat->set_input({});
    match.run(1s);
    // A tick whose input is late acts with the one before, which differs by 0.1 N at most.
    check_near(match.state_of(match.body_of(seat)).velocity, impulse, loss > 0 ? 0.02 : 1e-3);
}

TEST_CASE("an input that has stopped changing is exact") {
    Match match(open_space());
    Seat& seat = match.join({GENERATE(Transport::datagram, Transport::stream), path_with(80ms)});
    Input input;
    match.run(1s, [&] { seat->set_input(input = {.force = input.force + Vec3{0.1f, 1e-7f, 0}}); });
    match.run(500ms);
    CHECK(match.room().player(seat->room().player)->input == input);
}

}  // namespace
}  // namespace fulcrum::test
