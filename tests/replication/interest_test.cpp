// Which bodies and events a client is told of.
#include <map>
#include <random>

#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

using Seat = Match::Seat;

SceneBody ball_at(const DVec3& position) {
    return {.def = {.shape = Sphere{0.1f}, .position = position, .filter = {2, 0}}};
}

TEST_CASE("a moving client knows all that is within its radius and nothing far beyond") {
    constexpr double radius = 20;
    Scene scene = open_space();
    scene.interest.radius = radius;
    scene.snapshots.rate = GENERATE(0.0f, 20.0f);
    add_balls(scene, 900, 5, 3);
    add_balls(scene, 400, 7, -3, {-2, 0, 1});
    Match match(scene);
    Seat& seat = match.join();
    seat->push({{8, 0, 3}, ForceMode::impulse}).value();
    const BodyId own = match.body_of(seat);

    int missing = 0, leaked = 0;
    match.run(8s, [&] {
        const DVec3 centre = match.state_of(own).position;
        for (const BodyId id : match.room().world().bodies()) {
            // 0.6 m is how far things move between snapshots.
            const double distance = length(match.state_of(id).position - centre);
            missing += distance < 0.95 * radius - 0.6 && !seat->body(id);
            leaked += distance > 1.2 * radius + 0.6 && seat->body(id);
        }
    });
    CHECK(missing == 0);
    CHECK(leaked == 0);
    CHECK(seat.all<BodyRemoved>().size() > 100);
}

TEST_CASE("a body that hovers at the edge of interest is spawned once") {
    Scene scene = open_space();
    scene.interest.radius = 20;
    scene.contents.bodies = {ball_at({30, 0, 0})};
    Match match(scene);
    Seat& seat = match.join();
    const BodyId ball = match.room().world().bodies()[0];
    const auto move_to = [&](double x) {
        match.room().apply(command::Teleport{ball, {{x, 0, 0}}}).value();
        match.run(50ms);
        return seat->body(ball) != nullptr;
    };
    CHECK_FALSE(move_to(20.1));
    CHECK(seat.all<Teleported>().empty());
    for (const double x : {19.9, 21.0, 19.0, 22.9}) CHECK(move_to(x));
    CHECK(seat.all<BodySpawned>().size() == 2);
    CHECK_FALSE(move_to(5000));
    CHECK_FALSE(seat.all<BodyRemoved>().at(0).destroyed);
}

TEST_CASE("own, large and always relevant bodies are known from afar") {
    Scene scene = open_space();
    scene.interest.radius = 10;
    scene.contents.bodies = {ball_at({900, 0, 0}), ball_at({0, 900, 0}), ball_at({0, 0, 900})};
    scene.contents.bodies[0].always_relevant = true;
    scene.contents.bodies.push_back({.def = {BodyType::static_, Box{{500, 1, 500}}, {400, -5, 0}}});
    scene.contents.bodies.push_back({.def = {BodyType::static_, Plane{}, {9000, -9, 0}}});
    Match match(scene);
    Seat& seat = match.join();
    const std::vector<BodyId> ids = match.room().world().bodies();
    match.room().apply(command::SetOwner{ids[1], seat->room().player}).value();
    match.run(50ms);
    for (const int known : {0, 1, 3, 4}) CHECK(seat->body(ids.at(known)) != nullptr);
    CHECK(seat->body(ids[2]) == nullptr);
    CHECK(seat->own_body()->id == ids[5]);

    match.room().apply(command::SetOwner{ids[1]}).value();
    match.run(50ms);
    CHECK(seat->body(ids[1]) == nullptr);
}

TEST_CASE("a spectator's interest follows its focus") {
    Scene scene = open_space();
    scene.interest.radius = 10;
    scene.contents.bodies = {ball_at({0, 0, 0}), ball_at({100, 0, 0})};
    Match match(scene);
    Seat& seat = match.join({.join = {.spectate = true}});
    seat->set_focus({95, 0, 0});
    match.run(100ms);
    REQUIRE(seat->bodies().size() == 1);
    CHECK(seat->bodies()[0].pose.position.x == 100);
}

