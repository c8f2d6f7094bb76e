// Who gets to predict, what it costs, and how it stands up to a bad day.
#include <random>

#include "tests/client-sample/prediction/drives.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

/// Of snapshots.
double bytes_per_second(Match& match) {
    const std::uint64_t before = match.server.stats().snapshots.bytes;
    match.run(2s);
    return static_cast<double>(match.server.stats().snapshots.bytes - before) / 2;
}

Scene among_balls(Vec3 velocity) {
    Scene scene = open_space();
    add_balls(scene, 100, 0.4, 1, velocity);
    return scene;
}

}  // namespace

TEST_CASE("a client with another engine only interpolates, and is sent nothing more") {
    const auto cost = [](const Peer& peer) {
        Match match(among_balls({0.01f, 0, 0}));
        Match::Seat& seat = match.join(peer);
        const double bytes = bytes_per_second(match);
        CHECK(!seat->stats().prediction.active);
        CHECK(seat->bodies().size() == 101);
        for (const ClientBody& body : seat->bodies()) CHECK(!body.predicted);
        return bytes;
    };
    Peer stranger = predicting();
    stranger.engine_revision = engine_revision + 1;
    CHECK(cost(stranger) == cost({.conditions = stranger.conditions}));
}

TEST_CASE("the nearest bodies are predicted, as many as the client asks for") {
    Peer peer = predicting();
    const unsigned most = peer.join.prediction.max_bodies = GENERATE(0, 5, 49, 1000);
    Match match(among_balls({}));
    Match::Seat& seat = match.join(peer);
    match.run(1s);
    CHECK(seat->stats().prediction.bodies == 1 + std::min(most, 64U));
    double farthest_predicted = 0, nearest_other = INFINITY;
    for (const ClientBody& body : seat->bodies()) {
        const double distance = length(body.pose.position);
        if (body.predicted) farthest_predicted = std::max(farthest_predicted, distance);
        if (!body.predicted) nearest_other = std::min(nearest_other, distance);
    }
    CHECK(farthest_predicted <= nearest_other + 0.01);
}

TEST_CASE("a sleeping neighbour costs its id, and no replay") {
    Match match(among_balls({}));
    Match::Seat& seat = match.join(predicting(100ms, 0.05));
    match.run(2s);
    const std::uint64_t replayed = seat->stats().prediction.replayed_ticks;
    CHECK(bytes_per_second(match) < 60 * (72 + 17 * 4));
    CHECK(seat->stats().prediction.bodies == 17);
    CHECK(seat->stats().prediction.replayed_ticks == replayed);
}

TEST_CASE("neighbours stay within the byte budget, and leave some to the rest") {
    Scene scene = among_balls({0.05f, 0, 0});
    scene.snapshots.bytes_per_second = GENERATE(20'000, 40'000);
    Peer peer = predicting();
    peer.join.prediction.max_bodies = 64;
    Match match(scene);
    Match::Seat& seat = match.join(peer);
    seat->set_input({.force = {0.01f, 0, 0}});
    match.run(2s);
    CHECK(bytes_per_second(match) <= 1.02 * scene.snapshots.bytes_per_second);
    CHECK(seat->stats().prediction.bodies > 3);
    for (const ClientBody& body : seat->bodies())
        CHECK(body.latest_tick + 30 > seat->server_tick());
}

TEST_CASE("a player whose focus is elsewhere keeps the ground that they walk on") {
    Scene scene = scene_for(Vehicle::character);
    scene.interest.radius = 30;
    scene.contents.bodies.clear();
    for (int tile = -2; tile < 20; ++tile) {
        scene.contents.bodies.push_back({.def = {.type = BodyType::static_,
                                                 .shape = Box{{2, 0.5f, 6}},
                                                 .position = {4.0 * tile, -0.5, 0}}});
    }
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.room().set_interest(seat->room().player, {.focus = DVec3{0, 0, 200}}).value();
    match.run(1s);
    const std::uint64_t corrections = seat->stats().prediction.corrections;
    Input walk;
    walk.set_axis(Axis::x, 1);
    seat->set_input(walk);
    match.run(10s, [&] { REQUIRE(seat->stats().prediction.active); });
    CHECK(seat->own_body()->pose.position.x > 40);
    CHECK(seat->stats().prediction.corrections == corrections);
    CHECK(seat->bodies().size() < 13);
}

TEST_CASE("a player on a hidden floor is interpolated, and predicted again once it shows") {
    Scene scene = scene_for(Vehicle::character);
    scene.contents.bodies = {{.def = {.type = BodyType::static_, .shape = Plane{}}}};
    Match match(scene);
    const BodyId floor = match.room().world().bodies().front();
    Match::Seat& seat = match.join(predicting(300ms));
    match.room().set_visibility(floor, Visibility::hidden, {}).value();
    Input walk;
    walk.set_axis(Axis::x, 1);
    seat->set_input(walk);
    match.run(2s);
    match.run(2s, [&] { REQUIRE(std::abs(seat->own_body()->pose.position.y - 0.9) < 0.01); });
    match.room().set_visibility(floor, {}, {}).value();
    match.run(3s);
    CHECK(seat->stats().prediction.active);
}

TEST_CASE("clients slow down with a room that cannot keep time") {
    const int periods = GENERATE(2, 3, 8);
    Match match(open_space());
    Match::Seat& seat = match.join(predicting(10ms));
    std::uint64_t longest_wait = 0;
    for (int tick = 0; tick < 200; ++tick) {
        match.tick();
        match.stall_server((periods - 1) * 16666us);
        for (int n = 1; n < periods; ++n) match.tick();
        if (tick > 100)
            longest_wait = std::max(longest_wait, seat->input_tick() - match.room().tick());
    }
    CHECK(longest_wait <= 8);
    match.run(3s);
    const std::uint64_t late = match.room().counters().late_inputs;
    match.run(2s);
    CHECK(match.room().counters().late_inputs == late);
}

