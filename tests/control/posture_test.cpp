// Which way a character faces and stands, and how it crouches, falls and gets up.
#include "tests/control/rig.hpp"

using namespace fulcrum;

namespace {

constexpr Vec3 forward{0, 0, -1}, head{0, 1, 0};

Rig on_floor(const CharacterDef& def = {}, const BodyDef& body = person()) {
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, body, def);
    rig.add_ground();
    rig.run(0.25f);
    return rig;
}

double top_of(const Rig& rig) {
    return rig.world.cast_ray({{rig.position().x, 1.9, rig.position().z}, {0, -2, 0}})
        .value()
        .point.y;
}

}  // namespace

TEST_CASE("a character that faces its aim strafes, and sleeps once it has turned", "[facing]") {
    Rig rig = on_floor({.facing = Facing::aim});
    const float yaw = GENERATE(0.3f, -2.5f), pitch = GENERATE(0.2f, pi / 2);
    const Vec3 way{-std::sin(yaw), 0, -std::cos(yaw)};
    Input input = east();
    input.set_aim(yaw, pitch);
    rig.run(1, input);
    CHECK(length(rig.axis(forward) - way) < 2e-3f);
    CHECK(length(rig.state().velocity - Vec3{4.5f, 0, 0}) < 1e-3f);

    input.axes = {};
    rig.run(2, input);
    CHECK(rig.state().asleep);
    input.set_aim(yaw + pi, pitch);
    rig.run(2, input);
    CHECK(length(rig.axis(forward) + way) < 2e-3f);
    CHECK(rig.state().asleep);

    rig.run(1, east());
    CHECK(rig.axis(forward).x > 0.999f);
}

TEST_CASE("a crouch lowers the head alone, and lasts until there is headroom", "[crouch]") {
    BodyDef body = person();
    body.shape = GENERATE(Shape{Capsule{0.3f, 0.6f}}, Shape{Cylinder{0.3f, 0.9f}},
                          Shape{Box{{0.3f, 0.9f, 0.3f}}});
    Rig rig = on_floor({}, body);
    rig.add(block({1, 0.5f, 5}, {3, 1.2f + 0.5f, 0}));
    rig.run(0.5f, stick({}, button::crouch));
    CHECK(rig.status.crouching);
    CHECK_THAT(rig.position().y, WithinAbs(0.9, 1e-3));
    CHECK_THAT(top_of(rig), WithinAbs(0.6 * 1.8, 2e-3));

    rig.run(1.5f, east(button::crouch | button::run));
    CHECK_THAT(rig.state().velocity.x, WithinAbs(2, 1e-3));
    rig.run(2);
    CHECK(rig.status.crouching);
    CHECK(rig.state().asleep);
    rig.run(1.5f, east(), [&] {
        if (rig.position().x < 4) CHECK(rig.status.crouching);
    });
    CHECK_FALSE(rig.status.crouching);
    const BodyDef after = rig.world.body_def(rig.body).value();
    CHECK(after.shape.index() == body.shape.index());
    CHECK(shape_bounds(after.shape).max == shape_bounds(body.shape).max);
    CHECK_FALSE(after.centre_of_mass);
}

TEST_CASE("neither a wall beside it nor a light thing on it keeps a character down", "[crouch]") {
    Rig rig = on_floor();
    rig.add(block({1, 2, 5}, {1.3f, 2, 0}));
    rig.run(0.5f, east(button::crouch));
    rig.add({.shape = Box{{0.1f, 0.1f, 0.1f}}, .position = {0, 1.2, 0}, .mass = 1});
    rig.tick(east());
    CHECK_FALSE(rig.status.crouching);
}

TEST_CASE("a stunned character falls over, takes no input for that long, and gets up", "[stun]") {
    BodyDef body = person();
    body.shape = GENERATE(Shape{Capsule{0.3f, 0.6f}}, Shape{Box{{0.3f, 0.9f, 0.3f}}});
    Rig rig = on_floor({}, body);
    rig.run(2);
    rig.controller.stun(rig.world, rig.body, 2).value();
    rig.run(2, east(button::jump), [&] { CHECK(rig.status.stunned); });
    CHECK(std::abs(rig.axis(head).y) < 0.3f);
    CHECK(std::abs(rig.position().x) < 0.2);
    rig.run(0.5f, {}, [&] {
        CHECK_FALSE(rig.status.stunned);
        CHECK(rig.position().y < 1);
    });
    CHECK(rig.axis(head).y > 0.9999f);
    CHECK(rig.world.body_def(rig.body)->lock_rotation == AxisLocks{true, false, true});
    rig.run(1, east());
    CHECK_THAT(rig.state().velocity.x, WithinAbs(4.5, 1e-3));
    CHECK(rig.axis(forward).x > 0.999f);
}

