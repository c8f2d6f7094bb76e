// A script's say in who is told what. tests/replication shows that it is obeyed.
#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

const std::string flag =
    R"("bodies": [{"name": "flag", "shape": {"type": "sphere", "radius": 1}}])";

TEST_CASE("a script sets teams, visibility and interest, and a restart keeps them", "[rules]") {
    Game game(R"(
        function on_join(player)
          local flag = room.body("flag")
          player:set_team(player.id < 3 and "red" or nil)
          flag:set_visibility("hidden")
          flag:set_visibility("always", "red")
          if player.id == 2 then flag:set_visibility("nearby", player) end
          player:set_interest(({{radius = math.huge}, {focus = flag}, {radius = 5, focus = {1, 2, 3}}})[player.id])
        end
        function on_message()
          for _, player in ipairs(room.players()) do
            print(player.team, room.body("flag"):visibility_for(player))
          end
        end)",
              flag);
    for (const char* name : {"ada", "bob", "eve"}) game.join(name);
    if (GENERATE(false, true)) game.restart();
    game.tell("show");
    CHECK(game.lines == Lines{"red always", "red nearby", "nil hidden"});
    CHECK(game.room.player(1)->interest.radius == unlimited);
    CHECK(std::get<BodyId>(game.room.player(2)->interest.focus) == game.room.find_body("flag"));
    CHECK_FALSE(game.room.player(2)->interest.radius);
    CHECK(std::get<DVec3>(game.room.player(3)->interest.focus) == DVec3{1, 2, 3});
}

TEST_CASE("misuse of visibility is an error that names the cause", "[rules]") {
    const auto [call, cause] = GENERATE(table<std::string, std::string>({
        {"flag:set_visibility('secret')", "hidden"},
        {"flag:set_visibility('hidden', flag)", "a player or the name of a team"},
        {"flag:set_visibility('hidden', '')", "must not be empty"},
        {"for n = 1, 257 do flag:set_visibility('hidden', 'team' .. n) end", "one too many"},
        {"player:set_team(('x'):rep(65))", "at most 64 bytes"},
        {"player:set_interest{radius = 0}", "must be positive"},
        {"player:set_interest{focus = player}", "body"},
        {"player:set_interest{range = 5}", "range"},
    }));
    Game game("function on_join(player) local flag = room.body('flag') " + call + " end", flag);
    game.join("ada");
    REQUIRE(game.lines.size() == 1);
    CHECK_THAT(game.lines[0], ContainsSubstring(cause));
}

}  // namespace
}  // namespace fulcrum::test
