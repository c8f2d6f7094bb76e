// What a controller's script may and may not do.
#include <cmath>
#include <set>

#include "script/portable_math.hpp"
#include "tests/scripted/solo.hpp"

namespace fulcrum::test {
namespace {

/// All that one call reports, or why the room does not open.
std::string report_of(const BallGame& game) {
    const Result<Scene> scene = game.load();
    if (!scene) return scene.error().message();
    if (const Result<Room> room = open(scene.value()); !room) return room.error().message();
    Solo solo(game);
    solo.run(1);
    std::string all;
    for (const std::string& line : solo.lines) all += line;
    return all;
}

void check_error(const BallGame& game, const std::string& start, const std::string& words) {
    const std::string report = report_of(game);
    CAPTURE(game.top, game.code, report, words);
    CHECK(report.starts_with(start));
    CHECK(report.find(words) != std::string::npos);
}

TEST_CASE("nothing but state lasts between calls, and the error says why") {
    const std::pair<const char*, const char*> attempts[] = {
        {"", "speed = 1"},
        {"speed = 1", "speed = 2"},
        {"local n = 0", "n = n + 1"},
        {"local n = 0", "local function f() n = 1 end f()"},
        {"local t = {}", "t.x = 1"},
        {"local t = {x = 1}", "t.x = 2"},
        {"local t = {1}", "t[1] = nil"},
        {"local t = {{}}", "table.insert(t[1], 1)"},
        {"local t = {2, 1}", "table.sort(t)"},
        {"local t = {2, 1}", "table.remove(t)"},
        {"local t = {}", "table.move({1}, 1, 1, 1, t)"},
        {"local t = {[{}] = {}}", "t[1] = 1"},
        {"local v = vec(1, 2, 3)", "v.x = 0"},
        {"local v = vec(1, 2, 3)", "v.more = 0"},
        {"function f() return 1 end", "f = nil"},
        {"", "math.pi = 3"},
        {"", "string.more = 3"},
        {"", "_G.x = 1"},
        {"", "_ENV = {}"}};
    for (const auto& [top, code] : attempts)
        check_error({.code = code, .top = top}, "move.lua:2:", "only `state` may last");
    check_error({.code = "it()", .top = "local it = pairs({1})"}, "move.lua",
                "only `state` may last");
    check_error({"body.params.x = 1"}, "move.lua:2:", "params");
    CHECK(report_of({.code = "local t = {} t.x = UP.y + f() print(t.x)",
                     .top = "local UP = vec(0, 1, 0) function f() return 2 end"}) == "3.0");
}

TEST_CASE("a mistake is named, with its file and line") {
    const std::pair<const char*, const char*> mistakes[] = {
        {"local x = = 1", "unexpected symbol"},
        {"while true do end", "ran out of instructions"},
        {"local function f() return 1 + f() end f()", "ran out of"},
        {"local s = 'x' while true do s = s .. s end", "at most 4096 bytes"},
        {"local s = ('x'):rep(4097)", "at most 4096 bytes"},
        {"print(os.time())", "no global \"os\""},
        {"pcall(print)", "no global \"pcall\""},
        {"require 'bots'", "one file"},
        {"print(body.postion)", "position"},
        {"body.position.y = 1", "is a copy"},
        {"body.velocity = vec(0, 0, 0)", "call a method"},
        {"body:add_force(vec(0 / 0, 0, 0))", "must be finite"},
        {"body.add_force(vec(1, 0, 0))", "with a colon"},
        {"input:held('fire')", "jump"},
        {"body:drive()", "needs a \"base\""},
        {"body:spawn('pelet', {position = vec(0, 5, 0)})", "pellet"},
        {"body:spawn('pellet', {})", "position must be a vector"},
        {"for i = 1, 9 do body:effect('x') end", "at most 8 effects"},
        {"room.cast_ray(vec(0, 0, 0), vec(0, 0, -30)).body:set_velocity(vec())",
         "only for the body"},
        {"for k in pairs({[{}] = 1}) do end", "no order"},
        {"print(string.format('%p', state))", "would differ"}};
    for (const auto& [code, words] : mistakes) check_error({code}, "move.lua:2:", words);

    check_error({"state.f = print"}, "move.lua", "state.f is a function");
    check_error({"state.a = {b = 0 / 0}"}, "move.lua", "state.a.b is not a number");
    check_error({"state.me = state"}, "move.lua", "holds itself");
    check_error({"state.s = ('x'):rep(400)"}, "move.lua", "at most 384 bytes");
    check_error({.top = "while true do end"}, "move.lua:1:", "ran out of");
    check_error({.top = "print(room.tick)"}, "move.lua:1:", "only within the function");
    check_error({.top = "do return 1 end"}, "move.lua", "must end with `return function");
    const std::string walks = R"(, "base": {"type": "character"})";
    check_error({"body:drive{sped = 1}", "", walks}, "move.lua:2:", "speed");
    check_error({"body:drive{speed = -1}", "", walks}, "move.lua:2:", "speed");
    check_error({"body:drive() body:drive()", "", walks}, "move.lua:2:", "only once");
    check_error({"", "", R"(, "base": {"type": "script"})"}, "scene.json:", "character");
    check_error({"", "", R"(, "base": {"type": "car", "grip": -1})"}, "scene.json:", "base.grip");
    check_error({"", "", R"(, "params": 3)"}, "scene.json:", "params");
    check_error({"", "", R"(, "params": {"a": ")" + std::string(3000, 'x') + "\"}"},
                "player.controller.params", "at most 2048 bytes");
}

TEST_CASE("a new table in place of state is refused") {
    check_error({"state = { n = 1 }"}, "move.lua:2:", "a new value of 'state' would be lost");
    CHECK(
        report_of({"body:effect('a', {\n state = {} }) do local state = 1 state = 2 end"}).empty());
}

TEST_CASE("a call that fails keeps its state, still walks, and is logged once") {
    Solo solo(BallGame{"state.n = (state.n or 0) + 1 assert(state.n < 3, 'enough') body:drive()",
                       "", R"(, "base": {"type": "direct"})"});
    solo.hold({.force = {6, 0, 0}}, 60);
    CHECK(solo.state() == R"({"n":2})");
    CHECK(std::abs(solo.motion().velocity.x - 6) < 1e-3f);
    CHECK(solo.lines == Lines{"move.lua:2: enough"});
    CHECK(solo.status() == RulesHealth::Status::failing);
}

TEST_CASE("any plain data comes back from state as it went in") {
    const std::string helpers = R"(
        local function make(depth, body)
          local kind = math.random(depth > 1 and 7 or 9)
          if kind < 8 then
            return ({ math.random(0), math.random(-9, 9), math.random() * 1e300, kind % 2 == 0,
              string.char(math.random(0, 255), 0), vec(1, math.random(), -0.0), body })[kind]
          end
          local t = {}
          for i = 1, math.random(0, 2) do t[kind == 8 and i or make(2, body) ~= body and "k" .. i or body] = make(depth + 1, body) end
          return t
        end
        local function same(a, b)
          if type(a) ~= "table" then return a == b and tostring(a) == tostring(b) end
          for k, v in pairs(a) do if not same(v, b[k]) then return false end end
          for k in pairs(b) do if a[k] == nil then return false end end
          return true
        end )";
    Solo solo(BallGame{.code = R"(
        math.randomseed(room.tick - 1)
        assert(room.tick == 0 or same(state.value, make(0, body)))
        math.randomseed(room.tick)
        state.value = make(0, body))",
                       .top = helpers});
    std::set<std::string> seen;
    for (int tick = 0; tick < 1000; ++tick) solo.run(1), seen.insert(solo.state());
    CHECK(solo.lines.empty());
    CHECK(seen.size() > 400);
}

