#include <fulcrum/scene/definitions.hpp>
#include <fulcrum/scene/placing.hpp>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

const std::string one_mesh = R"("nodes": [{"mesh": 0}])";
const std::string painted = R"("materials": [{"name": "paint"}], )";

Files game_with(const std::string& scene, const std::string& members = one_mesh) {
    return {{"game/scene.json", scene},
            {"game/art/l.gltf", gltf(members)},
            {"game/art/the data.bin", tetrahedron_bytes},
            {"game/art/missing.png", "\x89PNG and so on"}};
}

std::string ball_with(const std::string& model) {
    return R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}, "model": )" + model + "}]}";
}

bool mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

std::vector<ModelPart> parts_of(const SceneBody& body) {
    REQUIRE(body.model);
    return body.model->parts.value_or(std::vector<ModelPart>{{999}});
}

TEST_CASE("a model becomes one GLB that needs no other file, named by its content") {
    Files files = game_with(ball_with(R"("./art/../art\\l.gltf")"));
    files["game/./art/../art/l.gltf"] = files["game/art/l.gltf"];
    files["game/./art/../art/the data.bin"] = tetrahedron_bytes;
    files["game/./art/../art/missing.png"] = files["game/art/missing.png"];
    const Scene scene = load("game/scene.json", files);
    REQUIRE(scene.assets.size() == 1);
    const Asset& asset = scene.assets[0];
    CHECK(asset.file == "art/l.gltf");
    CHECK(*scene.contents.bodies[0].model == Model{.file = asset.file, .url = asset.url});
    CHECK(mentions(*asset.bytes, "data:image/png;base64,iVBORyBhbmQgc28gb24="));
    CHECK(scene.warnings.empty());
    CHECK(!mentions(*asset.bytes, "data.bin"));

    Files plain = game_with(ball_with(R"("art/l.gltf")"));
    CHECK(load("game/scene.json", plain).assets.at(0).url == asset.url);
    plain["game/art/missing.png"] += '!';
    CHECK(load("game/scene.json", plain).assets.at(0).url != asset.url);
}

TEST_CASE("a model with no shape is scenery, which meets nothing") {
    const auto scene_with = [](const std::string& keys) {
        return game_with(R"({"bodies": [{"model": "art/l.gltf")" + keys + "}]}");
    };
    const SceneBody still = load("game/scene.json", scene_with("")).contents.bodies.at(0);
    CHECK(still.model);
    CHECK(still.def.type == BodyType::static_);
    CHECK(still.def.filter == Filter{.layers = 0, .mask = 0});

    const Scene moving = load("game/scene.json", scene_with(R"(, "type": "kinematic")"));
    CHECK(moving.contents.bodies.at(0).def.type == BodyType::kinematic);
    for (const char* keys : {R"(, "type": "dynamic")", R"(, "sensor": true)", R"(, "mass": 80)"}) {
        CAPTURE(keys);
        CHECK(mentions(refusal("game/scene.json", scene_with(keys)), "shape"));
    }
}

TEST_CASE("the GLB that is served loads as the file did") {
    const std::string buffer = R"({"uri": "the%20data.bin", "byteLength": 88})";
    const Scene scene = load("l.gltf", {{"l.gltf", gltf(painted + one_mesh, buffer)},
                                        {"the data.bin", tetrahedron_bytes + "a secret"}});
    const Scene again = load("l.glb", {{"l.glb", *scene.assets.at(0).bytes}});
    CHECK(std::abs(measure(again.contents.bodies.at(0).def.shape).volume - 1.0 / 6) < 1e-6);
    CHECK(again.assets.at(0).url == scene.assets[0].url);
    CHECK(scene.assets[0].url == load("l.gltf", {{"l.gltf", gltf(painted + one_mesh, buffer)},
                                                 {"the data.bin", tetrahedron_bytes}})
                                     .assets.at(0)
                                     .url);
}

