#include <random>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

struct Instance {
    Vec3 translation;
    Quat rotation;
    Vec3 scale{1, 1, 1};
};

const std::string instancing = R"("EXT_mesh_gpu_instancing":
    {"attributes": {"TRANSLATION": 2, "ROTATION": 3, "SCALE": 4}})";

/// The tetrahedron is mesh 0, and accessors 2 to 4 hold the instances.
Files files_with(const std::vector<Instance>& instances, const std::string& members) {
    std::string bytes;
    for (const auto& [t, q, s] : instances)
        bytes += bytes_of({t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z});
    const auto accessor = [&](int offset, const std::string& type) {
        return R"(, {"bufferView": 3, "componentType": 5126, "byteOffset": )" +
               std::to_string(offset) + R"(, "count": )" + std::to_string(instances.size()) +
               R"(, "type": ")" + type + R"("})";
    };
    std::string json = gltf(R"("extensionsRequired": ["EXT_mesh_gpu_instancing"], )" + members,
                            R"({"uri": "mesh.bin"}, {"uri": "instances.bin"})");
    const auto extend = [&](const std::string& list, const std::string& entries) {
        json.insert(json.find("}],", json.find(list)) + 1, entries);
    };
    extend(R"("accessors")", accessor(0, "VEC3") + accessor(12, "VEC4") + accessor(28, "VEC3"));
    extend(R"("bufferViews")", R"(, {"buffer": 1, "byteStride": 40, "byteLength": )" +
                                   std::to_string(bytes.size()) + "}");
    return {{"l.gltf", json}, {"mesh.bin", tetrahedron_bytes}, {"instances.bin", bytes}};
}

std::string instanced_node(const std::string& members, const std::string& physics = "") {
    return R"({"mesh": 0, )" + members + R"(, "extensions": {)" + instancing +
           (physics.empty() ? "" : R"(, "KHR_physics_rigid_bodies": {)" + physics + "}") + "}}";
}

const std::vector<Instance> row{{{10, 0, 0}}, {{15, 0, 0}}, {{20, 0, 0}}};

TEST_CASE("instances collide where they are drawn, however the mesh is used", "[levels]") {
    const unsigned seed = GENERATE(range(0U, 30U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto between = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
    };
    std::vector<Instance> instances;
    for (unsigned i = 0; i <= seed % 7; ++i) {
        instances.push_back(
            {{static_cast<float>(i) * 10 + 10, between(-3, 3), between(-3, 3)},
             normalize(Quat{between(-1, 1), between(-1, 1), between(-1, 1), between(0.1f, 1)}),
             {between(0.5f, 2), between(0.5f, 2), between(0.5f, 2) * (i % 3 == 1 ? -1.0f : 1.0f)}});
    }
    const std::string pose =
        R"("translation": [0, 7, 0], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2])";
    const std::string hull = R"("collider": {"geometry": {"node": 0, "convexHull": true}})";
    const std::array<std::string, 6> nodes{
        instanced_node(pose),
        instanced_node(pose),
        instanced_node(pose, R"("collider": {"geometry": {"mesh": 0}})"),
        instanced_node(pose, hull),
        instanced_node(pose, hull + R"(, "motion": {})"),
        instanced_node(pose) + ", {" + pose + ", " +
            khronos(R"("collider": {"geometry": {"node": 0}})") + "}"};
    Files files = files_with(instances, R"("nodes": [)" + nodes[seed % 6] + "]");
    files["s.json"] =
        R"({"bodies": [{"type": "static", "shape": {"type": "mesh", "file": "l.gltf"}}]})";
    const Scene scene = load(seed % 6 == 0 ? "s.json" : "l.gltf", files);
    CHECK(warnings(scene).empty());

    const World world = build_world(scene).value().world;
    for (const Instance& instance : instances) {
        const auto drawn = [&](Vec3 local) {
            const Vec3 p =
                instance.translation + rotate(instance.rotation, scale(local, instance.scale));
            return Vec3{-2 * p.x, 7 + 2 * p.y, -2 * p.z};
        };
        // A ray through the middle of the slanted face, from outside.
        const Vec3 from = drawn({0.6f, 0.6f, 0.6f}), to = drawn({0.2f, 0.2f, 0.2f});
        const Hit hit = world.cast_ray({widen(from), to - from}).value();
        check_near(hit.point, widen(drawn(Vec3{1, 1, 1} / 3)), 1e-3);
    }
    CHECK(world.overlap(Sphere{3}, {{0, 7, 0}}).empty());
}

TEST_CASE("instances are bodies that share a shape, their node's name and its extras", "[levels]") {
    const Scene scene = load(
        "l.gltf",
        files_with(row, R"("nodes": [)" + instanced_node(R"("name": "Tree", "extras": 5)") + "]"));
    const auto& bodies = scene.contents.bodies;
    REQUIRE(bodies.size() == 3);
    CHECK((bodies[0].name == "Tree" && bodies[2].name == "Tree_3" && bodies[2].extras == "5"));
    check_near(bodies[2].def.position, {20, 0, 0});
    CHECK(&std::get<Mesh>(bodies[0].def.shape).data() ==
          &std::get<Mesh>(bodies[2].def.shape).data());
    CHECK(warnings(scene).empty());
}

TEST_CASE("a trigger is repeated for each instance", "[levels]") {
    const Scene scene = load(
        "l.gltf", files_with(row, shapes(R"({"type": "sphere"})") + R"(, "nodes": [)" +
                                      instanced_node(R"("name": "Coin")",
                                                     R"("trigger": {"geometry": {"shape": 0}})") +
                                      "]"));
    REQUIRE(scene.contents.bodies.size() == 3);
    CHECK(scene.contents.bodies[1].def.sensor);
    check_near(scene.contents.bodies[1].def.position, {15, 0, 0});
}

TEST_CASE("tiny scales that differ a little give different shapes", "[levels]") {
    const auto scaled = [](float by) { return Instance{.scale = {by, by, by}}; };
    const Scene scene =
        load("l.gltf", files_with({scaled(1e-3f), scaled(1.0004e-3f)},
                                  R"("nodes": [)" + instanced_node(R"("name": "Grain")") + "]"));
    CHECK_THAT(shape_bounds(scene.contents.bodies.at(1).def.shape).max.x,
               WithinRel(1.0004e-3f, 1e-5f));
}

TEST_CASE("broken instances are refused with their cause", "[levels]") {
    const std::string nodes =
        R"("nodes": [)" + instanced_node(R"("name": "Tree", "scale": [9, 9, 9])") + "]";
    CHECK_THAT(refusal("l.gltf", files_with({{.rotation = {0, 0, 0, 0}}}, nodes)),
               ContainsSubstring(R"((node "Tree"): the rotation of instance 0 is zero)"));
    CHECK_THAT(refusal("l.gltf", files_with({{}, {{9e17f, 0, 0}}}, nodes)),
               ContainsSubstring("instance 1 is scaled or moved too far"));
    Files files = files_with(row, nodes);
    std::string& json = files["l.gltf"];
    json.replace(json.rfind(R"("count": 3)"), 10, R"("count": 2)");
    CHECK_THAT(refusal("l.gltf", files), ContainsSubstring("as many instances"));
}

}  // namespace
}  // namespace fulcrum::testing
