#include <cmath>
#include <numbers>

#include "tests/control/rig.hpp"

using namespace fulcrum;

TEST_CASE("an aim is true to 5 mm at 1 km, after any number of turns", "[aim]") {
    for (int i = -2000; i <= 2000; ++i) {
        const double yaw = i * 0.7713, pitch = i * 0.000785;
        Input input;
        input.set_aim(yaw, pitch);
        const DVec3 exact{-std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                          -std::cos(yaw) * std::cos(pitch)};
        REQUIRE(length(widen(input.aim_direction()) - exact) * 1000 < 0.005);
        // Setting what was read changes nothing, so an aim can be passed on.
        Input copy;
        copy.set_aim(input.aim_yaw(), input.aim_pitch());
        REQUIRE(copy == input);
    }
}

TEST_CASE("any aim is brought within bounds", "[aim]") {
    Input input;
    CHECK(length(input.aim_direction() - Vec3{0, 0, -1}) == 0);
    input.set_aim(NAN, HUGE_VAL);
    CHECK(input.aim == Aim{0, Aim::steps_per_turn / 4});
    input.aim = {INT32_MAX, INT32_MIN};
    CHECK_THAT(input.aim_yaw(), WithinAbs(0, 1e-5));
    CHECK_THAT(input.aim_pitch(), WithinAbs(-std::numbers::pi / 2, 1e-6));
}
