// Continuous collision, seams, friction, and hard cases of mass and size.
#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

/// A floor whose top is y = 0, from -12 to 12 m: tiles, one compound of them, a mesh or a field.
void add_floor(Rig& world, int kind, float friction) {
    const HeightFieldDef field = sampled_field(25, 1, [](float, float) { return 0.0f; });
    const auto add = [&](const Shape& shape, Vec3 position = {}) {
        world.add_static({.shape = shape, .position = widen(position), .friction = friction});
    };
    if (kind == 2) return add(Mesh::create(loose_triangles(field)).value());
    if (kind == 3) return add(HeightField::create(field).value());
    std::vector<Collider> tiles;
    for (int x = -11; x < 12; x += 2) {
        for (int z = -11; z < 12; z += 2)
            tiles.push_back({Box{{1, 0.25f, 1}}, narrow({1.0 * x, -0.25, 1.0 * z})});
    }
    if (kind == 1) return add(Compound::create(tiles).value());
    for (const Collider& tile : tiles) add(tile.shape, tile.position);
}

TEST_CASE("bodies slide and roll over seams without bumps", "[seams]") {
    const int floor = GENERATE(range(0, 4)), kind = GENERATE(range(0, 6));
    const bool rolls = kind >= 3;
    const std::array<Shape, 6> shapes{Box{{0.3f, 0.25f, 0.4f}},
                                      Cylinder{0.3f, 0.25f},
                                      Hull::create(prism(6, 0.4f, 0.25f)).value(),
                                      Sphere{0.25f},
                                      Capsule{0.25f, 0.3f},
                                      Cylinder{0.25f, 0.3f}};
    Rig empty;
    add_floor(empty, floor, rolls ? 0.5f : 0);
    for (const float speed : {1.0f, 6.0f, 30.0f}) {
        float bump = 0, loss = 0;
        for (const float degrees : {0.0f, 17.0f, 45.0f, 200.0f}) {
            const Vec3 way = heading(degrees), axle = cross(along_y, way);
            Rig world = empty;
            const BodyId body =
                world.add({.shape = shapes[kind],
                           .position = {0.1, 0.25, 0.05},
                           .rotation = rolls ? from_axis_angle(way, pi / 2) : Quat{},
                           .can_sleep = false});
            world.run(20);
            world.set_velocity(body, way * speed).value();
            world.set_angular_velocity(body, axle * (rolls ? speed / 0.25f : 0)).value();
            world.edit(body, [](BodyDef& def) { def.max_angular_speed = 200; });
            world.run(std::min(180, static_cast<int>(600 / speed)),
                      [&] { bump = std::max(bump, world[body].velocity.y); });
            loss = std::max(loss, distance(world[body].velocity, way * speed) / speed);
        }
        CAPTURE(floor, kind, speed);
        CHECK(bump < 0.05f);
        CHECK(loss < 0.02f);
    }
}

TEST_CASE("a real step among tiles still stops a box", "[seams]") {
    Rig world;
    add_floor(world, 0, 0);
    world.add_static({.shape = Box{{1, 0.25f, 1}}, .position = {3, -0.22, 0}, .friction = 0});
    const BodyId box = world.add({.shape = Box{},
                                  .position = {0, 0.5, 0},
                                  .velocity = along_x,
                                  .lock_rotation = {true, true, true}});
    world.run(180);
    CHECK_THAT(world[box].position.x, WithinAbs(1.5, 0.01));
}

TEST_CASE("friction is the same on every heading and for every mass", "[friction]") {
    const float degrees = GENERATE(0.0f, 10.0f, 45.0f, 120.0f, 253.0f),
                mass = GENERATE(1e-4f, 1.0f, 1e7f);
    CAPTURE(degrees, mass);
    const Vec3 way = heading(degrees);
    Rig world;
    world.add_ground(0.8f);
    const auto add = [&](double x, float speed, float pull) {
        return world.add({.shape = Box{{0.6f, 0.1f, 0.3f}},
                          .position = {x, 0.1, 0},
                          .velocity = way * speed,
                          .mass = mass,
                          .friction = 0.2f,
                          .force = way * (pull * 0.4f * mass * gravity)});
    };
    const BodyId slid = add(0, 5, 0), held = add(20, 0, 0.95f), dragged = add(40, 0, 1.25f);
    world.run(120);
    CHECK(distance(world[slid].position, widen(way * (25 / (0.8f * gravity)) + along_y * 0.1f)) <
          0.02);
    CHECK(distance(world[held].position, {20, 0.1, 0}) < 0.002);
    CHECK(distance(world[dragged].velocity, way * (0.2f * gravity)) < 0.02f);
}

