// Nothing falls out of the world: not when it is crushed, nor when it is put into the ground.
#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

constexpr int floor_kinds = 5;

Shape terrain(bool mesh, const Height& height, float spacing = 1) {
    const HeightFieldDef field = sampled_field(41, spacing, height);
    if (!mesh) return HeightField::create(field).value();
    MeshDef def = loose_triangles(field);
    for (auto& [a, b, c] : def.triangles) {
        const std::vector<Vec3>& at = def.vertices;
        if (cross(at[b] - at[a], at[c] - at[a]).y < 0) std::swap(b, c);
    }
    return Mesh::create(def).value();
}

float level(float /*x*/, float /*z*/) {
    return 0;
}

/// With its top at y = 0: a height field, a mesh, a thin box, a plane, or a thin kinematic box.
void add_floor(Rig& world, int kind, Quat rotation = {}) {
    if (kind < 2)
        return void(
            world.add_static({.shape = terrain(kind == 1, level, 5), .rotation = rotation}));
    if (kind == 3) return void(world.add_static({.shape = Plane{}, .rotation = rotation}));
    world.add(kind == 2 ? BodyType::static_ : BodyType::kinematic,
              {.shape = Box{{100, 0.01f, 100}},
               .position = widen(rotate(rotation, {0, -0.01f, 0})),
               .rotation = rotation});
}

/// Each is `2 half` high.
Shape pressed_shape(int kind, float half) {
    const Collider left{Box{{half / 2, half, half}}, {-half / 2, 0, 0}};
    const Collider right{Sphere{half}, {half, 0, 0}};
    return std::array<Shape, 5>{Sphere{half}, Box{{half, half, half}}, Capsule{half / 2, half / 2},
                                Cylinder{half, half},
                                Compound::create({left, right}).value()}[kind];
}

TEST_CASE("a press that passes a tall body's middle does not take it up again", "[crush]") {
    const float speed = GENERATE(0.5f, 2.0f, 6.0f), half = GENERATE(0.1f, 0.5f, 2.0f);
    const Shape shape = GENERATE(Shape(Capsule{0.3f, 0.6f}), Shape(Box{{0.4f, 0.9f, 0.4f}}));
    CAPTURE(speed, half, shape.index());
    Rig world;
    world.add_ground();
    const BodyId press =
        world.add_kinematic({.shape = Box{{3, half, 3}}, .position = {0, 2.5 + half, 0}});
    const BodyId body = world.add({.shape = shape, .position = {0, 0.9, 0}, .mass = 80});
    double farthest = 0;
    for (const float way : {-1.0f, 0.0f, 1.0f}) {
        world.set_velocity(press, along_y * (way * speed)).value();
        world.run(static_cast<int>(2.4f / speed / tick), [&] {
            farthest = std::max(farthest, distance(world[body].position, {0, 0.9, 0}));
        });
    }
    CHECK(farthest < 0.02);
}

