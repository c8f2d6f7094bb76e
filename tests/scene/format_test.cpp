#include <fstream>

#include <unistd.h>

#include "tests/scene/loading.hpp"

namespace fulcrum::testing {
namespace {

Scene parse(const std::string& json) {
    return load("s.json", {{"s.json", json}});
}

std::string refused(const std::string& json) {
    return refusal("s.json", {{"s.json", json}});
}

std::string with_body(const std::string& keys) {
    return R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}, )" + keys + "}]}";
}

std::string with_shape(const std::string& shape) {
    return R"({"bodies": [{"name": "it", "type": "static", "shape": )" + shape + "}]}";
}

std::string with_joint(const std::string& keys) {
    return R"({"joints": [{"b": "door", )" + keys +
           R"(}], "bodies": [{"name": "door", "shape": {"type": "sphere", "radius": 1}}]})";
}

template <class Kind>
Kind joint_kind(const std::string& keys) {
    return std::get<Kind>(parse(with_joint(keys)).contents.joints.at(0).def.kind);
}

TEST_CASE("each key of a body reaches its own field", "[scene]") {
    const Scene scene = parse(with_body(R"(
        "name": "all", "position": [10000.000001, 2, 3], "rotation": [0, 0, 2, 0],
        "velocity": [4, 5, 6], "angular_velocity": [7, 8, 9], "mass": 11, "inertia": [1, 2, 3],
        "centre_of_mass": [0, 0.5, 0], "friction": 0.25, "restitution": 0.75,
        "friction_combine": "min",
        "restitution_combine": "multiply", "layers": [1, 31], "mask": [], "linear_damping": 12,
        "angular_damping": 13, "max_angular_speed": 14, "gravity_scale": -2,
        "lock_position": ["y"], "lock_rotation": true, "force": [15, 0, 0], "torque": [16, 0, 0],
        "min_substeps": 17, "can_sleep": false, "ccd": true, "important": true, "tiering": "off",
        "always_relevant": true, "extras": {"id": 76561198000000001, "tags": ["a\n", 0.5, null]})"));
    const SceneBody& body = scene.contents.bodies.at(0);
    const BodyDef& def = body.def;
    CHECK(def.position == DVec3{10000.000001, 2, 3});
    CHECK(def.rotation == Quat{0, 0, 1, 0});
    CHECK((def.velocity == Vec3{4, 5, 6} && def.angular_velocity == Vec3{7, 8, 9}));
    CHECK(
        (def.mass == 11 && def.inertia->moments == Vec3{1, 2, 3} && def.centre_of_mass->y == 0.5f));
    CHECK((def.friction == 0.25f && def.restitution == 0.75f));
    CHECK((def.restitution_combine == Combine::multiply && def.friction_combine == Combine::min));
    CHECK(def.filter == Filter{0x80000002, 0});
    CHECK((def.linear_damping == 12 && def.angular_damping == 13 && def.max_angular_speed == 14));
    CHECK((def.gravity_scale == -2 && def.force.x == 15 && def.torque.x == 16));
    CHECK(def.lock_position == AxisLocks{false, true, false});
    CHECK(def.lock_rotation == AxisLocks{true, true, true});
    CHECK((def.min_substeps == 17 && !def.can_sleep && def.ccd && def.important));
    CHECK((def.tiering == Tiering::off && body.always_relevant && !def.sensor && !def.asleep));
    CHECK(body.extras == R"({"id":76561198000000001,"tags":["a\u000a",0.5,null]})");
}

TEST_CASE("a grid counts along x, then z, then y", "[scene]") {
    const Scene scene = parse(with_body(R"("name": "box", "position": [1, 1, 1],
                                           "grid": {"count": [2, 3, 4], "spacing": [1, 10, 100]})"));
    REQUIRE(scene.contents.bodies.size() == 24);
    CHECK(scene.contents.bodies[11].name == "box_11");
    CHECK(scene.contents.bodies[11].def.position == DVec3{2, 11, 101});
    CHECK_THAT(refused(with_body(
                   R"("grid": {"count": [2000000, 2000000, 2000000], "spacing": [1, 1, 1]})")),
               ContainsSubstring("at most 2000000 bodies"));
}

TEST_CASE("a distance joint is a rod, a rope or a spring", "[scene]") {
    const std::string ends = R"("type": "distance", "anchor_a": [0, 3, 0], "anchor_b": [4, 0, 0])";
    const JointAxis rod = joint_kind<DistanceJoint>(ends).length;
    CHECK((rod.limits.min == 5 && rod.limits.max == 5));
    const JointAxis rope = joint_kind<DistanceJoint>(ends + R"(, "limits": [null, 6])").length;
    CHECK((rope.limits.min == -unlimited && rope.limits.max == 6));
    const JointAxis spring =
        joint_kind<DistanceJoint>(ends + R"(, "spring": {"stiffness": 9})").length;
    CHECK((spring.limits.max == unlimited && spring.spring.target == 5 &&
           spring.spring.stiffness == 9));
}

TEST_CASE("joints take limits, motors and springs", "[scene]") {
    const std::string at = R"("anchor": [1, 2, 3], )";
    const auto ball =
        joint_kind<BallJoint>(at + R"("type": "ball", "cone": 0.5, "twist": {"limits": [-1, 2]})");
    CHECK((ball.swing.limits.max == 0.5f && ball.twist.limits.min == -1));
    const auto six = joint_kind<SixAxisJoint>(at + R"("type": "six_axis", "linear": {"y": {}},
        "angular": {"z": {"motor": {"speed": 2, "max_torque": 3}}})");
    CHECK((six.linear[0].limits.max == 0 && six.linear[1].limits.max == unlimited));
    CHECK((six.angular[2].motor.speed == 2 && six.angular[2].motor.max_force == 3));

    const Scene scene =
        parse(with_joint(at + R"("type": "hinge", "axis": [0, 0, -5], "break_force": 7)"));
    const SceneJoint& hinge = scene.contents.joints.at(0);
    CHECK((!hinge.a && hinge.def.break_force == 7 && hinge.frame_b.position == DVec3{1, 2, 3}));
    check_near(rotate(hinge.frame_a.rotation, Vec3{1, 0, 0}), {0, 0, -1});
}

TEST_CASE("equal shapes are shared, and a child takes what it leaves out from its body",
          "[scene]") {
    const std::string hull = R"({"type": "hull", "points": [[0,0,0], [1,0,0], [0,1,0], [0,0,1]]})";
    const std::string compound = R"({"type": "compound", "children": [{"shape": )" + hull +
                                 R"(, "restitution": 1}, {"shape": )" + hull + "}]}";
    const Scene scene = parse(R"({"bodies": [{"friction": 0.25, "shape": )" + compound +
                              R"(}, {"friction": 2, "shape": )" + compound + "}]}");
    const auto first = std::get<Compound>(scene.contents.bodies[0].def.shape).children();
    const auto second = std::get<Compound>(scene.contents.bodies[1].def.shape).children();
    CHECK(first[0].material == Material{0.25f, 1});
    CHECK(second[0].material == Material{2, 1});
    CHECK((!first[1].material && !first[0].filter));
    CHECK(&std::get<Hull>(first[0].shape).data() == &std::get<Hull>(second[1].shape).data());
}

TEST_CASE("a refusal names the file, the line, the place and the cause", "[scene]") {
    CHECK(refused("{\"bodies\": [\n{\"shape\": {\"type\": \"plane\"}},\n{\"name\": \"ball\",\n"
                  "\"shape\": {\"type\": \"sphere\",\n\"radius\": -1\n}}]}") ==
          R"(s.json:5: bodies[1].shape.radius ("ball"): must be positive, not -1)");

    const auto [json, message] = GENERATE(table<std::string, std::string>({
        {with_body(R"("positon": [0, 0, 0])"),
         R"(bodies[0].positon: unknown key; did you mean "position"?)"},
        {with_body(R"("angularVelocity": [0, 0, 0])"), R"(did you mean "angular_velocity"?)"},
        {with_body(R"("center_of_mass": [0, 0, 0])"), R"(did you mean "centre_of_mass"?)"},
        {with_body(R"("type": "Static")"), R"(did you mean "static"?)"},
        {with_shape(R"({"type": "sphere", "raduis": 1})"),
         R"(raduis ("it"): unknown key; did you mean "radius"?)"},
        {with_shape(R"({"type": "box"})"), R"(needs the key "half_extents")"},
        {with_shape(R"({"type": "box", "half_extents": [1, 0, 1]})"), "shape.half_extents"},
        {with_shape(R"({"type": "hull", "points": [[0,0,0], [1,0,0], [0,1,0], [1,1,0]]})"),
         R"(points ("it"): the hull is flat)"},
        {with_shape(
             R"({"type": "mesh", "vertices": [[0,0,0], [1,0,0], [0,1,0]], "triangles": [[0,1,3]]})"),
         "triangles[0][2]"},
        {with_shape(R"({"type": "mesh", "file": "gone.obj"})"), "gone.obj: is missing"},
        {with_shape(R"({"type": "height_field", "heights": [[0, 0], [0]]})"), "heights[1]"},
        {with_body("\"mass\": 1,\n\"mass\": 2"),
         "s.json:2: bodies[0].mass: the key stands twice; it is also on line 1"},
        {with_body(R"("mass": 1,5)"), "decimal point"},
        {with_body(R"("mass": "1,5")"), "decimal point"},
        {with_body(R"("position": [0, 1,5, 0])"), "decimal comma"},
        {with_body(R"("mass": 1e999)"), "too large"},
        {with_body(R"("mass": 1e39)"), "too large"},
        {with_body(R"("mass": NaN)"), "NaN}]}"},
        {with_body(R"("rotation": [0, 90, 0])"), "not three angles"},
        {with_body(R"("rotation": [0, 0, 0, 0])"), "must not be zero"},
        {with_body("\"name\": \"caf\xe9\""), "UTF-8"},
        {with_body("'mass': 1"), "straight double quotes"},
        {with_joint(R"("type": "fixed", "a": "dor", "anchor": [0, 0, 0])"),
         R"(did you mean "door"?)"},
        {with_joint(
             R"("type": "hinge", "anchor": [0, 0, 0], "axis": [0, 1, 0], "limits": [1, -1])"),
         "joints[0].limits"},
        {R"({"bodys": [], "joints": [{"type": "fixed", "b": "x"}]})", R"(did you mean "bodies"?)"},
        {R"({"bodies": [{"novel": 1}], "format": 2})", "reads format 1"},
        {R"({"bodies": [3]})", "bodies[0]: must be an object"},
        {R"({"bodies": [], "bodies": []})", "stands twice"},
        {R"({"bodies": [,]})", "syntax error"},
        {"{\"tick_rate\": 60\n\"bodies\": []}", "s.json:2: a comma is missing"},
        {R"({"rules": "scripts\game.lua"})", "write a path with /"},
        {R"({"rules": "c:\users\game.lua"})", "write a path with /"},
        {std::string("{}\n") + '\0' + "{}", "s.json:2: the text holds a zero byte"},
        {"{\n/* open", "s.json:2: this comment never ends"},
        {R"({"bodies": [)", "ends too soon"},
        {" \n", "is empty"},
        {std::string(1000, '['), "nested more than"},
    }));
    CHECK_THAT(refused(json), ContainsSubstring(message));
}

TEST_CASE("a scene reads the same however it was saved", "[scene]") {
    const std::u16string text =
        u"// A comment, with \"quotes\"\r\n{\"bodies\": [ /* and, another */\r\n"
        u"{\"name\":\u00a0\"caf\u00e9 \U0001F680 // /* ,]\",\r"
        u"\"shape\": {\"type\": \"sphere\", \"radius\": 2,},},\n],}";
    const auto encoded = [&](bool big_endian, bool marked) {
        std::string bytes;
        for (const char16_t unit : (marked ? u"\ufeff" : u"") + text) {
            bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
            bytes += static_cast<char>(big_endian ? unit : unit >> 8);
        }
        return bytes;
    };
    const std::string utf8 = std::filesystem::path(text).string();
    for (const std::string& bytes :
         {utf8, "\xef\xbb\xbf" + utf8, encoded(false, true), encoded(true, true),
          encoded(false, false), encoded(true, false)}) {
        const Scene scene = parse(bytes);
        const SceneBody& body = scene.contents.bodies.at(0);
        CHECK(body.name == "caf\u00e9 \U0001F680 // /* ,]");
        CHECK((body.line == 3 && std::get<Sphere>(body.def.shape).radius == 2));
    }
}

TEST_CASE("a prefab spawns whole where it is put, or not at all", "[scene]") {
    const Scene scene = parse(R"({"prefabs": {"pair": {
        "bodies": [{"name": "a", "shape": {"type": "sphere", "radius": 1}},
                   {"name": "b", "shape": {"type": "sphere", "radius": 1}, "position": [3, 0, 0], "velocity": [1, 0, 0]}],
        "joints": [{"type": "ball", "a": "a", "b": "b", "anchor": [1, 0, 0]}]}}})");
    World world = build_world(scene).value().world;
    Assembly pair = scene.prefabs.at("pair");
    const Spawned ids =
        spawn(world, pair, {{0, 10, 0}, from_axis_angle({0, 1, 0}, pi / 2)}).value();
    check_near(world.state(ids.bodies[1])->position, {0, 10, -3});
    check_near(world.state(ids.bodies[1])->velocity, {0, 0, -1});
    check_near(world.joint_def(ids.joints[0])->frame_b.position, {-2, 0, 0});

    pair.bodies[1].def.mass = -1;
    CHECK_THAT(spawn(world, pair).error().field, ContainsSubstring("bodies[1].mass"));
    CHECK(world.bodies().size() == 2);
}

