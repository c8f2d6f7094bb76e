#include <cstdlib>

#include <fulcrum/json/writer.hpp>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

TEST_CASE("a glTF without physics is static meshes, right side out under any transform",
          "[levels]") {
    const Scene scene = level(R"("extensionsRequired": ["KHR_texture_basisu"], "nodes": [
        {"name": "Top", "translation": [0, 5, 0], "scale": [2, 2, 2], "children": [1, 2, 3, 4]},
        {"name": "Rock", "mesh": 0, "translation": [1, 0, 0], "extras": {"team": "red"}},
        {"name": "Rock", "mesh": 0, "rotation": [0, 0.6, 0, 0.8]},
        {"name": "Mirrored", "mesh": 0, "scale": [1, -3, 1]},
        {"name": "Spawn", "translation": [0, 0, 1]}])");
    const auto& bodies = scene.contents.bodies;
    REQUIRE(bodies.size() == 3);
    CHECK((bodies[0].name == "Rock" && bodies[1].name == "Rock_2"));
    CHECK((bodies[0].extras == R"({"team":"red"})" && bodies[0].def.type == BodyType::static_));
    check_near(bodies[0].def.position, {2, 5, 0});
    CHECK_THAT(measure(bodies[0].def.shape).volume, WithinRel(8.0 / 6, 1e-5));
    CHECK(&std::get<Mesh>(bodies[0].def.shape).data() ==
          &std::get<Mesh>(bodies[1].def.shape).data());
    CHECK_THAT(measure(bodies[2].def.shape).volume, WithinRel(4.0, 1e-5));
    check_near(shape_bounds(bodies[2].def.shape, bodies[2].def.rotation).min, {0, -6, 0}, 1e-3);
    CHECK(scene.contents.markers.back().name == "Spawn");
    check_near(scene.contents.markers.back().pose.position, {0, 5, 2});
    CHECK_THAT(warnings(scene), ContainsSubstring("Rock_2"));
}

std::string glb_of(std::string json, const std::string& data) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t n) { return bytes_of({static_cast<std::uint32_t>(n)}); };
    const std::string chunks =
        word(json.size()) + "JSON" + json + word(data.size()) + std::string("BIN\0", 4) + data;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

TEST_CASE("a GLB holds its own buffer, unless that names a file", "[levels]") {
    const std::string nodes = R"("nodes": [{"mesh": 0}])";
    const std::string glb = GENERATE(true, false) ? glb_of(gltf(nodes, "{}"), tetrahedron_bytes)
                                                  : glb_of(gltf(nodes), std::string(88, '\0'));
    const Scene scene = load("l.GLB", {{"l.GLB", glb}, {"the data.bin", tetrahedron_bytes}});
    CHECK_THAT(measure(scene.contents.bodies.at(0).def.shape).volume, WithinRel(1.0 / 6, 1e-5));
    CHECK_THAT(refusal("l.glb", {{"l.glb", glb.substr(0, glb.size() - 1)}}),
               ContainsSubstring("cut short"));
}

TEST_CASE("a file is refused if it needs a later reader, or counts millions of zeros", "[levels]") {
    CHECK_THAT(
        refusal("l.gltf", {{"l.gltf", R"({"asset": {"version": "2.1", "minVersion": "2.1"}})"}}),
        ContainsSubstring("later reader"));
    CHECK_THAT(
        refusal("l.gltf", {{"l.gltf", R"({"asset": {"version": "2.1"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "count": 20000000, "type": "VEC3"}]})"}}),
        ContainsSubstring("may count at most 65536"));
}

TEST_CASE("colliders join the motion above them, scaled as their nodes are", "[levels]") {
    const Scene scene =
        level(shapes(R"({"type": "box", "box": {"size": [1, 2, 3]}})",
                     R"("physicsMaterials": [{"dynamicFriction": 0.25}])") +
              R"(, "nodes": [{"name": "Cart", "rotation": [0, 1, 0, 0], "children": [1, 2, 3], )" +
              khronos(R"("motion": {"mass": 7, "linearVelocity": [1, 0, 0]})") +
              R"(}, {"scale": [2, -1, 1], "translation": [0, 1, 0], )" + khronos(first_shape) +
              R"(}, {"name": "Load", )" +
              khronos(R"("collider": {"geometry": {"mesh": 0}, "physicsMaterial": 0})") +
              R"(}, {"scale": [2, 2, 2], )" +
              khronos(R"("collider": {"geometry": {"node": 4, "convexHull": true}})") +
              R"(}, {"mesh": 0, "translation": [50, 0, 0]}])");
    REQUIRE(scene.contents.bodies.size() == 1);
    const BodyDef& cart = scene.contents.bodies[0].def;
    CHECK((cart.type == BodyType::dynamic && cart.mass == 7));
    check_near(cart.velocity, {-1, 0, 0});
    const auto children = std::get<Compound>(cart.shape).children();
    check_near(std::get<Box>(children[0].shape).half_extents, {1, 1, 1.5});
    check_near(children[0].position, {0, 1, 0});
    CHECK(children[1].material->friction == 0.25f);
    check_near(shape_mass(children[2].shape).centre_of_mass, {0.5, 0.5, 0.5});
    CHECK(std::holds_alternative<Hull>(children[1].shape));
    CHECK(warnings(scene).empty());
}