TEST_CASE("spawns, removals, teleports and transfers all arrive, and no body is drawn as another") {
    const auto seed = GENERATE(range<std::uint32_t>(1, 9));
    CAPTURE(seed);
    Scene scene = open_space();
    scene.snapshots.rate = seed % 2 == 0 ? 30 : 0;
    Match match(scene, {.seed = seed});
    NetworkConditions path = path_with(150ms, 40ms, 0.2);
    path.reordering = path.duplicates = 0.1;
    Seat& seat = match.join({.conditions = path});
    match.join({.conditions = path, .join = interpolating(SnapshotEncoding::plain)});

    // Each body keeps to a lane of its own along z, and is teleported only between two heights.
    std::mt19937 random(seed);
    std::map<BodyId, double> lanes;
    std::vector<BodyId> alive;
    std::size_t teleports = 0;
    int misdrawn = 0;
    match.run(10s, [&] {
        const std::size_t pick = alive.empty() ? 0 : random() % alive.size();
        const auto action = alive.size() < 10 ? 0 : random() % 6;
        if (action == 0) {
            SceneBody body = ball_at({10.0 + static_cast<double>(lanes.size()), 0, 0});
            body.def.velocity = {0, 0, 3};
            body.def.linear_damping = 3;
            alive.push_back(match.room().apply(command::Spawn{body})->body);
            lanes[alive.back()] = body.def.position.x;
        } else if (action == 1) {
            match.room().apply(command::Remove{alive[pick]}).value();
            alive.erase(alive.begin() + static_cast<std::ptrdiff_t>(pick));
        } else if (action == 2) {
            DVec3 place = match.state_of(alive[pick]).position;
            place.y = 100 - place.y;
            match.room().apply(command::Teleport{alive[pick], {place}}).value();
            ++teleports;
        } else if (action == 3) {
            const PlayerId owner = random() % 2 == 0 ? seat->room().player : no_player;
            match.room().apply(command::SetOwner{alive[pick], owner}).value();
        }
        for (Seat& each : match.seats) {
            for (const ClientBody& body : each->bodies()) {
                const DVec3 at = body.pose.position;
                const auto lane = lanes.find(body.id);
                misdrawn +=
                    lane != lanes.end() && (at.x != lane->second || (at.y != 0 && at.y != 100));
            }
        }
    });
    match.run(5s);
    CHECK(misdrawn == 0);
    for (Seat& each : match.seats) {
        CHECK(match.mismatch(each) == "");
        for (const BodyId id : alive) CHECK(each->body(id)->owner == match.room().body(id)->owner);
        if (scene.snapshots.rate == 0) CHECK(each.all<Teleported>().size() == teleports);
    }
}

TEST_CASE("events arrive once, in order, with their tick") {
    Scene scene = open_space();
    scene.snapshots.rate = 20;
    Match match(scene);
    NetworkConditions path = path_with(200ms, 40ms, 0.2);
    path.reordering = path.duplicates = 0.2;
    Seat& seat = match.join({.conditions = path});
    seat.events.clear();
    const std::uint64_t first = match.room().tick() + 1;
    match.run(5s, [&] { match.room().send({"at", std::to_string(match.room().tick())}).value(); });
    match.run(3s);

    const std::vector<RoomEvent> events = seat.all<RoomEvent>();
    REQUIRE(events.size() == 300);
    for (std::size_t n = 0; n < events.size(); ++n) {
        REQUIRE(events[n].tick == first + n);
        REQUIRE(std::get<CustomMessage>(events[n].what).data == std::to_string(first + n));
    }
}

TEST_CASE("contacts and sensors are told only to those who know the bodies") {
    Scene scene = open_space();
    scene.interest.radius = 10;
    scene.world.contact_events = true;
    scene.player->spawn_points = {{0, 0, 0}, {0, 0, 100}};
    scene.contents.bodies = {{.def = {.shape = Box{}, .position = {3, 0, 0}}},
                             {.def = {.type = BodyType::static_,
                                      .shape = Sphere{0.1f},
                                      .position = {1, 0, 0},
                                      .sensor = true}}};
    Match match(scene);
    Seat& near = match.join();
    Seat& far = match.join();
    near->push({{3, 0, 0}, ForceMode::impulse}).value();
    match.run(2s);

    const ContactEvent hit = near.all<ContactEvent>().at(0);
    CHECK(hit.began);
    check_near(hit.point, {2.5, 0, 0}, 0.1);
    CHECK(near.all<SensorEvent>().size() == 2);
    CHECK(far.all<ContactEvent>().empty());
    CHECK(far.all<SensorEvent>().empty());
}

TEST_CASE("a redefined body and a moved static one are described afresh, at full precision") {
    Scene scene = open_space();
    scene.contents.bodies = {{.def = {BodyType::static_, Box{}, {0, -9, 0}}}, ball_at({5, 0, 0})};
    Match match(scene);
    Seat& seat = match.join({.conditions = path_with(100ms, 20ms, 0.1)});
    const std::vector<BodyId> ids = match.room().world().bodies();
    const Pose pose{{0.123456, -9, 0}, from_axis_angle({0, 1, 0}, 0.001f)};
    BodyDef def = match.room().world().body_def(ids[1]).value();
    def.shape = Capsule{};
    match.room().apply(command::Teleport{ids[0], pose}).value();
    match.room().apply(command::Redefine{ids[1], def}).value();
    match.run(2s);
    check_near(seat->body(ids[0])->pose.position, pose.position, 1e-6);
    CHECK(std::holds_alternative<Capsule>(*seat->body(ids[1])->shape));
    CHECK(seat.all<BodyRemoved>().empty());
}

}  // namespace
}  // namespace fulcrum::test