TEST_CASE("a scene plays alike at any absolute mass", "[mass]") {
    const auto play = [](float mass) {
        Rig world;
        world.add_ground();
        Dice dice(1);
        for (int i = 0; i < 12; ++i) {
            world.add({.shape = dice.shape(i % solid_kinds),
                       .position = widen(dice.within(0.2f)) + DVec3{0, 1 + 1.5 * i, 0},
                       .mass = mass * dice.between(1, 5),
                       .restitution = 0.3f});
        }
        const std::vector<BodyId> ids = world.bodies();
        world.join({.kind = HingeJoint{{.limits = {-1, 1}}}, .a = ids[1], .b = ids[2]}, {0, 2, 0});
        world.run(120);
        return world;
    };
    // A power of two changes no rounding, so chaos does not come into it.
    const Rig usual = play(1), scaled = play(GENERATE(0x1p-20f, 0x1p30f));
    for (const BodyId id : usual.bodies())
        CHECK(distance(usual[id].position, scaled[id].position) < 1e-3);
}

/// The solid kinds, whose compound is a loose cloud of parts, and then a compound in one piece.
Shape prop(Dice& dice, int kind, float size) {
    if (kind < solid_kinds) return dice.shape(kind, size);
    std::vector<Collider> parts(static_cast<std::size_t>(2 + dice.below(3)));
    for (Collider& part : parts)
        part = {dice.shape(dice.below(convex_kinds), size), dice.within(0.07f * size),
                dice.rotation()};
    return Compound::create(parts).value();
}

TEST_CASE("centimetre props settle and sleep", "[size]") {
    const int kind = GENERATE(range(0, solid_kinds + 1)), seed = GENERATE(range(0, 30));
    CAPTURE(kind, seed);
    Rig world;
    world.add_ground();
    Dice dice(seed);
    std::vector<BodyId> props;
    for (int i = 0; i < 8; ++i) {
        // Nothing else stops a round one from rolling.
        const float drag = kind == 1 || kind == 4 ? 0 : 3;
        props.push_back(world.add({.shape = prop(dice, kind, 0.015f),
                                   .position = {0.002 * i, 0.02 + 0.03 * i, 0},
                                   .rotation = dice.rotation(),
                                   .mass = 0.002f,
                                   .angular_damping = drag}));
    }
    world.run(600);
    CHECK(world.stats().awake_bodies == 0);
    for (const BodyId id : props) CHECK((world.centre(id).y > 0.0005 && world.centre(id).y < 0.1));
}

TEST_CASE("a roly-poly toy rocks at its natural period, and no higher", "[contact][energy]") {
    const float radius = GENERATE(0.02f, 0.1f, 0.5f), start = GENERATE(0.05f, 0.2f);
    const Shape shape = GENERATE_COPY(Shape{Sphere{radius}}, Shape{Cylinder{radius, radius}});
    CAPTURE(radius, start, shape.index());
    const float offset = 0.4f * radius, moment = 0.3f * radius * radius;
    const Quat lying = from_axis_angle(along_x, pi / 2);
    Rig world;
    world.add_ground();
    const BodyId toy = world.add({.shape = shape,
                                  .position = {0, radius, 0},
                                  .rotation = from_axis_angle(along_z, start) * lying,
                                  .inertia = Inertia{{moment, moment, moment}},
                                  .centre_of_mass = Vec3{0, 0, offset},
                                  .can_sleep = false});
    float highest = 0, last = start;
    std::vector<float> crossings;
    world.run(600, [&] {
        const float angle = rotation_vector(world[toy].rotation * conjugate(lying)).z;
        const float ticks = static_cast<float>(world.tick()) - angle / (angle - last);
        if (last > 0 && angle <= 0) crossings.push_back(ticks * tick);
        highest = std::max(highest, std::abs(last = angle));
    });
    CHECK(highest < 1.1f * start);

    // It turns about the point of contact, and gravity turns it back by m g offset sin(angle).
    const float arm = radius - offset;
    const float period = 2 * pi * std::sqrt((moment + arm * arm) / (gravity * offset));
    CHECK_THAT(crossings.at(1) - crossings.at(0), WithinRel(period, 0.03f));
}

