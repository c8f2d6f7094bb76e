// OMI's vehicles and seats, and prefabs that a scene places.
#include "tests/scene/loading.hpp"

namespace fulcrum::testing {
namespace {

/// A van that faces +x. Its passenger's seat reclines, and comes before the pilot's.
std::string van(const std::string& foot = "[0, -0.5, 0.3]", const std::string& wheel = "1") {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "extensionsRequired": ["OMI_seat", "OMI_vehicle_body", "OMI_vehicle_wheel"],
    "extensions": {
      "OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [1.6, 1, 4]}}]},
      "OMI_vehicle_wheel": {"wheels": [
        {"radius": 0.4, "maxSteeringAngle": 0.5, "brakingForce": 3000},
        {"radius": 0.4, "maxPropulsionForce": 2000}]}},
    "nodes": [
      {"name": "van", "children": [1, 2, 3, 4, 5, 6, 7], "translation": [10, 1, 0],
       "rotation": [0, 0.70710678, 0, 0.70710678], "extensions": {
         "OMI_physics_body": {"motion": {"type": "dynamic", "mass": 800, "centerOfMass": [0, 0, 0.5]}},
         "OMI_vehicle_body": {"pilotSeat": 3, "maxSpeed": 25}}},
      {"translation": [0, 0.5, 0.2], "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}},
      {"translation": [-0.4, 0.4, 0], "extensions": {
         "OMI_physics_body": {"trigger": {"shape": 0}},
         "OMI_seat": {"back": [0, 0, -0.3], "knee": [0, 0, 0.3], "foot": [0, -0.5, 0.3], "angle": 2}}},
      {"translation": [0.4, 0.4, 0], "extensions": {
         "OMI_seat": {"back": [0, 0, -0.3], "knee": [0, 0, 0.3], "foot": )" +
           foot + R"(}}},
      {"translation": [0.8, 0, 1.5], "extensions": {"OMI_vehicle_wheel": {"wheel": 0}}},
      {"translation": [-0.8, 0, 1.5], "extensions": {"OMI_vehicle_wheel": {"wheel": 0}}},
      {"translation": [0.8, 0, -1], "extensions": {"OMI_vehicle_wheel": {"wheel": 1}}},
      {"translation": [-0.8, 0, -1], "extensions": {"OMI_vehicle_wheel": {"wheel": )" +
           wheel + "}}}]}";
}

TEST_CASE("an OMI vehicle is a car with its wheels, and the pilot's seat first", "[vehicles]") {
    const Scene scene = load("van.gltf", {{"van.gltf", van()}});
    CHECK(scene.warnings.empty());
    REQUIRE(scene.contents.bodies.size() == 1);
    const SceneBody& body = scene.contents.bodies[0];
    const auto in_world = [&](Vec3 point) {
        return body.def.position + widen(rotate(body.def.rotation, point));
    };
    check_near(in_world({0, 0, -1}), {11, 1, 0});
    check_near(in_world(body.def.centre_of_mass.value()), {10.5, 1, 0});
    check_near(shape_bounds(body.def.shape, body.def.rotation).max, {2.2, 1, 0.8});

    const auto& car = std::get<CarDef>(body.controller.value());
    REQUIRE(car.wheels.size() == 4);
    check_near(in_world(car.wheels[0].position), {11.5, 1.25, -0.8});
    CHECK((car.wheels[0].steers && !car.wheels[0].drives));
    CHECK((!car.wheels[3].steers && car.wheels[3].drives));
    CHECK((car.acceleration == 4000.0f / 800 && car.braking == 10000.0f / 800));
    CHECK((car.max_speed == 25 && car.suspension_travel == 0.25f));
    // Four springs of 20 kN/m and 2 kN s/m under 800 kg have w = 10 rad/s.
    CHECK_THAT(car.suspension_frequency, WithinRel(10 / (2 * pi), 1e-5f));
    CHECK_THAT(car.suspension_damping, WithinRel(0.5f, 1e-5f));
    CHECK_THAT(car.turn_radius, WithinRel(2.5f / std::tan(0.5f), 1e-4f));

    REQUIRE(body.seats.size() == 2);
    check_near(body.seats[0].position, {-0.4, 0.52, 0.18});
    check_near(rotate(body.seats[0].rotation, Vec3{0, 0, -1}), {0, 0, -1});
    // The spine is 2 rad from the thighs, which point along -z.
    check_near(rotate(body.seats[1].rotation, Vec3{0, 1, 0}), {0, std::sin(2), -std::cos(2)});
}

TEST_CASE("an OMI vehicle with thrusters is a ship of their strength", "[vehicles]") {
    // Two engines 1 m apart at the back, and a small thruster that lifts its centre.
    const std::string craft = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "extensionsRequired": ["OMI_vehicle_thruster"],
    "extensions": {
      "OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [2, 1, 4]}}]},
      "OMI_vehicle_thruster": {"thrusters": [{"maxForce": 5000, "maxGimbal": 0.2}, {"maxForce": 700}]}},
    "nodes": [
      {"children": [1, 2, 3, 4], "extensions": {
         "OMI_physics_body": {"motion": {"type": "dynamic", "mass": 800}, "collider": {"shape": 0}},
         "OMI_vehicle_body": {"gyroTorque": [10, 20, 30], "angularDampeners": false}}},
      {"translation": [0.5, 0, -2], "extensions": {"OMI_vehicle_thruster": {"thruster": 0}}},
      {"translation": [-0.5, 0, -2], "extensions": {"OMI_vehicle_thruster": {"thruster": 0}}},
      {"rotation": [-0.70710678, 0, 0, 0.70710678], "extensions": {"OMI_vehicle_thruster": {"thruster": 1}}},
      {"children": [5], "extensions": {"OMI_physics_body": {"trigger": {"nodes": [5]}},
         "OMI_seat": {"back": [0, 0, -0.3], "knee": [0, 0, 0.3], "foot": [0, -0.5, 0.3]}}},
      {"extensions": {"OMI_physics_body": {"trigger": {"shape": 0}}}}]})";
    const Scene scene = load("craft.gltf", {{"craft.gltf", craft}});
    CHECK(scene.warnings.empty());
    REQUIRE(scene.contents.bodies.size() == 1);
    const auto& ship = std::get<ShipDef>(scene.contents.bodies[0].controller.value());
    CHECK(length(ship.max_force - Vec3{0, 700, 10000}) < 0.01f);
    // The gimbals turn F sin(0.2) sideways, on arms of 2 m and 0.5 m. One engine alone also yaws
    // it.
    const float sideways = 10000 * std::sin(0.2f);
    CHECK(length(ship.max_torque -
                 Vec3{10 + 2 * sideways, 20 + 2 * sideways + 2500, 30 + sideways / 2}) < 0.05f);
    CHECK((!ship.stabiliser && scene.contents.bodies[0].seats.size() == 1));
}

TEST_CASE("a seat or a wheel that means nothing is refused by name", "[vehicles]") {
    CHECK_THAT(refusal("van.gltf", {{"van.gltf", van("[0, 0, 1]")}}),
               ContainsSubstring("one line"));
    CHECK_THAT(refusal("van.gltf", {{"van.gltf", van("[0, -1, 0]", "2")}}),
               ContainsSubstring("OMI_vehicle_wheel.wheel"));
}

TEST_CASE("a scene places prefabs, which may hold others, and joins their parts", "[prefabs]") {
    const auto scene_with = [](const std::string& instances) {
        return Files{{"van.gltf", van()},
                     {"scene.json", R"({
            "prefabs": {"van": {"levels": ["van.gltf"]},
                        "convoy": {"instances": [{"prefab": "van", "name": "lead"},
                                                 {"prefab": "van", "name": "tail", "position": [-6, 0, 0]}]}},
            "joints": [{"type": "fixed", "a": "a.tail", "b": "guard.head", "anchor": [0, 0, 0]}],
            "instances": [{"prefab": "ragdoll", "name": "guard"},)" +
                                        instances + "]}"}};
    };
    const std::string convoy = R"({"prefab": "convoy", "name": "a", "rotation": [0, 1, 0, 0]})";
    const Scene scene = load("scene.json", scene_with(convoy));
    const SceneBody& tail = scene.contents.bodies.at(scene.contents.joints.back().a.value());
    check_near(tail.def.position, {-4, 1, 0});
    CHECK((tail.name == "a.tail" && tail.controller && tail.seats.size() == 2));
    CHECK(scene.contents.instances.size() == 2);
    CHECK(build_world(scene));

    CHECK_THAT(refusal("scene.json", scene_with(convoy + ',' + convoy)),
               ContainsSubstring("already the name"));
    CHECK_THAT(refusal("scene.json", scene_with(R"({"prefab": "convoi"})")),
               ContainsSubstring("instances[1].prefab") && ContainsSubstring("\"convoy\""));
}

}  // namespace
}  // namespace fulcrum::testing
