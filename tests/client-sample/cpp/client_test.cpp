// The client library's clocks and view.
#include <algorithm>

#include "client-sample/sdk/native/endpoint.hpp"
#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

using Seat = Match::Seat;

/// Body 0 flies along x at 6 m/s, which is 0.1 m a tick.
Scene one_flier() {
    Scene scene = open_space();
    scene.contents.bodies = {
        {.def = {.shape = Sphere{}, .position = {0, 9, 0}, .velocity = {6, 0, 0}}}};
    return scene;
}

constexpr BodyId flier{0, 1};

/// The least and the most that a body's drawn x changes by from one frame to the next.
std::pair<double, double> strides(Match& match, Seat& seat, BodyId body, Duration time) {
    std::vector<double> steps;
    double last = seat->body(body)->pose.position.x;
    match.run(time, [&] {
        steps.push_back(seat->body(body)->pose.position.x - last);
        last += steps.back();
    });
    const auto [least, most] = std::minmax_element(steps.begin(), steps.end());
    return {*least, *most};
}

TEST_CASE("a body is drawn smoothly and on its true path, through jitter and loss") {
    Scene scene = one_flier();
    scene.snapshots.rate = GENERATE(60.0f, 20.0f);
    CAPTURE(scene.snapshots.rate);
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms, 20ms, 0.05)});
    match.run(2s);

    const auto [least, most] = strides(match, seat, flier, 10s);
    CHECK(least > 0.07);
    CHECK(most < 0.13);
    CHECK_THAT(seat->body(flier)->pose.position.x, WithinAbs(0.1 * seat->view_tick(), 0.003));
    check_near(seat->body(flier)->latest.velocity, {6, 0, 0}, 0.15);
}

TEST_CASE("the view's delay and the input buffer grow with jitter, and shrink again") {
    Match match(one_flier());
    Seat& seat = match.join({.conditions = path_with(100ms)});
    // The ticks by which the view is behind the server, and the input ahead of it.
    const auto gaps_after = [&](const NetworkConditions& path) {
        match.network.set_conditions(*seat.link, path);
        match.run(5s);
        const auto now = static_cast<double>(match.room().tick());
        return std::pair(now - seat->view_tick(), static_cast<double>(seat->input_tick()) - now);
    };
    const auto calm = gaps_after(path_with(100ms));
    CHECK(calm.first <= 3 + 2);
    CHECK(calm.second <= 3 + 3);
    CHECK(match.room().counters().late_inputs == 0);

    const auto rough = gaps_after(path_with(100ms, 90ms, 0.1));
    CHECK(rough.first > calm.first + 1);
    CHECK(rough.second > calm.second + 1);
    const std::uint64_t late = match.room().counters().late_inputs;
    match.run(10s);
    CHECK(match.room().counters().late_inputs - late < 12);

    gaps_after(path_with(100ms));
    const auto calm_again = gaps_after(path_with(100ms));
    CHECK_THAT(calm_again.first, WithinAbs(calm.first, 1));
    CHECK_THAT(calm_again.second, WithinAbs(calm.second, 1));
}

TEST_CASE("in a blackout a body goes on for 100 ms and then waits") {
    Match match(one_flier());
    Seat& seat = match.join({.conditions = path_with(100ms)});
    match.network.black_out_until(*seat.link, match.now + 1s);
    match.run(1s);
    const ClientBody& body = *seat->body(flier);
    CHECK_THAT(body.pose.position.x - body.latest.position.x, WithinAbs(0.6, 0.02));
    match.run(500ms);
    CHECK_THAT(seat->body(flier)->pose.position.x, WithinAbs(0.1 * seat->view_tick(), 0.003));
}

TEST_CASE("a body that stops dead without sleeping is not drawn beyond where it stopped") {
    Scene scene = one_flier();
    scene.contents.bodies[0].def.can_sleep = false;
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms)});
    match.room().apply(command::SetVelocity{flier, Vec3{}}).value();
    CHECK(strides(match, seat, flier, 1s).first >= 0);
    CHECK(match.mismatch(seat) == "");
}

TEST_CASE("a sleeper sets off when it woke, with no jump") {
    Scene scene = one_flier();
    scene.contents.bodies[0].def.velocity = {};
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms)});
    match.run(3s);
    const auto woke = static_cast<double>(match.room().tick());
    match.room().apply(command::SetVelocity{flier, Vec3{6, 0, 0}}).value();
    match.run(500ms, [&] {
        const double expected = 0.1 * std::max(seat->view_tick() - woke, 0.0);
        CHECK_THAT(seat->body(flier)->pose.position.x, WithinAbs(expected, 0.003));
    });
}

