// Hits that fall within a step: their order, their time, their energy and their events.
#include "allocations.hpp"
#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"
#include "tests/physics/ragdoll.hpp"

namespace fulcrum::test {
namespace {

float any_tick_rate(Dice& dice) {
    return std::array{20.0f, 30.0f, 45.0f, 60.0f, 128.0f}[dice.below(5)];
}

/// Two walls that face each other across x: planes, thin boxes or meshes.
std::array<BodyId, 2> add_corridor(Rig& world, int kind, float half_width, float friction = 0) {
    const HeightFieldDef sheet = sampled_field(9, 20, [](float, float) { return 0.0f; });
    const std::array<Shape, 3> shapes{Plane{}, Box{{80, 0.01f, 80}},
                                      Mesh::create(loose_triangles(sheet)).value()};
    const auto add = [&](float side) {
        return world.add_static({.shape = shapes[kind],
                                 .position = {side * (half_width + (kind == 1 ? 0.01 : 0)), 0, 0},
                                 .rotation = from_axis_angle(along_z, side * pi / 2),
                                 .friction = friction});
    };
    return {add(1), add(-1)};
}

TEST_CASE("a ricochet keeps the rest of its tick", "[ccd]") {
    const int seed = GENERATE(range(0, 90));
    Dice dice(seed);
    const float rate = any_tick_rate(dice), radius = dice.between(0.01f, 0.3f);
    const float play = dice.between(0.2f, 1), speed = dice.between(40, 500);
    const bool box = seed % 2 == 0;
    CAPTURE(seed, rate, radius, play, speed);
    Rig world({.tick_rate = rate, .gravity = {}});
    add_corridor(world, seed % 3, radius + play);
    const BodyId body =
        world.add({.shape = box ? Shape{Box{{radius, radius, radius}}} : Shape{Sphere{radius}},
                   .velocity = {speed, 0, 10},
                   .mass = dice.between(0.01f, 50),
                   .friction = 0,
                   .restitution = 1,
                   .lock_rotation = {box, box, box}});
    world.run(static_cast<int>(rate),
              [&] { REQUIRE(std::abs(world[body].position.x) < play + radius); });
    CHECK_THAT(world[body].position.z, WithinAbs(10, 0.02));
    CHECK_THAT(std::abs(world[body].velocity.x), WithinRel(speed, 0.01f));
}

TEST_CASE("a bullet shares its momentum with a row of loose plates", "[ccd]") {
    const int seed = GENERATE(range(0, 40));
    Dice dice(seed);
    const float rate = any_tick_rate(dice), speed = dice.between(100, 500);
    const float pitch = dice.between(0.06f, 0.2f), mass = dice.between(0.2f, 1);
    const int plates = 2 + dice.below(5);
    CAPTURE(seed, rate, speed, pitch, mass, plates);
    Rig world({.tick_rate = rate, .gravity = {}});
    const BodyId bullet = world.add({.shape = Sphere{0.01f},
                                     .position = {-2, 0, 0},
                                     .velocity = {speed, 0, 0},
                                     .mass = 0.05f,
                                     .ccd = true});
    for (int i = 0; i < plates; ++i)
        world.add({.shape = Box{{0.02f, 0.2f, 0.2f}}, .position = {pitch * i, 0, 0}, .mass = mass});
    world.run(static_cast<int>(rate));
    const float shared = speed * 0.05f / (0.05f + mass * static_cast<float>(plates));
    CHECK_THAT(world[bullet].velocity.x, WithinRel(shared, 0.15f));
}

TEST_CASE("a ball that ricochets between floor and ceiling keeps its energy", "[ccd][energy]") {
    const float speed = GENERATE(70.0f, 110.0f, 150.0f, 290.0f);
    Rig world({.gravity = {-gravity, 0, 0}});
    add_corridor(world, 0, 0.55f);
    const BodyId ball =
        world.add({.shape = Sphere{0.05f}, .velocity = {speed, 0, 0}, .restitution = 1});
    const double start = world.energy(ball);
    world.run(300, [&] { REQUIRE_THAT(world.energy(ball), WithinRel(start, 0.01)); });
}

TEST_CASE("crowded ccd balls keep their order and momentum, and gain no energy", "[ccd][energy]") {
    const int seed = GENERATE(range(0, 60));
    Dice dice(seed);
    const float rate = any_tick_rate(dice), radius = dice.between(0.01f, 0.3f);
    const float fastest = dice.between(20, 200), spacing = radius * dice.between(2.2f, 10);
    const float restitution = std::array{1.0f, 0.5f, 0.0f}[seed % 3];
    // A row that stays pressed together would buckle from the least rounding.
    const bool presses = restitution == 0;
    const float heaviest = seed % 2 == 0 ? 1 : 30;
    CAPTURE(seed, rate, radius, fastest, spacing);
    Rig world({.tick_rate = rate, .gravity = {}});
    std::vector<BodyId> row(static_cast<std::size_t>(5 + dice.below(30)));
    for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] = world.add({.shape = Sphere{radius},
                            .position = {spacing * static_cast<double>(i), 0, 0},
                            .velocity = {dice.between(-fastest, fastest), 0, 0},
                            .mass = dice.between(1, heaviest),
                            .friction = 0,
                            .restitution = restitution,
                            .lock_position = {.y = presses, .z = presses},
                            .ccd = true});
    }
    const auto totals = [&] {
        std::pair<double, double> sum;
        for (const BodyId ball : row) {
            sum.first += world.energy(ball);
            sum.second += world.mass_properties(ball)->mass * world[ball].velocity.x;
        }
        return sum;
    };
    const auto [energy, momentum] = totals();
    world.run(static_cast<int>(rate), [&] {
        REQUIRE(std::ranges::is_sorted(row, {}, [&](BodyId id) { return world[id].position.x; }));
    });
    CHECK(totals().first < 1.01 * energy);
    CHECK_THAT(totals().second, WithinAbs(momentum, 1e-3 * heaviest * fastest));
}

