// Zones, materials and split meshes, as a script makes and reads them and as a room stores them.
#include "tests/room/game.hpp"
#include "tests/room/storage/matches.hpp"
#include "tests/scene/bowl.hpp"

namespace fulcrum::test {
namespace {

const std::string harbour = R"("bodies": [
    {"name": "bed", "type": "static", "position": [0, -3, 0], "material": "mud",
     "shape": {"type": "height_field", "spacing": 40, "heights": [[0, 0, 0], [0, 0, 0]],
               "materials": [{"name": "sand", "friction": 0.75}, {}], "cell_materials": [[0, 1]]}},
    {"name": "sea", "type": "static", "sensor": true, "shape": {"type": "plane"}, "fluid": {}},
    {"name": "raft", "shape": {"type": "box", "half_extents": [1, 0.25, 1]}, "mass": 500},
    {"name": "anchor", "position": [-5, 0, 0], "mass": 3000, "contact_events": true,
     "shape": {"type": "compound", "children": [
        {"shape": {"type": "sphere", "radius": 0.1}, "position": [0, 0.5, 0]},
        {"shape": {"type": "box", "half_extents": [0.5, 0.25, 0.5]}, "name": "fluke", "material": "iron"}]}},
    {"name": "dish", "type": "static", "position": [10, -3, 0], "shape": {)" +
                            testing::dish_keys + "}}]";

/// It makes and changes one of everything while the match runs.
const std::string storm = R"(
    function on_tick()
      if room.tick == 30 then
        room.body("sea"):change({ fluid = { flow = { 0.5, 0, 0 } } })
        room.body("dish"):change({ type = "dynamic", mass = 1000 })
        room.spawn({ type = "kinematic", sensor = true, shape = { type = "sphere", radius = 4 },
                     velocity = { 0, 0, 1 }, wind = { velocity = { 0, 0, 30 } },
                     gravity = { strength = 2, additive = true } })
      elseif room.tick == 150 then
        room.body("sea"):change({ fluid = false })
      end
    end)";

TEST_CASE("a script reads zones, and the parts and materials that are touched") {
    Game game(R"(
        function on_contact(a, b, contact)
          if state.told then return end
          state.told = true
          local own, other = a.name == "anchor" and "_a" or "_b", a.name == "anchor" and "_b" or "_a"
          print(contact["child" .. own], contact["part" .. own], contact["material" .. own], contact["material" .. other])
        end
        function on_message()
          local raft, sea = room.body("raft"), room.body("sea")
          local wet = raft:immersion()
          print(("%s %.2f %.3f %.0f"):format(wet.body.name, wet.submerged, wet.depth, wet.buoyancy.y / 9.81))
          print(("%g %s"):format(room.fluid_at({ 0, -2, 0 }).depth, room.fluid_at({ 0, 2, 0 })))
          print(("%g %s %.2f"):format(sea.fluid.density, sea.wind, room.gravity_at({ 0, 0, 0 }).y))
          local down = function(x) return room.cast_ray({ x, 5, 0.3 }, { 0, -10, 0 }) end
          print(down(-9).material, down(-9).friction, down(5).material, down(-5).part, down(-5).child)
          print(room.body("anchor"):contacts()[1].material)
        end)",
              harbour);
    game.run(600);
    game.tell("look");
    game.run(1);
    CHECK(game.lines == Lines{"2 fluke iron sand", "sea 0.25 -0.125 500", "2 nil", "1000 nil -9.81",
                              "sand 0.75 mud fluke 2", "sand"});
}

TEST_CASE("a dish that a script makes dynamic holds a ball") {
    Game game(R"(
        function on_start()
          room.body("sea"):remove()
          room.body("dish"):change({ type = "dynamic", mass = 10 })
          room.body("dish"):teleport({ 15, 0, 0 })
          room.spawn({ shape = { type = "sphere", radius = 0.3 } }, { name = "ball", position = { 15.2, 2, 0 } })
        end)",
              harbour);
    game.run(240);
    CHECK(game.lines.empty());
    const BodyState ball = game.room.world().state(game.room.find_body("ball")).value();
    CHECK_THAT(ball.position.y, WithinAbs(-3 + 0.2 + 0.3, 0.01));
}

TEST_CASE("a script cannot stall its room by splitting a mesh that its budget does not cover") {
    Scene scene =
        scripted(R"(function on_tick() room.body("level"):change({ type = "dynamic" }) end)");
    MeshDef mesh{{{0, 0, 0}, {0, 0, 1}}};
    for (std::uint32_t i = 0; i < 11'000; ++i) {
        mesh.vertices.push_back({1, static_cast<float>(i), 0});
        mesh.triangles.push_back({0, 1, i + 2});
    }
    scene.contents.bodies.push_back(
        {"level", {.type = BodyType::static_, .shape = Mesh::create(mesh).value()}});
    Game game(scene);
    game.run(1);
    CHECK_THAT(game.lines.at(0), ContainsSubstring("quotas.instructions"));
    CHECK(game.room.world().body_def(game.room.find_body("level"))->type == BodyType::static_);
}

TEST_CASE("a match with zones and materials goes on from a checkpoint, and replays, bit for bit") {
    Game whole(storm, harbour), broken(storm, harbour);
    RecordingFile tape(whole.room);
    for (int round = 0; round < 8; ++round) {
        whole.run(29), broken.run(29);
        broken.restart();
        REQUIRE(broken.room.world().hash() == whole.room.world().hash());
    }
    CHECK(whole.lines.empty());
    CHECK(broken.room.world().cast_ray({{-30, 5, 0}, {0, -10, 0}}).value().material_name == "sand");
    CHECK(difference_in(tape.finish()).empty());
}

}  // namespace
}  // namespace fulcrum::test