TEST_CASE("a player is not predicted through a floor that has yet to arrive") {
    Scene scene = scene_for(Vehicle::character);
    const HeightFieldDef ground{200, 200, 1, 1, std::vector<float>(40'000)};
    scene.contents.bodies = {
        {.def = {.type = BodyType::static_, .shape = HeightField::create(ground).value()}}};
    Match match(scene);
    Match::Seat& seat = match.add(predicting());
    int ticks_without_floor = 0;
    match.run(5s, [&] {
        const ClientBody* own = seat->own_body();
        if (!own) return;
        CHECK(own->pose.position.y > 0.89);
        ticks_without_floor += seat->body({0, 1})->shape ? 0 : 1;
    });
    CHECK(ticks_without_floor > 10);
    CHECK(seat->stats().prediction.active);
}

TEST_CASE("input that names no body is predicted on the player's first, of several") {
    Scene scene = open_space();
    Match match(scene);
    Match::Seat& seat = match.add(predicting());
    struct Giver final : RoomObserver {
        Room* room = nullptr;
        void on_join(const Player& player) override {
            for (int n = 1; n <= 5; ++n) {
                room->apply(command::Spawn{
                                {.def = {.position = {0, 1.1 * n, 0}}}, player.id, DirectDef{}})
                    .value();
            }
        }
    } giver;
    giver.room = &match.room();
    match.room().add_observer(giver);
    match.run(2s);
    const std::vector<BodyId> own = match.room().player(seat->room().player)->bodies;
    CHECK(seat->own_body()->id == own[0]);

    const std::size_t which = GENERATE(0, 2, 5);
    seat->set_input({.force = {4, 0, 0}}, which == 0 ? BodyId{} : own[which]);
    const Outcome outcome = follow(match, seat, own[which], 1s);
    CHECK(outcome.path > 1);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.largest_miss < 0.001);
    match.room().remove_observer(giver);
}

TEST_CASE("prediction takes up again after a stall or a lost connection") {
    Match match(scene_for(Vehicle::car));
    Match::Seat& seat = match.join(predicting());
    Input input;
    input.set_axis(Axis::z, -0.5f);
    input.set_axis(Axis::yaw, 0.5f);
    seat->set_input(input);
    match.run(1s);
    SECTION("the client stalls") {
        match.stall(seat, GENERATE(300ms, 3000ms));
    }
    SECTION("the server stalls") {
        match.stall_server(GENERATE(300ms, 3000ms));
    }
    SECTION("the link is lost") {
        seat.link->close(CloseCode::connection_lost, "");
    }
    match.run(8s);
    const Outcome outcome = follow(match, seat, match.body_of(seat), 1s);
    CHECK(outcome.path > 5);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.largest_miss < 0.001);
}

TEST_CASE("after any upheaval on a bad network, a predicting client draws the room as it rests") {
    const std::uint64_t seed = GENERATE(1, 2, 3, 4);
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    Match match(scene_for(Vehicle::character), {.seed = seed});
    Peer peer = predicting();
    peer.conditions = path_with(150ms, 60ms, 0.1);
    Match::Seat& seat = match.join(peer);
    Room& room = match.room();

    std::vector<BodyId> crates;
    match.run(10s, [&] {
        const DVec3 place{3 * any(), 2.5 + any(), 3 * any()};
        const BodyDef crate{.shape = Box{{0.3f, 0.3f, 0.3f}},
                            .position = place,
                            .mass = 10,
                            .linear_damping = 1,
                            .angular_damping = 2};
        if (crates.size() < 30)
            return crates.push_back(room.apply(command::Spawn{{.def = crate}})->body);
        std::swap(crates[random() % crates.size()], crates.back());
        const BodyId body = crates.back();
        BodyDef def = room.world().body_def(body).value();
        Input input;
        switch (random() % 16) {
            case 0: room.apply(command::Remove{body}).value(); return crates.pop_back();
            case 1: room.apply(command::Teleport{body, {place}}).value(); return;
            case 2:
                def.type = def.type == BodyType::dynamic ? BodyType::static_ : BodyType::dynamic;
                def.velocity = def.angular_velocity = {};
                room.apply(command::Redefine{body, def}).value();
                return;
            case 3:
                (void)room.apply(command::AddJoint{{.kind = DistanceJoint{{.limits = {0, 5}}},
                                                    .a = crates[0],
                                                    .b = body,
                                                    .break_force = 300}});
                return;
            case 4:
                input.set_axis(Axis::x, any());
                input.set_axis(Axis::z, any());
                return seat->set_input(input);
            default: return;
        }
    });
    CHECK(seat->stats().prediction.corrections > 0);
    seat->set_input({});
    for (const JointId joint : room.world().joints())
        room.apply(command::RemoveJoint{joint}).value();
    match.run(10s);
    // A crate may be jammed in another, and a character on the ramp never sleeps.
    for (const BodyId body : room.world().bodies()) {
        if (match.state_of(body).asleep || room.world().body_def(body)->type != BodyType::dynamic)
            continue;
        room.apply(command::Teleport{body, {{1.0 * body.index, 1, -9}}}).value();
    }
    REQUIRE(match.run_until([&] { return room.world().stats().awake_bodies == 0; }, 30s));
    match.run(3s);
    CHECK(match.mismatch(seat) == "");
    CHECK(seat->stats().snapshots_refused == 0);
    CHECK(seat->stats().prediction.active);
}

}  // namespace fulcrum::test
