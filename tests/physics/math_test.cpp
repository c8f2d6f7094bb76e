#include <fulcrum/physics/math.hpp>

#include "tests/support/catch.hpp"

using namespace fulcrum;

TEST_CASE("the portable trigonometry agrees with the standard library", "[math]") {
    for (int step = -2000; step <= 2000; ++step) {
        const float angle = static_cast<float>(step) * 0.01f;
        const SinCos turn = sin_cos(angle);
        REQUIRE_THAT(turn.sin, WithinAbs(std::sin(double{angle}), 1e-7));
        REQUIRE_THAT(turn.cos, WithinAbs(std::cos(double{angle}), 1e-7));
        REQUIRE_THAT(arc_tangent(turn.sin, turn.cos),
                     WithinAbs(std::atan2(turn.sin, turn.cos), 5e-7));
    }
}

TEST_CASE("a rotation vector survives the trip through a quaternion", "[math]") {
    const Vec3 turn = GENERATE(Vec3{}, Vec3{1e-5f, 0, 0}, Vec3{0.3f, -1.2f, 2.0f});
    CHECK(length(rotation_vector(from_rotation_vector(turn)) - turn) <= 1e-6f * length(turn));
}

TEST_CASE("a quarter turn about z takes x to y", "[math]") {
    const Quat turn = from_axis_angle({0, 0, 1}, pi / 2);
    CHECK(length(rotate(turn, Vec3{1, 0, 0}) - Vec3{0, 1, 0}) < 1e-6f);
    CHECK(length(to_matrix(turn) * Vec3{1, 0, 0} - Vec3{0, 1, 0}) < 1e-6f);
    CHECK(length(rotation_vector(from_matrix(to_matrix(turn))) - Vec3{0, 0, pi / 2}) < 1e-6f);
}
