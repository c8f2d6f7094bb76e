#include "tests/control/rig.hpp"

using namespace fulcrum;

namespace {

/// Of a person's centre, with a quarter of its height out of the water.
constexpr double afloat = 0.9 - 0.75 * 1.8;

Rig in_pool(float depth, const Fluid& fluid = {}, const BodyDef& body = person()) {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, body, CharacterDef{});
    rig.add(pool(depth, fluid));
    rig.add(block({200, 1, 200}, {0, -depth - 1, 0}));
    rig.run(8);
    return rig;
}

}  // namespace

TEST_CASE("a character of any mass floats with its head out, and sleeps there", "[swimming]") {
    BodyDef body = person({0, 3, 0});
    body.mass = GENERATE(1.0f, 80.0f, 5000.0f);
    const Rig rig = in_pool(10, {}, body);
    CHECK_THAT(rig.position().y, WithinAbs(afloat, 0.04));
    CHECK(rig.status == ControlStatus{.swimming = true});
    CHECK(rig.state().asleep);
}

TEST_CASE("a swimmer moves relative to the flow, dives, and comes up again", "[swimming]") {
    Rig rig = in_pool(20, {.flow = {0, 0, 1}});
    CHECK_THAT(rig.state().velocity.z, WithinAbs(1, 1e-3));
    const double start = rig.position().x;
    rig.run(3, east());
    // A first-order lag falls behind by its time constant.
    CHECK_THAT(rig.position().x - start, WithinAbs(2.5 * (3 - 0.2), 0.01));
    CHECK_THAT(rig.position().y, WithinAbs(afloat, 0.01));

    rig.run(3, GENERATE(stick({}, button::crouch), stick({{Axis::y, -1}})));
    CHECK_THAT(rig.position().y, WithinAbs(afloat - 2.5 * (3 - 0.2), 0.02));
    CHECK_FALSE(rig.status.crouching);
    rig.check_replay({});
    rig.run(1);
    CHECK_THAT(rig.state().velocity.y, WithinAbs(1, 0.01));
    rig.run(1.5f, stick({}, button::jump));
    CHECK_THAT(rig.state().velocity.y, WithinAbs(2.5, 0.02));
    rig.run(6, stick({}, button::jump), [&] { CHECK(rig.position().y < afloat + 0.01); });
    CHECK_THAT(rig.position().y, WithinAbs(afloat, 0.01));
}

TEST_CASE("a character wades through shallow water, and more slowly", "[swimming]") {
    Rig rig = in_pool(0.72f);
    CHECK_THAT(rig.position().y, WithinAbs(0.9 - 0.72, 0.005));
    rig.run(1, east());
    CHECK(rig.status == ControlStatus{.grounded = true});
    CHECK_THAT(rig.state().velocity.x, WithinAbs((4.5 + 2.5) / 2, 0.01));
}

TEST_CASE("a swimmer climbs out over an edge that a jump would reach", "[swimming]") {
    const float edge = GENERATE(-0.3f, 0.1f, 1.0f, 1.3f);
    CAPTURE(edge);
    Rig rig = in_pool(5);
    rig.add(block({20, 3, 20}, {21, edge - 3, 0}));
    rig.run(2, east());
    CHECK(rig.status.swimming);
    rig.run(2, east(button::jump));
    CHECK_THAT(rig.position().y, WithinAbs(edge < 1.1f ? edge + 0.9 : afloat, 0.02));
    CHECK(rig.status.grounded == (edge < 1.1f));
}

TEST_CASE("a fluid that is too thin to swim in acts as on any body", "[swimming]") {
    // The capsule's volume is 0.452 m^3, so this bears twice its weight.
    const Rig rig = in_pool(10, {.density = 2 * 80 / 0.4524f});
    CHECK_FALSE(rig.status.swimming);
    CHECK_THAT(rig.position().y, WithinAbs(0, 0.02));
}
