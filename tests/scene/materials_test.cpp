// How the materials of two bodies combine, from the file to the motion.
#include <array>
#include <cmath>

#include <fulcrum/control/controller.hpp>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

constexpr float start_speed = 12;  // m/s

/// The friction that has slowed the last body, which slides on level ground: dv = mu g t.
double measured_friction(const Scene& scene) {
    return (start_speed - last_body_after(scene, 30).velocity.x) / (9.81 * 0.5);
}

/// The rules are in order of rank, and a fifth is none.
double expected_friction(std::size_t rule, double a, double b) {
    return std::array{(a + b) / 2, std::min(a, b), std::max(a, b), a * b, std::sqrt(a * b)}[rule];
}

Scene slab_on_floor(const std::string& floor, const std::string& slab, const std::string& start) {
    return level(shapes(R"({"type": "plane"}, {"type": "box", "box": {"size": [2, 0.2, 2]}})",
                        R"("physicsMaterials": [{)" + floor + "}, {" + slab + "}]") +
                 R"(, "nodes": [{)" +
                 khronos(R"("collider": {"geometry": {"shape": 0}, "physicsMaterial": 0})") +
                 R"(}, {"translation": [0, 0.1, 0], )" +
                 khronos(R"("collider": {"geometry": {"shape": 1}, "physicsMaterial": 1},
                            "motion": {"linearVelocity": )" +
                         start + "}") +
                 "}]");
}

TEST_CASE("friction combines by the earlier of the rules that a pair names", "[scene]") {
    const std::size_t ours = GENERATE(range(0, 5)), theirs = GENERATE(range(0, 5));
    const bool as_child = GENERATE(false, true);
    CAPTURE(ours, theirs, as_child);
    const auto material = [](const std::string& friction, std::size_t rule) {
        const std::array<std::string, 4> rules{"average", "min", "max", "multiply"};
        return R"("friction": )" + friction +
               (rule < 4 ? R"(, "friction_combine": ")" + rules[rule] + '"' : "");
    };
    const std::string slab =
        R"("shape": {"type": "box", "half_extents": [1, 0.1, 1]}, )" + material("0.8", ours);
    const std::string json =
        R"({"bodies": [{"type": "static", "shape": {"type": "plane"}, )" + material("0.2", theirs) +
        R"(}, {"position": [0, 0.1, 0], "velocity": [12, 0, 0], )" +
        (as_child ? R"("shape": {"type": "compound", "children": [{)" + slab + "}]}" : slab) +
        "}]}";
    CHECK_THAT(measured_friction(load("s.json", {{"s.json", json}})),
               WithinAbs(expected_friction(std::min(ours, theirs), 0.2, 0.8), 0.01));
}

TEST_CASE("a glTF material's friction combines by its mode, or else averages", "[levels]") {
    const std::size_t ours = GENERATE(range(0, 5)), theirs = GENERATE(range(0, 5));
    const double floor = GENERATE(0.0, 0.3);
    CAPTURE(ours, theirs, floor);
    const auto material = [](double friction, std::size_t mode) {
        const std::array<std::string, 4> modes{"average", "minimum", "maximum", "multiply"};
        const std::string number = std::to_string(friction);
        return R"("staticFriction": )" + number + R"(, "dynamicFriction": )" + number +
               (mode < 4 ? R"(, "frictionCombine": ")" + modes[mode] + '"' : "");
    };
    const Scene scene = slab_on_floor(material(floor, theirs), material(1.2, ours), "[12, 0, 0]");
    CHECK(scene.warnings.empty());
    CHECK_THAT(measured_friction(scene),
               WithinAbs(expected_friction(std::min(ours % 4, theirs % 4), floor, 1.2), 0.01));
}

TEST_CASE("a glTF material's restitution averages unless it names a mode", "[levels]") {
    const auto [mode, expected] = GENERATE(
        table<std::string, double>({{"", 0.5}, {R"(, "restitutionCombine": "maximum")", 0.9}}));
    Scene scene = slab_on_floor(R"("restitution": 0.1)" + mode, R"("restitution": 0.9)" + mode,
                                "[0, -10, 0]");
    scene.contents.bodies.back().def.gravity_scale = 0;
    CHECK_THAT(last_body_after(scene, 10).velocity.y, WithinAbs(10 * expected, 0.1));
}

TEST_CASE("a character walks at its speed whatever rule the ground names", "[scene]") {
    World world = World::create({}).value();
    const auto rule = static_cast<Combine>(GENERATE(range(0, 5)));
    world
        .create_body(
            {.type = BodyType::static_, .shape = Plane{}, .friction = 9, .friction_combine = rule})
        .value();
    const BodyId body =
        world.create_body({.shape = Capsule{0.3f, 0.6f}, .position = {0, 0.9, 0}}).value();
    Controller controller(CharacterDef{});
    Input input;
    input.set_axis(Axis::x, 1);
    for (int tick = 0; tick < 60; ++tick) controller.drive(world, body, input), world.step();
    CHECK_THAT(world.state(body)->velocity.x, WithinRel(CharacterDef{}.speed, 0.01f));
}

}  // namespace
}  // namespace fulcrum::testing
