// A match comes back, whatever its script's top level does.
#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

const std::string field = R"(
    "gravity": [0, 0, 0], "extras": {"rounds": 3},
    "bodies": [{"name": "flag", "shape": {"type": "sphere", "radius": 1}, "position": [1, 2, 3],
                "extras": {"hp": 9, "tags": ["a"]}}],
    "joints": [{"name": "pin", "type": "slider", "b": "flag", "anchor": [0, 0, 0], "axis": [1, 0, 0]}],
    "player": {"body": {"shape": {"type": "sphere", "radius": 1}}, "spawn_points": [[0, 9, 0]]})";

TEST_CASE("a top level runs again though what it looked at is gone", "[restart]") {
    const std::string look =
        GENERATE("room.body('flag').position.y", "room.bodies('fl')[1].extras.hp",
                 "room.joint('pin').b.name", "room.cast_ray({1, 2, 9}, {0, 0, -9}).distance",
                 "assert(#room.players() == 0)", "room.overlap(1, {1, 2, 3})[1].mass");
    CAPTURE(look);
    const std::string script = "local seen = " + look + " function on_message() print(seen) end";
    Game game(script, field);
    game.tell("first");
    game.join("ann");
    game.room.apply(command::Remove{game.room.find_body("flag")}).value();
    for (int round = 0; round < 2; ++round) {
        game.restart();
        game.tell("restarted");
        REQUIRE(game.reload(script + " -- edited"));
        game.tell("reloaded");
    }
    CHECK(game.lines == Lines(5, game.lines.at(0)));
}

TEST_CASE("a top level finds a body where it first did, and the players who are here",
          "[restart]") {
    Game game(R"(
        local home, count = room.body("flag").position, #room.players()
        function on_message() print(home, count) end)",
              field);
    game.join("ann");
    game.room.apply(command::Teleport{game.room.find_body("flag"), {{5, 2, 3}}}).value();
    game.restart();
    game.tell("look");
    CHECK(game.lines == Lines{"vec(1.0, 2.0, 3.0) 1"});
}

TEST_CASE("a match whose script cannot run waits for a mended one", "[restart]") {
    Game game("function on_start() state.score = 7 room.after(1, 'ring') end function ring() end",
              field);
    game.restart([](storage::Checkpoint& saved) { saved.rules->script->source = "error('no')"; });
    CHECK(game.status() == RulesHealth::Status::stopped);
    CHECK(game.lines == Lines{"rules.lua:1: no; the rules are stopped until they are reloaded"});
    game.run(90);
    game.restart();
    REQUIRE(game.reload("function ring() print(state.score) end"));
    game.run(1);
    CHECK(game.lines.back() == "7");
    CHECK(game.status() == RulesHealth::Status::ok);
}

TEST_CASE("a script that has spoilt its state is failing, and can be mended", "[restart]") {
    Game game("state = {f = print, [print] = 1, team = setmetatable({score = 7}, {})}");
    for (int i = 0; i < 3; ++i) CHECK_FALSE(game.room.save_rules());
    CHECK(game.status() == RulesHealth::Status::failing);
    REQUIRE(game.reload("function on_message() print(state.f, state.team.score) end"));
    game.tell("look");
    CHECK(game.lines ==
          Lines{"rules.lua: state.f is a function, not plain data; the reload left all such out",
                "nil 7"});
    CHECK(game.room.save_rules());
}

TEST_CASE("a local that names a part of state goes on doing so", "[restart]") {
    const std::string script = R"(
        local TEAMS = {{name = "red"}, {name = "blue"}}
        state = {seats = {gone = true}, teams = {red = {}}, first = TEAMS[1]}
        local seats, red = state.seats, state.teams.red
        function on_message()
            print(#seats, #red, seats.gone, seats == state.seats, TEAMS[1].name, state.first.name)
            seats[#seats + 1], red[#red + 1], seats.gone, state.first = 1, 1, nil, TEAMS[2]
        end)";
    Game game(script);
    game.tell("add");
    game.restart();
    game.tell("add");
    REQUIRE(game.reload(script));
    game.tell("add");
    CHECK(game.lines ==
          Lines{"0 0 true true red red", "1 1 nil true red blue", "2 2 nil true red blue"});
}

TEST_CASE("a write to extras holds, through a restart too", "[restart]") {
    Game game(R"(
        local settings = room.extras
        function on_message()
            local flag = room.body("flag")
            flag.extras.hp, settings.rounds = flag.extras.hp - 1, settings.rounds + 1
            table.insert(flag.extras.tags, "b")
            print(flag.extras.hp, #flag.extras.tags, room.extras.rounds)
        end)",
              field);
    game.tell("hit");
    game.restart();
    game.tell("hit");
    CHECK(game.lines == Lines{"8 2 4", "7 3 5"});
}

TEST_CASE("extras that are only read take no lasting memory", "[restart]") {
    Game game(R"(
        local first = room.body("first").extras
        function on_start() room.body("second").extras.hp = 1 end
        function on_tick()
            for i = 1, 100 do
                local body = room.spawn{shape = {type = "sphere", radius = 1}, extras = {n = i}}
                if i % 2 == 0 then body.extras.n = 0 body:remove() else assert(body.extras.n == i) end
            end
        end
        function on_message()
            first.hp = 2
            print(room.body("first").extras.hp, room.body("second").extras.hp)
        end)",
              R"("quotas": {"memory": 262144}, "bodies": [
                  {"name": "first", "shape": {"type": "sphere", "radius": 1}},
                  {"name": "second", "shape": {"type": "sphere", "radius": 1}}])");
    for (int i = 0; i < 100; ++i) game.room.def().rules->on_tick(game.room);
    game.tell("look");
    CHECK(game.lines == Lines{"2 1"});
}

TEST_CASE("a prefab's markers are where it was spawned, while it lasts", "[restart]") {
    Scene scene = scripted(R"(
        function on_message(_, order)
            if order == "spawn" then
                state.round = room.spawn("round", {position = {100, 0, 0}, rotation = {0, 1, 0, 0}})
            elseif order == "remove" then
                state.round:remove()
            end
            local start = room.markers("St")[1]
            room.set("start", start and {start.position, start.rotation, start.extras.n})
        end)",
                           R"("prefabs": {"round": {"shape": {"type": "sphere", "radius": 1}}})");
    scene.prefabs.at("round").markers = {{"Start", {{1, 2, 3}}, R"({"n": 4})"}};
    Game game(std::move(scene));
    game.tell("spawn");
    game.restart();
    game.tell("look");
    CHECK(game.room.properties().at("start") == "[[99,2,-3],[0,1,0,0],4]");
    game.tell("remove");
    CHECK(game.room.properties().empty());
}

TEST_CASE("what a script reports as it starts is never lost", "[restart]") {
    Lines printed;
    const Result<Room> room = Room::create(
        {.scene =
             std::make_shared<Scene>(scripted("function on_start() print('a') error('b') end")),
         .on_failed_start = [&](const Report& report) { printed.push_back(report.text); }});
    CHECK(room.error().message() == "rules.lua:1: b");
    CHECK(printed == Lines{"a"});
    CHECK(Game("function on_start() for i = 1, 5000 do room.emit('x') end end").lines.size() ==
          5000);
}

}  // namespace
}  // namespace fulcrum::test
