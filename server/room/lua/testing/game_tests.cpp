// A file's top level runs once to find its tests, and once more for each, so that none sees what
// another has done.
#include <fulcrum/room/game_tests.hpp>

#include <algorithm>

#include <fulcrum/base/text.hpp>
#include <fulcrum/room/paths.hpp>

#include "room/lua/bindings/bindings.hpp"
#include "room/lua/modules.hpp"
#include "room/lua/testing/test_library.hpp"

namespace fulcrum {
namespace lua {
namespace {

constexpr std::size_t test_memory = std::size_t{256} << 20;
/// A million steps, or some seconds of an endless loop. There is no clock, so no limit on time.
constexpr Usage test_budget{1'000'000'000, CpuTime(1)};
constexpr const char* test_functions_key = "tests";

int define_test(lua_State* lua) {
    static constexpr auto keys = model::spelt("params", "seed");
    std::vector<TestCase>& cases = TestSandbox::of(lua).cases;
    TestCase added{utf8_text({lua, 1, "the test's name"})};
    if (added.name.empty()) fail(lua, "a test needs a name");
    if (std::ranges::count(cases, added.name, &TestCase::name) > 0)
        fail(lua, "there is already a test " + in_quotes(added.name));
    const int function = lua_istable(lua, 2) ? 3 : 2;
    if (!lua_isfunction(lua, function)) StackValue{lua, function, "the test"}.refuse("a function");
    if (function == 3) {
        const Options options({lua, 2, "the options"}, keys);
        added.params = to_json(options["params"], EmptyTable::object);
        if (!added.params.empty() && !added.params.starts_with('{'))
            fail(lua, "the params must be a table with names for keys");
        if (const StackValue seed = options["seed"]; seed.given()) {
            if (lua_isinteger(lua, seed.index) == 0) seed.refuse("a whole number");
            added.seed = static_cast<std::uint64_t>(lua_tointeger(lua, seed.index));
        }
    }
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, test_functions_key);
    lua_pushvalue(lua, function);
    lua_setfield(lua, -2, added.name.c_str());
    cases.push_back(std::move(added));
    return 0;
}

constexpr std::array<Function, 1> test_globals{{{"test", define_test, 4, 3}}};

void open_test_library(lua_State* lua, const RulesFile& file) {
    open_library(lua);
    open_vectors(lua);
    open_objects(lua);
    open_modules(lua, file);
    open_game(lua);
    open_expect(lua);
    lua_pushglobaltable(lua);
    add_functions(lua, test_globals);
    lua_pop(lua, 1);
}

class TestFile {
public:
    explicit TestFile(const GameTestDef& def) : def_(def) {}

    /// With no name, only the top level.
    GameTestResult run(const TestCase& test) {
        GameTestResult result{.name = test.name, .seed = test.seed.value_or(def_.seed)};
        const auto keep_line = [&](const Report& report) { result.log.push_back(report.text); };
        Result<Room> room = Room::create({.scene = def_.scene,
                                          .seed = result.seed,
                                          .on_failed_start = keep_line,
                                          .params = test.params,
                                          .navigation_tiles = tiles_});
        if (!room) {
            result.error = room.error().message();
            return result;
        }
        result.has_opened = true;
        // The last room lives until here, so that this one has shared its navigation tiles.
        tested_ = std::make_unique<TestedRoom>(std::move(room).value());
        const Status recorded = def_.record ? tested_->start_recording() : Status{};
        result.error = recorded ? play(test, result.seed) : recorded.error().message();
        result.ticks = tested_->room.tick();
        result.log.assign(tested_->log.begin(), tested_->log.end());
        result.recording = tested_->finish_recording();
        return result;
    }

    std::vector<TestCase> cases;  ///< As the last run found them.
    bool is_module = false;       ///< Its top level returns something, for other files to require.

private:
    std::optional<std::string> play(const TestCase& test, std::uint64_t seed) {
        TestSandbox sandbox(test_memory, *tested_);
        sandbox.random_state = ~seed;  // Not the very numbers that the rules draw.
        const Outcome outcome = sandbox.in(tested_->room).run(test_budget, [&](lua_State* lua) {
            open_test_library(lua, def_.file);
            push_chunk(lua, def_.file.path, def_.file.source);
            lua_call(lua, 0, 1);
            is_module = !lua_isnil(lua, -1);
            cases = sandbox.cases;
            if (test.name.empty()) return;
            luaL_getsubtable(lua, LUA_REGISTRYINDEX, test_functions_key);
            if (lua_getfield(lua, -1, test.name.c_str()) == LUA_TNIL)
                fail(lua, "the file no longer defines this test in the test's own room");
            lua_call(lua, 0, 0);
            if (sandbox.cases.size() > cases.size()) fail(lua, "a test cannot define another");
        });
        if (outcome.error && outcome.error->ends_with("(global 'state')"))
            return *outcome.error + "; a test reads the rules' own as game.state";
        if (outcome.error) {
            // No quota of the scene would raise this budget.
            return outcome.error->substr(
                0, outcome.overran ? outcome.error->find(" (quotas") : std::string::npos);
        }
        // Left until now, so that the test could look at the players of a room that had closed.
        tested_->close_if_over();
        if (tested_->is_closed()) tested_->room.dismiss_players();
        if (const auto error = tested_->take_error()) return "the rules failed: " + *error;
        const Result<std::string> saved = tested_->room.save_rules();
        if (!saved) return "the rules could not be saved: " + saved.error().message();
        return {};
    }

    const GameTestDef& def_;
    std::shared_ptr<navigation::TileCache> tiles_ = make_tile_cache();
    std::unique_ptr<TestedRoom> tested_;
};

}  // namespace
}  // namespace lua

void run_game_tests(const GameTestDef& def, const std::function<void(GameTestResult)>& on_result) {
    lua::TestFile file(def);
    GameTestResult top_level = file.run({});
    if (!top_level.error && def.file.source.find_first_not_of(" \t\n") == std::string::npos)
        top_level.error = def.file.path.string() + ": is empty";
    const bool is_one_test = file.cases.empty() && !file.is_module && def.filter.empty();
    if (top_level.error || is_one_test) return on_result(std::move(top_level));
    for (const lua::TestCase& test : std::vector(file.cases)) {
        if (test.name.find(def.filter) != std::string::npos) on_result(file.run(test));
    }
}

}  // namespace fulcrum
