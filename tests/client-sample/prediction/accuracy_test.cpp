// The client's present is the server's future, whatever the room is made of.
#include <random>

#include "tests/client-sample/prediction/games.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

constexpr double mm = 0.001;

Input stick(Axis axis, float value) {
    Input input;
    input.set_axis(axis, value);
    return input;
}

/// A character on a plain, which is body 0.
Scene plain() {
    Scene scene = scene_for(Vehicle::character);
    scene.contents.bodies.resize(1);
    return scene;
}

BodyId add(Scene& scene, const BodyDef& def) {
    scene.contents.bodies.push_back({.def = def});
    return {static_cast<std::uint32_t>(scene.contents.bodies.size() - 1), 1};
}

void hinge(Scene& scene, std::optional<std::uint32_t> a, BodyId b, const DVec3& anchor, Vec3 axis) {
    const Pose frame = joint_frame(anchor, axis);
    scene.contents.joints.push_back(
        {.def = {HingeJoint{}}, .a = a, .b = b.index, .frame_a = frame, .frame_b = frame});
}

void check_within(const Outcome& outcome, double limit) {
    CHECK(outcome.late_inputs == 0);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.largest_correction <= limit);
    CHECK(outcome.largest_miss <= limit);
}

}  // namespace

TEST_CASE("a lone ship, character or car needs no correction above 1 mm at 100 ms") {
    const Vehicle vehicle = GENERATE(Vehicle::ship, Vehicle::character, Vehicle::car);
    const std::uint64_t seed = GENERATE(1, 2, 3);
    CAPTURE(vehicle, seed);
    const Outcome outcome = play_alone(vehicle, predicting(), seed, 20s);
    CHECK(outcome.path > 30);
    check_within(outcome, mm);
}

TEST_CASE("loss that makes no input late causes no correction") {
    const Vehicle vehicle = GENERATE(Vehicle::ship, Vehicle::character, Vehicle::car);
    CAPTURE(vehicle);
    int punctual = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const Outcome outcome = play_alone(vehicle, predicting(100ms, 0.05), seed, 3s);
        CHECK(outcome.ticks_predicted == outcome.ticks);
        if (outcome.late_inputs > 0) continue;
        ++punctual;
        check_within(outcome, mm);
    }
    CHECK(punctual >= 2);
}

TEST_CASE("a ball that a car hits at 20 m/s moves in that frame, and within 5 cm of the truth") {
    const double aside = GENERATE(0.0, 0.6, 1.5);
    const double loss = GENERATE(0.0, 0.05);
    CAPTURE(aside, loss);
    const Kick kick = hit_ball(predicting(100ms, loss), 1, aside);
    CHECK(kick.car_speed > 19.9f);
    CHECK(kick.ball_speed > 20);
    CHECK(kick.delay == 0);
    CHECK(kick.outcome.largest_correction <= 50 * mm);
    CHECK(kick.outcome.largest_miss <= 50 * mm);
}

TEST_CASE("without prediction that ball moves a round trip later") {
    CHECK(hit_ball({.conditions = path_with(100ms)}, 1).delay >= 6);
}

TEST_CASE("prediction holds on a stream, at other rates, and where ticks wrap") {
    Scene scene = scene_for(Vehicle::car);
    Peer peer = predicting();
    Match::Setup setup;
    SECTION("on TCP") {
        peer.transport = Transport::stream;
    }
    SECTION("with 20 snapshots a second") {
        scene.snapshots.rate = 20;
    }
    SECTION("at 240 ticks a second") {
        scene.world.tick_rate = 240;
    }
    SECTION("across the wrap") {
        setup.first_tick = (std::uint64_t{1} << 32) - 200;
    }
    SECTION("100 km from the origin") {
        scene.player->spawn_points = {{1e5, 0.7, 1e5}};
    }
    Match match(scene, setup);
    Match::Seat& seat = match.join(peer);
    match.run(2s);
    Input input = stick(Axis::z, -1);
    input.set_axis(Axis::yaw, 0.3f);
    seat->set_input(input);
    const Outcome outcome = follow(match, seat, match.body_of(seat), 3s);
    CHECK(outcome.path > 20);
    check_within(outcome, mm);
}

