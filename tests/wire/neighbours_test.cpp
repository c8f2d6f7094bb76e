#include <random>

#include <fulcrum/wire/neighbours.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::wire {

TEST_CASE("a neighbour comes back within the stated error, at any speed") {
    std::mt19937 random(1);
    const auto any = [&] { return static_cast<float>(random()) / 0x1p31f - 1; };
    const auto any_vector = [&](float size) { return Vec3{any(), any(), any()} * size; };
    const DVec3 origin{1e6, -3, 40};
    float position = 0, rotation = 0, velocity = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        const float speed = std::ldexp(1.0f, trial % 30 - 14);
        const BodyState sent{origin + widen(any_vector(57)) / 1.01,
                             normalize(Quat{any(), any(), any(), any()}), any_vector(speed),
                             any_vector(1 / speed)};
        const BodyState got = read(write(Neighbour{7, sent}, origin), origin).value().state;
        position = std::max(position, length(narrow(got.position - sent.position)));
        rotation =
            std::max(rotation, length(rotation_vector(got.rotation * conjugate(sent.rotation))));
        velocity = std::max(
            {velocity, length(got.velocity - sent.velocity) / length(sent.velocity),
             length(got.angular_velocity - sent.angular_velocity) / length(sent.angular_velocity)});
    }
    CHECK(position <= neighbour_error::position);
    CHECK(rotation <= neighbour_error::rotation);
    CHECK(velocity <= neighbour_error::velocity);
}

TEST_CASE("a neighbour at rest comes back exactly, in 40 bytes") {
    STATIC_REQUIRE(sizeof(fb::Neighbour) == 40);
    const Neighbour got = read(write(Neighbour{7, {.asleep = true}, 0x21, true}, {}), {}).value();
    CHECK((got.index == 7 && got.teleports == 0x21 && got.pinned && got.state.asleep));
    CHECK((got.state.rotation == Quat{} && got.state.velocity == Vec3{}));
}

TEST_CASE("a neighbour with no rotation or an infinite number is refused") {
    CHECK(!read(fb::Neighbour(), {}));
    CHECK(!read(write(Neighbour{}, {}), {INFINITY, 0, 0}));
    CHECK(!read(fb::Neighbour(0, {}, {}, 1, {9, 0, 0}, {}, 127, 0, 0, 0), {}));
}

}  // namespace fulcrum::wire
