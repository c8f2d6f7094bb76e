// What a script can do, and what clients then see.
#include <regex>
#include <set>
#include <sstream>

#include "room/lua/bindings/bindings.hpp"
#include "tests/room/game.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

const std::string source = FULCRUM_SOURCE;

const std::string yard = R"(
    "bodies": [
        {"name": "ground", "type": "static", "shape": {"type": "plane"}},
        {"name": "crate", "shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]}, "mass": 2,
         "position": [5, 0.5, 0], "extras": {"worth": [3]}},
        {"name": "lift", "type": "kinematic", "shape": {"type": "sphere", "radius": 1},
         "position": [20, 5, 0]}],
    "prefabs": {
        "ball": {"shape": {"type": "sphere", "radius": 0.5}, "contact_events": true},
        "mill": {"bodies": [{"name": "post", "type": "static", "shape": {"type": "sphere", "radius": 0.1}},
                            {"name": "sail", "shape": {"type": "sphere", "radius": 1}, "position": [0, 3, 0]}],
                 "joints": [{"name": "axle", "type": "hinge", "a": "post", "b": "sail",
                             "anchor": [0, 3, 0], "axis": [0, 1, 0]}]}},
    "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}}, "spawn_points": [[0, 0.5, 9]]})";

TEST_CASE("the editor's definitions list just what the API has", "[rules]") {
    std::set<std::string> defined, built;
    std::istringstream file(read_file(source + "/server/room/lua/fulcrum.d.lua").value());
    const std::regex heading(R"(---@class (\w+))"), field(R"(---@field (\w+))"),
        method(R"(function (Body|Joint|Player|room)[.:](\w+))");
    std::string type;
    std::smatch found;
    for (std::string line; std::getline(file, line);) {
        if (std::regex_search(line, found, heading))
            type = found[1] == "Room" ? "room" : found.str(1);
        if (std::regex_search(line, found, method))
            defined.insert(found.str(1) + ' ' + found.str(2));
        const bool is_object =
            type == "Body" || type == "Joint" || type == "Player" || type == "room";
        if (is_object && std::regex_search(line, found, field))
            defined.insert(type + ' ' + found.str(1));
    }
    const auto add = [&](const std::string& name, lua::Handle::Kind kind) {
        for (const auto& list : {lua::class_of(kind).fields, lua::class_of(kind).methods}) {
            for (const lua::Function& function : list) built.insert(name + ' ' + function.name);
        }
    };
    add("Body", lua::Handle::Kind::body);
    add("Joint", lua::Handle::Kind::joint);
    add("Player", lua::Handle::Kind::player);
    add("room", lua::Handle::Kind::none);
    CHECK(defined == built);
}

TEST_CASE("a script reads and changes the world", "[rules]") {
    const auto says = [](const std::string& statement) {
        return outcome_of("local c = room.body('crate') " + statement, yard);
    };
    CHECK(says("print(c, c.name, c.type, c.mass, c.position, c.extras.worth[1], c.owner)") ==
          "body 1 crate dynamic 2.0 vec(5.0, 0.5, 0.0) 3 nil");
    CHECK(says("c:add_impulse({4, 0, 0}) print(c.velocity)") == "vec(2.0, 0.0, 0.0)");
    CHECK(says("c:change{mass = 4, mask = {}} c:add_force(vec(0, 4, 0), {mode = 'impulse'}) "
               "print(c.velocity.y, c.position.x)") == "1.0 5.0");
    CHECK(
        says("c:set_velocity({1, 0, 0}) c:teleport({0, 9, 0}) print(c.position.y, c.velocity.x)") ==
        "9.0 0.0");
    CHECK(says("room.blast{centre = {3, 0.5, 0}, radius = 4, impulse = -6, falloff = false} "
               "print(math.abs(c.velocity.x + 3) < 1e-3)") == "true");
    CHECK(
        says("local hit = room.cast_ray({5, 3, 0}, {0, -4, 0}) print(hit.body.name, hit.distance, "
             "room.cast_ray({5, 3, 0}, {0, -4, 0}, {ignore = c}).body.name)") ==
        "crate 2.0 ground");
    CHECK(says("print(room.cast_shape(0.5, {0, 0.6, 0}, {9, 0, 0}).body.name, "
               "#room.overlap({type = 'box', half_extents = {1, 1, 1}}, {5, 0, 0}))") == "crate 2");
    CHECK(
        says(
            "c:remove() print(c.exists, room.body('crate'), #room.bodies(), #room.bodies('li'))") ==
        "false nil 2 1");
    CHECK(says("local v = quat({0, 2, 0}, math.pi / 2) * vec(1, 0, 0) "
               "print((v - {0, 0, -1}):length() < 1e-6, 2 * -vec(1, 0, 0):cross({0, 1, 0}) == "
               "vec(0, 0, -2))") == "true true");
    CHECK(says("print(quat() * {0, 1, 0, 0})") == "{0.0, 1.0, 0.0, 0.0}");
    CHECK(says("c:set_velocity({1, 0, 0}, {0, 1, 0}) c:change{type = 'static'} "
               "print(c.type, c.velocity.x)") == "static 0.0");
    CHECK(says("room.emit('x', {c, vec(1, 2, 3), {b = 0.5, a = {}}, {[7] = true}})") ==
          R"(x [1,[1,2,3],{"a":[],"b":0.5},{"7":true}])");
}

