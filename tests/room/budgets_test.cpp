// Whatever overspends pays for it alone, and what a tick has no time for waits.
#include <algorithm>
#include <random>

#include "room/limits.hpp"
#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

using Health = RulesHealth::Status;

/// A tenth of a budget.
const std::string work = "local function work() for i = 1, 1e5 do end end\n";

/// That many balls, which have no neighbours, and start at y = 0.
std::string balls(int side, const std::string& keys = {}) {
    const std::string count = std::to_string(side);
    return R"({"shape": {"type": "sphere", "radius": 0.1}, )" + keys + R"("grid": {"count": [)" +
           count + ", 1, " + count + R"(], "spacing": [1, 0, 1]}})";
}

TEST_CASE("a player's waiting messages reach the rules before the player leaves", "[budgets]") {
    Game game(work + R"(
        function on_message(player, name) work() print(name) end
        function on_leave() print("left") end)",
              R"("reconnect_grace": 0)");
    const PlayerId ada = game.join("ada");
    Lines wanted;
    for (std::uint64_t n = 1; n <= 40; ++n) {
        game.room.receive(ada, {wanted.emplace_back(std::to_string(n))}, n);
    }
    REQUIRE(game.lines.size() < 20);
    wanted.emplace_back("left");

    SECTION("of their own will") {
        game.room.leave(ada);
        game.restart();
        game.run(60);
    }
    SECTION("as their grace ends") {
        game.room.disconnect(ada);
        game.run(60);
    }
    SECTION("as the room closes") {
        game.room.leave(ada);
        game.room.finish_waiting_calls();
    }
    CHECK(game.lines == wanted);
    CHECK(game.room.players().empty());
}

TEST_CASE("a message that comes again acts once, after a restart too", "[budgets]") {
    Game game("function on_message(_, name) print(name) end");
    const PlayerId ada = game.join("ada");
    game.room.receive(ada, {"a"}, 1);
    game.restart();
    game.join("ada");
    game.room.receive(ada, {"a"}, 1);
    game.room.receive(ada, {"b"}, 2);
    CHECK(game.lines == Lines{"a", "b"});
}

TEST_CASE("a room that closes hands its rules the events that wait", "[budgets]") {
    Game game(
        work + "function on_sensor() work() room.emit('in') end",
        R"("bodies": [{"type": "static", "sensor": true, "shape": {"type": "sphere", "radius": 99}}, )" +
            balls(10) + "]");
    game.run(1);
    REQUIRE(game.lines.size() < 50);
    game.room.finish_waiting_calls();
    CHECK(game.lines.size() == 100);
}

TEST_CASE("an overrun ends that call only, and lasting trouble shows", "[budgets]") {
    Game game(R"(
        function on_tick() while not state.calm do end state.ticks = (state.ticks or 0) + 1 end
        function on_message() state.calm = true print(state.ticks) end)",
              R"("quotas": {"instructions": 10000})");
    game.run(2);
    CHECK(game.status() == Health::ok);
    game.run(58);
    CHECK(game.status() == Health::failing);
    CHECK(game.room.rules_health().overruns == 60);
    CHECK(game.room.rules_health().last_error.starts_with("rules.lua:2: ran out of"));

    game.tell("calm");
    game.run(600);
    game.tell("count");
    CHECK(Lines(game.lines.begin() + 1, game.lines.end()) == Lines{"nil", "600"});
    CHECK(game.status() == Health::ok);
}

TEST_CASE("a hook that is seldom called is failing until it works", "[budgets]") {
    Game game("function on_join(player) assert(player.name == 'dee') end");
    for (const char* name : {"ann", "bob", "cy"}) game.join(name), game.run(700);
    CHECK(game.status() == Health::failing);
    game.join("dee");
    CHECK(game.status() == Health::ok);
}

TEST_CASE("every event reaches the rules once, however many come in a tick", "[budgets]") {
    const auto [hook, keys] = GENERATE(table<std::string, std::string>({
        {"function on_fall(body) note(body) end",
         R"("kill_plane": -0.1, "bodies": [)" + balls(70) + ']'},
        {"function on_sensor(_, body, entered) if entered then note(body) end end",
         R"("bodies": [{"type": "static", "sensor": true,
             "shape": {"type": "box", "half_extents": [99, 99, 99]}}, )" +
             balls(70) + ']'},
        {"function on_contact(a, b, c) if c.began then note(a.id == 0 and b or a) end end",
         R"("bodies": [{"type": "static", "position": [0, -0.2, 0], "shape": {"type": "plane"}}, )" +
             balls(70, R"("contact_events": true, )") + ']'},
        {"function on_start() for i = 1, 4000 do room.after(0, 'ring', i) end "
         "for i = 4001, 4900 do note(i) end end function ring(i) note(i) end",
         ""},
    }));
    const bool restarts = GENERATE(false, true);
    CAPTURE(hook, restarts);
    Game game(R"(
        state = {seen = {}, count = 0}
        function on_message() print(state.count) end
        local function note(key)
            assert(not state.seen[key])
            state.seen[key], state.count = true, state.count + 1
            for i = 1, 5000 do end
        end )" + hook,
              keys);
    game.run(10);
    game.tell("count");
    CHECK(std::stoi(game.lines.at(0)) < 4900);
    if (restarts) game.restart();
    game.run(30);
    game.tell("count");
    CHECK(Lines(game.lines.begin() + 1, game.lines.end()) == Lines{"4900"});
    CHECK(game.room.rules_health().waiting == 0);
    if (game.room.scene().kill_plane) CHECK(game.room.world().bodies().empty());
}

