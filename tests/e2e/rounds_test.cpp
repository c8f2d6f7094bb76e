// What clients make of a change of level, and of watching another's body.
#include <fulcrum/room/match.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

/// A floor of many triangles at that height, with a crate and a spawn point.
Assembly course_at(double height) {
    constexpr std::uint32_t side = 40;
    MeshDef grid;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t row = i / side, column = i % side;
        grid.vertices.push_back({static_cast<float>(column) - 20, 0, static_cast<float>(row) - 20});
        if (row == 0 || column == 0) continue;
        grid.triangles.push_back({i - side - 1, i - 1, i});
        grid.triangles.push_back({i - side - 1, i, i - side});
    }
    Assembly course;
    course.bodies.resize(2);
    BodyDef& floor = course.bodies[0].def;
    floor.type = BodyType::static_;
    floor.shape = Mesh::create(std::move(grid)).value();
    floor.position = {0, height, 0};
    course.bodies[1].def.shape = Box{{0.5f, 0.5f, 0.5f}};
    course.bodies[1].def.position = {-5, height + 0.5, 0};
    course.markers.push_back({"spawn", {{0, height + 0.9, 0}, {}}, ""});
    return course;
}

Scene two_courses() {
    Scene scene;
    PlayerDef& player = scene.player.emplace();
    player.body.def.shape = Capsule{0.35f, 0.55f};
    player.body.def.mass = 80.0f;
    player.spawn_points = {{0, 0.9, 0}};
    player.controller = CharacterDef{};
    scene.prefabs["low"] = course_at(0);
    scene.prefabs["high"] = course_at(3);
    return scene;
}

TEST_CASE("a client plays on through changes of level, and predicts on each") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    Match match(two_courses());
    REQUIRE(load_level(match.room(), "low"));
    Match::Seat& seat = match.join({transport, path_with(100ms, 10ms, 0.02), JoinDef{}});
    for (const double height : {3.0, 0.0, 3.0}) {
        CAPTURE(height);
        REQUIRE(load_level(match.room(), height > 0 ? "high" : "low"));
        // It is never drawn falling through a floor that has yet to arrive.
        match.run(1500ms, [&] {
            const double y = seat->own_body()->pose.position.y;
            CHECK(std::min(std::abs(y - 0.9), std::abs(y - 3.9)) < 0.1);
        });
        CHECK(match.mismatch(seat).empty());
        CHECK(seat->stats().prediction.active);

        Input walking;
        walking.set_axis(Axis::x, 1);
        seat->set_input(walking);
        match.run(1s);
        const DVec3 drawn = seat->own_body()->pose.position;
        CHECK(drawn.x > match.state_of(match.body_of(seat)).position.x);
        CHECK(std::abs(drawn.y - height - 0.9) < 0.05);
        seat->set_input({});
        match.run(1s);
    }
    CHECK(seat.all<Joined>().size() == 1);
}

TEST_CASE("a spectating client is told of what is round the body that it watches") {
    Scene scene = open_space();
    scene.interest.radius = 20;
    add_balls(scene, 1, 1, 500);
    Match match(std::move(scene));
    const BodyId far_ball = match.room().world().bodies().front();
    Match::Seat& runner = match.join();
    Match::Seat& out = match.join({.conditions = path_with(60ms, 5ms, 0.05)});
    const PlayerId watcher = out->room().player;
    const BodyId watched = match.body_of(runner);
    REQUIRE(match.room().apply(command::Teleport{watched, {{0, 495, 0}, {}}}));
    REQUIRE(match.run_until([&] { return !out->body(watched); }, 2s));

    const auto watches = [&] {
        return out->spectated_body() && out->spectated_body()->id == watched && out->body(far_ball);
    };
    REQUIRE(spectate(match.room(), watcher, watched));
    REQUIRE(match.run_until(watches, 2s));
    CHECK(runner->spectated_body() == nullptr);

    SECTION("whatever its radius becomes") {
        REQUIRE(match.room().set_interest(watcher, {.radius = 30.0f}));
        match.run(1s);
        CHECK(watches());
    }
    SECTION("through a reconnect") {
        match.accepted.back()->close(CloseCode::timed_out, "");
        REQUIRE(match.run_until([&] { return out.all<Joined>().size() == 2; }, 10s));
        CHECK(match.run_until(watches, 2s));
    }
    SECTION("until it respawns") {
        REQUIRE(match.room().respawn(watcher));
        CHECK(match.run_until([&] { return !out->spectated_body() && !out->body(far_ball); }, 2s));
    }
    SECTION("and does not follow the next body that has its id") {
        REQUIRE(match.room().apply(command::Remove{match.body_of(out)}));
        REQUIRE(match.room().apply(command::Remove{watched}));
        match.run(1s);
        command::Spawn next{match.room().scene().contents.bodies.front()};
        for (int i = 0; i < 2; ++i) REQUIRE(match.room().apply(next));
        match.run(1s);
        CHECK(out->bodies().size() == 3);
        CHECK(out->spectated_body() == nullptr);
    }
}

}  // namespace
}  // namespace fulcrum::test
