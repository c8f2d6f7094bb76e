// What a script cannot do, and what it keeps.
#include <algorithm>
#include <regex>

#include <fulcrum/script/interpreter.hpp>

#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

TEST_CASE("a script reaches no file, system call or bytecode", "[sandbox]") {
    CHECK(outcome_of("print(io, os, debug, package, load, loadfile, dofile, coroutine, "
                     "collectgarbage, string.dump)") == "nil nil nil nil nil nil nil nil nil nil");
    CHECK(outcome_of("print(pcall(require, 'os'))").starts_with("false"));
    CHECK(open(scripted("\x1bLuaT")).error().message().find("is compiled") != std::string::npos);
}

TEST_CASE("nothing escapes the budgets", "[sandbox]") {
    const std::string statement = GENERATE(
        as<std::string>(), "while true do end",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end) print('went on')",
        "xpcall(function() while true do end end, function() while true do end end)",
        "xpcall(error, function() while true do end end)",
        "local function f() local x <close> = setmetatable({}, {__close = f}) "
        "local y <close> = setmetatable({}, {__close = f}) while true do end end f()",
        "local function f() pcall(f) pcall(f) end f()",
        "string.find(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40))",
        "string.gsub(('a'):rep(60000), '(.-).-.-%1b', '')",
        "for _ in string.gmatch(('('):rep(60000), '%b()') do end",
        "string.find(('a'):rep(60000), ('a'):rep(30000) .. 'b', 1, true)",
        "string.rep('', math.maxinteger)", "table.move({}, 1, math.maxinteger - 1, 2)",
        "local t = {} for i = 1, 1e5 do table.insert(t, 1, i) end",
        "local t = {} for i = 1, 1e5 do t[i] = -i end table.sort(t)",
        "table.concat(setmetatable({}, {__index = table.concat}), '', 1, math.maxinteger)",
        "local a, b = ('\\0'):rep(60000), ('\\0'):rep(60000) while a <= b do end",
        "while true do table.unpack({}, 1, 200000) end",
        "local t = {} for i = 1, 40 do t = {t, t} end room.send('x', t)",
        "while true do room.send('x') end",
        "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(60000) end",
        "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(60000) end) end");
    CAPTURE(statement);
    const std::string outcome = outcome_of(statement);
    CAPTURE(outcome);
    CHECK(std::regex_match(outcome, std::regex("rules.lua:2: ran out of [^\n]*quotas[^\n]*")));
}

TEST_CASE("memory is bounded, and garbage does not count", "[sandbox]") {
    const std::string quota = R"("quotas": {"memory": 1000000})";
    CHECK(outcome_of("for i = 1, 200 do local s = ('x'):rep(10000) end print('ok')", quota) ==
          "ok");
    CHECK(outcome_of("local t = {} for i = 1, 1e6 do t[i] = {} end", quota) ==
          "rules.lua:2: ran out of memory: quotas.memory is 1000000 bytes");
    CHECK(outcome_of("local s = 'x' while true do s = s .. s end") ==
          "rules.lua:2: a string may hold at most 65536 bytes");
}

TEST_CASE("the collector runs no code of a script's", "[sandbox]") {
    CHECK(outcome_of("setmetatable({}, {__gc = print})") == "rules.lua:2: __gc is not available");
    CHECK(outcome_of(
              "local m = {} local t = setmetatable({}, m) m.__mode = 'v' t[1] = {} "
              "for i = 1, 20000 do local _ = {} end print(t[1] ~= nil, getmetatable(t) == m)") ==
          "true true");
    CHECK(outcome_of("local C = {} C.__index = C local o = setmetatable({}, C) "
                     "function C:f() return 7 end print(o:f())") == "7");
}