TEST_CASE("a mistake in a call names its cause", "[rules]") {
    const auto [statement, cause] = GENERATE(table<std::string, std::string>({
        {"print(c.postion)", R"(a body has no "postion"; did you mean "position"?)"},
        {"room.spawn('bal')", R"(no prefab "bal"; did you mean "ball"?)"},
        {"room.spawn('ball', {positon = {0, 0, 0}})", R"(did you mean "position"?)"},
        {"room.spawn{shape = {type = 'sphere', radius = -1}}",
         "body: shape.radius: must be positive"},
        {"room.spawn{type = 'static', shape = {type = 'mesh', file = 'a.obj'}}",
         "no file can be read"},
        {"c.position = vec()", "cannot be assigned"},
        {"c.remove()", "with a colon"},
        {"c:add_force({1, 2})", "must be a vector"},
        {"c:add_force({0 / 0, 0, 0})", "must be finite"},
        {"c:add_torque({0, 1, 0}, {point = {1, 0, 0}})", "acts at no point"},
        {"room.overlap({type = 'plane'}, {0, 0, 0})", "takes no plane"},
        {"room.overlap(math.huge, {0, 0, 0})", "radius"},
        {"c:remove() print(c.position)", "has been removed"},
        {"room.after(1, print)", "the name of a global function"},
        {"room.after(1, 'nothing')", R"(no global function "nothing")"},
        {"room.send('x', {f = print})", "the data.f is a function"},
        {"room.send('x', '\\255')", "is not UTF-8"},
        {"local t = {} t.t = t room.set('x', t)", "holds itself"},
        {"for i = 1, 200 do c:set('key' .. i, i) end", "at most 128 properties"},
    }));
    const std::string outcome = outcome_of("local c = room.body('crate') " + statement, yard);
    CAPTURE(statement, outcome);
    CHECK(outcome.starts_with("rules.lua:2: "));
    CHECK(outcome.find(cause) != std::string::npos);
}

TEST_CASE("prefabs, joints, motors and kinematic moves", "[rules]") {
    Game game(R"(
        function on_start()
            local post, bodies, joints = room.spawn("mill", {position = {-9, 0, 0}, name = "mill"})
            print(post.name, bodies[2].position, joints[1] == room.joint("axle"), joints[1].a == post)
            joints[1]:set_motor(2, 1000)
            room.after(1, "look")
        end
        function on_tick(dt)
            local lift = room.body("lift")
            lift:move_to(lift.position + vec(0, dt, 0))
        end
        function look()
            print(("%.1f %.2f"):format(room.joint("axle").position, room.body("lift").position.y))
            local ball = room.spawn("ball", {position = {0, 30, 0}})
            state.rope = room.add_joint{type = "fixed", b = ball, anchor = ball.position, break_force = 1}
        end
        function on_joint_break(joint, a, b) print(joint == state.rope, joint.exists, a, b.exists) end)",
              yard);
    game.run(70);
    CHECK(game.lines ==
          Lines{"mill vec(-9.0, 3.0, 0.0) true true", "2.0 6.00", "true false nil true"});
}

TEST_CASE("an empty table is a six-axis joint's free axis", "[rules]") {
    Game game(R"(
        function on_start()
            local ball = room.spawn("ball", {name = "bead", position = {0, 9, 0}, velocity = {2, 0, 2}})
            room.add_joint{type = "six_axis", b = ball, anchor = ball.position, linear = {x = {}}}
        end)",
              yard);
    game.run(60);
    const DVec3 position = game.room.world().state(game.room.find_body("bead"))->position;
    CHECK(length(position - DVec3{2, 9, 0}) < 0.01);
}

TEST_CASE("contacts, sensors and timers call their hooks", "[rules]") {
    Game game(R"(
        function on_start()
            room.spawn{name = "gate", type = "static", sensor = true, position = {0, 4, 0},
                       shape = {type = "sphere", radius = 1}}
            room.spawn("ball", {position = {0, 6, 0}, name = "ball"})
            state.timer = room.every(0.05, "beat", "beat")
        end
        function beat(word)
            print(word, room.tick)
            if room.tick == 6 then room.cancel(state.timer) end
        end
        function on_sensor(sensor, visitor, entered) print(sensor.name, visitor.name, entered) end
        function on_contact(a, b, contact)
            print(contact.began, room.body("ball"):contacts()[1].body.name)
        end)",
              yard);
    game.run(120);
    CHECK(game.lines ==
          Lines{"beat 3", "beat 6", "gate ball true", "gate ball false", "true ground"});
    CHECK(game.room.timers().empty());
}