TEST_CASE("a press pushes nothing through a floor or a wall", "[crush]") {
    const int seed = GENERATE(range(0, 150));
    Dice dice(seed);
    const float rate = std::array{20.0f, 60.0f, 128.0f}[dice.below(3)];
    const float half = std::array{0.02f, 0.1f, 0.25f, 1.0f}[dice.below(4)];
    const float speed = half * std::array{1.0f, 4.0f, 20.0f}[dice.below(3)];
    const int floor = seed % floor_kinds, stacked = 1 + dice.below(3);
    const bool wall = dice.below(4) == 0;
    const Quat turn = from_axis_angle(along_z, wall ? pi / 2 : 0);
    const Quat tilt = from_axis_angle(along_x, dice.below(3) == 0 ? dice.between(0, 0.4f) : 0);
    const Vec3 out = rotate(turn, along_y);
    CAPTURE(seed, rate, half, speed, floor, stacked, wall);

    Rig world({.tick_rate = rate, .gravity = wall ? Vec3{} : Vec3{0, -gravity, 0}});
    add_floor(world, floor, turn);
    std::vector<BodyId> bodies;
    for (int i = 0; i < stacked; ++i) {
        const Vec3 place{0.3f, half * static_cast<float>(2 * i + 1), 0.2f};
        bodies.push_back(world.add({.shape = pressed_shape(dice.below(5), half),
                                    .position = widen(rotate(turn, place)),
                                    .rotation = turn,
                                    .mass = dice.between(1, 50)}));
    }
    // It stops short of the floor, or goes through it.
    const float top = 2 * half * static_cast<float>(stacked) + half;
    const int ticks = static_cast<int>((top - half * dice.between(-1, 0.9f)) / speed * rate);
    const BodyId press =
        world.add_kinematic({.shape = Box{{8 * half, 2 * half, 8 * half}},
                             .position = widen(rotate(turn, {0.3f, top + 2 * half, 0.2f})),
                             .rotation = turn * tilt,
                             .velocity = out * -speed});
    const auto stay_above = [&] {
        // A slanted press may shoot one off the edge of the floor.
        std::erase_if(bodies, [&](BodyId body) { return length(world.centre(body)) > 90; });
        for (const BodyId body : bodies) REQUIRE(dot(world.centre(body), widen(out)) > 0);
    };
    world.run(ticks, stay_above);
    world.set_velocity(press, {}).value();
    world.run(static_cast<int>(rate / 2), stay_above);
    world.set_velocity(press, out * speed).value();
    world.run(ticks + static_cast<int>(rate / 2), stay_above);
}

TEST_CASE("a crushed body stays where it is, and is not thrown", "[crush]") {
    const int floor = GENERATE(range(0, floor_kinds)), kind = GENERATE(0, 1, 3);
    CAPTURE(floor, kind);
    Rig world;
    add_floor(world, floor);
    const DVec3 place{0.3, 0.25, 0.2};
    const BodyId body =
        world.add({.shape = pressed_shape(kind, 0.25f), .position = place, .mass = 20});
    const BodyId press = world.add_kinematic(
        {.shape = Box{{2, 0.5f, 2}}, .position = {0, 1.7, 0}, .velocity = {0, -1, 0}});
    const auto stays = [&] { REQUIRE(distance(world[body].position, place) < 0.02); };
    world.run(60, stays);
    world.set_velocity(press, {0, 2, 0}).value();
    world.run(60, stays);
}

TEST_CASE("a lift that crushes a crate against the ceiling brings it down again", "[crush]") {
    Rig world;
    world.add_static({.shape = terrain(true, level), .position = {0, 2, 0}});
    const BodyId lift = world.add_kinematic(
        {.shape = Box{{2, 0.2f, 2}}, .position = {0, -0.2, 0}, .velocity = {0, 1, 0}});
    const BodyId crate = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    world.run(84);
    CHECK_THAT(world[crate].position.y, WithinAbs(1.5, 0.03));
    world.set_velocity(lift, {0, -1, 0}).value();
    world.run(84);
    CHECK_THAT(world[crate].position.y, WithinAbs(0.5, 0.01));
}

TEST_CASE("two kinematic fingers that squeeze a box carry it", "[crush]") {
    const double squeeze = GENERATE(0.003, 0.05);
    Rig world;
    const BodyId box = world.add({.shape = Box{{0.2f, 0.2f, 0.2f}}, .mass = 5});
    for (const double side : {-1, 1}) {
        world.add_kinematic({.shape = Box{{0.1f, 0.3f, 0.3f}},
                             .position = {side * (0.3 - squeeze), 0, 0},
                             .velocity = {0.5f, 1, 0}});
    }
    world.run(120);
    CHECK(distance(world[box].position, {1, 2, 0}) < 0.06);
}