TEST_CASE("a capsule's height is as each extension defines it", "[levels]") {
    const auto half_height = [](const std::string& sizes) {
        const Scene scene = level(
            R"("extensions": {"OMI_physics_shape": {"shapes": [{"type": "capsule", "capsule": )" +
            sizes +
            R"(}]}}, "nodes": [{"extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}}])");
        return std::get<Capsule>(scene.contents.bodies.at(0).def.shape).half_height;
    };
    CHECK(half_height(R"({"height": 3, "radius": 0.5})") == 1);
    CHECK(half_height(R"({"height": 3, "radiusTop": 0.5, "radiusBottom": 0.5})") == 1.5f);
}

TEST_CASE("what is approximated or left out is reported by node", "[levels]") {
    const Scene scene = level(
        shapes(R"({"type": "sphere"}, {"type": "torus"})") +
        R"(, "nodes": [{"name": "Egg", "scale": [1, 2, 1], )" + khronos(first_shape) +
        R"(}, {"name": "Ring", )" + khronos(R"("collider": {"geometry": {"shape": 1}})") +
        R"(}, {"name": "Seat", "extensions": {"OMI_seat": {}}}], "animations": [{"channels": [{"target": {"node": 0}}]}])");
    check_near(shape_bounds(scene.contents.bodies.at(0).def.shape).max, {0.5, 1, 0.5}, 1e-3);
    for (const char* report : {R"("Egg": its round shape)", R"("Egg": its animation)",
                               R"("Ring": its shape)", R"("Seat": its seat is on no body)"}) {
        CHECK_THAT(warnings(scene), ContainsSubstring(report));
    }
}

TEST_CASE("a mesh with no area costs a warning, and not the level", "[levels]") {
    const Scene scene =
        level(R"("nodes": [{"name": "Wire", "mesh": 0, "scale": [1, 0, 0]}, {"mesh": 0}])");
    CHECK(scene.contents.bodies.size() == 1);
    CHECK_THAT(warnings(scene), ContainsSubstring(R"("Wire": its mesh has no area)"));
}

TEST_CASE("a flat floor whose collider is a hull collides as its mesh", "[levels]") {
    const auto floor = [](const std::string& motion) {
        return R"("nodes": [{"name": "Floor", "scale": [9, 1e-5, 9], )" +
               khronos(motion + R"("collider": {"geometry": {"mesh": 0, "convexHull": true}})") +
               "}]";
    };
    const Scene scene = level(floor(""));
    CHECK_THAT(measure(scene.contents.bodies.at(0).def.shape).area, WithinRel(81.0, 1e-4));
    CHECK_THAT(warnings(scene), ContainsSubstring(R"("Floor": its mesh stands in for its hull)"));
    const Scene loose = level(floor(R"("motion": {}, )"));
    CHECK_THAT(warnings(loose), ContainsSubstring("given some thickness"));
    const Aabb box = shape_bounds(loose.contents.bodies.at(0).def.shape);
    check_near(box.max - box.min, {9, 0.018, 9}, 1e-3);
}

TEST_CASE("an inertia tensor is read, unless it is zero", "[levels]") {
    const auto inertia = [](const std::string& numbers) {
        return level(
                   R"("nodes": [{"extensions": {"OMI_physics_body": {"type": "rigid", "inertiaTensor": )" +
                   numbers + "}}}]")
            .contents.bodies.at(0)
            .def.inertia;
    };
    const Mat3 matrix = inertia("[3, 1, 0, 1, 4, 0, 0, 0, 5]").value().matrix();
    check_near(matrix.x, {3, 1, 0}, 1e-4);
    check_near(matrix.z, {0, 0, 5}, 1e-4);
    CHECK_FALSE(inertia("[0, 0, 0, 0, 0, 0, 0, 0, 0]"));
}

