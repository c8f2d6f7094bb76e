// A client's world has the server's belts, rolling resistance, gears and pulleys.
#include <fulcrum/scene/load.hpp>

#include "tests/client-sample/prediction/drives.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

/// The player pushes a body of 10 kg, at the origin. `keys` are members of the scene's JSON.
Scene with_player(const std::string& shape, const std::string& keys) {
    return parse_scene('{' + keys + R"(, "player": {"spawn_points": [[0, 0.5, 0]],
        "body": {"mass": 10, "shape": )" +
                       shape + "}}}")
        .value();
}

const std::string crate = R"({"type": "box", "half_extents": [0.5, 0.5, 0.5]})";
const std::string ball = R"({"type": "sphere", "radius": 0.5})";

Outcome push(Match& match, Match::Seat& seat, Vec3 force) {
    seat->set_input({.force = force});
    return follow(match, seat, match.body_of(seat), 2s);
}

void check_all_foreseen(const Outcome& outcome) {
    CHECK(outcome.path > 0.5);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.largest_correction < 0.001);
    CHECK(outcome.largest_miss < 0.001);
}

}  // namespace

TEST_CASE("a crate on a belt is predicted, also after the belt is reversed") {
    Match match(with_player(crate, R"("bodies": [{"name": "belt", "type": "static",
        "shape": {"type": "plane"}, "surface_velocity": [2, 0, 0]}])"));
    Match::Seat& seat = match.join(predicting());
    match.run(2s);
    check_all_foreseen(push(match, seat, {0, 0, 20}));

    const BodyId belt = match.room().find_body("belt");
    BodyDef def = match.room().world().body_def(belt).value();
    def.surface_velocity = {-2, 0, 0};
    match.room().apply(command::Redefine{belt, def}).value();
    match.run(2s);
    check_all_foreseen(push(match, seat, {}));
    CHECK_THAT(match.state_of(match.body_of(seat)).velocity.x, WithinAbs(-2, 0.01));
}

TEST_CASE("a ball that rolls against resistance is predicted until it stops") {
    Match match(with_player(ball, R"("bodies": [{"type": "static", "shape": {"type": "plane"},
                                                 "rolling_resistance": 0.2}])"));
    Match::Seat& seat = match.join(predicting());
    match.run(2s);
    check_all_foreseen(push(match, seat, {30, 0, 0}));
    check_all_foreseen(push(match, seat, {}));
    CHECK(length(match.state_of(match.body_of(seat)).velocity) < 0.01f);
}

TEST_CASE("a push on a slide is predicted with the far load that it moves") {
    const std::string tie = GENERATE(
        R"({"type": "gear", "a": "slide", "b": "load", "ratio": 2})",
        R"({"type": "pulley", "a": "slide", "b": "load", "anchor_a": [1, 0.5, 0], "ratio": 2,
            "wheel_a": [-30, 0.5, 0], "anchor_b": [0, 0.5, 60], "wheel_b": [-30, 0.5, 60]})");
    CAPTURE(tie);
    Scene scene = with_player(crate, R"("gravity": [0, 0, 0], "bodies": [
        {"name": "slide", "position": [1, 0.5, 0], "mass": 10, "shape": )" +
                                         crate + R"(},
        {"name": "load", "position": [0, 0.5, 60], "mass": 80, "shape": )" +
                                         crate + R"(}],
      "joints": [{"type": "slider", "b": "slide", "anchor": [1, 0.5, 0], "axis": [1, 0, 0]},
                 {"type": "slider", "b": "load", "anchor": [0, 0.5, 60], "axis": [1, 0, 0]}, )" +
                                         tie + ']');
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.run(2s);
    check_all_foreseen(push(match, seat, {40, 0, 0}));

    // The load weighs in with its mass over the square of the ratio: 40 N on 10 + 10 + 20 kg.
    const BodyId load = match.room().find_body("load");
    const float before = match.state_of(load).velocity.x;
    match.run(1s);
    CHECK_THAT(match.state_of(load).velocity.x - before, WithinAbs(-0.5, 0.005));
    CHECK(seat->body(load)->predicted);
}

}  // namespace fulcrum::test