TEST_CASE("what only the engine refuses still gets its line", "[scene]") {
    const Scene scene = parse("{\"player\": {\n\"body\": {\"shape\": {\"type\": \"plane\"}}}}");
    CHECK_THAT(build_world(scene).error().message(), ContainsSubstring("s.json:2: player.body."));
}

TEST_CASE("a spawn point that the world cannot hold is found at load", "[scene]") {
    const Scene scene = parse(R"({"player": {"body": {"shape": {"type": "sphere", "radius": 1}},
                                             "spawn_points": [[0, 0, 0], [1e12, 0, 0]]}})");
    CHECK_THAT(build_world(scene).error().message(), ContainsSubstring("player.spawn_points"));
}

TEST_CASE("extras keep every digit of a 64-bit id", "[scene]") {
    const std::string ids = "[18446744073709551615,9223372036854775808,-9223372036854775807]";
    CHECK(parse(R"({"extras": )" + ids + '}').extras == ids);
    CHECK_THAT(refused(R"({"kill_plane": 18446744073709551615})"), ContainsSubstring("too large"));
}

TEST_CASE("a confined reader stays in its folder", "[scene]") {
    namespace fs = std::filesystem;
    const fs::path top =
        fs::temp_directory_path() / ("fulcrum sc\u00e8ne " + std::to_string(getpid()));
    fs::create_directories(top / "games");
    std::ofstream(top / "games/in.txt") << "in";
    std::ofstream(top / "out.txt") << "out";
    fs::create_symlink(top / "out.txt", top / "games/link.txt");
    const FileReader files = files_within(top / "games");
    CHECK(files("in.txt").value() == "in");
    for (const fs::path& way_out : {fs::path("../out.txt"), top / "out.txt", fs::path("link.txt"),
                                    fs::path("none/../link.txt")}) {
        CAPTURE(way_out);
        CHECK(!files(way_out));
    }
    fs::remove_all(top);
}

}  // namespace
}  // namespace fulcrum::testing
