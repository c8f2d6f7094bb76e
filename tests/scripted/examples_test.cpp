// The manual's examples do what it says.
#include <algorithm>

#include "tests/scripted/solo.hpp"

namespace fulcrum::test {
namespace {

Input aiming(double yaw, double pitch, std::uint32_t buttons) {
    Input input{.buttons = buttons};
    input.set_aim(yaw, pitch);
    return input;
}

TEST_CASE("each example has under 40 lines") {
    for (const char* name : movement_examples)
        CHECK(std::ranges::count(movement_example(name).scripts.at(0).source, '\n') < 40);
}

TEST_CASE("the dash example jumps twice and no more, and dashes once a second") {
    const auto height_of = [](int presses) {
        Solo solo(movement_example("dash"));
        solo.hold({}, 30);
        double top = 0;
        for (int tick = 0; tick < 120; ++tick) {
            solo.hold({.buttons = tick % 25 < 5 && tick / 25 < presses ? button::jump : 0}, 1);
            top = std::max(top, solo.motion().position.y - 0.9);
        }
        return top;
    };
    CHECK(std::abs(height_of(1) - 1.1) < 0.05);
    CHECK(std::abs(height_of(2) - (1.1 + 6 * 6 / (2 * 9.81))) < 0.1);
    CHECK(height_of(3) == height_of(2));

    Solo solo(movement_example("dash"));
    int dashes = 0;
    for (std::uint32_t tick = 0; tick < 150; ++tick) {
        Input input{.buttons = tick % 2};
        input.set_axis(Axis::x, 1);
        const float before = solo.motion().velocity.x;
        solo.hold(input, 1);
        dashes += before < 10 && solo.motion().velocity.x > 15 ? 1 : 0;
    }
    CHECK(dashes == 3);
}

TEST_CASE("the grapple reels its player up to the roof, and lets go") {
    Solo solo(movement_example("grapple"));
    solo.hold(aiming(0, 1, 1), 300);
    CHECK(solo.motion().position.y > 10);
    solo.hold({}, 180);
    CHECK(solo.motion().position.y < 1);
    CHECK(solo.state().empty());
    CHECK(solo.lines.empty());
}

TEST_CASE("the hovercraft floats, drives forward and turns left") {
    Solo solo(movement_example("hovercraft"));
    solo.hold({}, 180);
    CHECK(std::abs(solo.motion().position.y - (1 - 9.81 / 32)) < 0.01);
    Input input;
    input.set_axis(Axis::z, -1);
    solo.hold(input, 60);
    CHECK(solo.motion().velocity.z < -6);
    input.set_axis(Axis::yaw, 1);
    solo.hold(input, 90);
    CHECK(solo.motion().velocity.x < -3);
    CHECK(solo.motion().position.y > 0.5);
    CHECK(solo.lines.empty());
}

TEST_CASE("a rocket blows the crate away") {
    Solo solo(movement_example("rockets"));
    solo.hold({}, 30);
    const BodyId crate = solo.room.find_body("crate");
    const DVec3 start = solo.room.world().state(crate).value().position;
    solo.hold(aiming(std::atan2(4, 18), -0.05, 1), 1);
    CHECK(solo.room.find_body("rocket") != BodyId{});
    solo.hold({}, 90);
    CHECK(solo.room.find_body("rocket") == BodyId{});
    CHECK(length(solo.room.world().state(crate).value().position - start) > 1);
    CHECK(solo.lines.empty());
}

}  // namespace
}  // namespace fulcrum::test