TEST_CASE("a body that is put into or under terrain comes up on to it", "[buried]") {
    const int seed = GENERATE(range(0, 400));
    Dice dice(seed);
    const float size = std::array{0.05f, 0.5f, 2.0f}[dice.below(3)];
    const float hills = seed % 4 < 2 ? 0 : dice.between(0, 0.6f);
    const float depth = size * std::array{0.02f, 0.3f, 1.0f, 10.0f, -0.1f}[dice.below(5)];
    CAPTURE(seed, size, hills, depth);
    Rig world({.tick_rate = seed % 3 == 0 ? 20.0f : 60.0f});
    const BodyId ground = world.add_static({.shape = terrain(seed % 2 == 0, [&](float x, float z) {
                                                return hills * std::sin(x) * std::cos(0.7f * z);
                                            })});
    const auto surface_at = [&](const DVec3& point) {
        const std::array bodies = {world.bodies().back()};
        const Ray down{{point.x, 50, point.z}, {0, -100, 0}};
        return world.cast_ray(down, {.ignore = std::span(bodies).first(bodies[0] != ground)})
            ->point;
    };
    const DVec3 place = surface_at(widen(dice.within(5))) - DVec3{0, depth, 0};
    const BodyId body = world.add({.shape = dice.shape(dice.below(solid_kinds), size),
                                   .position = seed % 5 == 0 ? DVec3{0, 9, 0} : place,
                                   .rotation = dice.rotation()});
    world.teleport(body, {place, world[body].rotation}).value();
    world.run(static_cast<int>(1.5f * world.def().tick_rate));

    CHECK(world.centre(body).y > surface_at(world.centre(body)).y - (hills > 0 ? size / 2 : 0));
    std::vector<ContactPoint> points;
    world.contacts(body, points);
    for (const ContactPoint& point : points) {
        CHECK(point.separation > -0.02f);
        CHECK(point.normal.y < 0);
    }
}

TEST_CASE("a body that is half sunk in a mesh comes up, however the mesh is wound", "[buried]") {
    Rig world;
    world.add_static({.shape = Mesh::create(loose_triangles(sampled_field(9, 1, level))).value()});
    const BodyId box = world.add({.shape = Box{}, .position = {GENERATE(0.3, 0.9), -0.05, 0.2}});
    world.run(60);
    CHECK_THAT(world[box].position.y, WithinAbs(0.5, 0.01));
}

TEST_CASE("terrain that is raised over bodies lifts them, joints and all", "[buried]") {
    Rig world;
    const BodyId ground = world.add_static({.shape = terrain(false, level)});
    const BodyId low = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    const BodyId high = world.add({.shape = Box{}, .position = {0, 1.5, 0}});
    const JointId joint = world.join({.kind = FixedJoint{}, .a = low, .b = high}, {0, 1, 0});
    world.run(60);
    world.teleport(ground, {{0, 0.8, 0}}).value();
    world.run(60, [&] { REQUIRE(length(world[joint].travel) < 0.01f); });
    CHECK_THAT(world[low].position.y, WithinAbs(1.3, 0.01));
}

TEST_CASE("a body that has a place under a surface stays there", "[buried]") {
    Rig world;
    world.add_static({.shape = terrain(GENERATE(false, true), level), .position = {0, 3, 0}});
    world.add_static({.shape = Box{{2, 0.1f, 2}}, .position = {0, -0.1, 0}});
    const BodyId in_cellar = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    const BodyId lamp = world.add({.shape = Box{}, .position = {9, 1, 0}});
    world.join({.kind = BallJoint{}, .b = lamp}, {9, 3, 0});
    const BodyId balloon = world.add({.shape = Box{}, .position = {-9, 1, 0}, .gravity_scale = -1});
    world.run(120);
    CHECK_THAT(world[in_cellar].position.y, WithinAbs(0.5, 0.01));
    CHECK_THAT(world[lamp].position.y, WithinAbs(1, 0.01));
    CHECK_THAT(world[balloon].position.y, WithinAbs(2.5, 0.01));
}

}  // namespace
}  // namespace fulcrum::test