TEST_CASE("a body that has stood still for a moment is not drawn late afterwards") {
    Scene scene = one_flier();
    scene.contents.bodies[0].def.can_sleep = false;
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms)});
    match.run(1s);
    match.room().apply(command::SetVelocity{flier, Vec3{}}).value();
    match.run(300ms);
    const auto set_off = static_cast<double>(match.room().tick());
    const double start = match.state_of(flier).position.x;
    match.room().apply(command::SetVelocity{flier, Vec3{6, 0, 0}}).value();
    match.run(1s, [&] {
        if (seat->view_tick() < set_off) return;
        const double expected = start + 0.1 * (seat->view_tick() - set_off);
        CHECK_THAT(seat->body(flier)->pose.position.x, WithinAbs(expected, 0.1));
    });
}

TEST_CASE("a body is drawn with the velocity at which it is seen to move") {
    Scene scene = one_flier();
    scene.contents.bodies[0].def.angular_velocity = {0, 3, 0};
    scene.contents.bodies[0].def.can_sleep = false;
    scene.player->body.def.velocity = {0, 0, 0.0123f};
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms)});
    match.run(1s);
    check_near(seat->body(flier)->velocity, {6, 0, 0}, 0.15);
    check_near(seat->body(flier)->angular_velocity, {0, 3, 0}, 0.4);
    CHECK(seat->own_body()->velocity == scene.player->body.def.velocity);

    // It stays awake, so nothing but its silence says that it has stopped.
    const auto stop = static_cast<double>(match.room().tick());
    match.room().apply(command::SetVelocity{flier, Vec3{}, Vec3{}}).value();
    match.run(500ms, [&] {
        const float expected = seat->view_tick() > stop ? 0 : 6;
        check_near(seat->body(flier)->velocity, {expected, 0, 0}, 0.15);
    });
    CHECK(seat->body(flier)->angular_velocity == Vec3{});
}

TEST_CASE("a change that keeps a body's shape is no spawn") {
    Match match(one_flier());
    Seat& seat = match.join({.conditions = path_with(100ms, 20ms, 0.1)});
    match.run(1s);
    const auto redefine = [&](auto change) {
        seat.events.clear();
        BodyDef def = match.room().world().body_def(flier).value();
        change(def);
        match.room().apply(command::Redefine{flier, def}).value();
        CHECK(strides(match, seat, flier, 1s).first > 0);
        CHECK(seat.all<BodyRemoved>().empty());
        return std::pair(seat.all<BodyChanged>().size(), seat.all<BodySpawned>().size());
    };
    using Counts = std::pair<std::size_t, std::size_t>;
    CHECK(redefine([](BodyDef& def) { def.sensor = true; }) == Counts{1, 0});
    CHECK(seat->body(flier)->sensor);
    CHECK(redefine([](BodyDef& def) { def.shape = Box{}; }) == Counts{0, 1});
}

TEST_CASE("a body that the budget lets through seldom still moves on every frame") {
    Scene scene = one_flier();
    add_balls(scene, 100, 0.1, 9, {6, 0, 0});
    scene.snapshots.bytes_per_second = 20000;
    Match match(scene);
    Seat& seat = match.join({.join = interpolating(SnapshotEncoding::plain)});
    match.run(40s);
    const auto [least, most] = strides(match, seat, flier, 3s);
    CHECK(match.server.stats().snapshots.body_states < 43 * 60 * 101 / 6);
    CHECK(least >= 0);
    CHECK(most < 0.2);
}

TEST_CASE("a client reports its round trip, loss and bandwidth") {
    Match match(one_flier());
    Seat& seat = match.join({.conditions = path_with(200ms, 20ms, 0.1)});
    match.run(10s);
    const std::uint64_t before = seat->stats().link.bytes_received;
    match.run(2s);
    const ClientStats stats = seat->stats();
    CHECK(stats.link.round_trip > 190ms);
    CHECK(stats.link.round_trip < 235ms);
    CHECK_THAT(stats.snapshot_loss, WithinAbs(0.1, 0.06));
    CHECK_THAT(stats.link.receive_rate,
               WithinRel(static_cast<float>(stats.link.bytes_received - before) / 2, 0.2f));
}

TEST_CASE("more pushes than a datagram holds all act, once each") {
    Match match(open_space());
    Seat& seat = match.join({.conditions = path_with(200ms, 20ms, 0.1)});
    match.run(2s, [&] {
        for (int n = 0; n < 4; ++n) seat->push({{1.0f / 64, 0, 0}, ForceMode::impulse}).value();
    });
    match.run(3s);
    CHECK(match.state_of(match.body_of(seat)).velocity.x == 120 * 4 / 64.0f);
}