TEST_CASE("spinning ccd bodies of any shape stay between walls, and gain no energy",
          "[ccd][energy]") {
    const int seed = GENERATE(range(0, 60));
    Dice dice(seed);
    const float rate = any_tick_rate(dice), size = dice.between(0.05f, 0.5f);
    CAPTURE(seed, rate, size);
    Rig world({.tick_rate = rate, .gravity = {}});
    add_corridor(world, seed % 3, 6 * size, 0.5f);
    std::vector<BodyId> bodies;
    for (int i = -1; i <= 1; ++i) {
        bodies.push_back(world.add({.shape = dice.shape(dice.below(solid_kinds), size),
                                    .position = {3.5 * size * i, 0, 0},
                                    .rotation = dice.rotation(),
                                    .velocity = along_x * dice.between(-200, 200),
                                    .angular_velocity = dice.within(30),
                                    .mass = dice.between(1, 10),
                                    .restitution = dice.between(0, 1),
                                    .ccd = true}));
    }
    const auto energy = [&] {
        double sum = 0;
        for (const BodyId body : bodies) sum += world.energy(body);
        return sum;
    };
    const double start = energy();
    world.run(static_cast<int>(rate / 4), [&] {
        for (const BodyId body : bodies) REQUIRE(std::abs(world.centre(body).x) < 6 * size);
        REQUIRE(energy() < 1.01 * start);
    });
}

TEST_CASE("a ricochet wakes and moves what it meets in the rest of its tick", "[ccd]") {
    const float rate = GENERATE(20.0f, 60.0f);
    Rig world({.tick_rate = rate, .gravity = {}});
    add_corridor(world, 0, 0.6f);
    // It turns at x = 0.5 and at -0.5, and is back in the middle at z = 0.5.
    const BodyId shot = world.add(
        {.shape = Sphere{0.1f}, .velocity = {200, 0, 50}, .friction = 0, .restitution = 1});
    const BodyId target = world.add({.shape = Box{{0.1f, 0.1f, 0.1f}},
                                     .position = {0.2, 0, 0.6},
                                     .mass = 4,
                                     .friction = 0,
                                     .asleep = true});
    world.step();
    CHECK(!world[target].asleep);
    CHECK(world.energy(target) > 0);
    CHECK_THAT(world[shot].velocity.z + 4 * world[target].velocity.z, WithinAbs(50, 0.01));
}

TEST_CASE("a ricochet meets a post that lies on its path, and not one on its chord", "[ccd]") {
    const bool on_path = GENERATE(true, false);
    Rig world(weightless);
    world.add_ground(0);
    // In one step it goes from (0, 1.1) by (1.05, 0.05) to (3, 1.95).
    world.add_static({.shape = Cylinder{0.02f, 1},
                      .position = {1.6, on_path ? 0.6 : 1.5, 0},
                      .rotation = from_axis_angle(along_x, pi / 2)});
    const BodyId ball = world.add({.shape = Sphere{0.05f},
                                   .position = {0, 1.1, 0},
                                   .velocity = {180, -180, 0},
                                   .restitution = 1});
    world.step();
    CHECK((distance(world[ball].velocity, {180, 180, 0}) > 1) == on_path);
}

TEST_CASE("each wall of a ricochet reports its touch, and the touch ends", "[ccd][events]") {
    Rig world({.gravity = {}, .contact_events = true});
    const std::array walls = add_corridor(world, GENERATE(0, 1, 2), 0.55f);
    world.add({.shape = Sphere{0.05f}, .velocity = {120, 0, 0}, .mass = 2, .restitution = 1});
    world.step();
    const std::vector<ContactEvent> begins = world.events().contacts;
    REQUIRE(begins.size() == 2);
    for (const ContactEvent& event : begins) {
        const float side = event.b == walls[0] ? 1 : -1;
        CHECK(event.began);
        CHECK_THAT(event.point.x, WithinAbs(0.55 * side, 0.01));
        CHECK_THAT(event.normal.x, WithinAbs(side, 1e-4));
        CHECK_THAT(event.impulse, WithinRel(2 * 2 * 120.0f, 0.01f));
    }
    CHECK(begins[0].b != begins[1].b);
    world.set_velocity(begins[0].a, {}).value();
    world.step();
    CHECK(std::ranges::count(world.events().contacts, false, &ContactEvent::began) == 2);
}

