// What fluids, winds and gravity zones have in common.
#include <fulcrum/physics/world_image.hpp>

#include "tests/physics/collision/dice.hpp"
#include "zones.hpp"

namespace fulcrum::test {
namespace {

/// A fluid, a wind or a gravity that lifts a crate of 100 kg, in a box of 10 m.
BodyDef lifting_zone(int kind, const DVec3& position) {
    BodyDef def = zone({.shape = Box{{5, 5, 5}}, .position = position});
    if (kind == 0) def.fluid = Fluid{};
    if (kind == 1) def.wind = Wind{{0, 80, 0}};
    if (kind == 2) def.gravity = GravityZone{.acceleration = Vec3{0, 5, 0}};
    return def;
}

TEST_CASE("a sleeper wakes when a zone comes to it, by any means") {
    const int kind = GENERATE(0, 1, 2);
    CAPTURE(kind);
    Rig rig;
    rig.add_ground();
    const BodyId crate = rig.add({.shape = Box{}, .position = {0, 0.5, 0}, .mass = 100});
    const BodyId bystander = rig.add({.shape = Box{}, .position = {0, 0.5, 30}});
    BodyDef def = lifting_zone(kind, {-20, 0, 0});
    const BodyId far = rig.add(def);
    def.type = BodyType::kinematic;
    const BodyId mover = rig.add(def);
    const BodyId empty = rig.add(zone({.shape = Box{{5, 5, 5}}}));
    rig.run(60);
    REQUIRE(rig[crate].asleep);
    SECTION("made") {
        rig.add(lifting_zone(kind, {}));
    }
    SECTION("teleported") {
        rig.teleport(far, {}).value();
    }
    SECTION("moved") {
        for (int i = 1; i <= 100; ++i)
            rig.move_kinematic(mover, {{0.2 * i - 20, 0, 0}}).value(), rig.step();
    }
    SECTION("drifting") {
        rig.set_velocity(mover, {10, 0, 0}).value();
        rig.run(80);
    }
    SECTION("changed") {
        rig.redefine_body(empty, lifting_zone(kind, {})).value();
    }
    double highest = 0;
    rig.run(60, [&] { highest = std::max(highest, rig[crate].position.y); });
    CHECK(highest > 1);
    CHECK(rig[bystander].asleep);
}

TEST_CASE("a sleeping raft follows its water") {
    Rig rig;
    BodyDef def = lifting_zone(0, {0, -5, 0});
    def.type = BodyType::kinematic;
    const BodyId pool = rig.add(def);
    const BodyId raft = rig.add(of_density(500, {.shape = Box{{1, 0.2f, 1}}}));
    REQUIRE(sleeps_within(rig, raft, 20));
    const auto height_after = [&](int ticks) { return rig.run(ticks), rig[raft].position.y; };
    SECTION("on a tide that is slower than a body may sleep at") {
        rig.set_velocity(pool, {0, 2e-4f, 0}).value();
        CHECK_THAT(height_after(3000), WithinAbs(0.01, 5e-4));
    }
    SECTION("which becomes denser") {
        rig.edit(pool, [](BodyDef& changed) { changed.fluid->density = 2000; });
        CHECK_THAT(height_after(600), WithinAbs(0.1, 1e-3));
    }
    SECTION("which goes, in any way") {
        const int way = GENERATE(range(0, 4));
        CAPTURE(way);
        if (way == 0) rig.destroy_body(pool).value();
        if (way == 1) rig.teleport(pool, {{50, 0, 0}}).value();
        if (way == 2) rig.edit(pool, [](BodyDef& changed) { changed.fluid.reset(); });
        if (way == 3) rig.edit(pool, [](BodyDef& changed) { changed.filter.mask = 2; });
        CHECK_THAT(height_after(60), WithinAbs(-gravity / 2, 0.01));
    }
}

TEST_CASE("a zone acts only on the layers of its mask") {
    const int kind = GENERATE(0, 1, 2);
    CAPTURE(kind);
    Rig rig;
    BodyDef def = lifting_zone(kind, {});
    def.filter.mask = 2;
    rig.add(def);
    const BodyId met = rig.add({.shape = Box{}, .mass = 100, .filter = {2}});
    const BodyId missed = rig.add({.shape = Box{}, .position = {3, 0, 0}, .mass = 100});
    rig.run(30);
    CHECK(rig[met].position.y > 0.3);
    CHECK_THAT(rig[missed].velocity.y, WithinAbs(-gravity / 2, 1e-4));
}

TEST_CASE("a zone that cannot work is refused by name") {
    World world;
    const auto fault = [&](const BodyDef& def) { return world.create_body(def).error().field; };
    const Mesh sheet = Mesh::create({{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 1, 2}}}).value();
    CHECK(fault({.fluid = Fluid{}}) == "fluid");
    CHECK(fault(zone({.shape = sheet, .wind = Wind{}})) == "wind");
    CHECK(fault(zone({.fluid = Fluid{}, .wind = Wind{}})) == "wind");
    CHECK(fault(zone({.fluid = Fluid{0}})) == "fluid.density");
    CHECK(fault(zone({.gravity = GravityZone{.strength = NAN}})) == "gravity.strength");
    CHECK(fault(zone({.gravity = GravityZone{Vec3{}, {1, 0, 0}}})) == "gravity.acceleration");
}

/// Enough bodies for threads to join in, among zones of every kind and type.
Rig harbour(const WorldDef& def) {
    Rig rig(def);
    Dice dice(5);
    HeightFieldDef bed = sampled_field(20, 3, [](float, float) { return -2.0f; });
    bed.materials = {{"mud"}, {"rock", Material{1}}, {"weed", Material{0.1f}}};
    for (int i = 0; i < 19 * 19; ++i)
        bed.cell_materials.push_back(static_cast<std::uint8_t>(i % 3));
    rig.add_static({.shape = HeightField::create(bed).value()});
    rig.add_static({.shape = Box{{20, 1, 6}}, .position = {0, -2, 0}, .material = "stone"});
    rig.add(sea({.flow = {0.5f, 0, 0}}));
    rig.add_kinematic({.shape = Cylinder{6, 3},
                       .angular_velocity = {0, 1, 0},
                       .sensor = true,
                       .fluid = Fluid{1300}});
    rig.add(zone({.shape = Box{{30, 5, 10}}, .position = {0, 3, 10}, .wind = Wind{{0, 0, -15}}}));
    rig.add({.shape = Sphere{6},
             .position = {10, 4, -10},
             .velocity = {-1, 0, 0},
             .gravity_scale = 0,
             .sensor = true,
             .gravity = GravityZone{.unit_distance = 3, .additive = true}});
    for (int i = 0; i < 280; ++i) {
        const Shape shape = dice.shape(i % solid_kinds);
        const float density = dice.between(5, 3000);
        const int row = i / 17;
        const DVec3 place{2.0 * (i % 17) - 16, dice.between(0, 2), 2.0 * row - 16};
        rig.add(of_density(density, {.shape = shape, .position = place, .important = i == 0}));
    }
    return rig;
}

TEST_CASE("zones give the same bits on any threads and lanes, and in a restored world") {
    const bool tiered = GENERATE(false, true);
    CAPTURE(tiered);
    Rig rig = harbour({.contact_events = true, .tiers = {tiered, 10, 25}});
    World helped = rig;
    ThreadPool pool(2);
    for (int round = 0; round < 4; ++round) {
        World restored = restore_world(save_world(rig)).value();
        for (int i = 0; i < 23; ++i)
            rig.step(), helped.step({.executor = &pool}), restored.step({.max_lanes = 1});
        REQUIRE(helped.hash() == rig.hash());
        REQUIRE(restored.hash() == rig.hash());
    }
}

TEST_CASE("a raft on the slowest tier settles too") {
    Rig rig({.tiers = {.enabled = true}});
    rig.add(sea());
    const float density = GENERATE(30.0f, 500.0f);
    const BodyId raft = rig.add(of_density(density, {.shape = Box{{1, 0.1f, 2}},
                                                     .position = {0, 1, 0},
                                                     .rotation = from_axis_angle(along_z, 0.4f)}));
    CHECK(sleeps_within(rig, raft, 20));
    CHECK(rig[raft].tier == Tier::far);
    CHECK_THAT(rig[raft].position.y, WithinAbs(0.1 - 0.2 * density / water, 0.002));
}

}  // namespace
}  // namespace fulcrum::test
