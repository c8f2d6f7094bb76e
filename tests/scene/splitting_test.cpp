// A concave mesh on a dynamic body keeps its hollows.
#include <random>

#include <fulcrum/scene/definitions.hpp>

#include "scene/splitting/split.hpp"
#include "tests/scene/bowl.hpp"
#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

/// Turns a line of radii and heights about the y axis.
MeshDef turned(const std::vector<std::array<float, 2>>& profile, std::uint32_t sides) {
    MeshDef mesh;
    const auto count = static_cast<std::uint32_t>(profile.size());
    for (std::uint32_t side = 0; side < sides; ++side) {
        const SinCos turn = sin_cos(2 * pi * static_cast<float>(side) / static_cast<float>(sides));
        for (const auto& [r, y] : profile) mesh.vertices.push_back({r * turn.cos, y, r * turn.sin});
        for (std::uint32_t i = 0; i + 1 < count; ++i) {
            const std::uint32_t a = side * count + i, b = (side + 1) % sides * count + i;
            mesh.triangles.push_back({a, a + 1, b + 1}), mesh.triangles.push_back({a, b + 1, b});
        }
    }
    return mesh;
}

/// Half a ball's shell, open upwards, about the origin. With no wall it is a single sheet.
MeshDef round_bowl(float radius, float wall, std::uint32_t sides) {
    std::vector<std::array<float, 2>> profile;
    const auto add = [&](float r, int step) {
        const SinCos turn = sin_cos(pi / 2 * static_cast<float>(step) / 8);
        profile.push_back({r * turn.sin, -r * turn.cos});
    };
    for (int step = 0; step <= 8; ++step) add(radius, step);
    for (int step = 8; step >= 0 && wall > 0; --step) add(radius - wall, step);
    return turned(profile, sides);
}

std::string obj_of(const MeshDef& mesh) {
    std::string text;
    for (const Vec3& v : mesh.vertices)
        text += "v " + std::to_string(v.x) + ' ' + std::to_string(v.y) + ' ' + std::to_string(v.z) +
                '\n';
    for (const auto& [a, b, c] : mesh.triangles)
        text += "f " + std::to_string(a + 1) + ' ' + std::to_string(b + 1) + ' ' +
                std::to_string(c + 1) + '\n';
    return text;
}

/// The shapes of both, on bodies at the origin.
std::array<World, 2> worlds_of(const MeshDef& mesh, const Shape& hulls) {
    std::array<World, 2> worlds;
    worlds[0].create_body({.type = BodyType::static_, .shape = Mesh::create(mesh).value()}).value();
    worlds[1].create_body({.shape = hulls}).value();
    return worlds;
}

