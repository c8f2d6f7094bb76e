// What a predicting client draws is what its `seen_by` shots are judged against.
#include "tests/client-sample/prediction/drives.hpp"
#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

/// The held force carries the aim. The target's capsule is 10 cm wide, and walks 7 cm a tick.
Scene duel() {
    return scripted(R"(
        function on_tick()
          for _, player in ipairs(room.players()) do
            if player:pressed(0) then
              local hit = room.cast_ray({player.input.force.x, 0.9, 50}, {0, 0, -100},
                                        {seen_by = player, ignore = player.body})
              room.set("hits", (room.get("hits") or 0) + (hit and 1 or 0))
            end
          end
        end)",
                    R"(
        "bodies": [{"type": "static", "shape": {"type": "plane"}}],
        "player": {"body": {"shape": {"type": "capsule", "radius": 0.05, "half_height": 0.85},
                            "mass": 70},
                   "controller": {"type": "character"}})");
}

TEST_CASE("12 of 12 perfect shots hit a player who has just come, stood, and set off") {
    const std::string prelude = GENERATE("joins", "respawns", "is changed");
    const double distance = GENERATE(2.0, 30.0);
    const int round_trip = GENERATE(40, 150);
    CAPTURE(prelude, distance, round_trip);
    Scene scene = duel();
    scene.player->spawn_points = {{0, 0.9, 0}, {0, 0.9, -distance}};
    Match match(scene);
    Room& room = match.room();
    Match::Seat& shooter = match.join(predicting(round_trip * 1ms));
    match.run(2s);
    Match::Seat& target = match.join();
    const BodyId body = match.body_of(target);
    if (prelude != "joins") match.run(2s);
    if (prelude == "respawns") room.respawn(target->room().player).value();
    if (prelude == "is changed") {
        BodyDef def = room.world().body_def(body).value();
        def.mass += 1;
        room.apply(command::Redefine{body, def}).value();
    }
    match.run(prelude == "joins" ? 300ms : 400ms);

    Input sideways;
    sideways.set_axis(Axis::x, 1);
    target->set_input(sideways);
    float x = 0;
    for (int shot = 0; shot < 12; ++shot) {
        match.run(100ms);
        x = static_cast<float>(shooter->body(body)->pose.position.x);
        shooter->hold_input({.buttons = 1, .force = {x, 0, 0}}, 2);
    }
    match.run(500ms);
    CHECK(x > 3);
    CHECK(room.properties().at("hits") == "12");
}

}  // namespace
}  // namespace fulcrum::test