TEST_CASE("forces and pushes are predicted on the ticks on which they act, within their limits") {
    Match match(open_space());
    Match::Seat& seat = match.join(predicting());
    match.run(1s);
    int tick = 0;
    const Outcome outcome = follow(match, seat, match.body_of(seat), 3s, [&] {
        ++tick;
        if (tick % 40 == 0) seat->hold_input({.force = {0, 900, 0}}, 3);
        if (tick % 25 == 0) seat->push({{30, 0, 0}, ForceMode::impulse}).value();
        if (tick % 30 == 0)
            seat->push({.vector = {0, 0, 9}, .frame = Frame::body, .point = DVec3{0.5, 0, 0}}, 7)
                .value();
    });
    CHECK(outcome.path > 30);
    check_within(outcome, mm);
}

TEST_CASE("what the rules keep doing to a body is predicted") {
    Match match(open_space());
    Match::Seat& seat = match.join(predicting());
    const BodyId own = match.body_of(seat);
    std::vector<Command> each_tick;
    SECTION("a force") {
        each_tick = {command::Apply{own, {{6, 0, 0}}}};
    }
    SECTION("an impulse") {
        each_tick = {command::Apply{own, {{0.1f, 0, 0}, ForceMode::impulse}}};
    }
    SECTION("a thruster that turns with the body") {
        each_tick = {
            command::Apply{
                own, {{6, 0, 0}, ForceMode::acceleration, Frame::body, false, DVec3{0, 0.01, 0}}},
            command::Apply{own, {{0, 2, 0}, ForceMode::force, Frame::body}}};
    }
    SECTION("a blast") {
        each_tick = {command::Blast{{{-3, 0, 0}, 200, 6, true, ForceMode::acceleration}}};
    }
    SECTION("gravity") {
        each_tick = {command::SetGravity{{0, -6, 0}}};
    }
    const auto rule = [&] {
        for (const Command& command : each_tick) match.room().apply(command).value();
    };
    match.run(1s, rule);
    const Outcome outcome = follow(match, seat, own, 2s, rule);
    CHECK(outcome.path > 10);
    check_within(outcome, mm);
}

TEST_CASE("a single kick from the rules is corrected once, and not taken to go on") {
    Match match(open_space());
    Match::Seat& seat = match.join(predicting());
    match.run(1s);
    const BodyId own = match.body_of(seat);
    match.room().apply(command::Apply{own, {{60, 0, 0}}}).value();
    const Outcome outcome = follow(match, seat, own, 1s);
    CHECK(outcome.corrections == 1);
    // 1 m/s, for about the round trip.
    CHECK(outcome.largest_correction > 0.1);
    CHECK(outcome.largest_correction < 0.16);
}

TEST_CASE("a character rides a platform that the rules move") {
    Scene scene = plain();
    const BodyId lift = add(
        scene, {.type = BodyType::kinematic, .shape = Box{{3, 0.1f, 3}}, .position = {0, 0.1, 0}});
    scene.player->spawn_points = {{0, 1.1, 0}};
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    DVec3 target{0, 0.1, 0};
    const auto rule = [&] {
        match.room().apply(command::MoveKinematic{lift, {target += {0.02, 0.03, 0}}}).value();
    };
    match.run(2s, rule);
    const Outcome outcome = follow(match, seat, match.body_of(seat), 2s, rule);
    CHECK(outcome.path > 4);
    check_within(outcome, mm);
}

TEST_CASE("a door swings on its hinge as the player walks through it") {
    Scene scene = plain();
    const BodyId post = add(
        scene,
        {.type = BodyType::static_, .shape = Box{{0.05f, 1, 0.05f}}, .position = {-0.8, 1, -3}});
    const BodyId door =
        add(scene, {.shape = Box{{0.65f, 1, 0.03f}}, .position = {0, 1.1, -3}, .mass = 20});
    hinge(scene, post.index, door, {-0.65, 1.1, -3}, {0, 1, 0});
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.run(1s);
    seat->set_input(stick(Axis::z, -1));
    const Outcome outcome = follow(match, seat, door, 1s);
    CHECK(outcome.path > 0.5);
    check_within(outcome, 10 * mm);
}

