// Fluids, wind and gravity zones, from scenes and from OMI_physics_gravity.
#include <fulcrum/scene/definitions.hpp>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

const std::string pool = R"("type": "static", "shape": {"type": "box", "half_extents": [9, 2, 9]})";

/// A trigger of 20 m at (0, 100, 0), which is turned a quarter about z.
Scene level_with_gravity(const std::string& gravity) {
    return level(
        R"("extensions": {"OMI_physics_shape": {"shapes": [{"type": "sphere", "sphere": {"radius": 10}}]}},
        "nodes": [{"name": "Zone", "translation": [0, 100, 0], "rotation": [0, 0, 0.7071068, 0.7071068],
                   "scale": [2, 2, 2], "extensions": {"OMI_physics_body": {"trigger": {"shape": 0}},
                   "OMI_physics_gravity": {)" +
        gravity + "}}}]");
}

Vec3 gravity_in(const Scene& scene, const DVec3& offset) {
    return build_world(scene).value().world.gravity_at(DVec3{0, 100, 0} + offset);
}

TEST_CASE("a scene's raft floats in a sensor with a density", "[zones]") {
    const Scene scene =
        parse_scene(R"({"bodies": [{"sensor": true, "fluid": {"density": 1000}, )" + pool + R"(},
        {"shape": {"type": "box", "half_extents": [1, 0.25, 1]}, "position": [0, 3, 0], "mass": 600}]})")
            .value();
    const BodyState raft = last_body_after(scene, 1200);
    CHECK(raft.asleep);
    check_near(raft.position, {0, 2.1, 0}, 1e-3);
}

TEST_CASE("a zone that cannot work is refused with its place and its cure", "[zones]") {
    const auto [keys, expected] = GENERATE(table<std::string, std::string>({
        {R"("fluid": {})", "set `sensor` to true"},
        {R"("sensor": true, "fluid": {"densty": 5})", R"(did you mean "density")"},
        {R"("sensor": true, "fluid": {"density": 0})", "fluid.density"},
        {R"("sensor": true, "fluid": 1000)", "fluid"},
        {R"("sensor": true, "gravity": {"acceleration": [0, 1, 0], "strength": 2})",
         "has one direction"},
    }));
    const Result<Scene> scene = parse_scene(R"({"bodies": [{)" + keys + ", " + pool + "}]}");
    const Result<SceneWorld> built = scene ? build_world(scene.value()) : scene.error();
    REQUIRE_FALSE(built);
    CHECK_THAT(built.error().message(),
               ContainsSubstring(expected) && ContainsSubstring("scene:1"));
}

TEST_CASE("a change to a zone keeps the keys that it does not name", "[zones]") {
    BodyDef def = parse_body(R"({"sensor": true, "fluid": {"density": 800},
        "gravity": {"acceleration": [1, 0, 0], "priority": 2}, )" +
                             pool + '}')
                      .value()
                      .def;
    def = parse_body_changes(R"({"fluid": {"drag": 3}, "gravity": {"strength": 4}})", def).value();
    CHECK((def.fluid->density == 800 && def.fluid->drag == 3));
    CHECK((!def.gravity->acceleration && def.gravity->priority == 2));
    def = parse_body_changes(R"({"fluid": false, "gravity": {"acceleration": [0, 0, 1]}})", def)
              .value();
    CHECK_FALSE(def.fluid);
    CHECK(World().create_body(def));
}

TEST_CASE("a sensor that would fall for want of a type is warned of", "[zones]") {
    const auto warned = [](const std::string& keys) {
        return warnings(parse_scene(R"({"bodies": [{"sensor": true, "fluid": {}, )" + keys +
                                    R"("shape": {"type": "sphere", "radius": 1}}]})")
                            .value());
    };
    CHECK_THAT(warned(""), ContainsSubstring("falls through the floor"));
    CHECK(warned(R"("type": "dynamic", )").empty());
    CHECK(warned(R"("gravity_scale": 0, )").empty());
}

TEST_CASE("OMI's directional gravity turns with its node, and adds unless it stops", "[zones]") {
    const std::string down = R"("type": "directional", "gravity": 2)";
    check_near(gravity_in(level_with_gravity(down), {0, 19, 0}), {2, -9.81, 0});
    check_near(gravity_in(level_with_gravity(down), {0, 21, 0}), {0, -9.81, 0});
    const Scene scene =
        level_with_gravity(down + R"(, "stop": true, "directional": {"direction": [1, 0, 0]})");
    check_near(gravity_in(scene, {}), {0, 2, 0});
    CHECK(warnings(scene).empty());
}

TEST_CASE("OMI's point gravity falls off from its unit distance", "[zones]") {
    const Scene scene = level_with_gravity(
        R"("type": "point", "gravity": 8, "stop": true, "point": {"unitDistance": 2})");
    check_near(gravity_in(scene, {0, 0, 8}), {0, 0, -2});
    CHECK(warnings(scene).empty());
}

TEST_CASE("OMI's gravity towards a figure pulls towards its middle, with a warning", "[zones]") {
    const Scene scene = level_with_gravity(
        R"("type": "line", "gravity": 3, "stop": true, "line": {"points": [0, 0, 1, 0, 0, 3]})");
    check_near(gravity_in(scene, {5, 0, 4}), {-3, 0, 0});
    CHECK_THAT(warnings(scene),
               ContainsSubstring("Zone") && ContainsSubstring("towards one point"));
}

}  // namespace
}  // namespace fulcrum::testing