TEST_CASE("a dynamic bowl from a file holds a ball, and both sleep", "[splitting]") {
    const float radius = GENERATE(0.2f, 3.0f), wall = GENERATE(0.0f, 0.1f);
    CAPTURE(radius, wall);
    const std::string r = std::to_string(radius), small = std::to_string(radius / 8);
    const Scene scene = load(
        "s.json",
        {{"bowl.obj", obj_of(round_bowl(radius, wall * radius, 24))},
         {"s.json", R"({"bodies": [{"type": "static", "shape": {"type": "plane", "distance": -)" +
                        r + R"(}},
            {"shape": {"type": "mesh", "file": "bowl.obj"}, "mass": 20, "rolling_resistance": 0.1},
            {"shape": {"type": "sphere", "radius": )" +
                        small + R"(}, "position": [0, )" + small + ", 0]}]}"}});
    CHECK(warnings(scene).empty());
    const BodyState ball = last_body_after(scene, 1800);
    CHECK(ball.asleep);
    CHECK_THAT(length(ball.position) / radius, WithinAbs(1 - wall - 0.125, 0.08));
    CHECK(ball.position.y < -0.6 * radius);
}

TEST_CASE("a mesh of flat faces is split into few hulls, which keep its volume", "[splitting]") {
    const Shape dish = parse_body(R"({"shape": {)" + dish_keys + "}}").value().def.shape;
    CHECK(std::get<Compound>(dish).children().size() <= 8);
    CHECK_THAT(shape_mass(dish).volume, WithinRel(4 - 1.6 * 1.6 * 0.8, 0.01));
    const Shape convex =
        scene::split_into_hulls(turned({{0, 0}, {1, 0}, {0, 2}}, 12)).value().shape;
    CHECK(std::holds_alternative<Hull>(convex));
}

TEST_CASE("the hulls of any turned vase cover its surface, and stay near to it", "[splitting]") {
    const unsigned seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto between = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
    };
    std::vector<std::array<float, 2>> profile{{0, 0}};
    for (int i = 0; i <= 4; ++i)
        profile.push_back({between(0.2f, 1), 0.5f * static_cast<float>(i)});
    if (seed % 2 == 0) profile.push_back({0.15f, 2}), profile.push_back({0.15f, 1.2f});
    profile.push_back({0, profile.back()[1]});
    MeshDef mesh = turned(profile, 6 + seed);
    const Quat tilt = from_axis_angle(normalize(Vec3{1, 2, 3}), static_cast<float>(seed % 3));
    for (Vec3& vertex : mesh.vertices) vertex = rotate(tilt, vertex);
    if (seed % 4 == 1) {
        for (auto& corners : mesh.triangles) std::swap(corners[0], corners[1]);
    }
    const scene::SplitMesh split = scene::split_into_hulls(mesh).value();
    const double volume = std::abs(measure(Mesh::create(mesh).value()).volume);
    CHECK(shape_mass(split.shape).volume > 0.99 * volume);
    CHECK(shape_mass(split.shape).volume < 1.15 * volume);
    const World world = worlds_of(mesh, split.shape)[1];
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 middle = (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 3.0f;
        REQUIRE(world.overlap(Sphere{0.01f}, {widen(middle)}).size() == 1);
    }
}

TEST_CASE("a ring keeps its hole", "[splitting]") {
    std::vector<std::array<float, 2>> circle;
    for (int i = 0; i <= 12; ++i) {
        const SinCos turn = sin_cos(pi * static_cast<float>(i % 12) / 6);
        circle.push_back({1 + 0.25f * turn.cos, 0.25f * turn.sin});
    }
    const MeshDef ring = turned(circle, 32);
    for (const World& world : worlds_of(ring, scene::split_into_hulls(ring).value().shape)) {
        CHECK_FALSE(world.cast_shape({Sphere{0.68f}, {{0, 2, 0}}, {0, -4, 0}}));
        CHECK(world.cast_shape({Sphere{0.78f}, {{0, 2, 0}}, {0, -4, 0}}));
    }
}

TEST_CASE("`max_hulls` bounds the split, and a hollow that is then filled is reported",
          "[splitting]") {
    const std::string type = GENERATE("dynamic", "static");
    const Scene scene = parse_scene(R"({"bodies": [{"type": ")" + type +
                                    R"(", "shape": {"max_hulls": 2, )" + dish_keys + "}}]}")
                            .value();
    CHECK(std::get<Compound>(scene.contents.bodies[0].def.shape).children().size() == 2);
    CHECK_THAT(warnings(scene),
               ContainsSubstring("scene:1: the 2 hulls that its mesh is split into fill hollows"));
}

TEST_CASE("a mesh is split when its body becomes dynamic, also in a compound", "[splitting]") {
    const std::string mesh = '{' + dish_keys + '}';
    const std::string shape = GENERATE_COPY(
        std::string(mesh),
        R"({"type": "compound", "children": [{"name": "dish", "friction": 0.1, "shape": )" + mesh +
            "}]}");
    const BodyDef fixed = parse_body(R"({"type": "static", "shape": )" + shape + '}').value().def;
    World world;
    world.create_body(parse_body_changes(R"({"type": "dynamic"})", fixed).value()).value();
    const Hit floor = world.cast_ray({{0.1, 2, 0.2}, {0, -2, 0}}).value();
    CHECK_THAT(floor.point.y, WithinAbs(0.2, 1e-4));
    CHECK(floor.part == (shape == mesh ? "" : "dish"));
    CHECK(floor.material.friction == (shape == mesh ? 0.5f : 0.1f));
}

}  // namespace
}  // namespace fulcrum::testing