TEST_CASE("a rider keeps its place on a turntable", "[friction]") {
    const bool driven = GENERATE(true, false);
    Rig world;
    const BodyId table = world.add(
        driven ? BodyType::kinematic : BodyType::dynamic,
        {.shape = Cylinder{4, 0.1f}, .angular_velocity = {0, 1.5f, 0}, .mass = 100, .friction = 1});
    if (!driven) world.join({.kind = HingeJoint{}, .b = table}, {}, along_y);
    const BodyId rider = world.add({.shape = Box{{0.2f, 0.2f, 0.2f}},
                                    .position = {1, 0.3, 0},
                                    .velocity = {0, 0, -1.5f},
                                    .angular_velocity = {0, 1.5f, 0},
                                    .friction = 1});
    world.run(1200);
    CHECK_THAT(std::hypot(world[rider].position.x, world[rider].position.z), WithinAbs(1, 0.01));
}

TEST_CASE("a spinning disc slows at 4/3 mu g / r", "[friction]") {
    Rig world;
    world.add_ground(0.2f);
    const BodyId disc = world.add({.shape = Cylinder{0.5f, 0.05f},
                                   .position = {0, 0.05, 0},
                                   .angular_velocity = {0, 8, 0},
                                   .friction = 0.2f});
    world.run(60);
    CHECK_THAT(8 - world[disc].angular_velocity.y,
               WithinRel(4 * 0.2f * gravity / (3 * 0.5f), 0.03f));
}

TEST_CASE("a table slides over a tiled floor without a bump", "[seams]") {
    const float speed = GENERATE(2.0f, 5.0f, 10.0f);
    Rig world;
    for (int x = -2; x < 14; ++x) {
        for (int z = -1; z < 5; ++z)
            world.add_static({.shape = Box{}, .position = {1.0 * x, -0.5, 1.0 * z}});
    }
    std::vector<Collider> parts{{Box{{0.6f, 0.03f, 0.4f}}, {0, 0.73f, 0}}};
    for (const float x : {-0.55f, 0.55f}) {
        for (const float z : {-0.35f, 0.35f})
            parts.push_back({Box{{0.03f, 0.35f, 0.03f}}, {x, 0.35f, z}});
    }
    const BodyId table = world.add({.shape = Compound::create(parts).value(),
                                    .position = {0, 0, -0.1},
                                    .velocity = Vec3{1, 0, 0.23f} * speed,
                                    .friction = 0.02f});
    world.run(10);
    world.run(60, [&] { REQUIRE(std::abs(world[table].velocity.y) < 0.02f); });
}

TEST_CASE("a contact that an axis lock cannot follow flings nothing", "[locks]") {
    const float slope = GENERATE(1e-7f, 1e-5f, 1e-3f);
    Rig world;
    world.add_static({.shape = Box{{20, 1, 20}},
                      .position = {0, -1, 0},
                      .rotation = from_axis_angle(along_z, slope)});
    const BodyId puck = world.add({.position = {0, 0.45, 0}, .lock_position = {.y = true}});
    world.run(30, [&] { REQUIRE(length(world[puck].velocity) < 0.01f); });
}