TEST_CASE("a large world's burst of events is not too much to wait", "[budgets]") {
    Game game(R"(
        state.count = 0
        function on_sensor() state.count = state.count + 1 for i = 1, 100 do end end
        function on_message() print(state.count) end)",
              R"("gravity": [0, 0, 0], "bodies": [{"type": "static", "sensor": true,
                  "shape": {"type": "sphere", "radius": 99},
                  "grid": {"count": [25, 1, 1], "spacing": [0.1, 0, 0]}}, )" +
                  balls(60) + ']');
    game.run(1);
    REQUIRE(game.room.rules_health().waiting > room::max_waiting_events);
    game.run(30);
    game.tell("count");
    CHECK(game.lines == Lines{std::to_string(25 * 60 * 60)});
}

TEST_CASE("rules that cannot keep up are behind, and still get their ticks", "[budgets]") {
    Game game(work + R"(
        function on_start() for i = 1, 50 do room.every(0, "beat") end end
        function beat() work() end
        function on_tick() state.ticks = (state.ticks or 0) + 1 end
        function on_message() print(state.ticks) end)");
    game.run(70);
    game.tell("count");
    CHECK(game.lines == Lines{"70"});
    CHECK(game.status() == Health::behind);
}

TEST_CASE("a player's messages spend that player's allowance", "[budgets]") {
    Game game(R"(
        function on_message(player, name)
            while name == "loop" do end
            print(name, room.tick)
        end)",
              R"("quotas": {"instructions": 10000})");
    const PlayerId ann = game.join("ann"), bob = game.join("bob");
    for (int i = 0; i < 10; ++i) game.room.receive(ann, CustomMessage{"loop"});
    game.room.receive(ann, CustomMessage{"last"});
    game.room.receive(bob, CustomMessage{"bob"});
    CHECK(game.lines.back() == "bob 0");

    game.restart();
    const bool paused = GENERATE(false, true);
    int ticks = 0;
    for (; !game.lines.back().starts_with("last") && ticks < 100; ++ticks) {
        paused ? game.room.skip_step() : game.room.step();
    }
    // Nine budgets wait, of which one was saved up.
    CHECK(std::abs(ticks - 8 / room::message_budgets_per_tick) <= 2);
}

TEST_CASE("a crowd's messages are served by turns, and a flood is refused", "[budgets]") {
    Game game(work + "function on_message(player, name) work() print(name) end");
    for (int n = 0; n < 40; ++n) {
        const PlayerId flooder = game.join(std::to_string(n));
        for (int i = 0; i < 5000; ++i) game.room.receive(flooder, CustomMessage{"flood"});
    }
    game.room.receive(game.join("ann"), CustomMessage{"ann"});
    game.run(3);
    CHECK(std::ranges::count(game.lines, "ann") == 1);
    CHECK(game.lines.size() <= 4 * 10 * room::budgets_per_tick);
    CHECK(game.room.counters().refused(Refusal::overflow) > 40 * 1000);
}

TEST_CASE("trimming takes time in proportion to the text", "[budgets]") {
    CHECK(outcome_of("print(#(' a' .. (' '):rep(14000) .. 'b '):match('^%s*(.-)%s*$'))") ==
          "14002");
    CHECK(outcome_of("print(#('a' .. (' '):rep(14000) .. 'b '):gsub('%s+$', ''))") == "14002");
}

TEST_CASE("a script that has filled its memory is saved, and can be mended", "[budgets]") {
    Game game(
        "state.log = {} function on_tick() for i = 1, 999 do table.insert(state.log, i) end end",
        R"("quotas": {"memory": 262144})");
    game.run(100);
    REQUIRE(game.status() == Health::failing);
    game.restart();
    REQUIRE(game.reload("function on_message() print(#state.log > 8000) state.log = nil end"));
    game.tell("trim");
    CHECK(game.lines.back() == "true");
}

TEST_CASE("every bundled game works with all its players", "[budgets]") {
    const std::string name = GENERATE("cubes", "football", "playground", "space");
    const std::uint32_t held = GENERATE(1U, 2U);
    CAPTURE(name, held);
    Room room =
        open(load_scene(FULCRUM_SOURCE "/server/games/" + name + "/scene.json").value()).value();
    for (std::uint32_t n = 0; n < room.scene().max_players; ++n) {
        room.join({std::to_string(n)}).value();
    }
    std::mt19937 random(held);
    for (std::uint16_t tick = 1; tick <= 420; ++tick, room.step()) {
        for (const auto& [id, player] : room.players()) {
            Input input{.buttons = name == "playground" && random() % 8 == 0 ? 3 - held : held,
                        .force = {0, 0, -100}};
            input.set_axis(Axis::z, -1);
            room.receive(id, {tick, tick, {{tick, {}, input}}});
        }
        REQUIRE(room.rules_health().last_error == "");
        REQUIRE(room.rules_health().waiting == 0);
    }
}

}  // namespace
}  // namespace fulcrum::test