TEST_CASE("a sensor sees a ricochet cross it", "[ccd][events]") {
    Rig world({.gravity = {}});
    add_corridor(world, 0, 0.55f);
    // After its second bounce, at z = 1.5, the ball passes (0, 2) and never (0.4, 2).
    const auto add_sensor = [&](double x) {
        return world.add_static({.shape = Sphere{0.05f}, .position = {x, 0, 2}, .sensor = true});
    };
    const BodyId crossed = add_sensor(0);
    add_sensor(0.4);
    world.add({.shape = Sphere{0.05f}, .velocity = {144, 0, 144}, .friction = 0, .restitution = 1});
    world.step();
    REQUIRE(world.events().sensors.size() == 2);
    CHECK(world.events().sensors[0].sensor == crossed);
}

TEST_CASE("ricochets go alike on any threads, and allocate nothing", "[ccd][determinism][memory]") {
    Rig world({.gravity = {}});
    Dice dice(7);
    for (int axis = 0; axis < 6; ++axis) {
        Vec3 normal;
        normal[axis % 3] = axis < 3 ? 1 : -1;
        world.add_static({.shape = Plane{normal, -1.5f}});
    }
    for (int i = 0; i < 300; ++i) {
        world.add({.shape = dice.shape(i % 3, 0.1f),
                   .position = widen(dice.within(1.4f)),
                   .velocity = dice.within(100),
                   .restitution = 0.9f,
                   .ccd = i % 2 == 0});
    }
    const Rig start = world;
    Rig threaded = start;
    ThreadPool pool(3);
    for (int i = 0; i < 8; ++i) threaded.step({.executor = &pool, .max_lanes = 4});
    world.run(8);
    CHECK(world.hash() == threaded.hash());

    world = start;
    world.run(8);
    world = start;
    const std::size_t before = allocations();
    world.run(8);
    CHECK(allocations() == before);
}

struct Ragdoll {
    std::vector<BodyId> limbs;
    std::vector<JointId> joints;
};

/// With its middle at the origin.
Ragdoll add_ragdoll(Rig& world, bool rounded, Quat rotation, Vec3 velocity) {
    Ragdoll doll;
    const Pose feet{widen(rotate(rotation, -along_y)), rotation};
    for (const RagdollPart& part : ragdoll_parts()) {
        BodyDef def = part.body(rounded, 1, feet);
        def.velocity = velocity;
        doll.limbs.push_back(world.add(def));
        if (part.parent < 0) continue;
        doll.joints.push_back(world.join(
            {.kind = part.joint, .a = doll.limbs[part.parent], .b = doll.limbs.back()},
            feet.position + widen(rotate(rotation, part.anchor())), rotate(rotation, part.axis)));
    }
    return doll;
}

TEST_CASE("a ragdoll that hits a rail or a wall keeps its joints shut", "[ccd][joint]") {
    const int seed = GENERATE(range(0, 60));
    Dice dice(seed);
    const float rate = any_tick_rate(dice), speed = dice.between(20, 60);
    CAPTURE(seed, rate, speed);
    Rig world({.tick_rate = rate});
    const bool wall = seed % 4 == 0;
    world.add_static({.shape = Box{{0.03f, wall ? 30 : 0.03f, 30}},
                      .position = {dice.between(2, 4), dice.between(-0.7f, 0.5f), 0}});
    const Ragdoll doll = add_ragdoll(world, seed % 3 != 0, dice.rotation(), along_x * speed);
    float widest = 0;
    world.run(static_cast<int>(rate / 2), [&] {
        for (const JointId joint : doll.joints)
            widest = std::max(widest, length(world[joint].travel));
    });
    CHECK(widest < 0.05f);
    if (!wall) return;
    for (const BodyId limb : doll.limbs) CHECK(world[limb].position.x < 4);
}

TEST_CASE("a blade that swings into a thin post stays on its hinge", "[ccd][joint]") {
    const float spin = GENERATE(30.0f, 55.0f, 90.0f), angle = GENERATE(0.7f, 1.9f, 2.6f);
    CAPTURE(spin, angle);
    Rig world(weightless);
    world.add_static({.shape = Cylinder{0.02f, 1}, .position = widen(heading(angle * 180 / pi))});
    const BodyId blade = world.add({.shape = Box{{0.6f, 0.1f, 0.01f}},
                                    .position = {0.6, 0, 0},
                                    .velocity = {0, 0, -0.6f * spin},
                                    .angular_velocity = {0, spin, 0}});
    const JointId hinge = world.join({.kind = HingeJoint{}, .b = blade}, {}, along_y);
    world.run(20, [&] {
        REQUIRE(length(world[hinge].travel) < 0.05f);
        REQUIRE(world[hinge].angles.x < angle + 0.05f);
    });
}

}  // namespace
}  // namespace fulcrum::test