TEST_CASE("a stun leaves a flight ballistic, and the body's own lock as it was", "[stun]") {
    BodyDef body = person({0, 50, 0});
    body.velocity = {3, 0, 0};
    body.lock_rotation.y = true;
    Rig rig({}, body, CharacterDef{});
    rig.controller.stun(rig.world, rig.body, 60).value();
    rig.run(1, stick({{Axis::z, 1}}));
    CHECK(length(rig.state().velocity - Vec3{3, -earth_gravity, 0}) < 1e-3f);
    rig.check_replay({});
    rig.controller.stun(rig.world, rig.body, 0).value();
    rig.run(1);
    CHECK_FALSE(rig.status.stunned);
    CHECK(rig.world.body_def(rig.body)->lock_rotation == AxisLocks{true, true, true});
    CHECK(rig.controller.stun(rig.world, rig.body, -1).error().field == "seconds");
    CHECK(Controller(CarDef{}).stun(rig.world, rig.body, 1).error().field == "body");
}

TEST_CASE("one who has fallen where it cannot stand crawls out, and then gets up", "[stun]") {
    Rig rig = on_floor();
    rig.controller.stun(rig.world, rig.body, 2).value();
    rig.run(1.75f);
    rig.add(block({3, 0.5f, 20}, {0, 0.8f + 0.5f, 0}));
    rig.run(2, {}, [&] { CHECK(rig.position().y < 0.8); });
    CHECK(rig.axis(head).y < 0.9f);
    rig.run(3, east());
    CHECK(rig.axis(head).y > 0.9999f);
    CHECK_FALSE(rig.status.crouching);
}

TEST_CASE("a character stands, walks and jumps against any gravity", "[gravity]") {
    const Vec3 up = GENERATE(Vec3{0, -1, 0}, Vec3{0, 0, 1}, Vec3{0, 0.6f, -0.8f});
    const bool by_zone = GENERATE(false, true);
    CAPTURE(up.y, by_zone);
    BodyDef body = person();
    body.position = widen(up * 1.5f);
    const float rate = GENERATE(from_range(tick_rates));
    Rig rig({.tick_rate = rate, .gravity = (by_zone ? head : up) * -6.0f}, body, CharacterDef{});
    BodyDef zone = pull_to_origin(100);
    zone.gravity->acceleration = up * -6.0f;
    if (by_zone) rig.add(zone);
    rig.add_ground(up);
    rig.run(3);
    CHECK(dot(rig.axis(head), up) > 0.99999f);
    CHECK_THAT(dot(narrow(rig.position()), up), WithinAbs(0.9, 0.005));
    CHECK(rig.state().asleep);

    float top = 0;
    rig.run(2, east(button::jump), [&] { top = std::max(top, dot(narrow(rig.position()), up)); });
    CHECK_THAT(top, WithinAbs(0.9 + 1.1, 0.02));
    CHECK(length(rig.state().velocity - Vec3{4.5f, 0, 0}) < 0.01f);
    CHECK(rig.axis(forward).x > 0.999f);
    rig.check_replay(east(button::crouch));

    rig.world.set_gravity({}).value();
    rig.run(1);
    CHECK(dot(rig.axis(head), up) > 0.99999f);
}

TEST_CASE("a character runs round a small planet in the time that its girth gives", "[gravity]") {
    constexpr float radius = 4;
    Rig rig({.tick_rate = GENERATE(from_range(tick_rates))}, person({0, radius, 0}),
            CharacterDef{});
    rig.add({.type = BodyType::static_, .shape = Sphere{radius}});
    rig.add(pull_to_origin(20));
    rig.run(0.5f);
    // At this pace it would leave the ground, if its legs did not keep it there.
    const float lap = 2 * pi * (radius + 0.9f) / 7.5f + 7.5f / (2 * 40),
                dt = 1 / rig.world.def().tick_rate;
    float time = 0;
    for (; time < lap - dt / 2; time += dt) {
        const Vec3 up = normalize(narrow(rig.position()));
        rig.tick(stick({{Axis::x, up.y}, {Axis::y, -up.x}}, button::run));
        CHECK(rig.status.grounded);
        CHECK(dot(rig.axis(head), up) > 0.995f);
    }
    CHECK_THAT(rig.position().x, WithinAbs(7.5 * (time - lap), 0.01 * 7.5 * lap));
    CHECK_THAT(length(rig.position()), WithinAbs(radius + 0.9, 0.05));
}
