// One body: forces, inertia, locks, damping and caps; then kinematic moves, teleports and blasts.
#include "rig.hpp"

namespace fulcrum::test {
namespace {

const Box brick{{0.1f, 0.2f, 0.3f}};
const Quat tilt = from_axis_angle(normalize(Vec3{1, 2, 3}), 0.9f);

/// m (b^2 + c^2) / 3, for half extents b and c.
Vec3 brick_moments(float mass) {
    return Vec3{0.13f, 0.10f, 0.05f} * (mass / 3);
}

Vec3 divided(Vec3 a, Vec3 b) {
    return {a.x / b.x, a.y / b.y, a.z / b.z};
}

TEST_CASE("forces and torques follow Unity's four modes, in either frame", "[forces]") {
    const ForceMode mode = GENERATE(ForceMode::force, ForceMode::acceleration, ForceMode::impulse,
                                    ForceMode::velocity_change);
    const Frame frame = GENERATE(Frame::world, Frame::body);
    CAPTURE(mode, frame);
    const float time = mode == ForceMode::force || mode == ForceMode::acceleration ? tick : 1;
    const bool by_mass = mode == ForceMode::force || mode == ForceMode::impulse;
    const Vec3 given{0.003f, -0.002f, 0.005f};
    const Vec3 push = (frame == Frame::body ? rotate(tilt, given) : given) * time;
    const auto spin_from = [&](Vec3 moment) {
        return rotate(tilt, divided(unrotate(tilt, moment), brick_moments(4)));
    };

    Rig world(weightless);
    const BodyDef def{.shape = brick, .rotation = tilt, .mass = 4, .filter = {0, 0}};
    const BodyId pushed = world.add(def), turned = world.add(def), levered = world.add(def);
    world.add_force(pushed, given, mode, frame).value();
    world.add_torque(turned, given, mode, frame).value();
    const Vec3 arm{0.1f, 0.2f, 0};
    world
        .add_force_at(levered, given, widen(frame == Frame::body ? arm : rotate(tilt, arm)), mode,
                      frame)
        .value();
    world.run(2);  // A force lasts for the first step only.

    const auto check = [](Vec3 found, Vec3 expected) {
        CHECK(distance(found, expected) <= 2e-3f * length(expected));
    };
    check(world[pushed].velocity, by_mass ? push / 4.0f : push);
    check(world[pushed].angular_velocity, {});
    check(world[turned].angular_velocity, by_mass ? spin_from(push) : push);
    check(world[turned].velocity, {});
    const Vec3 impulse = by_mass ? push : push * 4.0f;
    check(world[levered].velocity, impulse / 4.0f);
    check(world.angular_momentum(levered), cross(rotate(tilt, arm), impulse));
}

TEST_CASE("forces add up, and a held one gives the speed and distance of F = m a", "[forces]") {
    const float rate = GENERATE(20.0f, 60.0f, 240.0f);
    Rig world({.tick_rate = rate, .gravity = {}});
    const BodyId body = world.add({.force = {2, 0, 0}});
    for (int i = 0; i < static_cast<int>(rate); ++i) {
        world.add_force(body, {3, 0, 0}).value();
        world.add_force(body, {5, 0, 0}).value();
        world.step();
    }
    CHECK_THAT(world[body].velocity.x, WithinAbs(10, 1e-3));
    CHECK_THAT(world[body].position.x, WithinAbs(5, 1e-3));
    world.run(static_cast<int>(rate));
    CHECK_THAT(world[body].velocity.x, WithinAbs(12, 1e-3));
}

TEST_CASE("inertia comes from the shape, and can be set and reset", "[inertia]") {
    Rig world(weightless);
    const BodyId body = world.add({.shape = brick, .position = {1, 2, 3}, .mass = 6});
    CHECK(distance(world.mass_properties(body)->inertia.moments, brick_moments(6)) < 1e-6f);

    const Mat3 tensor{{2, 0.3f, 0.1f}, {0.3f, 3, -0.2f}, {0.1f, -0.2f, 4}};
    const Inertia inertia =
        GENERATE_COPY(Inertia{{1, 2, 2.5f}, tilt}, Inertia::from_matrix(tensor).value());
    world.set_inertia(body, inertia).value();
    const Mat3 read = world.mass_properties(body)->inertia.matrix();
    for (int i = 0; i < 3; ++i) {
        CHECK(distance(read[i], inertia.matrix()[i]) < 1e-5f);
        CHECK(distance(Inertia::from_matrix(tensor)->matrix()[i], tensor[i]) < 1e-5f);
    }
    CHECK(distance(world[body].rotation, Quat{}) < 1e-6f);
    world.add_torque(body, {1, 2, 3}, ForceMode::impulse).value();
    CHECK(distance(inertia.matrix() * world[body].angular_velocity, {1, 2, 3}) < 1e-4f);

    world.run(300);
    CHECK(distance(world.angular_momentum(body), {1, 2, 3}) < 2e-3f);
    CHECK(distance(world[body].position, {1, 2, 3}) < 1e-6);
    const BodyState before = world[body];
    world.reset_inertia(body).value();
    CHECK(distance(world.mass_properties(body)->inertia.moments, brick_moments(6)) < 1e-6f);
    CHECK(distance(world[body].rotation, before.rotation) < 1e-5f);
    CHECK(world[body].angular_velocity == before.angular_velocity);
}

TEST_CASE("a body turns about an offset centre of mass, and comes to rest on it", "[inertia]") {
    Rig space(weightless);
    const BodyId top = space.add({.angular_velocity = {0, 0, pi}, .centre_of_mass = along_x});
    space.run(60);
    CHECK(distance(space[top].position, {2, 0, 0}) < 1e-4);

    Rig world;
    world.add_ground(1);
    const BodyId toy = world.add({.shape = Sphere{0.5f},
                                  .position = {0, 0.5, 0},
                                  .rotation = from_axis_angle(along_z, 1.5f),
                                  .centre_of_mass = Vec3{0, -0.3f, 0},
                                  .angular_damping = 3});
    world.run(900);
    CHECK_THAT(world.centre(toy).y, WithinAbs(0.2, 0.003));
}

TEST_CASE("locked axes hold against gravity, forces and contacts", "[locks]") {
    Rig world;
    world.add_static({.shape = Plane{normalize(Vec3{0.3f, 1, 0.4f})}});
    const BodyId flat = world.add({.shape = brick,
                                   .position = {0, 2, 0},
                                   .velocity = {1, 0, 1},
                                   .lock_position = {.z = true},
                                   .lock_rotation = {true, true}});
    const BodyId upright = world.add({.shape = brick,
                                      .position = {0, 6, 5},
                                      .angular_velocity = {1, 2, 3},
                                      .lock_rotation = {true, true, true}});
    const BodyId hovering = world.add({.position = {0, 20, 0}, .lock_position = {.y = true}});
    world.run(180, [&] {
        for (const BodyId id : {flat, upright, hovering}) {
            world.add_force_at(id, {0.01f, 0.01f, 0.01f}, {3, 0, 0}, ForceMode::impulse).value();
        }
    });
    CHECK(world[flat].position.z == 0);
    CHECK(std::abs(world[flat].rotation.x) + std::abs(world[flat].rotation.y) < 1e-6f);
    CHECK(std::abs(world[flat].rotation.z) > 0.01f);
    CHECK(world[upright].rotation == Quat{});
    CHECK(world[upright].position.y < 1);
    CHECK(world[hovering].position.y == 20);
    CHECK_THAT(world[hovering].velocity.x, WithinAbs(1.8, 1e-3));
}

TEST_CASE("a body that turns about one axis only feels its inertia about that axis", "[locks]") {
    Rig world(weightless);
    const BodyId body = world.add({.shape = brick,
                                   .rotation = tilt,
                                   .lock_rotation = {.x = true, .z = true},
                                   .torque = {0.5f, 0.1f, -0.3f}});
    world.run(60);
    const Vec3 axis = unrotate(tilt, along_y);
    const float moment = dot(axis, scale(axis, brick_moments(1)));
    CHECK(distance(world[body].angular_velocity, along_y * (0.1f / moment)) < 2e-3f);
}

TEST_CASE("damping, gravity scale and the cap on spin follow their formulas", "[body]") {
    const float damping = GENERATE(0.3f, 4.0f);
    Rig world;
    const BodyId damped = world.add({.shape = brick,
                                     .velocity = {8, 0, 0},
                                     .angular_velocity = {0, 0, 5},
                                     .filter = {0, 0},
                                     .linear_damping = damping,
                                     .angular_damping = damping,
                                     .gravity_scale = 0});
    const BodyId rising = world.add({.filter = {0, 0}, .gravity_scale = -0.5f});
    const BodyId capped =
        world.add({.shape = brick, .filter = {0, 0}, .max_angular_speed = 7, .torque = {0, 0, 50}});
    world.run(60, [&] { REQUIRE(length(world[capped].angular_velocity) <= 7.0001f); });
    CHECK_THAT(world[damped].velocity.x, WithinRel(8 * std::exp(-damping), 1e-3f));
    CHECK_THAT(world[damped].angular_velocity.z, WithinRel(5 * std::exp(-damping), 1e-3f));
    CHECK_THAT(world[damped].position.x, WithinRel(8 * (1 - std::exp(-damping)) / damping, 0.01f));
    CHECK_THAT(world[rising].position.y, WithinAbs(gravity / 4, 1e-3));
    CHECK(distance(world[capped].rotation, from_axis_angle(along_z, 7)) < 0.02f);
}

TEST_CASE("a kinematic body lands on its target and stops there", "[kinematic]") {
    Rig world;
    const BodyId body = world.add_kinematic({.shape = brick});
    world.run(3);
    world.move_kinematic(body, {{9, 9, 9}}).value();
    world.move_kinematic(body, {{1, 2, 3}, tilt}).value();
    Pose expected{{1, 2, 3}, tilt};
    SECTION("by itself") {}
    SECTION("after being redefined") {
        world.edit(body, [](BodyDef& def) { def.friction = 1; });
    }
    SECTION("unless it is teleported") {
        expected = {{-5, 0, 0}};
        world.teleport(body, expected).value();
    }
    SECTION("unless it is given a velocity") {
        expected = {};
        world.set_velocity(body, {}).value();
    }
    world.run(3, [&] {
        CHECK(distance(world[body].position, expected.position) < 1e-6);
        CHECK(distance(world[body].rotation, expected.rotation) < 1e-6f);
    });
    CHECK(world[body].asleep);
}

TEST_CASE("a kinematic platform carries its load", "[kinematic]") {
    const bool by_targets = GENERATE(false, true);
    Rig world;
    const BodyId platform = world.add_kinematic({.shape = Box{{3, 0.1f, 3}}, .friction = 1});
    const BodyId crate = world.add({.shape = Box{}, .position = {1, 0.6, 0}, .friction = 1});
    world.run(60);
    REQUIRE(world[crate].asleep);
    for (int i = 1; i <= 240; ++i) {
        const float t = static_cast<float>(i) * tick, share = t * t / 16;
        const Pose target{widen(Vec3{4, 2, 0} * share), from_axis_angle(along_y, share)};
        if (by_targets) {
            world.move_kinematic(platform, target).value();
        } else {
            world.set_velocity(platform, narrow(target.position - world[platform].position) / tick)
                .value();
            world.set_angular_velocity(platform, along_y * ((t - tick / 2) / 8)).value();
        }
        world.step();
    }
    const Vec3 seat = unrotate(world[platform].rotation,
                               narrow(world[crate].position - world[platform].position));
    CHECK(distance(seat, {1, 0.6f, 0}) < 0.01f);
}

TEST_CASE("a teleport keeps the velocity and touches nothing on the way", "[teleport]") {
    Rig world({.gravity = {}, .contact_events = true});
    world.add_static({.shape = Box{}, .position = {5, 0, 0}});
    world.add_static({.shape = Box{}, .position = {7, 0, 0}, .sensor = true});
    const BodyId body = world.add({.velocity = along_y});
    world.step();
    world.teleport(body, {{10, 0, 0}, tilt}).value();
    CHECK(world.cast_ray({{10, 0, 5}, {0, 0, -9}}).value().body == body);
    world.step();
    CHECK(distance(world[body].position, {10, tick, 0}) < 1e-6);
    CHECK(world.events().contacts.size() + world.events().sensors.size() == 0);
}

TEST_CASE("a radial impulse pushes what it reaches, by its nearest point", "[blast]") {
    const bool falloff = GENERATE(false, true);
    Rig world(weightless);
    const BodyId ball = world.add({.position = {3, 0, 0}, .mass = 2, .asleep = true});
    const BodyId plank = world.add({.shape = Box{{0.5f, 2, 0.5f}}, .position = {-3, 1, 0}});
    const BodyId beyond = world.add({.position = {4, 4, 0}, .asleep = true});
    const BodyId masked = world.add({.position = {0, 0, 2}, .filter = {.layers = 2}});
    world.add_static({.position = {0, -2, 0}});
    world.add_radial_impulse({.radius = 5, .impulse = 8, .falloff = falloff, .mask = 1}).value();
    const float impulse = falloff ? 4 : 8;
    CHECK(distance(world[ball].velocity, along_x * (impulse / 2)) < 1e-3f);
    CHECK(distance(world[plank].velocity, along_x * -impulse) < 1e-3f);
    CHECK(distance(world.angular_momentum(plank), along_z * -impulse) < 1e-2f);
    CHECK(!world[ball].asleep);
    CHECK(world[beyond].asleep);
    CHECK(world[masked].velocity == Vec3{});
}

TEST_CASE("layers and masks decide what collides, also per collider and later on", "[layers]") {
    Rig world;
    const Compound floor =
        Compound::create({{Box{{2, 0.5f, 2}}, {-2, 0, 0}},
                          {Box{{2, 0.5f, 2}}, {2, 0, 0}, {}, {}, Filter{.layers = 4}}})
            .value();
    world.add_static({.shape = floor, .filter = {.mask = ~2U}});
    const BodyId held = world.add({.position = {-1, 1, 0}, .filter = {.mask = 1}});
    const BodyId blind = world.add({.position = {1, 1, 0}, .filter = {.mask = 1}});
    const BodyId unwanted = world.add({.position = {-3, 1, 0}, .filter = {.layers = 2}});
    const BodyId wanted = world.add({.position = {3, 1, 0}, .filter = {.layers = 2}});
    world.run(60);
    for (const BodyId id : {held, wanted}) CHECK(world[id].position.y > 0.99);
    for (const BodyId id : {blind, unwanted}) CHECK(world[id].position.y < -3);
    world.edit(held, [](BodyDef& def) { def.filter.mask = 4; });
    world.run(60);
    CHECK(world[held].position.y < -3);
}

TEST_CASE("a body can change its type and shape, and keeps its id", "[body]") {
    Rig world;
    world.add_ground();
    const BodyId lower = world.add_static({.shape = Box{}, .position = {0, 2, 0}});
    const BodyId upper = world.add({.shape = Box{}, .position = {0, 3, 0}});
    world.run(60);
    world.edit(lower, [](BodyDef& def) { def.type = BodyType::dynamic; });
    world.run(120);
    CHECK_THAT(world[upper].position.y, WithinAbs(1.5, 0.01));
    world.edit(lower, [](BodyDef& def) { def.shape = Box{{1, 0.2f, 1}}; });
    world.run(120);
    CHECK_THAT(world[upper].position.y, WithinAbs(0.9, 0.01));
}

}  // namespace
}  // namespace fulcrum::test