TEST_CASE("planks whose boxes all overlap still bear each other", "[crowd]") {
    const Quat diagonal = from_axis_angle(along_y, pi / 4);
    Rig world;
    world.add_ground();
    BodyId top{};
    for (int i = 0; i < 400; ++i) {
        const int layer = i / 80;
        const Vec3 place{0, 0.025f + 0.05f * static_cast<float>(layer),
                         0.11f * static_cast<float>(i % 80)};
        top = world.add({.shape = Box{{6, 0.025f, 0.05f}},
                         .position = widen(rotate(diagonal, place)),
                         .rotation = diagonal});
    }
    world.run(20);
    CHECK(world.stats().pairs > 32'768 + 32 * 401);
    CHECK_THAT(world[top].position.y, WithinAbs(0.225, 0.015));
}

TEST_CASE("far away, a stack stands and a chain holds", "[tiers]") {
    Rig world({.tiers = {.enabled = true}});
    world.add_ground();
    BodyId top{}, link{};
    for (int i = 0; i < 8; ++i) {
        top = world.add({.shape = Box{{0.25f, 0.25f, 0.25f}}, .position = {20, 0.25 + 0.5 * i, 0}});
        const BodyId next =
            world.add({.shape = Box{{0.2f, 0.03f, 0.03f}}, .position = {0.25 + 0.5 * i, 9, 0}});
        world.join({.kind = BallJoint{}, .a = link, .b = next}, {0.5 * i, 9, 0});
        link = next;
    }
    world.run(600, [&] { REQUIRE(distance(world[link].position, {0, 9, 0}) < 1.05 * 3.75); });
    CHECK(distance(world[top].position, {20, 3.75, 0}) < 0.06);
}

TEST_CASE("a stack of centimetre dice stands", "[size]") {
    Rig world;
    world.add_ground();
    BodyId top;
    for (int i = 0; i < 5; ++i)
        top = world.add({.shape = Box{{0.005f, 0.005f, 0.005f}},
                         .position = {0, 0.005 + 0.01 * i, 0},
                         .mass = 0.001f});
    world.run(300);
    CHECK(world[top].asleep);
    CHECK(distance(world[top].position, {0, 0.045, 0}) < 0.003);
}

TEST_CASE("a heavy load, or a body that asks, gets more sub-steps", "[mass]") {
    Rig world;
    world.add_ground();
    const BodyId light = world.add({.shape = Box{}, .position = {0, 0.5, 0}, .can_sleep = false});
    world.run(10);
    CHECK(world.stats().max_substeps == 4);
    SECTION("a load") {
        const BodyId load = world.add({.shape = Box{}, .position = {0, 1.5, 0}, .mass = 20});
        world.run(180);
        CHECK(world.stats().max_substeps > 4);
        CHECK_THAT(world[load].position.y, WithinAbs(1.5, 0.005));
        world.destroy_body(load).value();
        world.run(300);
        CHECK(world.stats().max_substeps == 4);
    }
    SECTION("a request") {
        world.edit(light, [](BodyDef& def) { def.min_substeps = 11; });
        world.step();
        CHECK(world.stats().max_substeps == 11);
    }
}

TEST_CASE("restitution combines by the rule that the pair names", "[bounce]") {
    using enum Combine;
    const auto [ours, theirs, expected] =
        GENERATE(table<Combine, Combine, float>({{unspecified, unspecified, 0.8f},
                                                 {min, unspecified, 0.4f},
                                                 {multiply, unspecified, 0.32f},
                                                 {max, average, 0.6f}}));
    Rig world(weightless);
    world.add_static({.shape = Plane{}, .restitution = 0.4f, .restitution_combine = theirs});
    const BodyDef def{.position = {0, 0.7, 0},
                      .velocity = {0, -5, 0},
                      .restitution = 0.8f,
                      .restitution_combine = ours};
    const BodyId ball = world.add(def), slow = world.add(def);
    world.teleport(slow, {{5, 0.7, 0}}).value();
    world.set_velocity(slow, {0, -0.9f, 0}).value();
    world.run(30);
    CHECK_THAT(world[ball].velocity.y, WithinAbs(5 * expected, 0.01));
    CHECK_THAT(world[slow].velocity.y, WithinAbs(0, 0.01));
}

TEST_CASE("a bounce keeps its restitution wherever in the tick it falls", "[ccd][bounce]") {
    const float speed = GENERATE(2.0f, 30.0f, 400.0f);
    const bool box = GENERATE(false, true);
    const BodyType type = GENERATE(BodyType::static_, BodyType::dynamic);
    float worst = 0;
    for (int phase = 0; phase < 23; ++phase) {
        Rig world(weightless);
        world.add(type, {.shape = Box{{0.01f, 2, 2}}, .mass = 1e6f});
        const double start = -0.11 - speed * tick * (1 + phase / 23.0);
        const BodyId body = world.add({.shape = box ? Shape{Box{{0.1f, 0.1f, 0.1f}}} : Sphere{0.1f},
                                       .position = {start, 0, 0},
                                       .velocity = {speed, 0, 0},
                                       .restitution = 0.7f,
                                       .ccd = true});
        world.run(6);
        worst = std::max(worst, distance(world[body].velocity / speed, {-0.7f, 0, 0}));
    }
    CAPTURE(speed, box, type);
    CHECK(worst < 0.01f);
}

TEST_CASE("a near miss changes nothing", "[ccd]") {
    const int kind = GENERATE(range(0, 4));
    const BodyType type = GENERATE(BodyType::static_, BodyType::dynamic);
    const std::array<Shape, 4> shapes{Sphere{0.5f}, Box{}, Capsule{0.25f, 0.25f}, Cylinder{}};
    for (const Shape& bullet : {Shape{Sphere{0.1f}}, Shape{Box{{0.1f, 0.1f, 0.1f}}}}) {
        for (const float speed : {10.0f, 300.0f}) {
            float worst = 0;
            for (int phase = 0; phase < 16; ++phase) {
                Rig world(weightless);
                world.add(type, {.shape = shapes[kind]});
                const BodyId body =
                    world.add({.shape = bullet,
                               .position = {-1 - speed * tick * phase / 16, 0.605, 0},
                               .velocity = {speed, 0, 0},
                               .ccd = true});
                world.run(15);
                worst = std::max(worst, distance(world[body].velocity, {speed, 0, 0}));
            }
            CAPTURE(kind, type, bullet.index(), speed);
            CHECK(worst == 0);
        }
    }
}

TEST_CASE("nothing leaves a closed room with thin walls", "[ccd]") {
    const int walls = GENERATE(range(0, 3)), kind = GENERATE(range(0, solid_kinds + 2)),
              seed = GENERATE(range(0, 4));
    CAPTURE(walls, kind, seed);
    Rig world;
    const MeshDef quad{{{-3, 0, -3}, {3, 0, -3}, {3, 0, 3}, {-3, 0, 3}}, {{0, 2, 1}, {0, 3, 2}}};
    for (const Vec3 inward : {along_x, along_y, along_z, -along_x, -along_y, -along_z}) {
        world.add(
            walls == 2 ? BodyType::kinematic : BodyType::static_,
            {.shape = walls == 1 ? Shape{Mesh::create(quad).value()} : Box{{3, 0.01f, 3}},
             .position = widen(inward * -2.0f),
             .rotation = joint_frame({}, inward).rotation * from_axis_angle(along_z, -pi / 2)});
    }
    Dice dice(kind + 10 * seed);
    const Shape plate = Box{{0.4f, 0.005f, 0.3f}};
    const Shape offset = Compound::create({{Box{{0.05f, 0.05f, 0.05f}}, {0.8f, 0, 0}},
                                           {Sphere{0.04f}, {0.3f, 0.1f, 0}}})
                             .value();
    std::vector<BodyId> shots;
    for (int i = 0; i < 12; ++i) {
        shots.push_back(world.add({.shape = kind < solid_kinds    ? dice.shape(kind, 0.2f)
                                            : kind == solid_kinds ? plate
                                                                  : offset,
                                   .position = widen(dice.within(0.8f)),
                                   .rotation = dice.rotation(),
                                   .velocity = dice.direction() * dice.between(20, 400),
                                   .angular_velocity = dice.within(55),
                                   .restitution = i % 2 == 0 ? 0.8f : 0,
                                   .filter = {2, 1}}));
    }
    world.run(45);
    int escaped = 0;
    for (const BodyId id : shots) {
        const DVec3 at = world.centre(id);
        escaped += std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) < 2 ? 0 : 1;
    }
    CHECK(escaped == 0);
}