TEST_CASE("a metatable may gain its __index after it is set", "[sandbox]") {
    const std::string made = "local C = {n = 7} local o = setmetatable({}, C) ";
    CHECK(outcome_of(made + "local before = o.n C.__index = C print(before, o.n)") == "nil 7");
    CHECK(outcome_of(made + "function C.__index(t, k) return t == o and k end print(o.m)") == "m");
    CHECK(outcome_of(made + "C.__index = o print(o.m)").ends_with("stack overflow"));
}

TEST_CASE("a script may start as one for stock Lua does", "[sandbox]") {
    CHECK(open(scripted("#!/usr/bin/lua\nmath.randomseed()\nerror('here')")).error().message() ==
          "rules.lua:3: here");
}

TEST_CASE("an error names its file and line, once, and the rules go on", "[sandbox]") {
    Game game("function on_tick()\n if room.tick == 99 then print('alive') end\n error({}) end");
    game.run(100);
    CHECK(game.lines == Lines{"rules.lua:3: raised a table as an error", "alive"});
    CHECK(open(scripted("\n\nx = = 1")).error().message().starts_with("rules.lua:3:"));
    CHECK(open(scripted("function on_start()\n error('no', 0) end")).error().message() ==
          "rules.lua:2: no");
    Game strict("setmetatable(_G, {__index = function(_, name) error(name) end})");
    strict.run(1);
    CHECK(strict.lines.empty());
    CHECK(Game("function on_jion() end").lines ==
          Lines{R"(rules.lua: "on_jion" is not a hook; did you mean "on_join"?)"});
    CHECK(outcome_of("print(xpcall(error, function(e) return e .. '!' end, 'a', 0))") ==
          "false a!");
}

