#include "samples.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {

namespace {

struct Mover {
    Posed start;
    Vec3 translation{}, turn{}, pivot{};

    [[nodiscard]] Sweep sweep() const { return {start.placed(), pivot, translation, turn}; }
    [[nodiscard]] Pieces at(float time) const {
        const Quat rotation = from_rotation_vector(turn * time) * start.rotation;
        const Vec3 centre = start.position + rotate(start.rotation, pivot) + translation * time;
        return pieces_of(start.shape, centre - rotate(rotation, pivot), rotation);
    }
};

std::optional<float> impact(const Mover& a, const Mover& b, float depth) {
    return time_of_impact(a.sweep(), b.sweep(), b.start.position - a.start.position, depth);
}

/// `speed` bounds how fast the gap can close. Returns whether there was an impact.
bool check_impact(const Mover& a, const Mover& b, float depth, float speed) {
    const auto time = impact(a, b, depth);
    CAPTURE(time.value_or(1));
    for (float t = 0; t < time.value_or(1);) {
        const double gap = distance(a.at(t), b.at(t));
        CAPTURE(t);
        REQUIRE(gap > -depth - 1e-3);
        t += static_cast<float>(std::max(gap, 0.0) + 2 * depth) / speed;
    }
    if (time)
        CHECK_THAT(distance(a.at(*time), b.at(*time)), WithinAbs(-0.8 * depth, 0.2 * depth + 5e-4));
    return time.has_value();
}

}  // namespace

TEST_CASE("the time of impact agrees with brute force", "[collision][property]") {
    int hits = 0;
    for (int seed = 0; seed < 384; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const bool still = seed % 3 == 0;
        const Mover a{{dice.shape(seed % all_kinds), {}, dice.rotation()},
                      dice.within(still ? 0 : 0.5f),
                      dice.within(still ? 0 : 0.3f),
                      dice.within(0.2f)};
        const Vec3 direction = dice.direction();
        const Mover b{{dice.shape(seed / all_kinds % solid_kinds),
                       dice.within(0.8f) - direction * 5.5f, dice.rotation()},
                      direction * dice.between(4, 9),
                      dice.within(1),
                      dice.within(0.3f)};
        hits += (dice.below(2) == 0 ? check_impact(a, b, 0.02f, 15) : check_impact(b, a, 0.02f, 15))
                    ? 1
                    : 0;
    }
    CHECK(hits > 150);
    CHECK(hits < 350);
}

TEST_CASE("a spinning card is caught by a thin plate", "[collision]") {
    const auto level = [](float, float) { return 0.0f; };
    const Mover plate =
        GENERATE_COPY(Mover{{Box{{10, 0.01f, 10}}}},
                      Mover{{HeightField::create(sampled_field(5, 2, level)).value()}});
    for (int seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Mover card{{Box{{0.3f, 0.01f, 0.2f}}, up * dice.between(0.4f, 1.2f), dice.rotation()},
                         -up * (100.0f / 60),
                         dice.direction() * (80.0f / 60)};
        CHECK(check_impact(plate, card, 0.004f, 2.2f));
    }
}

TEST_CASE("a turn alone can bring an offset child into a wall", "[collision]") {
    const Mover wall{{Box{{3, 0.01f, 3}}}};
    const Mover hammer{
        {Compound::create({{Sphere{0.05f}, {2, 0, 0}}}).value(), {0, 1, 0}}, {}, {0, 0, -1.5f}};
    // It has sunk 0.01 when 2 sin(angle) = 1 - 0.01 - 0.05 + 0.01.
    CHECK_THAT(impact(wall, hammer, 0.01f).value(), WithinAbs(std::asin(0.95 / 2) / 1.5, 1e-3));
}

TEST_CASE("sinking a little in each step never takes a body through", "[collision]") {
    const auto level = [](float, float) { return 0.0f; };
    const Mover sheet =
        GENERATE_COPY(Mover{{Box{{3, 0.001f, 3}}}},
                      Mover{{HeightField::create(sampled_field(5, 1, level)).value()}});
    const Shape shape = GENERATE(Shape{Sphere{0.1f}}, Shape{Box{{0.3f, 0.1f, 0.3f}}});
    Mover body{{shape, {0.2f, 0.3f, 0.1f}}, -up};
    for (int step = 0; step < 6; ++step)
        body.start.position.y -= impact(sheet, body, 0.05f).value_or(1);
    CHECK(body.start.position.y > 0);
}

TEST_CASE("a sunk capsule cannot slip through a surface by turning flat", "[collision]") {
    const Mover sheet{
        {HeightField::create(sampled_field(2, 20, [](float, float) { return 0.0f; })).value()}};
    // Its lower end starts 0.09 deep, and would be only 0.12 deep with its centre behind the sheet.
    const float tilt = 0.3f, height = 0.01f + 0.3f * sin_cos(tilt).sin;
    const Mover capsule{
        {Capsule{0.1f, 0.3f}, {3, height, 3}, from_axis_angle({0, 0, 1}, pi / 2 - tilt)},
        up * -(height + 0.02f),
        {0, 0, tilt}};
    CHECK(height + capsule.translation.y * impact(sheet, capsule, 0.05f).value_or(1) > 0);
}

TEST_CASE("sliding and rolling along the ground is no impact", "[collision]") {
    const auto level = [](float, float) { return 0.0f; };
    const Mover ground =
        GENERATE_COPY(Mover{{Plane{}}}, Mover{{Box{{200, 1, 200}}, -up}},
                      Mover{{HeightField::create(sampled_field(20, 0.5f, level)).value()}});
    const float height = GENERATE(0.499f, 0.47f);
    const Vec3 start{-1, height, 0.1f}, slide{2, 0, 0}, roll{0, 0, -4};
    CHECK_FALSE(impact(ground, {{Sphere{}, start}, slide, roll}, 0.01f));
    CHECK_FALSE(impact(ground, {{Box{}, start}, slide, up * 1.5f}, 0.01f));
    CHECK_FALSE(impact(
        ground, {{Cylinder{}, start, from_axis_angle({1, 0, 0}, pi / 2)}, slide, roll}, 0.01f));
    CHECK_THAT(impact(ground, {{Box{}, start}, -up}, 0.01f).value(), WithinAbs(0.009, 0.0011));
}

}  // namespace fulcrum::test