TEST_CASE("a button that is down for one frame between two ticks is held for one tick") {
    Match match(open_space());
    Match::Seat& seat = match.join();
    seat->set_input({.buttons = 4});
    seat->set_input({});
    int ticks_held = 0;
    match.run(500ms, [&] {
        ticks_held += match.room().player(seat->room().player)->input.buttons == 4 ? 1 : 0;
    });
    CHECK(ticks_held == 1);
}

TEST_CASE("every press and release that comes within one frame reaches the room, in order") {
    using States = std::vector<std::uint32_t>;
    const States states = GENERATE(States{1, 0, 1, 0, 1, 0}, States{0, 2}, States{3, 2, 3, 1});
    Match match(open_space());
    Match::Seat& seat = match.join();
    seat->set_input({.buttons = 2});
    match.run(500ms);
    for (const std::uint32_t buttons : states) seat->set_input({.buttons = buttons});
    States seen;
    match.run(500ms,
              [&] { seen.push_back(match.room().player(seat->room().player)->input.buttons); });
    const auto changes = [](const States& list, std::uint32_t bit) {
        int count = 0;
        std::uint32_t last = 2;
        for (const std::uint32_t buttons : list)
            count += ((std::exchange(last, buttons) ^ buttons) & bit) != 0 ? 1 : 0;
        return count;
    };
    CHECK(changes(seen, 1) == changes(states, 1));
    CHECK(changes(seen, 2) == changes(states, 2));
    CHECK(seen.back() == states.back());
}

TEST_CASE("input is exact at any tick rate") {
    Scene scene = open_space();
    scene.world.tick_rate = GENERATE(10.0f, 128.0f, 1000.0f);
    CAPTURE(scene.world.tick_rate);
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(50ms, 10ms)});
    match.run(2s);
    seat->hold_input({.force = {1, 0, 0}}, static_cast<std::uint32_t>(scene.world.tick_rate));
    match.run(10s);
    CHECK(seat->state() == ClientState::joined);
    check_near(match.state_of(match.body_of(seat)).velocity, {1, 0, 0});
}

TEST_CASE("a client whose handshake is one too many as it reconnects tries again") {
    Match match(open_space());
    Seat& seat = match.join({.conditions = path_with(100ms)});
    const std::shared_ptr<protocol::Link> lost = seat.link;
    lost->close(CloseCode::connection_lost, "");
    REQUIRE(match.run_until([&] { return seat.link != lost; }, 1s));
    seat.link->close(CloseCode::rate_limited, "too many handshakes");
    match.run(2s);
    CHECK(seat->state() == ClientState::joined);
}

TEST_CASE("each press acts once, wherever a dying connection cuts the taps off") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    using End = protocol::SimulatedNetwork::End;
    const End deaf = GENERATE(End::client, End::server);
    const int heard_ticks = GENERATE(range(0, 24));
    CAPTURE(transport, deaf, heard_ticks);
    Match match(open_space());
    Seat& seat = match.join({.transport = transport, .conditions = path_with(100ms)});
    const Player& player = *match.room().player(seat->room().player);
    int presses = 0;
    const auto count = [&] {
        presses += (player.input.buttons & ~player.previous_buttons) != 0 ? 1 : 0;
    };
    const std::shared_ptr<protocol::Link> dying = seat.link;
    for (int tick = 0; tick < 24; ++tick) {
        if (tick == heard_ticks) match.network.stall(*dying, deaf, match.now + 1h);
        seat->set_input({.buttons = tick % 6 < 2 ? 1U : 0U});
        match.tick();
        count();
    }
    dying->close(CloseCode::connection_lost, "");
    match.run(3s, count);
    REQUIRE(seat.link != dying);
    CHECK(presses == 4);
}

TEST_CASE("addresses are parsed, or refused with the cause") {
    const auto parse = [](std::string_view text) {
        const Result<client::Endpoint> endpoint = client::parse_endpoint(text);
        return endpoint ? endpoint->host + " " + endpoint->port : endpoint.error().cause;
    };
    CHECK(parse("udp://localhost") == "localhost 7777");
    CHECK(parse("tcp://127.0.0.1:80/") == "127.0.0.1 80");
    CHECK(parse("tls://[::1]:9") == "::1 9");
    CHECK(parse("udp://[::1]") == "::1 7777");
    CHECK_THAT(parse("localhost:7777"), ContainsSubstring("udp://"));
    CHECK_THAT(parse("udp://::1"), ContainsSubstring("brackets"));
    CHECK_THAT(parse("udp://[::1"), ContainsSubstring("bracket"));
    CHECK_THAT(parse("udp://:1"), ContainsSubstring("host"));
    for (const char* bad :
         {"udp://a:", "udp://a:0", "udp://a:65536", "udp://a:1x", "udp://[::1]x9"}) {
        CHECK_THAT(parse(bad), ContainsSubstring("port"));
    }
}

}  // namespace
}  // namespace fulcrum::test
