// Scripts in a room: the rules' side, reloading, checkpoints and recordings.
#include <fulcrum/room/storage/recorder.hpp>
#include <fulcrum/room/storage/replay.hpp>

#include "tests/scripted/solo.hpp"

namespace fulcrum::test {
namespace {

TEST_CASE("the rules read and set state and params, and get effects and spawns in their tick") {
    Solo solo(BallGame{R"(
        state.speed, state.n = body.params.speed, (state.n or 0) + 1
        if input:pressed(0) then
          body:effect("shot", { at = vec(1, 2, 3), by = body, tick = room.tick })
          body:spawn("pellet", { position = vec(0, 2, 0) })
        end)",
                       R"(
        function on_effect(body, name, data) print(name, data.at:length() > 3, data.by == body, data.tick == room.tick) end
        function on_spawn(pellet, by) print(pellet.name, pellet.spawned_by == by, pellet.position.y) end
        function on_message(_, name)
          local body = room.players()[1].body
          print(body.state.n, body.params.speed, body.params.kept, room.body("wall").state)
          if name == "change" then body:set_params{ speed = 5 } body:set_state{ n = 100 } end
          if name == "reset" then body:set_params() body:set_state() end
          if name == "swap" then body:set_controller{ type = "script", file = "other.lua", params = { n = 7 } } end
          if name == "wrong" then body:set_controller{ type = "script", file = "othr.lua" } end
        end)",
                       R"(, "params": {"speed": 2, "kept": true})"});
    solo.hold({.buttons = 1}, 3);
    solo.tell("change");
    solo.run(1);
    CHECK(solo.state() == R"({"n":101,"speed":5})");
    solo.tell("reset");
    solo.hold({}, 1);
    CHECK(solo.state() == R"({"n":1,"speed":2})");
    CHECK(solo.lines ==
          Lines{"pellet true 2.0", "shot true true true", "3 2 true nil", "101 5 true nil"});
    solo.tell("wrong");
    CHECK(solo.lines.back().find("other.lua") != std::string::npos);
    solo.tell("swap");
    solo.run(1);
    CHECK(solo.state() == R"({"other":7})");
}

TEST_CASE("a spawn lasts for its lifetime, or until it hits, and the rules see the hit") {
    const std::string prefab = GENERATE("pellet", "pair");
    Solo solo(
        BallGame{"if input:pressed(0) then body:spawn('" + prefab + R"(', {
          position = vec(0, 0, -1), velocity = vec(0, 0, input.z * 40), lifetime = 1,
          remove_on_contact = true }) end)",
                 "function on_contact(a, b, c) if c.began then print(a.exists, b.exists) end end"});
    const std::uint32_t before = solo.room.world().stats().bodies;
    const auto ticks_of = [&](float z) {
        Input fire{.buttons = 1};
        fire.set_axis(Axis::z, z);
        solo.hold(fire, 1);
        int ticks = 1;
        for (; solo.room.world().stats().bodies > before && ticks < 100; ++ticks) solo.hold({}, 1);
        return ticks;
    };
    CHECK(ticks_of(0) == 60);
    CHECK(solo.lines.empty());
    CHECK(ticks_of(-1) == 29);  // 18.9 m at 40 m/s
    CHECK(solo.lines == Lines{"true true"});
}

TEST_CASE("a spawn past the quota is left out, and is logged once") {
    Scene scene =
        BallGame{"body:spawn('pellet', { position = vec(0, 2 + room.tick, 0) })"}.load().value();
    scene.quotas.bodies = 4;
    Solo solo(scene);
    solo.run(10);
    CHECK(solo.room.world().stats().bodies == 5);
    REQUIRE(solo.lines.size() == 1);
    CHECK(solo.lines[0].starts_with("move.lua: spawn: "));
    CHECK(solo.room.rules_health().errors == 0);
}

TEST_CASE("a call that fails spawns nothing and raises no effect") {
    Solo solo(
        BallGame{"body:spawn('pellet', { position = vec(0, 2, 0) }) body:effect('shot') oops()",
                 "function on_effect() print('effect') end"});
    const std::uint32_t before = solo.room.world().stats().bodies;
    solo.run(5);
    CHECK(solo.room.world().stats().bodies == before);
    REQUIRE(solo.lines.size() == 1);
    CHECK(solo.lines[0].find("oops") != std::string::npos);
}