TEST_CASE("a Git LFS pointer is named as one, wherever it stands in", "[levels]") {
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\n";
    Files files = level_files(R"("nodes": [{"mesh": 0}])");
    files["the data.bin"] = files["l.obj"] = files["l.glb"] = pointer;
    CHECK_THAT(refusal(GENERATE("l.gltf", "l.glb", "l.obj"), files),
               ContainsSubstring("git lfs pull"));
}

TEST_CASE("names that are not UTF-8 do not reach clients or JSON so", "[levels]") {
    const std::string name = "caf\xe9.obj";
    const Scene scene = load(name, {{name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"}});
    CHECK(scene.contents.bodies.at(0).name == "caf?");
    std::string json;
    append_json(json, "\xed\xa0\x80 \u00e9 \xc3");
    CHECK(json == "\"??? \u00e9 ?\"");
}

TEST_CASE("collision systems become layers", "[levels]") {
    const auto in = [](int filter) {
        return "{" +
               khronos(R"("collider": {"geometry": {"shape": 0}, "collisionFilter": )" +
                       std::to_string(filter) + "}") +
               "}";
    };
    const Scene scene = level(shapes(R"({"type": "box"})", R"("collisionFilters": [
        {"collisionSystems": ["a"], "collideWithSystems": ["b"]}, {"collisionSystems": ["b"]},
        {"collisionSystems": ["c"], "notCollideWithSystems": ["b"]}])") +
                              R"(, "nodes": [)" + in(0) + "," + in(1) + "," + in(2) + "]");
    const auto filter = [&](std::size_t body) { return scene.contents.bodies.at(body).def.filter; };
    CHECK((can_meet(filter(0), filter(1)) && can_meet(filter(0), Filter{}) &&
           can_meet(filter(2), filter(2))));
    CHECK((!can_meet(filter(0), filter(2)) && !can_meet(filter(1), filter(2))));
}

TEST_CASE("a collision system is one layer in all the files of a scene", "[levels]") {
    const auto file = [](const std::string& filter) {
        return gltf(shapes(R"({"type": "box"})", R"("collisionFilters": [)" + filter + "]") +
                    R"(, "nodes": [{)" +
                    khronos(R"("collider": {"geometry": {"shape": 0}, "collisionFilter": 0})") +
                    "}]");
    };
    const Scene scene = load(
        "s.json",
        {{"s.json",
          R"({"prefabs": {"p": {"levels": ["c.gltf"]}}, "levels": ["a.gltf", "b.gltf"]})"},
         {"a.gltf", file(R"({"collisionSystems": ["wall"], "notCollideWithSystems": ["ghost"]})")},
         {"b.gltf", file(R"({"collisionSystems": ["ghost"]})")},
         {"c.gltf", file(R"({"collisionSystems": ["crate"]})")}});
    const Filter wall = scene.contents.bodies.at(0).def.filter;
    CHECK(wall.layers == 2);
    CHECK_FALSE(can_meet(wall, scene.contents.bodies.at(1).def.filter));
    CHECK(can_meet(wall, scene.prefabs.at("p").bodies.at(0).def.filter));
}

TEST_CASE("a trigger follows the body that carries it", "[levels]") {
    const Scene scene =
        level(shapes(R"({"type": "sphere"})") + R"(, "nodes": [{"children": [1], )" +
              khronos(first_shape + R"(, "motion": {})") + R"(}, {"translation": [3, 0, 0], )" +
              khronos(R"("trigger": {"geometry": {"shape": 0}})") + "}]");
    CHECK(scene.contents.bodies.at(1).def.sensor);
    SceneWorld built = build_world(scene).value();
    for (int tick = 0; tick < 30; ++tick) built.world.step();
    const auto position = [&](std::size_t body) {
        return built.world.state(built.ids.bodies[body])->position;
    };
    CHECK(position(0).y < -1);
    check_near(position(1) - position(0), {3, 0, 0}, 0.01);
}

TEST_CASE("a broken glTF is refused with its cause", "[levels]") {
    const auto [members, cause] = GENERATE(table<std::string, std::string>({
        {R"("nodes": [{"children": [1]}, {"name": "B", "children": [0]}])", "cycle"},
        {R"("nodes": [{"children": [2]}, {"children": [2]}, {}])", "already a child"},
        {R"("nodes": [{"name": "Wall", "mesh": 4}])", R"(nodes[0].mesh (node "Wall"): is 4)"},
        {R"("extensionsRequired": ["ACME_portals"])", "ACME_portals"},
    }));
    CHECK_THAT(refusal("l.gltf", level_files(members)), ContainsSubstring(cause));
}

TEST_CASE("a level is placed in a scene, which can join its bodies and spawn at its nodes",
          "[levels]") {
    Files files = level_files(
        R"("nodes": [{"name": "Rock", "mesh": 0}, {"name": "Start", "translation": [1, 0, 0]}])");
    files["s.json"] =
        R"({"levels": ["l.gltf", {"file": "l.gltf", "prefix": "far/", "position": [0, 0, 9], "scale": 3}],
        "bodies": [{"name": "ball", "shape": {"type": "hull", "file": "l.gltf"}}],
        "joints": [{"type": "ball", "a": "far/Rock", "b": "ball", "anchor": [0, 0, 0]}],
        "player": {"body": {"shape": {"type": "sphere", "radius": 1}}, "spawn_points": ["far/Start"]}})";
    const Scene scene = load("s.json", files);
    CHECK(scene.contents.joints.at(0).a == 2U);
    CHECK_THAT(measure(scene.contents.bodies.at(2).def.shape).volume, WithinRel(4.5, 1e-5));
    check_near(scene.player->spawn_points.at(0), {3, 0, 9});
}