TEST_CASE("a leaver's bodies go, stay or are handed on", "[rules]") {
    const bool keep = GENERATE(false, true);
    Game game(R"(
        function on_join(player)
            if player.name == "mallory" then return player:kick("not you") end
            if player.name == "ann" then room.body("crate"):set_owner(player) end
        end
        function on_leave(player)
            print(player.name, #player.bodies)
            if player.name == "ann" then room.body("crate"):set_owner(room.players()[2]) end
        end)",
              yard + (keep ? R"(, "leavers_bodies": "keep")" : ""));
    const PlayerId ann = game.join("ann"), bob = game.join("bob");
    CHECK_FALSE(game.room.player(game.join("mallory")));
    const BodyId hers = game.room.player(ann)->bodies.front();
    game.room.leave(ann);
    CHECK(game.lines == Lines{"mallory 1", "ann 2"});
    CHECK(game.room.body(game.room.find_body("crate"))->owner == bob);
    CHECK(game.room.world().contains(hers) == keep);
    if (keep) CHECK(game.room.body(hers)->owner == no_player);
}

TEST_CASE("quotas refuse, and leave nothing of a prefab behind", "[rules]") {
    Game game(R"(
        function on_join(player)
            print(select(2, pcall(room.spawn, "ball", {owner = player})))
            room.spawn("ball")
            print(select(2, pcall(room.spawn, "mill")), #room.bodies())
            room.add_joint{type = "ball", b = player.body, anchor = {0, 0, 0}}
        end)",
              yard + R"(, "quotas": {"bodies": 3, "joints": 0, "bodies_per_player": 1})");
    game.join("ann");
    CHECK(game.lines == Lines{"rules.lua:3: the scene's quotas.bodies_per_player of 1 is used up",
                              "rules.lua:5: the scene's quotas.bodies of 3 is used up 5",
                              "rules.lua:6: the scene's quotas.joints of 0 is used up"});
}

TEST_CASE("the kill plane removes a body, respawns a player, and lets the rules save one",
          "[rules]") {
    Game game(
        "function on_fall(body) if body.name == 'saved' then body:teleport({9, 0, 0}) end end", R"(
        "kill_plane": -2,
        "bodies": [{"name": "lost", "shape": {"type": "sphere", "radius": 1}, "position": [5, 0, 0]},
                   {"name": "saved", "shape": {"type": "sphere", "radius": 1}, "position": [9, 0, 0]}],
        "player": {"body": {"shape": {"type": "sphere", "radius": 1}}})");
    const PlayerId player = game.join("ann");
    const BodyId own = game.room.player(player)->bodies.front();
    for (int tick = 0; tick < 200; ++tick) {
        game.run(1);
        REQUIRE(game.room.world().state(own).value().position.y >= -2);
    }
    CHECK(game.room.find_body("lost") == BodyId{});
    CHECK(game.room.find_body("saved") != BodyId{});
}

TEST_CASE("a script gives a property an audience, which later values keep", "[rules]") {
    Match match(scripted(R"(
        function on_join(player)
            player:set_team(player.id < 3 and "red" or "blue")
            player:set("health", 100, "team")
            player:set("health", player:get("health") - player.id)
            player:set("coins", 7, "owner")
            player:set("rank", 1, "owner")
            player:set("rank", 1, "all")
            room.set("plan", player.team, {team = player.team})
            assert(room.get("plan", {team = "red"}) == "red" and room.get("plan") == nil)
            local function why(...) return select(2, pcall(room.set, ...)) end
            assert(why("plan", 1):find("has a value for the team"))
            assert(why("x", 1, "owner"):find("the room has no owner"))
            assert(why("x", 1, "red"):find("{team = NAME}", 1, true))
            assert(why("x", 1, {team = ""}):find("1 to"))
            assert(why("x", 1, {}))
        end)",
                         yard));
    Match::Seat& first = match.join();
    match.join();
    Match::Seat& third = match.join();
    match.run(1s);
    CHECK(match.room().rules_health().last_error.empty());
    CHECK(first->player_properties(1) ==
          Properties{{"coins", "7"}, {"health", "99"}, {"rank", "1"}});
    CHECK(first->player_properties(2) == Properties{{"health", "98"}, {"rank", "1"}});
    CHECK(third->player_properties(2) == Properties{{"rank", "1"}});
    CHECK(first->room().properties == Properties{{"plan", R"("red")"}});
    CHECK(third->room().properties == Properties{{"plan", R"("blue")"}});
}