TEST_CASE("a fast kinematic wall or blade hits what lies in its way", "[ccd]") {
    const bool asleep = GENERATE(false, true), spinning = GENERATE(false, true);
    int missed = 0;
    for (int phase = 0; phase < 16; ++phase) {
        Rig world(weightless);
        const Vec3 place = spinning ? heading(20 + 9 * static_cast<float>(phase)) * 1.5f
                                    : Vec3{0, 0, 1 + 0.13f * static_cast<float>(phase)};
        const BodyId ball =
            world.add({.shape = Sphere{0.05f}, .position = widen(place), .asleep = asleep});
        world.add_kinematic({.shape = Box{{2, 0.3f, 0.01f}},
                             .velocity = along_z * (spinning ? 0.0f : 120.0f),
                             .angular_velocity = along_y * (spinning ? 40.0f : 0.0f)});
        world.run(6);
        missed += length(world[ball].velocity) > (spinning ? 50 : 119) ? 0 : 1;
    }
    CAPTURE(asleep, spinning);
    CHECK(missed == 0);
}

TEST_CASE("ccd bodies hit each other, and keep their momentum", "[ccd]") {
    const bool plates = GENERATE(false, true);
    Dice dice(3);
    int missed = 0;
    for (int shot = 0; shot < 32; ++shot) {
        Rig world(weightless);
        const auto fire = [&](float side) {
            return world.add({.shape = plates ? Shape{Box{{0.01f, 0.3f, 0.3f}}} : Sphere{0.03f},
                              .position = {side * dice.between(2, 6), 0, 0},
                              .velocity = {-150 * side, 0, 0},
                              .angular_velocity = dice.within(30),
                              .ccd = true});
        };
        const BodyId a = fire(-1), b = fire(1);
        world.run(8);
        missed += world[a].velocity.x < 140 ? 0 : 1;
        CHECK(length(world[a].velocity + world[b].velocity) < 0.01f);
    }
    CAPTURE(plates);
    CHECK(missed == 0);
}

}  // namespace
}  // namespace fulcrum::test
