#include <algorithm>
#include <random>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

using Entries = std::vector<std::string>;

std::string list(const Entries& entries) {
    std::string text;
    for (const std::string& entry : entries) text += (text.empty() ? "{" : ", {") + entry + "}";
    return "[" + text + "]";
}

/// A body of 1 kg, joined to the world at its centre.
Scene hung(const Entries& limits, const Entries& drives = {}, const std::string& motion = "") {
    return level(shapes(R"({"type": "sphere"})", R"("physicsJoints": [{"limits": )" + list(limits) +
                                                     R"(, "drives": )" + list(drives) + "}]") +
                 R"(, "nodes": [{)" + khronos(R"("joint": {"joint": 0, "connectedNode": 1})") +
                 "}, {" + khronos(first_shape + R"(, "motion": {)" + motion + "}") + "}]");
}

/// The same, free only to rise and fall.
Scene on_rail(Entries limits, const Entries& drives = {}, const std::string& motion = "") {
    limits.insert(limits.end(), {R"("linearAxes": [0, 2], "min": 0, "max": 0)",
                                 R"("angularAxes": [0, 1, 2], "min": 0, "max": 0)"});
    return hung(limits, drives, motion);
}

std::string member(const std::string& key, double value) {
    return ", \"" + key + "\": " + std::to_string(value);
}

const std::string on_y = R"("linearAxes": [1])";
const std::string along_y = R"("type": "linear", "mode": "force", "axis": 1)";
const std::string weightless = R"("gravityFactor": 0)";

TEST_CASE("a soft limit on three linear axes is a spring that rests at that distance", "[levels]") {
    const Scene scene =
        level(shapes(R"({"type": "sphere"})", R"("physicsJoints": [{"limits": [
            {"linearAxes": [0, 1, 2], "min": 3, "max": 3, "stiffness": 50, "damping": 10}]}])") +
              R"(, "nodes": [{)" + khronos(R"("joint": {"joint": 0, "connectedNode": 1})") +
              R"(}, {"translation": [2, 0, 0], )" +
              khronos(first_shape + R"(, "motion": {"gravityFactor": 0})") + "}]");
    CHECK(std::get<DistanceJoint>(scene.contents.joints.at(0).def.kind).length.spring.stiffness ==
          50);
    SceneWorld built = build_world(scene).value();
    for (int tick = 0; tick < 300; ++tick) built.world.step();
    check_near(built.world.state(built.ids.bodies[0])->position, {3, 0, 0}, 0.01);
}

TEST_CASE("a glTF door turns about its own axis, as far as its limit, whichever end is fixed",
          "[levels]") {
    const bool on_door = GENERATE(false, true);
    const auto joint = [](int other) {
        return R"("joint": {"joint": 0, "connectedNode": )" + std::to_string(other) + "}";
    };
    const Scene scene =
        level(shapes(R"({"type": "box"})",
                     R"("physicsJoints": [{"limits": [{"linearAxes": [0, 1, 2], "max": 0},
            {"angularAxes": [0, 2], "max": 0}, {"angularAxes": [1], "min": -0.25, "max": 1}]}])") +
              R"(, "nodes": [{)" + khronos(on_door ? "" : joint(1)) + "}, {" +
              khronos(first_shape + R"(, "motion": {"angularVelocity": [0, 2, 0]})" +
                      (on_door ? "," + joint(0) : "")) +
              "}]");
    CHECK(std::holds_alternative<HingeJoint>(scene.contents.joints.at(0).def.kind));
    SceneWorld built = build_world(scene).value();
    for (int tick = 0; tick < 40; ++tick) built.world.step();
    check_near(rotation_vector(built.world.state(built.ids.bodies[0])->rotation),
               {0, on_door ? 0.25 : 1, 0}, 0.03);
}