TEST_CASE("a property that is set to what it has is not sent again", "[rules]") {
    Match match(scripted(R"(
        function on_tick()
            for _, player in ipairs(room.players()) do
                room.set("score", {red = room.time < 1 and 0 or 1})
                player:set("coins", 7, "owner")
                player:set("absent", nil)
            end
        end)",
                         yard));
    Match::Seat& seat = match.join();
    match.run(500ms);
    const auto changes = seat.all<PropertyChanged>().size();
    const auto own_changes = seat.all<PlayerPropertyChanged>().size();
    match.run(1s);
    CHECK(seat.all<PropertyChanged>().size() == changes + 1);
    CHECK(seat.all<PlayerPropertyChanged>().size() == own_changes);
    CHECK(seat->player_properties(1) == Properties{{"coins", "7"}});
}

TEST_CASE("properties, messages and buttons cross a lossy network", "[rules]") {
    Match match(scripted(R"(
        function on_start()
            room.set("score", {red = 0})
            room.body("crate"):set("colour", "red")
        end
        function on_message(player, name, data)
            player:send("echo", {name, data})
            room.set("score", {red = 1})
            room.body("crate"):set("colour", nil)
            room.spawn("ball", {name = "gift", properties = {from = player}})
        end
        function on_tick()
            for _, player in ipairs(room.players()) do
                if player:pressed(3) then room.send("pressed", player.input.x) end
                if player:released(3) then room.send("released") end
            end
        end)",
                         yard));
    const Peer peer{GENERATE(Transport::datagram, Transport::stream), path_with(80ms, 10ms, 0.1)};
    Match::Seat& early = match.join(peer);
    const BodyId crate = match.room().find_body("crate");
    match.run(1s);
    CHECK(early->room().properties == Properties{{"score", R"({"red":0})"}});
    CHECK(early->body(crate)->properties == Properties{{"colour", R"("red")"}});

    REQUIRE(early->send({"hello", R"({"n": 2})"}));
    match.run(2s);
    Input input{.buttons = 8};
    input.set_axis(Axis::x, -1);
    early->hold_input(input, 30);
    Match::Seat& late = match.join(peer);
    match.run(3s);
    for (Match::Seat* seat : {&early, &late}) {
        CHECK((*seat)->room().properties == Properties{{"score", R"({"red":1})"}});
        CHECK((*seat)->body(crate)->properties.empty());
        CHECK((*seat)->body(match.room().find_body("gift"))->properties ==
              Properties{{"from", "1"}});
    }
    Lines heard;
    for (const CustomMessage& message : early.all<CustomMessage>())
        heard.push_back(message.name + message.data);
    CHECK(heard == Lines{R"(echo["hello",{"n":2}])", "pressed-1", "released"});
}

TEST_CASE("in cubes, one button blows the small cubes away and the other pulls", "[rules]") {
    const std::uint32_t button = GENERATE(0U, 1U);
    Match match(load_scene(source + "/server/games/cubes/scene.json").value());
    Match::Seat& seat = match.join();
    const DVec3 middle{0, 0.75, 0};
    REQUIRE(match.room().apply(command::Teleport{match.body_of(seat), {middle}}));
    match.run(1s);
    const auto crowd = [&] {
        return match.room()
            .world()
            .overlap(Sphere{2.5f}, {match.state_of(match.body_of(seat)).position}, {2})
            .size();
    };
    const std::size_t before = crowd();
    seat->set_input({.buttons = 1U << button});
    match.run(2s);
    CAPTURE(before);
    CHECK(length(match.state_of(match.body_of(seat)).velocity) < 2);
    CHECK((button == 0 ? crowd() < before / 4 : crowd() > 2 * before));
}

TEST_CASE("in the example `goal` a goal is scored, and play starts again", "[rules]") {
    Match match(load_scene(source + "/docs/examples/goal/scene.json").value());
    Match::Seat& seat = match.join();
    const BodyId ball = match.room().find_body("ball");
    for (const std::string score : {"1", "2"}) {
        seat->hold_input({.force = {0, 0, -80}}, 70);
        REQUIRE(match.run_until([&] { return seat->room().properties.contains("banner"); }, 10s));
        CHECK(seat->room().properties.at("score") == score);
        REQUIRE(match.run_until([&] { return !seat->room().properties.contains("banner"); }, 3s));
        CHECK(length(match.state_of(ball).position - DVec3{0, 0.6, 0}) < 0.01);
        CHECK(length(match.state_of(match.body_of(seat)).position - DVec3{0, 0.6, 6}) < 0.01);
    }
}

}  // namespace
}  // namespace fulcrum::test