TEST_CASE("a silence gives a script no release and no second press") {
    Solo solo(BallGame{R"(
        state.presses = (state.presses or 0) + (input:pressed(0) and 1 or 0)
        state.up = (state.up or 0) + (input:released(0) and 1 or 0)
        state.x = input.x)"});
    Input input{.buttons = 1};
    input.set_axis(Axis::x, 1);
    solo.hold(input, 5);
    solo.run(120);
    CHECK(solo.state() == R"({"x":0,"up":0,"presses":1})");
    solo.hold(input, 5);
    solo.hold({}, 5);
    CHECK(solo.state() == R"({"x":0,"up":1,"presses":1})");
}

TEST_CASE("a ragdoll keeps its script's state and params for when it gets up") {
    const std::string way_back = GENERATE("get_up", "respawn");
    Solo solo(BallGame{"state.n, state.speed = (state.n or 0) + 1, body.params.speed", R"(
        function on_message(_, name)
          local player = room.players()[1]
          local body = player.body
          if name == "fall" then body:set_params{ speed = 9 } body:ragdoll() end
          if name == "heal" then body:set_state{ n = body.state.n + 100 } end
          if name == "get_up" then assert(body:get_up()) end
          if name == "respawn" then player:respawn() end
        end)",
                       R"(, "params": {"speed": 3})"});
    solo.run(10);
    solo.tell("fall");
    solo.run(10);
    solo.restart();
    solo.tell("heal");
    solo.tell(way_back);
    solo.run(1);
    CHECK(solo.lines.empty());
    CHECK(solo.state() == R"({"n":111,"speed":9})");
}

TEST_CASE("a reload keeps state, and one that fails changes nothing") {
    Solo solo(BallGame{"state.n = (state.n or 0) + 1"});
    const auto reload = [&](const std::string& code) {
        const ScriptFile file{"move.lua", {}, BallGame{code}.source()};
        return room::reload_scripts(solo.room, {&file, 1});
    };
    solo.run(2);
    CHECK(reload("state.n = = 1").error().message().starts_with("move.lua:2:"));
    solo.run(1);
    CHECK(reload("state.n = state.n + 10").value() == Lines{"move.lua"});
    solo.run(1);
    solo.restart();
    solo.run(1);
    CHECK(solo.state() == R"({"n":23})");
}

TEST_CASE("a match goes on from a checkpoint to the same bits, and its recording needs no script") {
    const std::string name = GENERATE("dash", "grapple", "hovercraft", "rockets", "arithmetic");
    const std::uint64_t seed = GENERATE(1, 2);
    CAPTURE(name, seed);
    const Scene scene = name == "arithmetic" ? arithmetic_game() : movement_example(name);
    Solo straight(scene, seed), restarted(scene, seed);
    std::mt19937_64 random(seed);
    Bytes file;
    std::optional<storage::Recorder> recorder;
    for (int turn = 0; turn < 40; ++turn) {
        if (turn == 5) {
            file = encode(storage::opening_of(straight.room), storage::FileKind::recording).value();
            recorder.emplace(straight.room, [&](Result<Bytes> part) {
                append(file, storage::pack(part.value()));
            });
        }
        const Input input = any_movement(random);
        straight.hold(input, 12);
        restarted.hold(input, 12);
        restarted.restart();
        (void)restarted.join("solo");
        REQUIRE(restarted.room.world().hash() == straight.room.world().hash());
        REQUIRE(restarted.state() == straight.state());
    }
    CHECK(straight.lines.empty());
    recorder->finish("over");

    storage::Recording recording = storage::Recording::open(file).value();
    const Room opening = storage::restore_room(recording.opening()).value();
    CHECK(room::script_source_of(opening, straight.body) == nullptr);
    const std::optional<storage::Difference> difference = storage::verify(recording).value();
    CHECK((difference ? difference->cause : "").empty());
    CHECK(recording.tick() == straight.room.tick());
}

TEST_CASE("each body and each room has random numbers of its own") {
    const Scene scene = BallGame{"state.n = math.random(0)"}.load().value();
    Solo first(scene, 1), again(scene, 1), other(scene, 2);
    const BodyId second = first.room.player(first.join("second"))->bodies.at(0);
    for (Solo* solo : {&first, &again, &other}) solo->run(1);
    CHECK(first.state() == again.state());
    CHECK(first.state() != other.state());
    CHECK(room::script_of(first.room, second)->memory !=
          room::script_of(first.room, first.body)->memory);
}

}  // namespace
}  // namespace fulcrum::test