TEST_CASE("an asset holds no extras, and no file that is not an image") {
    Files files = game_with(R"({"levels": ["art/l.gltf"]})",
                            painted + R"("nodes": [{"mesh": 0, "extras": {"code": "swordfish"}}])");
    files["game/art/missing.png"] = "password";
    const Scene scene = load("game/scene.json", files);
    CHECK(mentions(scene.contents.bodies.at(0).extras, "swordfish"));
    CHECK(!mentions(*scene.assets.at(0).bytes, "swordfish"));
    CHECK(!mentions(*scene.assets.at(0).bytes, "cGFzc3dvcmQ"));
    CHECK(mentions(warnings(scene), "is drawn white"));
}

TEST_CASE("a model that cannot be used is refused by its place") {
    const auto [model, cause] = GENERATE(table<std::string, std::string>(
        {{R"("art/none.glb")", "none.glb: is missing"},
         {R"("scene.json")", "must be a .gltf or .glb file"},
         {R"("")", "must name a file"},
         {R"({"scale": 2})", "file"},
         {R"({"file": "art/l.gltf", "scale": [1, 0, 1]})", "must not be 0"},
         {R"({"file": "art/l.gltf", "url": "x"})", "url"}}));
    const std::string message = refusal("game/scene.json", game_with(ball_with(model)));
    CAPTURE(message);
    CHECK(mentions(message, "bodies[0].model"));
    CHECK(mentions(message, cause));
}

TEST_CASE("a body that is read alone takes its model from the scene's assets") {
    const Scene scene = load("game/scene.json", game_with(R"({"assets": ["art/l.gltf"]})"));
    const SceneBody body =
        parse_body(R"({"shape": {"type": "sphere", "radius": 1}, "model": "./art/l.gltf"})")
            .value();
    CHECK(with_url(body.model, scene)->url == scene.assets.at(0).url);
    CHECK(mentions(find_asset(scene, "art/m.gltf").error().message(), "art/l.gltf"));
}

TEST_CASE("each of a level's meshes is drawn once, with the body that it moves with") {
    const std::string nodes = R"("nodes": [
        {"name": "Wall", )" + khronos(first_shape) +
                              R"(},
        {"name": "Tree", "mesh": 0},
        {"name": "Ground", "mesh": 0, "scale": [9, 1, 9], )" +
                              khronos(first_shape) + R"(},
        {"name": "Cart", "children": [4, 5], "translation": [1, 2, 3],
         "rotation": [0, 0.6, 0, 0.8], )" +
                              khronos(R"("motion": {})") + R"(},
        {"mesh": 0, "children": [6]}, {)" +
                              khronos(first_shape) + R"(}, {"mesh": 0}], )";
    const std::string placed = R"({"levels": [{"file": "art/l.gltf", "position": [10, 0, 5],
        "rotation": [0.6, 0, 0, 0.8], "scale": 2}]})";
    const Scene scene =
        load("game/scene.json",
             game_with(placed, painted + nodes + shapes(R"({"type": "box", "box": {}})")));
    const std::vector<SceneBody>& bodies = scene.contents.bodies;
    REQUIRE(bodies.size() == 3);
    CHECK(parts_of(bodies[0]).empty());
    CHECK(parts_of(bodies[1]) == std::vector<ModelPart>{{1}, {2}});
    CHECK(bodies[1].always_relevant);
    CHECK(parts_of(bodies[2]) == std::vector<ModelPart>{{4}, {6}});
    for (const SceneBody& body : bodies) {
        const Pose file = scene::transformed({body.def.position, body.def.rotation},
                                             {body.model->position, body.model->rotation});
        check_near(file.position, {10, 0, 5});
        CHECK(std::abs(dot(file.rotation, Quat{0.6f, 0, 0, 0.8f})) > 0.99999f);
        CHECK(body.model->scale == Vec3{2, 2, 2});
    }
}

TEST_CASE("a level with no materials, or that is not to be drawn, is not served") {
    const Scene bare = load("game/scene.json", game_with(R"({"levels": ["art/l.gltf"]})"));
    const Scene withheld = load(
        "game/scene.json",
        game_with(R"({"levels": [{"file": "art/l.gltf", "drawn": false}]})", painted + one_mesh));
    for (const Scene* scene : {&bare, &withheld}) {
        CHECK(scene->assets.empty());
        CHECK(!scene->contents.bodies.at(0).model);
    }
}

}  // namespace
}  // namespace fulcrum::testing