TEST_CASE("patterns match as Lua's own do", "[sandbox]") {
    const std::string trial = R"lua(
        local pieces = {'a', 'b', '.', '%a', '%D', '%s', '%w', '%p', '[ab]', '[^a-c1]', '[]%-]', '[a-]',
            '%.', 'a*', '.-', '%w+', 'b?', '[^ ]*', '(a*)', '(.)', '((%a)%2)', '()', '%b()', '%baa',
            '%f[%w]', '%f[^\0]', '$', '^', ']', '%u', '%x+', '%c', '%G'}
        local letters = {'a', 'a', 'b', 'c', '1', ' ', '(', ')', '.', '-', ']', 'Q', '\0', '\200', '$', '^'}
        local seed = 1
        local function pick(n) seed = (seed * 1103515245 + 12345) % 2147483648 return seed // 65536 % n + 1 end
        local function some(list, most)
            local out = '' for i = 2, pick(most) do out = out .. list[pick(#list)] end return out
        end
        local function show(...)
            local t = table.pack(...)
            for i = 1, t.n do t[i] = tostring(t[i]) end
            return table.concat(t, '|')
        end
        function trial()
            local s, p, start = some(letters, 12), some(pieces, 5), pick(9) - 4
            if pcall(string.find, '', p) and not p:find('%2', 1, true) or p:sub(1, 2) == '((' then
                local all = {}
                for a, b in s:gmatch(p, start) do all[#all + 1] = show(a, b) end
                return (string.format('%q', show(s, p, show(s:find(p, start)), show(s:match(p)),
                    show(s:gsub(p, '<%0%1%%>')), show(s:gsub(p, {a = 'A', b = false}, 2)),
                    show(s:gsub(p, show)), table.concat(all, ','))):gsub('[^ -~]', '?'))
            end
            return 'skipped'
        end)lua";
    Game game(trial + " function on_tick() print(trial()) end");
    game.run(4000);

    const std::unique_ptr<lua_State, void (*)(lua_State*)> lua(luaL_newstate(), lua_close);
    for (const luaL_Reg library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                   {LUA_STRLIBNAME, luaopen_string},
                                   {LUA_TABLIBNAME, luaopen_table},
                                   {LUA_MATHLIBNAME, luaopen_math}}) {
        luaL_requiref(lua.get(), library.name, library.func, 1);
    }
    REQUIRE(luaL_dostring(lua.get(), trial.c_str()) == LUA_OK);
    REQUIRE(game.lines.size() == 4000);
    CHECK(std::ranges::count(game.lines, "skipped") < 400);
    for (const std::string& ours : game.lines) {
        luaL_dostring(lua.get(), "return trial()");
        REQUIRE(ours == lua_tostring(lua.get(), -1));
        lua_pop(lua.get(), 1);
    }
    CHECK(outcome_of("string.find('a', '[a')") == "rules.lua:2: malformed pattern (missing ']')");
}

TEST_CASE("a script does the same on every run", "[sandbox]") {
    CHECK(outcome_of("local s = '' for k in pairs({b = 1, a = 1, [2] = 1, [-1] = 1, c = 1}) do "
                     "s = s .. k end print(s)") == "-12abc");
    CHECK(outcome_of("local t = {'bb', 'c', 'aa', 'a', 'ddd'} "
                     "table.sort(t, function(a, b) return #a < #b end) print(table.unpack(t))") ==
          "c a bb aa ddd");
    const std::string dice = "for i = 1, 20 do print(math.random(6), math.random()) end";
    CHECK(Game(dice, {}, 1).lines == Game(dice, {}, 1).lines);
    CHECK(Game(dice, {}, 1).lines != Game(dice, {}, 2).lines);
    CHECK(Game(dice, R"("seed": 5)", 1).lines == Game(dice, R"("seed": 5)", 2).lines);
    CHECK(outcome_of("local n = {0, 0, 0} for i = 1, 3000 do local k = math.random(3) "
                     "n[k] = n[k] + 1 end print(#n, math.min(table.unpack(n)) > 900)") == "3 true");
}

TEST_CASE("state, timers and random numbers outlive a reload", "[state]") {
    const std::string before = R"(
        function on_start()
            local shared = {1.0, 2, math.huge, "\255\0", 'é "quoted"\n'}
            state = {count = 5, a = shared, b = shared, at = vec(1, 2, 3), [room.body("rock")] = true}
            state.a.back = state.a
            room.after(0.5, "ring", {body = room.body("rock"), turn = quat()})
            math.random()
        end
        function ring() end)";
    const std::string rock =
        R"("bodies": [{"name": "rock", "shape": {"type": "sphere", "radius": 1}}])";
    Game game(before, rock);
    game.run(10);
    CHECK(game.reload("error('typo')").error().message() == "rules.lua:1: typo");
    CHECK_FALSE(game.reload("room.body('rock'):remove()"));
    REQUIRE(game.reload(R"(
        state = {count = 0, added = 1}
        function ring(data)
            local a = state.a
            print(room.tick, state.count, state.added, a[1], a[2], a[3], a[4] == "\255\0",
                  a[5] == 'é "quoted"\n', a == state.b, a.back == a, state.at + data.turn * vec(1, 0, 0),
                  state[data.body])
            print(math.random())
        end)"));
    game.run(30);
    REQUIRE(game.lines.size() == 2);
    CHECK(game.lines[0] == "30 5 1 1.0 2 inf true true true true vec(2.0, 2.0, 3.0) true");
    CHECK(game.lines[1] == Game("math.random() print(math.random())").lines[0]);
}

TEST_CASE("state that is not plain data is named, and a damaged one is refused", "[state]") {
    CHECK(Game("state.teams = {{cheer = print}}").room.save_rules().error().message() ==
          "rules.lua: state.teams[1].cheer is a function, not plain data");
    Game game("state = {x = 1.5, t = {vec(1, 2, 3), '\\255'}}");
    const std::string saved = game.room.save_rules().value();
    for (std::size_t size = 1; size < std::min(saved.find('\n'), saved.size()); ++size) {
        CHECK_FALSE(lua_rules({"rules.lua", ""})->on_resume(game.room, saved.substr(0, size)));
    }
}

}  // namespace
}  // namespace fulcrum::test