TEST_CASE("an OBJ's concave faces are filled, and no more", "[levels]") {
    const std::string ell =
        "v 0 0 0\r\nv 1 0 0\r\nv 2 0 0\nv 2 1 0\nv 1 1 0 # inner\nv 1 2 0\nv 0 2 0\nf";
    const int first = GENERATE(range(0, 7));
    std::string face;
    for (int i = 0; i < 7; ++i)
        face += ' ' + std::to_string((first + i) % 7 - 7) + (i == 3 ? "/1/1 \\\n" : "//2");
    const Scene scene = load("l.obj", {{"l.obj", ell + face}});
    CHECK(std::get<Mesh>(scene.contents.bodies.at(0).def.shape).def().triangles.size() == 5);
    CHECK_THAT(measure(scene.contents.bodies[0].def.shape).area, WithinRel(3.0, 1e-6));
    CHECK(scene.warnings.empty());
}

TEST_CASE("an OBJ is never misread in silence", "[levels]") {
    const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\no Ramp\n";
    CHECK_THAT(refusal("l.obj", {{"l.obj", corners + "v 1,5 0 0"}}),
               ContainsSubstring("decimal point"));
    CHECK_THAT(refusal("l.obj", {{"l.obj", corners + "f 1 2 4"}}),
               ContainsSubstring(R"(l.obj:5 ("Ramp"): "4")"));
    CHECK_THAT(refusal("l.obj", {{"l.obj", corners}}), ContainsSubstring("no triangles"));
    CHECK_THAT(warnings(load("l.obj", {{"l.obj", corners + "f 1 2 3\nl 1 2"}})),
               ContainsSubstring("left out"));
}

TEST_CASE("public meshes have their published areas and volumes", "[levels][data]") {
    const char* data = std::getenv("FULCRUM_TEST_DATA");
    if (data == nullptr) {
        WARN("skipped: FULCRUM_TEST_DATA is not set");
        return;
    }
    const auto measured = [&](const std::string& name) {
        const std::string json =
            R"({"bodies": [{"type": "static", "shape": {"type": "mesh", "file": ")" + name +
            R"("}}]})";
        return measure(parse_scene(json, std::string(data) + "/meshes/s.json")
                           ->contents.bodies.at(0)
                           .def.shape);
    };
    CHECK_THAT(measured("Primitive_Stairs.obj").area, WithinAbs(82, 1e-3));
    CHECK_THAT(measured("Primitive_Stairs.obj").volume, WithinAbs(36, 1e-3));
    CHECK_THAT(measured("concave_polygon.obj").area, WithinAbs(0.2455, 1e-4));
    CHECK_THAT(measured("cube_mtllib_after_g.obj").volume, WithinAbs(1, 1e-6));
    CHECK_THAT(measured("rounded_cube.glb").volume, WithinAbs(3.1533, 1e-4));
    CHECK_THAT(measured("SimpleSparseAccessor.gltf").area, WithinAbs(12, 1e-5));
    CHECK_THAT(measured("Node_NegativeScale_01.gltf").volume, WithinAbs(180.5, 0.05));
}

}  // namespace
}  // namespace fulcrum::testing