TEST_CASE("bytes that are not data give no JSON, and fail the call that reads them") {
    std::mt19937_64 random(1);
    Solo solo(BallGame{""});
    int refused = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        Bytes data(1 + random() % 24);
        for (std::uint8_t& byte : data) byte = static_cast<std::uint8_t>(random() % 11);
        const std::uint64_t errors = solo.room.rules_health().errors;
        room::set_script_state(solo.room, solo.body, data).value();
        solo.run(1);
        if (!fulcrum::scripted::to_json(data).empty()) continue;
        ++refused;
        REQUIRE(solo.room.rules_health().errors == errors + 1);
    }
    CHECK(refused > 500);
}

TEST_CASE("the portable functions are within a few units in the last place of the C library's") {
    namespace portable = lua::portable;
    std::mt19937_64 random(2);
    const auto unit = [&] { return static_cast<double>(random() >> 11) * 0x1p-52 - 1; };
    const auto agrees = [](double ours, double theirs) {
        return ours == theirs || std::abs(ours - theirs) <= 0x1p-50 * std::abs(theirs);
    };
    for (int trial = 0; trial < 20000; ++trial) {
        const double near = unit(), scale = std::pow(10, 6 * unit()), x = unit() * scale;
        CAPTURE(near, scale, x);
        REQUIRE((agrees(portable::sin(x), std::sin(x)) && agrees(portable::cos(x), std::cos(x)) &&
                 agrees(portable::tan(x), std::tan(x))));
        REQUIRE((agrees(portable::asin(near), std::asin(near)) &&
                 agrees(portable::acos(near), std::acos(near)) &&
                 agrees(portable::atan2(x, near), std::atan2(x, near))));
        REQUIRE((agrees(portable::exp(700 * near), std::exp(700 * near)) &&
                 agrees(portable::log(scale), std::log(scale)) &&
                 agrees(portable::pow(scale, 40 * near), std::pow(scale, 40 * near))));
    }
    CHECK(report_of(
              {"print(2 ^ 10, 10 ^ 15, 9 ^ 0.5, (-2) ^ 3, math.log(8, 2), math.log(1e3, 10))"}) ==
          "1024.0 1e+15 3.0 -8.0 3.0 3.0");
}

}  // namespace
}  // namespace fulcrum::test
