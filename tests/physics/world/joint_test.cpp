#include <utility>

#include "rig.hpp"

namespace fulcrum::test {
namespace {

const Vec3 skew = normalize(Vec3{1, 2, -2});

/// A ball of 2 kg and 0.2 kg m^2, joined to the world at its centre, along or about `skew`.
struct Bench : Rig {
    BodyId body;
    JointId joint;

    explicit Bench(const JointKind& kind) : Rig(weightless), body(add({.mass = 2})) {
        joint = join({.kind = kind, .b = body}, {}, skew);
    }
};

/// One coordinate of each kind that takes limits, a motor and a spring.
struct Coordinate {
    int kind;

    [[nodiscard]] bool angular() const { return kind >= 4; }
    [[nodiscard]] int index() const {
        return angular() ? std::max(kind - 6, 0) : std::max(kind - 1, 0);
    }
    [[nodiscard]] float inertia() const { return angular() ? 0.2f : 2; }
    [[nodiscard]] JointKind joint(const JointAxis& axis) const {
        if (kind == 0) return SliderJoint{axis};
        if (kind == 4) return HingeJoint{axis};
        if (kind == 5) return BallJoint{.twist = axis};
        SixAxisJoint six;
        (angular() ? six.angular : six.linear)[index()] = axis;
        return six;
    }
    [[nodiscard]] float value(const Bench& bench) const {
        return (angular() ? bench[bench.joint].angles : bench[bench.joint].travel)[index()];
    }
    [[nodiscard]] Vec3 direction() const {
        Vec3 axis;
        axis[index()] = 1;
        return rotate(joint_frame({}, skew).rotation, axis);
    }
    [[nodiscard]] float rate(const Bench& bench) const {
        const BodyState state = bench[bench.body];
        return dot(angular() ? state.angular_velocity : state.velocity, direction());
    }
    void drive(Bench& bench, float force) const {
        bench.edit(bench.body, [&](BodyDef& def) {
            (angular() ? def.torque : def.force) = direction() * force;
        });
    }
};

TEST_CASE("limits, motors and springs act alike on every coordinate", "[joint]") {
    const Coordinate c{GENERATE(range(0, 9))};
    CAPTURE(c.kind);
    SECTION("limits hold at both ends, also beyond half a turn") {
        Bench bench(c.joint({.limits = {-4, 8}}));
        for (const float end : {8.0f, -4.0f}) {
            c.drive(bench, end * c.inertia());
            bench.run(240, [&] { REQUIRE(std::abs(c.value(bench) - 2) < 6.02f); });
            CHECK_THAT(c.value(bench), WithinAbs(end, 0.005));
        }
    }
    SECTION("a motor accelerates with its whole force, then holds its speed") {
        Bench bench(c.joint({.motor = {-3, 2 * c.inertia()}}));
        bench.run(60);
        CHECK_THAT(c.rate(bench), WithinAbs(-2, 0.01));
        bench.run(240);
        CHECK_THAT(c.rate(bench), WithinAbs(-3, 0.001));
        CHECK_THAT(c.value(bench), WithinAbs(-12.75, 0.05));
    }
    SECTION("a motor at rest is a brake") {
        Bench bench(c.joint({.motor = {0, 5}}));
        c.drive(bench, 4.9f);
        bench.run(60);
        CHECK_THAT(c.value(bench), WithinAbs(0, 1e-3));
        c.drive(bench, 5 + c.inertia());
        bench.run(60);
        CHECK_THAT(c.rate(bench), WithinAbs(1, 0.01));
    }
    SECTION("a spring swings as a damped oscillator") {
        const float w = 2 * pi, zeta = GENERATE(0.0f, 0.2f),
                    ringing = w * std::sqrt(1 - zeta * zeta);
        Bench bench(c.joint({.spring = {w * w * c.inertia(), 2 * zeta * w * c.inertia(), 0.5f}}));
        float worst = 0;
        bench.run(120, [&] {
            const float t = static_cast<float>(bench.tick()) * tick;
            const float wave = std::cos(ringing * t) + zeta * w / ringing * std::sin(ringing * t);
            worst = std::max(
                worst, std::abs(c.value(bench) - 0.5f * (1 - std::exp(-zeta * w * t) * wave)));
        });
        CHECK(worst < 0.012f);
    }
    SECTION("a very stiff spring is stable") {
        Bench bench(c.joint({.spring = {1e9f, 0, 0.2f}}));
        bench.run(120);
        CHECK_THAT(c.value(bench), WithinAbs(0.2, 1e-3));
    }
}

TEST_CASE("a door pushed at its handle swings as r x F and its inertia predict", "[joint]") {
    Rig world;
    const BodyId door =
        world.add({.shape = Box{{0.5f, 1, 0.025f}}, .position = {0.5, 1.05, 0}, .mass = 20});
    const JointId hinge = world.join({.kind = HingeJoint{}, .b = door}, {0, 1.05, 0}, along_y);
    world.run(60);
    CHECK(distance(world[hinge].force, {0, 20 * gravity, 0}) < 0.5f);
    CHECK(distance(world[hinge].torque, {0, 0, 10 * gravity}) < 0.5f);
    for (int i = 0; i < 60; ++i) {
        world.add_force_at(door, {0, 0, -10}, {0.4, 0, 0}, ForceMode::force, Frame::body).value();
        world.step();
    }
    const float acceleration = 0.9f * 10 / (20 * (1 + 0.025f * 0.025f) / 3);
    CHECK_THAT(world[door].angular_velocity.y, WithinRel(acceleration, 0.003f));
    CHECK_THAT(world[hinge].angles.x, WithinRel(acceleration / 2, 0.01f));
    world.run(600);
    CHECK_THAT(world[door].angular_velocity.y, WithinRel(acceleration, 0.02f));
}

TEST_CASE("a chain that is locked to a plane swings as a free one does", "[joint][locks]") {
    const int seed = GENERATE(range(0, 12));
    const auto swing = [&](bool locked) {
        Rig world;
        BodyId last{};
        for (int i = 0; i < 5; ++i) {
            const BodyId link =
                world.add({.shape = Box{{0.25f, 0.05f, 0.1f}},
                           .position = {0.25 + 0.5 * i, 0, 0},
                           .mass = 1 + 0.17f * static_cast<float>((seed + 1) * (i + 3) * 7 % 12),
                           .lock_position = {.z = locked && seed % 2 == 0},
                           .lock_rotation = {.x = locked, .y = locked}});
            world.join({.kind = HingeJoint{}, .a = last, .b = link}, {0.5 * i, 0, 0}, along_z);
            last = link;
        }
        world.run(40);
        return world[last].position;
    };
    CHECK(distance(swing(true), swing(false)) < 0.01);
}

TEST_CASE("a ball on a tether does not speed up", "[joint][energy]") {
    const float speed = GENERATE(5.0f, 20.0f, 50.0f);
    Rig world(weightless);
    const BodyId ball =
        world.add({.shape = Sphere{0.1f}, .position = {1, 0, 0}, .velocity = {0, 0, speed}});
    world.create_joint({.kind = DistanceJoint{{.limits = {1, 1}}}, .b = ball}).value();
    world.run(600);
    CHECK(length(world[ball].velocity) < 1.001f * speed);
    if (speed <= 20) CHECK(length(world[ball].velocity) > 0.98f * speed);
}

TEST_CASE("a slow door closer reaches its target before it sleeps", "[joint][sleep]") {
    Rig world;
    const BodyId door =
        world.add({.shape = Box{{0.5f, 1, 0.025f}}, .position = {0.5, 0, 0}, .mass = 20});
    const JointId hinge =
        world.join({.kind = HingeJoint{{.spring = {5, 40, 0.3f}}}, .b = door}, {}, along_y);
    world.run(3600);
    CHECK(world[door].asleep);
    CHECK_THAT(world[hinge].angles.x, WithinAbs(0.3, 0.003));
}

TEST_CASE("joined bodies in free flight keep their momentum and their joint", "[joint]") {
    const JointKind kind = GENERATE(values<JointKind>(
        {BallJoint{}, HingeJoint{}, FixedJoint{}, SixAxisJoint{},
         SliderJoint{{.limits = {-0.2f, 0.2f}}}, DistanceJoint{{.limits = {0, 0}}}}));
    CAPTURE(kind.index());
    Rig world(weightless);
    const BodyId a = world.add({.shape = Box{{0.2f, 0.3f, 0.4f}},
                                .velocity = {0, 1, 0},
                                .angular_velocity = {1, 2, 3},
                                .mass = 3});
    const BodyId b =
        world.add({.shape = Capsule{0.1f, 0.3f}, .position = {0.8, 0, 0}, .velocity = {0, -3, 0}});
    const JointId joint = world.join({.kind = kind, .a = a, .b = b}, {0.4, 0, 0}, skew);
    const auto angular = [&] {
        return world.angular_momentum(a) + world.angular_momentum(b) +
               cross(narrow(world[a].position), world[a].velocity * 3.0f) +
               cross(narrow(world[b].position), world[b].velocity);
    };
    const Vec3 start = angular();
    world.run(10);
    const double energy = world.energy(a) + world.energy(b);
    world.run(300);
    CHECK(length(world[a].velocity * 3.0f + world[b].velocity) < 1e-3f);
    CHECK(distance(angular(), start) < 0.02f * length(start));
    CHECK(world.energy(a) + world.energy(b) < 1.003 * energy);
    const JointState state = world[joint];
    CHECK(length(state.travel) < (std::holds_alternative<SliderJoint>(kind) ? 0.203f : 0.002f));
    if (kind.index() == 0 || std::holds_alternative<DistanceJoint>(kind)) return;
    CHECK(std::hypot(state.angles.y, state.angles.z) < 0.005f);
    if (!std::holds_alternative<HingeJoint>(kind)) CHECK(std::abs(state.angles.x) < 0.005f);
}

TEST_CASE("a cone holds the swing on every side", "[joint]") {
    const float cone = GENERATE(0.0f, 0.3f, 1.5f, 2.6f), side = GENERATE(0.0f, 50.0f, 200.0f);
    CAPTURE(cone, side);
    Rig world(weightless);
    const BodyId limb = world.add({.shape = Capsule{0.1f, 0.4f},
                                   .position = {0, 0.5, 0},
                                   .angular_damping = 2,
                                   .torque = heading(side) * 3.0f});
    const JointId joint =
        world.join({.kind = BallJoint{{.limits = {-0.2f, 0.2f}}, {.limits = {0, cone}}}, .b = limb},
                   {}, along_y);
    const auto swing = [&] {
        return std::acos(std::min(1.0f, rotate(world[limb].rotation, along_y).y));
    };
    world.run(90, [&] { REQUIRE(swing() < cone + 0.03f); });
    CHECK_THAT(swing(), WithinAbs(cone, 0.02));
    CHECK(std::abs(world[joint].angles.x) < 0.22f);
}

TEST_CASE("a distance joint is a rod, a rope or a spring", "[joint]") {
    Rig world;
    const auto hang = [&](const JointAxis& length, const DVec3& position) {
        const BodyId bob = world.add(
            {.shape = Sphere{0.05f}, .position = position, .mass = 2, .can_sleep = false});
        return std::pair(bob,
                         world.create_joint({.kind = DistanceJoint{length}, .b = bob}).value());
    };
    SECTION("a rod swings with a pendulum's period, and keeps its energy") {
        const auto [bob, rod] =
            hang({.limits = {2, 2}}, {2 * std::sin(0.1), -2 * std::cos(0.1), 0});
        const float period = 2 * pi * std::sqrt(2 / gravity) * (1 + 0.01f / 16);
        world.run(600);
        CHECK_THAT(world[bob].position.x, WithinAbs(0.2 * std::cos(2 * pi * 10 / period), 0.003));
        CHECK_THAT(world[rod].travel.x, WithinAbs(2, 1e-3));
    }
    SECTION("a rod also pushes") {
        const auto [bob, rod] = hang({.limits = {2, 2}}, {0, 2, 0});
        world.run(60);
        CHECK_THAT(world[bob].position.y, WithinAbs(2, 1e-3));
    }
    SECTION("a rope is slack, then taut") {
        const auto [bob, rope] = hang({.limits = {0, 3}}, {0, 1, 0});
        world.run(45);
        CHECK_THAT(world[bob].velocity.y, WithinAbs(-0.75 * gravity, 1e-3));
        world.run(60);
        CHECK_THAT(world[bob].position.y, WithinAbs(-3, 1e-3));
        CHECK_THAT(world[rope].force.y, WithinRel(2 * gravity, 0.01f));
    }
    SECTION("a spring stretches by m g / k") {
        const auto [bob, spring] = hang({.spring = {100, 20, 1}}, {0, -1, 0});
        world.run(240);
        CHECK_THAT(world[spring].travel.x, WithinAbs(1 + 2 * gravity / 100, 1e-3));
    }
    SECTION("a motor is a winch") {
        const auto [bob, winch] = hang({.limits = {1, 5}, .motor = {-1, 1000}}, {0, -4, 0});
        world.run(120);
        CHECK_THAT(world[bob].position.y, WithinAbs(-2, 0.02));
        world.run(120);
        CHECK_THAT(world[bob].position.y, WithinAbs(-1, 0.02));
    }
}

TEST_CASE("a joint breaks above its force or torque, once, and not below", "[joint]") {
    const bool by_torque = GENERATE(false, true);
    const float strength = GENERATE(0.9f, 1.1f);
    CAPTURE(by_torque, strength);
    Rig world;
    const BodyId post = world.add_static({.shape = Box{}, .position = {-5, 0, 0}});
    const BodyId shelf = world.add({.shape = Box{}, .position = {0.5, 0, 0}, .mass = 4});
    JointDef def{.kind = FixedJoint{}, .a = post, .b = shelf};
    (by_torque ? def.break_torque : def.break_force) =
        strength * gravity * (by_torque ? 2.0f : 4.0f);
    const JointId joint = world.join(def, {});
    int breaks = 0;
    world.run(60, [&] {
        for (const JointBreakEvent& event : world.events().joint_breaks) {
            ++breaks;
            CHECK((event.joint == joint && event.a == post && event.b == shelf));
        }
    });
    CHECK(breaks == (strength < 1 ? 1 : 0));
    CHECK(world.joint_state(joint).has_value() == (strength > 1));
    CHECK((world[shelf].position.y < -3) == (strength < 1));
}

TEST_CASE("joints come, change and go while the world runs", "[joint]") {
    Rig world;
    world.add_ground();
    const BodyId lower = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    const BodyId upper = world.add({.shape = Box{}, .position = {0, 1.5, 0}});
    const auto settles_at = [&](double height) {
        world.run(150);
        CHECK_THAT(world[upper].position.y, WithinAbs(height, 0.01));
        CHECK(world[upper].asleep);
    };
    settles_at(1.5);
    JointDef def{.kind = SliderJoint{{.limits = {-0.5f, 1}}}, .a = lower, .b = upper};
    const JointId joint = world.join(def, {0, 1, 0}, along_y);
    settles_at(1);  // Joined bodies do not collide.

    def = world.joint_def(joint).value();
    def.kind = SliderJoint{{.spring = {1000, 300, 1}}};
    def.collide = true;
    world.redefine_joint(joint, def).value();
    settles_at(2.49);
    world.destroy_joint(joint).value();
    settles_at(1.5);

    const JointId weld = world.join({.kind = FixedJoint{}, .a = lower, .b = upper}, {});
    CHECK(!world.destroy_joint(joint));
    world.destroy_body(lower).value();
    CHECK(!world.joint_def(weld));
    settles_at(0.5);
}

TEST_CASE("a hinge made again from its definition keeps its turns", "[joint]") {
    Bench bench(HingeJoint{{.limits = {-1, 20}, .motor = {10, 100}}});
    bench.run(60);
    const JointDef def = bench.joint_def(bench.joint).value();
    bench.destroy_joint(bench.joint).value();
    bench.joint = bench.create_joint(def).value();
    CHECK_THAT(bench[bench.joint].angles.x, WithinAbs(10, 0.15));
    bench.run(90);
    CHECK_THAT(bench[bench.joint].angles.x, WithinAbs(20, 0.02));
}

TEST_CASE("a fast wheel stays on its axle, also far from the origin", "[joint]") {
    const DVec3 place{GENERATE(0.0, 1e6), 0, 0};
    Rig world;
    const BodyId wheel = world.add({.shape = Cylinder{0.4f, 0.1f}, .position = place, .mass = 15});
    world.join({.kind = HingeJoint{{.motor = {90, 500}}}, .b = wheel}, place, along_y);
    world.add_torque(wheel, {3, 0, 0}, ForceMode::impulse).value();
    world.run(600);
    CHECK(distance(world[wheel].angular_velocity, {0, 90, 0}) < 0.05f);
    CHECK(distance(world[wheel].position, place) < 1e-3);
}

TEST_CASE("a rod that swings at its greatest spin stays on its pin", "[joint]") {
    Rig world;
    const BodyId rod = world.add(
        {.shape = Box{{0.5f, 0.05f, 0.05f}}, .position = {0.5, 0, 0}, .max_angular_speed = 1});
    const JointId pin = world.join({.kind = HingeJoint{}, .b = rod}, {}, along_z);
    float widest = 0;
    world.run(60, [&] { widest = std::max(widest, length(world[pin].travel)); });
    // Each step's first sub-step has no warm start for the cap, and gives a little.
    CHECK(widest < 0.004f);
    // It reaches 1 rad/s at 3 g / 2 L, so falls behind a steady turn by half the time that takes.
    CHECK_THAT(world[pin].angles.x, WithinAbs(-(1 - 1 / (3 * 9.81)), 0.01));
}

TEST_CASE("a free hinge counts only the turns that the cap on spin allows", "[joint]") {
    const float torque = GENERATE(1.0f, 100.0f, 1e4f);
    Rig world;
    const BodyId ball =
        world.add({.shape = Sphere{0.05f}, .angular_velocity = {0, 0, 100}, .mass = 1});
    const JointId axle = world.join({.kind = HingeJoint{}, .b = ball}, {}, along_z);
    for (int tick = 0; tick < 60; ++tick) {
        world.add_torque(ball, {0, 0, torque}).value();
        world.step();
    }
    CHECK_THAT(world[axle].angles.x, WithinAbs(100, 0.1));
}

TEST_CASE("a chain bridge does not throw a heavy crate that is dropped on it", "[joint]") {
    Rig world;
    BodyId last{};
    DVec3 pin{};
    for (int i = 0; i < 12; ++i) {
        const Quat slope = from_axis_angle(along_z, 0.04f * (static_cast<float>(i) - 5.5f));
        const DVec3 half = widen(rotate(slope, {0.375f, 0, 0}));
        const BodyId plank = world.add({.shape = Box{{0.35f, 0.05f, 1}},
                                        .position = pin + half,
                                        .rotation = slope,
                                        .mass = 5});
        world.join({.kind = HingeJoint{}, .a = std::exchange(last, plank), .b = plank}, pin,
                   along_z);
        pin += half * 2.0;
    }
    world.join({.kind = HingeJoint{}, .b = last}, pin, along_z);
    const BodyId crate =
        world.add({.shape = Box{{0.3f, 0.3f, 0.3f}}, .position = {4, 0.1, 0}, .mass = 200});
    double highest = -1;
    world.run(20);
    world.run(180, [&] { highest = std::max(highest, world[crate].position.y); });
    CHECK(highest < 0);
    CHECK(world[crate].position.y > -0.7);
}

TEST_CASE("a chain holds a load a hundred times as heavy as a link", "[joint]") {
    const JointKind kind = GENERATE(values<JointKind>({BallJoint{}, HingeJoint{}}));
    Rig world;
    BodyId last{};
    std::vector<JointId> joints;
    double energy = 0;
    for (int i = 0; i < 10; ++i) {
        const BodyId link = world.add({.shape = Box{{0.2f, 0.05f, 0.05f}},
                                       .position = {0.4 * i + 0.2, 0, 0},
                                       .mass = i == 9 ? 100.0f : 1.0f});
        joints.push_back(world.join({.kind = kind, .a = std::exchange(last, link), .b = link},
                                    {0.4 * i, 0, 0}, along_z));
    }
    float widest = 0;
    world.run(600, [&] {
        double sum = 0;
        for (const BodyId id : world.bodies()) sum += world.energy(id);
        energy = std::max(energy, sum);
        for (const JointId joint : joints) widest = std::max(widest, length(world[joint].travel));
    });
    CHECK(widest < 0.05f);
    CHECK(energy < 0.02 * 100 * gravity * 4);
}

}  // namespace
}  // namespace fulcrum::test
