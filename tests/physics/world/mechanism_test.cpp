// Chains, beams, linkages and ragdolls, whose outcome is known.
#include "settings.hpp"
#include "tests/physics/ragdoll.hpp"

namespace fulcrum::test {
namespace {

struct Size {
    float scale = 1;  ///< Of every length.
    float mass = 1;   ///< Of every mass.
};

auto sizes() {
    return Catch::Generators::values<Size>({{1, 1}, {0.2f, 0.02f}, {4, 200}});
}

/// Hangs links of 0.4 m and 1 kg, at scale 1, straight down from the origin. Returns the load.
BodyId hang_chain(Rig& world, Size size, int links, float load, JointDef joint) {
    const float scale = size.scale;
    for (int i = 0; i <= links; ++i) {
        const double top = -0.4 * scale * i;
        joint.a = joint.b;
        joint.b = i < links ? world.add({.shape = Box{Vec3{0.04f, 0.2f, 0.04f} * scale},
                                         .position = {0, top - 0.2 * scale, 0},
                                         .mass = size.mass})
                            : world.add({.shape = Sphere{0.3f * scale},
                                         .position = {0, top - 0.3 * scale, 0},
                                         .mass = load * size.mass});
        world.join(joint, {0, top, 0}, along_z);
    }
    return joint.b;
}

JointKind link_joint(bool hinged) {
    return hinged ? JointKind{HingeJoint{}} : BallJoint{};
}

BodyId add_bar(Rig& world, Size size, Vec3 half_extents, Vec3 position, float mass) {
    return world.add({.shape = Box{half_extents * size.scale},
                      .position = widen(position * size.scale),
                      .mass = mass * size.mass});
}

void add_hinge(Rig& world, BodyId a, BodyId b, Vec3 anchor, const JointAxis& angle = {}) {
    world.join({.kind = HingeJoint{angle}, .a = a, .b = b}, widen(anchor), along_z);
}

TEST_CASE("a heavy load jerks a chain, and stops dead", "[joint][mass ratio]") {
    const float rate = GENERATE(tick_rates());
    const Size size = GENERATE(sizes());
    const auto [links, load] = GENERATE(table<int, float>({{8, 100}, {3, 1000}, {20, 20}}));
    const bool hinged = GENERATE(false, true);
    CAPTURE(rate, size.scale, links, load, hinged);
    Rig world({.tick_rate = rate});
    const BodyId end = hang_chain(world, size, links, load, {link_joint(hinged)});
    world.set_velocity(end, {0, -5, 0}).value();
    CHECK(greatest(world, 2, [&] { return world[end].velocity.y; }) < 0.3);
}

TEST_CASE("a hanging chain holds its rating", "[joint]") {
    const float rate = GENERATE(tick_rates());
    const Size size = GENERATE(sizes());
    const auto [links, load] = GENERATE(table<int, float>({{10, 20}, {3, 1000}, {25, 1}}));
    const bool hinged = GENERATE(false, true);
    CAPTURE(rate, size.scale, links, load, hinged);
    Rig world({.tick_rate = rate});
    const float weight = (static_cast<float>(links) + load) * size.mass * gravity;
    const BodyId end = hang_chain(world, size, links, load,
                                  {.kind = link_joint(hinged), .break_force = 1.3f * weight});
    const double start = world[end].position.y;
    world.run(ticks_in(world, 2));
    REQUIRE(std::ssize(world.joints()) == links + 1);
    CHECK(start - world[end].position.y < 0.05 * size.scale);
}

TEST_CASE("a welded beam is rigid", "[joint]") {
    const float rate = GENERATE(tick_rates());
    const Size size = GENERATE(sizes());
    const auto [count, tip_mass] = GENERATE(table<int, float>({{7, 1}, {12, 1}, {4, 100}}));
    CAPTURE(rate, size.scale, count, tip_mass);
    Rig world({.tick_rate = rate});
    BodyId tip;
    for (int i = 0; i < count; ++i) {
        const float x = 0.5f * static_cast<float>(i), mass = i + 1 == count ? tip_mass : 1;
        const BodyId block = add_bar(world, size, {0.25f, 0.05f, 0.05f}, {x + 0.25f, 0, 0}, mass);
        world.join({.kind = FixedJoint{}, .a = tip, .b = block}, {x * size.scale, 0, 0});
        tip = block;
    }
    CHECK(greatest(world, 10, [&] { return -world[tip].position.y; }) < 0.05 * size.scale);
}

TEST_CASE("a flipper stops at its limit", "[joint][motor]") {
    const float rate = GENERATE(tick_rates());
    const Size size = GENERATE(Size{1, 1}, Size{0.5f, 0.1f}, Size{25, 1000});
    const float speed = GENERATE(40.0f, -40.0f, 8.0f, 90.0f);
    CAPTURE(rate, size.scale, speed);
    Rig world({.tick_rate = rate});
    const BodyId flipper = add_bar(world, size, {0.04f, 0.006f, 0.01f}, {0.04f, 0, 0}, 0.02f);
    constexpr float stop = 0.9f;
    const Limits limits = speed > 0 ? Limits{0, stop} : Limits{-stop, 0};
    const float torque = 2 * size.mass * size.scale * size.scale;
    add_hinge(world, {}, flipper, {}, {limits, {speed, torque}});
    const double farthest =
        greatest(world, 1, [&] { return distance(world[flipper].rotation, Quat{}); });
    CHECK_THAT(farthest, WithinAbs(stop, pi / 180));
}

TEST_CASE("a four-bar linkage runs, with its pins shut", "[joint][motor]") {
    const float rate = GENERATE(tick_rates());
    const Size size = GENERATE(sizes());
    const auto [aside, rod_mass, speed] =
        GENERATE(table<float, float, float>({{0.1f, 3, 3}, {0, 3, -6}, {0.2f, 60, 2}}));
    const float scale = size.scale;
    CAPTURE(rate, scale, aside, rod_mass, speed);
    Rig world({.tick_rate = rate});
    const BodyId crank = add_bar(world, size, {0.03f, 0.25f, 0.03f}, {0, 2.25f, 0}, 1);
    const BodyId rocker = add_bar(world, size, {0.03f, 0.6f, 0.03f}, {2, 1.9f, 0}, 2);
    const BodyId rod = add_bar(world, size, {1, 0.03f, 0.03f}, {1, 2.5f, aside}, rod_mass);
    const Motor motor{speed, 5000 * size.mass * scale * scale};
    add_hinge(world, {}, crank, Vec3{0, 2, 0} * scale, {.motor = motor});
    add_hinge(world, crank, rod, Vec3{0, 2.5f, 0} * scale);
    add_hinge(world, rod, rocker, Vec3{2, 2.5f, 0} * scale);
    add_hinge(world, {}, rocker, Vec3{2, 1.3f, 0} * scale);

    const std::vector<JointId> pins = world.joints();
    world.run(ticks_in(world, 1));
    const double gap = greatest(world, 29, [&] {
        float widest = 0;
        for (const JointId pin : pins) widest = std::max(length(world[pin].travel), widest);
        return widest;
    });
    CHECK(gap < 0.01 * scale);
    CHECK_THAT(world[pins[0]].angles.x, WithinRel(30 * speed, 0.01f));
}

TEST_CASE("hinged bars keep their plane", "[joint]") {
    const float rate = GENERATE(tick_rates());
    const Size size = GENERATE(sizes());
    const auto [half, thick, mass] =
        GENERATE(table<float, float, float>({{1, 0.03f, 3}, {2, 0.01f, 1}, {0.5f, 0.03f, 50}}));
    CAPTURE(rate, size.scale, half, thick, mass);
    Rig world({.tick_rate = rate});
    const BodyId upper = add_bar(world, size, {0.25f, thick, thick}, {0.25f, 0, 0}, 1);
    const BodyId lower = add_bar(world, size, {half, thick, thick}, {0.5f + half, 0, 0}, mass);
    add_hinge(world, {}, upper, {});
    add_hinge(world, upper, lower, along_x * (0.5f * size.scale));
    const Vec3 tip = along_x * (half * size.scale);
    const double off = greatest(world, 20, [&] { return std::abs(point_of(world[lower], tip).z); });
    CHECK(off < 0.01 * size.scale);
}

TEST_CASE("what smashes through a joint loses only what it takes to break it", "[joint]") {
    const float rate = GENERATE(tick_rates());
    const float speed = GENERATE(3.0f, 25.0f);
    CAPTURE(rate, speed);
    constexpr float rating = 2000, truck_mass = 2000, post_mass = 5;
    Rig world({.tick_rate = rate, .gravity = {}});
    const BodyId truck = world.add({.shape = Box{{2, 0.5f, 1}},
                                    .position = {-3, 0, 0},
                                    .velocity = {speed, 0, 0},
                                    .mass = truck_mass});
    const BodyId post = world.add({.shape = Box{{0.05f, 0.4f, 0.05f}}, .mass = post_mass});
    world.join({.kind = FixedJoint{}, .b = post, .break_force = rating}, {}, along_x);
    world.run(ticks_in(world, 1));
    const float lost = truck_mass * speed - (truck_mass + post_mass) * world[truck].velocity.x;
    CHECK(lost > rating / rate);
    CHECK(lost < 2.2f * rating / rate);
}

TEST_CASE("a ragdoll with no joint friction falls asleep", "[joint][sleep]") {
    const float rate = GENERATE(tick_rates());
    const float scale = GENERATE(1.0f, 0.3f, 3.0f);
    const bool rounded = GENERATE(true, false);
    const int seed = GENERATE(range(0, 4));
    CAPTURE(rate, scale, rounded, seed);
    Rig world({.tick_rate = rate});
    world.add_ground();
    // It falls on its back or its front. On its side, an arm could swing in the air for ever.
    Dice dice(seed);
    const Quat lying = from_axis_angle(along_x, seed % 2 == 0 ? pi / 2 : -pi / 2);
    const Pose feet{{0, 1.5 * scale, 0}, from_rotation_vector(dice.within(0.3f)) * lying};
    std::vector<BodyId> bodies;
    for (const RagdollPart& part : ragdoll_parts()) {
        bodies.push_back(world.add(part.body(rounded, scale, feet)));
        if (part.parent < 0) continue;
        world.join({.kind = part.joint, .a = bodies[part.parent], .b = bodies.back()},
                   feet.position + widen(rotate(feet.rotation, part.anchor() * scale)),
                   rotate(feet.rotation, part.axis));
    }
    world.run(ticks_in(world, 20 * std::sqrt(scale)));
    CHECK(world.stats().awake_bodies == 0);
}

}  // namespace
}  // namespace fulcrum::test
