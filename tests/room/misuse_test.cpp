// A call does what it says, or is an error.
#include <fulcrum/wire/limits.hpp>

#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

const std::string yard = R"(
    "bodies": [{"name": "ground", "type": "static", "shape": {"type": "plane"}},
               {"name": "c", "shape": {"type": "sphere", "radius": 1}, "position": [5, 1, 0]}],
    "joints": [{"name": "j", "type": "hinge", "b": "c", "anchor": [5, 1, 0], "axis": [0, 1, 0]}],
    "prefabs": {"ball": {"shape": {"type": "sphere", "radius": 1}}})";

std::string says(const std::string& statement) {
    return outcome_of("local c, j = room.body('c'), room.joint('j') " + statement, yard);
}

TEST_CASE("what would do nothing is an error", "[misuse]") {
    const auto [statement, cause] = GENERATE(table<std::string, std::string>({
        {"c:remove(5)", "too many arguments to remove"},
        {"room.send('hit', 1, 2)", "too many arguments to send"},
        {"room.players('red')", "too many arguments to players"},
        {"vec(1, 2, 3, 4)", "too many arguments to vec"},
        {"vec({1, 2, 3}, 4)", "one vector, or three numbers"},
        {"room:cancel(1)", "write room.cancel(), with a dot"},
        {"c.position.y = 5", "position is a copy"},
        {"c.velocity.x = c.velocity.x + 1", "velocity is a copy"},
        {"room.body('c').rotation.w = 1", "rotation is a copy"},
        {"room.gravity.y = 0", "gravity is a copy"},
        {"c.position[2] = 5", "x, y or z, not to a number"},
        {"room.emit('x', {[1] = 1, ['1'] = 2})", "as another key is"},
        {"room.spawn({type = 'static', shape = {type = 'plane'}}, {velocity = {1, 0, 0}})",
         "a static body cannot move"},
        {"c:set_velocity(state.typo)", "needs a velocity"},
        {"c:add_force(quat())", "must be a vector"},
        {"room.body('ground'):add_force{1, 0, 0}", "dynamic"},
        {"room.body('ground'):set_velocity{1, 0, 0}", "static"},
        {"room.body('ground'):set_controller{type = 'direct'}", "cannot move a static body"},
        {"room.spawn({type = 'static', shape = {type = 'plane'}}, {controller = {type = 'ship'}})",
         "cannot move a static body"},
        {"c:move_to{1, 0, 0}", "kinematic"},
        {"j:set_motor(2)", "needs a max_force"},
        {"j:set_spring(1)", "needs a stiffness"},
        {"room.cast_ray({0 / 0, 0, 0}, {1, 0, 0})", "origin must be finite"},
        {"room.cast_ray({0, 0, 0}, {math.huge, 0, 0})", "translation must be finite"},
        {"room.overlap(1, {0, 0, 0}, {ignore = {[c] = true}})", "list of bodies"},
        {"room.overlap(1, {0, 0, 0}, {mask = {layer = 1}})", "list of layer numbers"},
    }));
    CAPTURE(statement);
    CHECK_THAT(says(statement), ContainsSubstring("rules.lua:2: ") && ContainsSubstring(cause));
}

TEST_CASE("what only looks like misuse is not refused", "[misuse]") {
    const std::string statement =
        GENERATE("c:remove(nil)", "local p = c.position p.y = 5",
                 "local t = {position = vec()} t.position.y = c.position.y",
                 "local t = {c = {position = vec()}} t.c.position.y = c.position.y",
                 "local s = 'c.position.y = ' .. c.position.y",
                 "local y = c.position.y -- c.position.y = 1\n",
                 "local _ = c.position.y == 1 or c.position.y <= 2", "j:set_motor(0)",
                 "assert(#room.overlap(0.5, {5, 1, 0}, {ignore = {nil, c}}) == 0)");
    CAPTURE(statement);
    CHECK(says(statement) == "");
}

TEST_CASE("a list does for a vector or a rotation everywhere", "[misuse]") {
    // V and Q stand for a vector and a rotation.
    const std::string form =
        GENERATE("vec(1, 0, 0) + V", "V + vec(1, 0, 0)", "V - vec(1, 0, 0)", "vec(1, 2, 3) == V",
                 "V == vec(1, 2, 3)", "vec(1, 0, 0):cross(V)", "vec(V)", "quat(V, 1)", "quat() * V",
                 "Q * vec(1, 2, 3)", "Q * quat()", "quat() * Q", "quat(Q)", "quat{0, 1, 0, 0} == Q",
                 "c:teleport(V, Q), c.position, c.rotation", "c:change{velocity = V}, c.velocity",
                 "room.spawn('ball', {rotation = Q}).rotation",
                 "room.spawn{shape = {type = 'box', half_extents = V}, rotation = Q}.rotation");
    const auto with = [&](const std::string& vector, const std::string& rotation) {
        return says("local V, Q = " + vector + ", " + rotation + " print(" + form + ')');
    };
    CAPTURE(form);
    const std::string expected = with("vec(1, 2, 3)", "quat{0, 2, 0, 0}");
    CHECK_THAT(expected, !ContainsSubstring("rules.lua") && !ContainsSubstring("false"));
    CHECK(with("{1, 2, 3}", "{0, 1, 0, 0}") == expected);
}

TEST_CASE("what clients could not be sent is refused where it enters", "[misuse]") {
    const std::string fits(wire::max_text_size, 'x'), text = '"' + fits + "x\"";
    const std::string ball = R"({"shape": {"type": "sphere", "radius": 1}, )";
    const auto refusal = [](const std::string& keys) {
        return open(scripted("", keys)).error().message();
    };
    CHECK(open(scripted("", R"("bodies": [)" + ball + R"("name": ")" + fits + "\"}]")));
    CHECK_THAT(refusal(R"("bodies": [)" + ball + R"("name": )" + text + "}]"),
               ContainsSubstring(":1: bodies[0].name: takes 65537 bytes"));
    CHECK_THAT(refusal(R"("prefabs": {"p": )" + ball + R"("extras": )" + text + "}}"),
               ContainsSubstring("prefabs.p.bodies[0].extras: takes"));
    CHECK_THAT(refusal(R"("player": {"body": )" + ball + R"("extras": )" + text + "}}"),
               ContainsSubstring("player.body.extras: takes"));
    CHECK_THAT(refusal(R"("extras": )" + text), ContainsSubstring("extras: takes"));
    CHECK_THAT(says("local s = ('x'):rep(40000) room.spawn{shape = {type = 'sphere', radius = 1}, "
                    "extras = {s, s}}"),
               ContainsSubstring("extras: takes"));

    const HeightField mebibyte =
        HeightField::create({512, 512, 1, 1, std::vector<float>(std::size_t{512} * 512)}).value();
    const BodyDef huge{.type = BodyType::static_,
                       .shape = Compound::create(std::vector<Collider>(300, {mebibyte})).value()};
    Game game("", yard);
    for (const Command& command :
         {Command(command::Spawn{{.def = huge}}),
          Command(command::Redefine{game.room.find_body("ground"), huge})}) {
        CHECK_THAT(game.room.apply(command).error().message(), ContainsSubstring("shape: takes"));
    }
}

}  // namespace
}  // namespace fulcrum::test
