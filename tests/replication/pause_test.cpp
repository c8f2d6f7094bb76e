// A paused room admits its players, tells them what changes, and steps on what they hold.
#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

/// As `/step` does: no time passes for the clients.
void step_at_once(Match& match, int ticks) {
    while (ticks-- > 0) match.server.tick(match.now);
}

float speed_of(Match& match, Match::Seat& seat) {
    return match.state_of(match.body_of(seat)).velocity.x;
}

TEST_CASE("a held input acts on every stepped tick of a paused room", "[pause]") {
    const Peer peer{GENERATE(Transport::datagram, Transport::stream),
                    path_with(80ms, 10ms, 0.05),
                    {.prediction = {.enabled = GENERATE(false, true)}}};
    Match match(open_space());
    match.room().set_paused(GENERATE(false, true));
    Match::Seat& seat = match.join(peer);
    match.room().set_paused(true);
    match.run(3s);
    REQUIRE(seat->own_body() != nullptr);

    seat->set_input({.force = {6, 0, 0}});
    match.run(2s);
    step_at_once(match, 120);
    CHECK_THAT(speed_of(match, seat), WithinAbs(12, 1e-3));

    match.run(1s);
    seat->hold_input({.force = {-6, 0, 0}}, 30);
    REQUIRE(seat->push({{1, 0, 0}, ForceMode::impulse}));
    match.run(2s);
    for (int n = 0; n < 6; ++n) step_at_once(match, 10), match.run(500ms);
    CHECK_THAT(speed_of(match, seat), WithinAbs(10, 1e-3));

    match.room().set_paused(false);
    match.run(1s);
    seat->hold_input({.force = {6, 0, 0}}, 60);
    match.run(2s);
    CHECK_THAT(speed_of(match, seat), WithinAbs(16, 0.21));
    CHECK(std::abs(seat->stats().input_lead) < 12);
}

TEST_CASE("a client whose clock runs on in a pause is obeyed at once", "[pause]") {
    Room room = Room::create({.scene = std::make_shared<Scene>(open_space())}).value();
    room.set_paused(true);
    const PlayerId ada = room.join({"ada"}).value();
    room.receive(ada, {1, 500, {{490, {}, {.buttons = 1, .force = {6, 0, 0}}}}});
    for (int tick = 0; tick < 120; ++tick) {
        room.step();
        REQUIRE(room.player(ada)->input.buttons == 1);
    }
    CHECK_THAT(room.world().state(room.player(ada)->bodies[0])->velocity.x, WithinAbs(12, 1e-3));
}

TEST_CASE("a body that is moved in a pause is seen there at once", "[pause]") {
    Scene scene = open_space();
    add_balls(scene, 20, 1, 5, GENERATE(Vec3{}, Vec3{1, 0, 0}));
    Match match(std::move(scene));
    const Peer peer{GENERATE(Transport::datagram, Transport::stream),
                    path_with(60ms, 10ms, 0.2),
                    {.prediction = {.enabled = GENERATE(false, true)}}};
    const BodyId own = match.body_of(match.join(peer));
    match.run(1s);
    Room& room = match.room();
    room.set_paused(true);
    for (int round = 1; round <= 4; ++round) {
        for (const BodyId body : {room.world().bodies().at(5), own}) {
            match.tick();
            room.apply(command::Teleport{body, {{9.0 * round, body == own ? 9.0 : -9.0, 0}}})
                .value();
        }
        if (round == 2) match.join(peer);
        match.run(2s);
        for (Match::Seat& seat : match.seats) CHECK(match.mismatch(seat) == "");
        if (round == 3) step_at_once(match, 1);
    }
}

TEST_CASE("clients see a paused room just as it is", "[pause]") {
    Scene scene = open_space();
    scene.snapshots.rate = GENERATE(0.0f, 20.0f);
    add_balls(scene, 200, 1, 5, {1, 0, 0});
    Match match(std::move(scene), {.seed = GENERATE(range(1U, 4U))});
    const Peer peer{GENERATE(Transport::datagram, Transport::stream), path_with(60ms, 10ms, 0.1)};
    match.join(peer);
    match.run(1s);
    match.room().set_paused(true);

    Room& room = match.room();
    for (int round = 0; round < 4; ++round) {
        match.join(peer);
        room.apply(command::Remove{room.world().bodies().at(9)}).value();
        room.apply(command::Spawn{{.def = {.shape = Box{}, .position = {3.0 * round, 20, 0}}}})
            .value();
        room.apply(command::SetRoomProperty{"round", std::to_string(round)}).value();
        match.run(3s);
        for (Match::Seat& seat : match.seats) {
            CHECK(match.mismatch(seat) == "");
            CHECK(seat->room().properties.at("round") == std::to_string(round));
            CHECK(seat->stats().snapshots_refused == 0);
        }
        room.apply(command::Teleport{room.world().bodies().at(5), {{0, -9.0 * round - 9, 0}}})
            .value();
        match.run(200ms);
        step_at_once(match, 1 + round);
    }
}

}  // namespace
}  // namespace fulcrum::test
