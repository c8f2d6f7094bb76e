#include "host/api/scene_library.hpp"

#include <fulcrum/room/room.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::host {
namespace {

TEST_CASE("rooms of one scene share their shapes, also those that they spawn", "[scenes]") {
    const std::string json = R"({
        "bodies": [{"name": "ramp", "type": "static", "shape": {"type": "mesh",
                    "vertices": [[0, 0, 0], [0, 0, 1], [1, 0, 0]], "triangles": [[0, 1, 2]]}}],
        "prefabs": {"rock": {"shape": {"type": "hull",
                                       "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}}}})";
    SceneLibrary library({.bundled = [&](const std::string&) { return parse_scene(json); }});
    const bool by_name = GENERATE(false, true);
    const auto open = [&] {
        const auto scene = by_name ? library.by_name("quarry") : library.from_json(json);
        Room room = Room::create({.scene = scene.value()}).value();
        room.spawn(room.scene().prefabs.at("rock"), {.name = "rock"}).value();
        room.step();
        return room;
    };
    const auto shapes_of = [](const Room& room) {
        const BodyDef ramp = room.world().body_def(room.find_body("ramp")).value();
        const BodyDef rock = room.world().body_def(room.find_body("rock")).value();
        return std::pair(&std::get<Mesh>(ramp.shape).data(), &std::get<Hull>(rock.shape).data());
    };
    const Room first = open(), second = open();
    CHECK((shapes_of(first) == shapes_of(second)));
}

}  // namespace
}  // namespace fulcrum::host