TEST_CASE("a weight rests where all the limits and drives on its axis balance", "[levels]") {
    const unsigned seed = GENERATE(range(0U, 60U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 1001) / 1000;
    };
    // At rest:  sum of k (target - y) + c speed  =  m g.
    Entries limits, drives;
    double lowest = -1e9, highest = 1e9, force = -9.81, stiffness = 0;
    for (unsigned i = 0; i < seed % 3; ++i) {
        const double min = between(-1, -0.1), max = between(0.1, 1);
        limits.push_back(on_y + member("min", min) + member("max", max));
        lowest = std::max(lowest, min), highest = std::min(highest, max);
    }
    for (unsigned i = 0; i <= seed / 3 % 2; ++i) {
        const double k = between(10, 40), target = between(-1, 1);
        limits.push_back(on_y + member("min", target) + member("max", target) +
                         member("stiffness", k) + member("damping", 6));
        force += k * target, stiffness += k;
    }
    for (unsigned i = 0; i < seed / 6 % 3; ++i) {
        const double k = random() % 2 == 0 ? 0 : between(10, 40), target = between(-1, 1);
        const double c = between(1, 4), speed = random() % 2 == 0 ? 0 : between(-2, 2);
        drives.push_back(along_y + member("stiffness", k) + member("positionTarget", target) +
                         member("damping", c) + member("velocityTarget", speed));
        force += k * target + c * speed, stiffness += k;
    }
    std::ranges::shuffle(limits, random);
    const Scene scene = on_rail(limits, drives);
    CHECK(warnings(scene).empty());
    CHECK_THAT(last_body_after(scene, 600).position.y,
               WithinAbs(std::clamp(force / stiffness, lowest, highest), 0.005));
}

TEST_CASE("drives with no stiffness settle at the speed where they balance", "[levels]") {
    const auto drive = [](double damping, double speed) {
        return along_y + member("damping", damping) + member("velocityTarget", speed);
    };
    const auto speed_under = [](const Entries& drives) {
        return last_body_after(on_rail({}, drives, weightless), 60).velocity.y;
    };
    CHECK_THAT(speed_under({drive(30, 2), drive(10, 0)}), WithinAbs(1.5, 0.01));
    CHECK_THAT(speed_under({drive(30, 2), drive(10, -10)}), WithinAbs(-1, 0.01));
    // At their caps, 3 N against 1 N.
    CHECK_THAT(speed_under(
                   {drive(900, 9) + member("maxForce", 3), drive(900, -9) + member("maxForce", 1)}),
               WithinAbs(2, 0.01));
}

TEST_CASE("a limit on several axes adds to those on each", "[levels]") {
    const std::string all = R"("linearAxes": [0, 1, 2])";
    const std::string rope = all + member("max", 2);
    const auto height = [](const Scene& scene) { return last_body_after(scene, 600).position.y; };
    SECTION("a rope stops a slider") {
        const Scene scene = on_rail({rope});
        CHECK(warnings(scene).empty());
        CHECK_THAT(height(scene), WithinAbs(-2, 0.005));
    }
    SECTION("the shorter of two ropes holds") {
        CHECK_THAT(height(hung({rope, all + member("max", 5)})), WithinAbs(-2, 0.005));
    }
    SECTION("a spring stretches as far as its rope") {
        const double rest = GENERATE(0.0, 0.5), stiffness = GENERATE(2.0, 20.0);
        const Scene scene = hung({rope, all + member("min", rest) + member("max", rest) +
                                            member("stiffness", stiffness) + member("damping", 5)});
        CHECK(std::holds_alternative<DistanceJoint>(scene.contents.joints.at(0).def.kind));
        CHECK_THAT(height(scene), WithinAbs(-std::min(2.0, rest + 9.81 / stiffness), 0.005));
    }
    SECTION("a cone stops a hinge") {
        const Scene scene = hung({all + member("max", 0), R"("angularAxes": [0, 1], "max": 0)",
                                  R"("angularAxes": [1, 2], "max": 0.5)"});
        const Limits range =
            std::get<HingeJoint>(scene.contents.joints.at(0).def.kind).angle.limits;
        CHECK((range.min == -0.5f && range.max == 0.5f));
    }
    SECTION("the narrower of two cones holds") {
        const Scene scene = hung({all + member("max", 0), R"("angularAxes": [0, 2], "max": 0.5)",
                                  R"("angularAxes": [2, 0], "max": 1)"});
        CHECK(std::get<BallJoint>(scene.contents.joints.at(0).def.kind).swing.limits.max == 0.5f);
    }
}

TEST_CASE("limits that exclude each other are reported, and a hard one wins", "[levels]") {
    const std::string low = on_y + member("max", -0.5), high = on_y + member("min", 0.1);
    const Scene torn = on_rail({low, high});
    CHECK_THAT(warnings(torn), ContainsSubstring("exclude each other"));
    CHECK_THAT(last_body_after(torn, 120).position.y, WithinAbs(-0.2, 0.005));
    CHECK_THAT(last_body_after(on_rail({low + member("stiffness", 5), high}), 120).position.y,
               WithinAbs(0.1, 0.005));
}

}  // namespace
}  // namespace fulcrum::testing
