// Shape casts that start where a body has come to rest.
#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

constexpr int floor_kinds = 5;

/// Level, at a height of 0, and out to 8 times `size` at least.
void add_floor(Rig& world, int kind, float size) {
    const HeightFieldDef field = sampled_field(33, size * 0.7f, [](float, float) { return 0.0f; });
    switch (kind) {
        case 0: world.add_ground(); return;
        case 1:
            world.add_static(
                {.shape = Box{{30 * size, size, 30 * size}}, .position = {0, -size, 0}});
            return;
        case 2: world.add_static({.shape = HeightField::create(field).value()}); return;
        case 3: world.add_static({.shape = Mesh::create(loose_triangles(field)).value()}); return;
        default: break;
    }
    for (int x = -5; x <= 5; ++x) {
        for (int z = -5; z <= 5; ++z) {
            world.add_static({.shape = Box{{size, size, size}},
                              .position = DVec3{2.0 * x, -1, 2.0 * z} * double{size}});
        }
    }
}

std::optional<Hit> cast_own_shape(const Rig& world, BodyId body, Vec3 translation) {
    const BodyDef def = world.body_def(body).value();
    return world.cast_shape({def.shape, {def.position, def.rotation}, translation},
                            {.ignore = {&body, 1}});
}

TEST_CASE("a resting body's shape leaves its floor and slides along it, but does not enter it",
          "[query][property]") {
    const int seed = GENERATE(range(0, 150));
    CAPTURE(seed);
    Dice dice(seed);
    const float size = std::array{0.1f, 0.4f, 1.0f, 5.0f}[dice.below(4)];
    const float tick_rate = std::array{20.0f, 60.0f, 128.0f}[dice.below(3)];
    CAPTURE(size, tick_rate);
    Rig world({.tick_rate = tick_rate});
    add_floor(world, seed % floor_kinds, size);
    const Shape shape = dice.shape(seed / floor_kinds % solid_kinds, size);
    const Quat rotation = dice.rotation();
    const BodyId body =
        world.add({.shape = shape,
                   .position = {dice.between(-size, size), -shape_bounds(shape, rotation).min.y, 0},
                   .rotation = rotation,
                   .mass = dice.between(0.1f, 100),
                   .linear_damping = 2,
                   .angular_damping = 5});
    world.run(static_cast<int>(8 * tick_rate));
    const BodyState rest = world[body];

    const Vec3 along = heading(dice.between(0, 360)) * (5 * size);
    CHECK_FALSE(cast_own_shape(world, body, up * (2 * size)));
    CHECK_FALSE(cast_own_shape(world, body, along));
    CHECK_FALSE(cast_own_shape(world, body, along + up * dice.between(0, size)));
    for (const Vec3 inward : {up * -size, up * -0.004f, along - up * size}) {
        const Hit hit = cast_own_shape(world, body, inward).value();
        CHECK(hit.fraction * -inward.y < 0.003f);
        CHECK(hit.normal.y > 0.99f);
    }

    // What stands in the way is still hit, where the shape's bounds reach it.
    const Aabb box = shape_bounds(shape, rest.rotation);
    const BodyId wall = world.add_static(
        {.shape = Plane{-along_x}, .position = rest.position + DVec3{box.max.x + 2 * size, 0, 0}});
    const BodyId ceiling = world.add_static(
        {.shape = Plane{-up}, .position = rest.position + DVec3{0, box.max.y + size, 0}});
    for (const auto& [target, path] :
         {std::pair(wall, along_x * (4 * size)), {ceiling, up * (2 * size)}}) {
        const Hit hit = cast_own_shape(world, body, path).value();
        CHECK(hit.body == target);
        CHECK_THAT(hit.fraction, WithinAbs(0.5, 2e-3));
    }
}

TEST_CASE("a crate's shape slides out of a stack, and along a slope", "[query]") {
    const float angle = GENERATE(0.0f, 0.1f);
    const Quat tilt = from_axis_angle(along_z, angle);
    Rig world;
    world.add_static({.shape = Plane{}, .rotation = tilt});
    std::vector<BodyId> crates;
    for (const float height : {0.5f, 1.5f, 2.5f}) {
        crates.push_back(world.add({.shape = Box{{0.5f, 0.5f, 0.5f}},
                                    .position = widen(rotate(tilt, up * height)),
                                    .rotation = tilt}));
    }
    world.run(120);
    for (const BodyId crate : crates) {
        for (const Vec3 path : {along_x, -along_x, along_z})
            CHECK_FALSE(cast_own_shape(world, crate, rotate(tilt, path * 3.0f)));
    }
    CHECK(cast_own_shape(world, crates[1], up).value().body == crates[2]);
    CHECK(cast_own_shape(world, crates[1], -up).value().body == crates[0]);
}

TEST_CASE("a shape that is sunk a little meets kerbs and ramps, and one sunk deep is stuck",
          "[query]") {
    const Shape shape =
        GENERATE(Shape{Box{{0.5f, 0.5f, 0.5f}}}, Shape{Sphere{0.5f}}, Shape{Cylinder{0.5f, 0.5f}});
    Rig world;
    const auto ramp = [](float x, float) { return std::max(x - 2, 0.0f) / 2; };
    world.add_static({.shape = Mesh::create(loose_triangles(sampled_field(17, 1, ramp))).value()});
    const BodyId kerb = world.add_static({.shape = Box{{1, 0.02f, 1}}, .position = {-4, 0, 0}});
    const auto cast = [&](double depth, Vec3 path) {
        return world.cast_shape({shape, {{0.1, 0.5 - depth, 0.2}}, path});
    };
    CHECK(cast(0.005, along_x * -5.0f).value().body == kerb);
    CHECK(distance(cast(0.005, along_x * 5.0f).value().normal, normalize(Vec3{-1, 2, 0})) < 0.01f);
    CHECK(cast(0.005, {}).value().fraction == 0);
    CHECK(cast(0.03, up).value().fraction == 0);
    CHECK(cast(0.03, along_z).value().fraction == 0);
}

}  // namespace
}  // namespace fulcrum::test