TEST_CASE("joints that are made, changed and removed in play reach the prediction") {
    Scene scene = open_space();
    const BodyId load = add(scene, {.shape = Sphere{0.2f}, .position = {12, 0, 0}});
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    const BodyId own = match.body_of(seat);
    seat->set_input({.force = {-4, 0, 0}});
    JointDef rope{DistanceJoint{{.limits = {0, 12.1f}}}, own, load};
    const JointId joint = match.room().apply(command::AddJoint{rope})->joint;
    match.run(2s);
    const Outcome towed = follow(match, seat, load, 1s);
    CHECK(towed.path > 3);
    check_within(towed, mm);

    SECTION("changed") {
        rope.kind = DistanceJoint{{.spring = {.stiffness = 2, .target = 10}}};
        match.room().apply(command::RedefineJoint{joint, rope}).value();
    }
    SECTION("removed") {
        match.room().apply(command::RemoveJoint{joint}).value();
    }
    SECTION("gone with a body") {
        match.room().apply(command::Remove{load}).value();
    }
    match.run(1s);
    check_within(follow(match, seat, own, 1s), mm);
}

TEST_CASE("a bridge holds though only the nearest planks are predicted") {
    Scene scene = plain();
    BodyId last{};
    for (int n = 0; n <= 20; ++n) {
        const std::optional<std::uint32_t> before =
            n == 0 ? std::nullopt : std::optional(last.index);
        const DVec3 edge{0, 10, 10.0 - n};
        if (n == 20) {
            hinge(scene, std::nullopt, last, edge, {1, 0, 0});
            break;
        }
        last = add(scene, {.shape = Box{{1, 0.1f, 0.48f}},
                           .position = edge - DVec3{0, 0, 0.5},
                           .mass = 100,
                           .linear_damping = 3});
        hinge(scene, before, last, edge, {1, 0, 0});
    }
    scene.player->spawn_points = {{0, 11, 0.5}};
    Match match(scene);
    Peer peer = predicting();
    peer.join.prediction.max_bodies = 4;
    Match::Seat& seat = match.join(peer);
    match.run(4s);
    seat->set_input(stick(Axis::z, -0.3f));
    const Outcome outcome = follow(match, seat, match.body_of(seat), 2s);
    CHECK(outcome.path > 2);
    // In free fall it would be 10 cm out.
    check_within(outcome, 25 * mm);
}

TEST_CASE("input that is held from the moment of joining needs no correction") {
    const std::string game = GENERATE("football", "space", "door");
    const int round_trip = GENERATE(60, 100, 130);
    CAPTURE(game, round_trip);
    const Outcome outcome = play_game(bundled(game), predicting(round_trip * 1ms)).start;
    CHECK(outcome.path > 2);
    CHECK(outcome.late_inputs == 0);
    CHECK(outcome.largest_correction <= mm);
}

TEST_CASE("a loaded bridge is predicted whole, and as stiff as it is at the server") {
    // What the first snapshots have room for decides the order in which the planks are told of.
    const int padding = GENERATE(range(0, 320, 20));
    CAPTURE(padding);
    Scene scene = bundled("bridge");
    scene.contents.bodies.front().name.append(static_cast<std::size_t>(padding), '_');
    const auto [start, outcome] = play_game(scene, predicting());
    CHECK(start.largest_correction <= 10 * mm);
    CHECK(outcome.path > 8);
    check_within(outcome, 10 * mm);
    CHECK(outcome.largest_miss <= mm);
}

TEST_CASE("a mechanism that is told of piece by piece is drawn only once it is whole") {
    Peer peer = predicting(GENERATE(30, 160, 250) * 1ms);
    peer.transport = GENERATE(Transport::datagram, Transport::stream);
    CAPTURE(peer.conditions.delay.count(), peer.transport);
    Match match(bundled("bridge"));
    Match::Seat& seat = match.add(peer);
    match.run(1500ms);
    CHECK(seat->stats().prediction.bodies == 14);
    CHECK(seat->stats().prediction.largest_correction <= 5 * mm);
}

TEST_CASE("a row of cubes that the player ploughs along is predicted to its far end") {
    const Outcome outcome = play_game(bundled("cubes"), predicting(GENERATE(60, 100) * 1ms)).rest;
    CHECK(outcome.path > 10);
    check_within(outcome, 20 * mm);
}

