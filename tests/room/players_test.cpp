// Players who come back, and the bodies that they are given or lent.
#include "tests/room/game.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

const std::string street = R"(
    "kill_plane": -9,
    "bodies": [{"name": "ground", "type": "static", "shape": {"type": "plane"}},
               {"name": "car", "shape": {"type": "sphere", "radius": 1}, "position": [20, 1, 0]}],
    "prefabs": {"pet": {"name": "pet", "shape": {"type": "sphere", "radius": 1}, "position": [9, 1, 0]}},
    "player": {"body": {"shape": {"type": "sphere", "radius": 1}}, "spawn_points": [[0, 1, 0]]})";

/// The car becomes the first body, which input drives.
const std::string drives = R"(
    function on_join(player)
        local own = player.body
        own:set_owner(nil)
        room.body("car"):set_owner(player)
        room.body("car"):set_controller{type = "direct"}
        own:set_owner(player)
        own:teleport{0, 1, 5}
        room.spawn("pet"):set_owner(player)
    end )";

DVec3 position_of(const Game& game, BodyId body) {
    return game.room.world().state(body).value().position;
}

TEST_CASE("a body that was only lent stays when its driver quits", "[players]") {
    Game game(drives, street);
    const PlayerId ann = game.join("ann");
    const BodyId car = game.room.find_body("car");
    if (GENERATE(false, true)) game.restart();
    game.room.leave(ann);
    CHECK(game.room.world().bodies() == std::vector{game.room.find_body("ground"), car});
    CHECK(game.room.body(car)->owner == no_player);
}

TEST_CASE("respawn acts on a player's own body", "[players]") {
    Game game(drives, street);
    const PlayerId ann = game.join("ann");
    const auto [car, own, pet] =
        std::tuple(game.room.find_body("car"), game.room.player(ann)->bodies.at(1),
                   game.room.find_body("pet"));
    if (GENERATE(false, true)) game.restart();
    CHECK(game.room.respawn(ann).value() == own);
    CHECK(position_of(game, own) == DVec3{0, 1, 0});

    for (const BodyId body : {own, pet}) game.room.apply(command::Remove{body}).value();
    CHECK(position_of(game, game.room.respawn(ann).value()) == DVec3{0, 1, 0});
    CHECK(position_of(game, car) == DVec3{20, 1, 0});
}

TEST_CASE("a player whose only body was lent and is lost gets their own anew", "[players]") {
    Game game(R"(
        function on_join(player)
            player.body:remove()
            room.body("car"):set_owner(player)
            player.body:change{mask = {}}
        end)",
              street);
    const PlayerId ann = game.join("ann");
    game.run(120);
    CHECK(game.room.find_body("car") == BodyId{});
    CHECK(length(position_of(game, game.room.player(ann)->bodies.at(0)) - DVec3{0, 1, 0}) < 0.02);
}

TEST_CASE("a player whose body starts as static gets it, and can drive it once it is not",
          "[players]") {
    Game game("",
              R"("player": {"body": {"type": "static", "shape": {"type": "sphere", "radius": 1}},
                                "controller": {"type": "ship"}})");
    CHECK(game.room.scene().warnings.size() == 1);
    CHECK(game.room.control(game.room.player(game.join("ann"))->bodies.at(0)));
}

TEST_CASE("a room closes though its rules give each leaver's seat to a bot", "[players]") {
    Game game("function on_leave(player, closing) print(player.name, closing) room.add_bot{} end");
    game.join("ann");
    game.room.dismiss_players();
    CHECK(game.lines == Lines{"ann true"});
}

TEST_CASE("a player gets a body though the quota is used up", "[players]") {
    Game game("function on_start() while pcall(room.spawn, 'pet') do end end",
              street + R"(, "quotas": {"bodies": 3})");
    CHECK(game.room.player(game.join("ann"))->bodies.size() == 1);
    CHECK(game.room.world().bodies().size() == 6);
}

TEST_CASE("respawn takes a place and a rotation", "[players]") {
    Game game(R"(
        function on_join(player)
            print(player:respawn(vec(9, 1, 9)).position)
            player.body:remove()
            print(player:respawn({1, 2, 3}, {0, 1, 0, 0}).position, player.body.rotation)
        end)",
              street);
    game.join("ann");
    CHECK(game.lines == Lines{"vec(9.0, 1.0, 9.0)", "vec(1.0, 2.0, 3.0) {0.0, 1.0, 0.0, 0.0}"});
}

const std::string walker = R"(
    "bodies": [{"type": "static", "shape": {"type": "plane"}},
               {"name": "g", "shape": {"type": "capsule", "radius": 0.3, "half_height": 0.6},
                "mass": 80, "friction": 0.8, "position": [0, 0.9, 0]}])";

TEST_CASE("a body that ceases to be a character has its friction and can topple", "[players]") {
    const auto [change, friction] =
        GENERATE(table<std::string, float>({{"mass = 70", 0.8f}, {"friction = 0.6", 0.6f}}));
    const std::string next = GENERATE("nil", "{type = 'direct'}");
    Game game(R"(
        local g = room.body("g")
        function on_start() g:set_controller{type = "character"} room.after(0.2, "again") end
        function again() g:set_controller{type = "character", speed = 2} g:change{)" +
                  change + R"(} end
        function on_message() g:set_controller()" +
                  next + R"() g:set_velocity({3, 0, 0}, {0, 0, -3}) end)",
              walker);
    game.run(30);
    game.restart();
    game.tell("off");
    game.run(180);
    const BodyDef def = game.room.world().body_def(game.room.find_body("g")).value();
    CHECK(def.friction == friction);
    CHECK(def.friction_combine == Combine::unspecified);
    CHECK_THAT(def.position.y, WithinAbs(0.3, 0.02));
}

TEST_CASE("a character that is tilted stands up on its feet", "[players]") {
    const std::string tilt =
        GENERATE("quat({1, 0, 0}, math.pi / 2)", "quat({1, 1, 1}, 1)", "quat({0, 0, 1}, math.pi)");
    Game game(
        "function on_start() local g = room.body('g') g:set_controller{type = 'character'} "
        "g:teleport({0, 0.9, 0}, " +
            tilt + ") end",
        walker);
    game.run(90);
    const BodyState state = game.room.world().state(game.room.find_body("g")).value();
    CHECK_THAT(rotate(state.rotation, Vec3{0, 1, 0}).y, WithinAbs(1, 1e-6));
    CHECK(length(state.position - DVec3{0, 0.9, 0}) < 0.02);
}

TEST_CASE("the rules hear of a reconnect and of a second connection", "[players]") {
    Match match(scripted(R"(
        function on_join(player) player:send("joined") end
        function on_reconnect(player, replaced)
            state.count = (state.count or 0) + 1
            if state.count == 3 then return player:kick("enough") end
            player:send(replaced and "replaced" or "back")
        end)",
                         street));
    const auto heard = [](const Match::Seat& seat) {
        Lines names;
        for (const CustomMessage& message : seat.all<CustomMessage>())
            names.push_back(message.name);
        return names;
    };
    Match::Seat& first = match.join();
    match.accepted.back()->close(CloseCode::too_slow, "");
    match.run(1s);
    CHECK(heard(first) == Lines{"joined", "back"});

    Match::Seat& second = match.join({.join = {.token = first->resume_key()}});
    CHECK(heard(second) == Lines{"replaced"});
    Match::Seat& third = match.add({.join = {.token = second->resume_key()}});
    match.run(1s);
    CHECK(third->closure()->code == CloseCode::kicked);
    CHECK(match.room().players().empty());
}

}  // namespace
}  // namespace fulcrum::test
