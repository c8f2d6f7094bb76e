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

TEST_CASE("a top level finds a body where it first did, and on a reload the players who are here",
          "[restart]") {
    const std::string script = R"(
        local home, count = room.body("flag").position, #room.players()
        function on_message() print(home, count) end)";
    Game game(script, field);
    game.join("ann");
    game.room.apply(command::Teleport{game.room.find_body("flag"), {{5, 2, 3}}}).value();
    game.restart();
    game.tell("look");
    REQUIRE(game.reload(script));
    game.tell("look");
    CHECK(game.lines == Lines{"vec(1.0, 2.0, 3.0) 0", "vec(1.0, 2.0, 3.0) 1"});
}

TEST_CASE("a restart changes nothing that a script can see", "[restart]") {
    const std::string script = GENERATE(
        R"(local flag = room.body("flag")
           function on_message() print(flag.exists) if flag.exists then flag:remove() end end)",
        R"(local flags = room.bodies("fl") local TOTAL, homes = #flags, {}
           for _, flag in ipairs(flags) do homes[flag.name] = flag.position end
           function on_message()
               if #flags > 0 then table.remove(flags):remove() end
               print(TOTAL, #flags, homes.flag)
           end)",
        R"(local flag = room.body("flag")
           function on_message()
               print(flag.position)
               local place = flag.position + vec(1, 0, 0)
               flag:remove()
               flag = room.spawn{name = "flag", shape = {type = "sphere", radius = 1}, position = place}
           end)",
        R"(function on_start() score = 0 end gone = 1
           function on_message() score = score + 1 print(score, gone) gone = nil end)",
        R"(local warm_up, play
           function play() print("play") on_message = warm_up end
           function warm_up() print("warm up") on_message = play end
           on_message = warm_up)",
        R"(local Game = {round = 0, seen = {}}
           local seen, context = Game.seen, {state = state}
           function Game.next() Game.round = Game.round + 1 seen[Game.round] = true end
           function on_message()
               Game.next()
               context.state.round = Game.round
               print(state.round, #Game.seen)
           end)",
        R"(local LEVELS = {{1}, {2}} local level = LEVELS[1]
           function on_message() print(level == LEVELS[2], level[1]) level = LEVELS[3 - level[1]] end)");
    CAPTURE(script);
    Game steady(script, field), restarted(script, field);
    for (int round = 0; round < 4; ++round) {
        steady.tell("go");
        restarted.tell("go");
        restarted.restart();
    }
    CHECK(steady.room.rules_health().errors == 0);
    CHECK(restarted.lines == steady.lines);
}

TEST_CASE("a reload takes an edit's constants, and keeps what play has removed", "[restart]") {
    const auto script = [](const std::string& speed) {
        return "local SPEEDS, flag = {" + speed + R"(}, room.body("flag")
            state.warm_up = true
            state[SPEEDS[1]] = "new"
            function on_message()
              print(SPEEDS[1], flag.exists, state.warm_up, state[SPEEDS[1]])
              state.warm_up = nil
            end)";
    };
    Game game(script("1"), field);
    game.tell("go");
    game.room.apply(command::Remove{game.room.find_body("flag")}).value();
    REQUIRE(game.reload(script("1")));
    game.tell("go");
    REQUIRE(game.reload(script("2")));
    game.restart();
    game.tell("go");
    REQUIRE(game.reload(script("3")));
    game.tell("go");
    CHECK(game.lines ==
          Lines{"1 true true new", "1 false nil new", "2 false nil new", "3 false nil new"});
}

TEST_CASE("variables that a checkpoint cannot keep are named, and cost it nothing else",
          "[restart]") {
    Game closure("function on_start() on_message = function() end end");
    closure.restart();
    CHECK_THAT(closure.lines.at(0), ContainsSubstring("\"on_message\" holds a function"));

    Game large(R"(big = {} for i = 1, 200000 do big[i] = i end
                  function on_message() state.n = (state.n or 0) + 1 print(state.n, #big) end)");
    CHECK_THAT(large.lines.at(0), ContainsSubstring("too much outside `state`"));
    large.tell("go");
    large.restart();
    large.tell("go");
    CHECK(large.lines.back() == "2 200000");
}

TEST_CASE("state that is not plain data is named once, and the rest is kept", "[restart]") {
    const std::string spoil = GENERATE("state.bad = print", "state.bad = setmetatable({}, {})",
                                       "for i = 1, 200 do state.bad = {state.bad} end");
    Game game("function on_message() state.n = (state.n or 0) + 1 print(state.n) " + spoil +
              " end");
    game.tell("go");
    REQUIRE(storage::take_checkpoint(game.room));
    game.restart();
    game.tell("go");
    REQUIRE(game.lines.size() == 3);
    CHECK_THAT(game.lines[1], ContainsSubstring("state.bad") &&
                                  ContainsSubstring("checkpoints leave all such out"));
    CHECK(game.lines[2] == "2");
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