TEST_CASE("neighbours that one datagram cannot hold are all put right in the same tick") {
    constexpr int count = 49;
    Scene scene = open_space();
    add_balls(scene, count, 0.5, 1.5, {0.01f, 0, 0});
    for (SceneBody& ball : scene.contents.bodies) ball.def.can_sleep = false;
    Match match(scene);
    Peer peer = predicting();
    peer.join.prediction.max_bodies = count;
    Match::Seat& seat = match.join(peer);
    match.run(3s);
    REQUIRE(seat->stats().prediction.bodies == count + 1);

    for (std::uint32_t index = 0; index < count; ++index) {
        match.room().apply(command::SetVelocity{{index, 1}, Vec3{0, 0.1f, 0}}).value();
    }
    const std::uint64_t before = seat->stats().prediction.corrections;
    match.run(500ms);
    CHECK(seat->stats().prediction.corrections == before + 1);
}

TEST_CASE("nothing is replayed while nothing disagrees, wherever the centres of mass are") {
    const auto seed = GENERATE(range<std::uint64_t>(1, 7));
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    const auto any_vector = [&] { return Vec3{any(), any(), any()}; };
    Scene scene = scene_for(seed % 2 == 0 ? Vehicle::car : Vehicle::ship);
    BodyDef& own = scene.player->body.def;
    own.centre_of_mass = any_vector() * 0.1f;
    own.inertia =
        Inertia{Vec3{1.2f, 1.5f, 0.5f} * own.mass, from_rotation_vector(any_vector() * 0.1f)};
    if (seed % 2 != 0) own.velocity = {30, 0, 0};
    Match match(scene, {.seed = seed});
    Match::Seat& seat = match.join(predicting());
    if (seed % 2 != 0) {
        // A tumbling neighbour flies along, so fast that a rounded velocity would soon show.
        const BodyState ship = match.state_of(match.body_of(seat));
        const BodyDef rock{.shape = Box{{0.2f, 0.3f, 0.5f}},
                           .position = ship.position + DVec3{0, 5, 0},
                           .velocity = ship.velocity + any_vector() * 0.01f,
                           .angular_velocity = any_vector() * 5,
                           .centre_of_mass = any_vector() * 0.1f};
        match.room().apply(command::Spawn{{.def = rock}}).value();
    }
    Input input = stick(Axis::yaw, any());
    if (seed % 2 == 0) input.set_axis(Axis::z, -1);
    seat->set_input(input);
    match.run(2s);
    const PredictionStats before = seat->stats().prediction;
    CHECK(before.bodies == 1 + seed % 2);
    CHECK(follow(match, seat, match.body_of(seat), 3s).path > 10);
    CHECK(seat->stats().prediction.replayed_ticks == before.replayed_ticks);
}

TEST_CASE("in a crowd, a ball that a car hits is still predicted") {
    Match match(kick_off(0.3));
    for (int n = 0; n < 40; ++n)
        match.room().join({.subject = std::to_string(n), .spectate = true}).value();
    Match::Seat& seat = match.join(predicting());
    seat->set_input(stick(Axis::z, -1));
    const BodyId ball{1, 1};
    REQUIRE(match.run_until([&] { return match.state_of(ball).position.z < -90; }, 12s));
    CHECK(seat->stats().prediction.largest_correction <= 5 * mm);
}

TEST_CASE("another player's car is driven by the input that its player holds") {
    Scene scene = scene_for(Vehicle::car);
    scene.player->spawn_points = {{0, 0.7, 0}, {4, 0.7, 0}};
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    Match::Seat& rival = match.join();
    match.run(1s);
    seat->set_input(stick(Axis::z, -1));
    rival->set_input(stick(Axis::z, -0.95f));
    match.run(1s);
    const Outcome outcome = follow(match, seat, match.body_of(rival), 2s);
    CHECK(outcome.path > 20);
    check_within(outcome, mm);
}

TEST_CASE("a level of many pieces is there wherever the player goes") {
    Scene scene = scene_for(Vehicle::car);
    scene.contents.bodies.clear();
    for (int n = 0; n < 400; ++n) {
        add(scene, {.type = BodyType::static_,
                    .shape = Box{{4, 0.5f, 0.5f}},
                    .position = {0, -0.5 + 0.01 * (n % 3), 5.0 - n}});
    }
    SECTION("told of at once") {}
    SECTION("told of as it comes near") {
        scene.interest.radius = 30;
    }
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.run(2s);
    seat->set_input(stick(Axis::z, -1));
    const Outcome outcome = follow(match, seat, match.body_of(seat), 8s);
    CHECK(outcome.path > 150);
    check_within(outcome, mm);
}

}  // namespace fulcrum::test
