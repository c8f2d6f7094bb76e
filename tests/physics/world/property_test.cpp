// Seeded scenes against brute force and conservation laws; crowds; bad arguments.
#include <set>

#include <fulcrum/physics/world_image.hpp>

#include "allocations.hpp"
#include "physics/broad_phase/box_tree.hpp"
#include "physics/world/impl.hpp"
#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

using physics::Index;
namespace bounds = physics::bounds;

TEST_CASE("the box tree finds what brute force finds, through any changes", "[broad phase]") {
    Dice dice(GENERATE(range(0, 4)));
    const auto box_at = [&](Vec3 centre) {
        return bounds::grown({centre, centre}, dice.between(0, 2));
    };
    physics::BoxTree tree;
    std::vector<std::optional<Aabb>> boxes(300);
    for (int round = 0; round < 200; ++round) {
        for (int changes = dice.below(60); changes > 0; --changes) {
            const auto item = static_cast<Index>(dice.below(300));
            std::optional<Aabb>& box = boxes[item];
            const int action = dice.below(8);
            if (!box) {
                tree.insert(item, *(box = box_at(action == 0 ? Vec3{} : dice.within(15))));
            } else if (action < 2 || round % 100 > 85) {
                tree.remove(item), box.reset();
            } else {
                tree.move(item, *(box = box_at(action == 2 ? dice.within(15)
                                                           : box->min + dice.within(1))));
            }
        }
        if (dice.below(3) > 0) tree.tidy();

        const Aabb probe = box_at(dice.within(12));
        const Vec3 travel = dice.within(10);
        std::multiset<Index> found, crossed, expected;
        tree.search(probe, [&](Index item) { found.insert(item); });
        tree.search_along(probe, travel, 1, [&](Index item) { crossed.insert(item); });
        bool complete = true;
        for (Index item = 0; item < boxes.size(); ++item) {
            if (boxes[item] && bounds::overlap(*boxes[item], probe)) expected.insert(item);
            if (!boxes[item] || !bounds::overlap(*boxes[item], bounds::swept(probe, travel)))
                continue;
            for (int i = 0; i <= 20; ++i) {
                const Vec3 moved = travel * (static_cast<float>(i) / 20);
                if (bounds::overlap(*boxes[item], {probe.min + moved, probe.max + moved}))
                    complete &= crossed.count(item) == 1;
            }
        }
        REQUIRE(found == expected);
        REQUIRE(complete);
    }
}

TEST_CASE("queries find what asking each body in turn finds", "[query]") {
    const int seed = GENERATE(range(0, 3));
    const DVec3 origin{seed == 2 ? 50000.0 : 0, 0, 0};
    Dice dice(seed);
    Rig world(weightless);
    for (int i = 0; i < 60; ++i) {
        const int kind = i % all_kinds;
        const bool fixed = kind >= solid_kinds || i % 5 == 0;
        world.add(fixed ? BodyType::static_ : BodyType::dynamic,
                  {.shape = dice.shape(kind),
                   .position = origin + widen(dice.within(5)),
                   .rotation = dice.rotation(),
                   .velocity = dice.within(fixed ? 0 : 3),
                   .filter = {1U << i % 3},
                   .sensor = i % 7 == 0});
    }
    int hits = 0;
    for (int round = 0; round < 80; ++round) {
        world.step();
        const std::vector<BodyId> ids = world.bodies();
        const std::array ignored{ids[dice.below(60)]};
        world.teleport(ids[dice.below(60)], {origin + widen(dice.within(5))}).value();
        const QueryFilter filter{1U + dice.below(7), ignored, round % 2 == 0};
        const ShapeCast cast{dice.shape(round % solid_kinds),
                             {origin + widen(dice.within(5)), dice.rotation()},
                             dice.within(9)};

        float ray = 2, sweep = 2;
        std::vector<BodyId> overlapping;
        std::vector<BodyDef> reached;
        std::vector<Vec3> lifts;
        const physics::Placed probe{&cast.shape, cast.start.rotation};
        for (const BodyId id : ids) {
            const BodyDef def = world.body_def(id).value();
            if (id == ignored[0] || (def.filter.layers & filter.mask) == 0 ||
                (def.sensor && !filter.sensors))
                continue;
            const physics::Placed target{&def.shape, def.rotation};
            const Vec3 start = narrow(cast.start.position - def.position);
            if (const auto hit = physics::cast_ray(target, start, cast.translation, ~0U))
                ray = std::min(ray, hit->fraction);
            physics::find_lifts(target, probe, start, cast.translation, lifts);
            if (physics::overlaps(probe, target, -start)) overlapping.push_back(id);
            reached.push_back(def);
        }
        physics::thin_out_lifts(lifts);
        for (const BodyDef& def : reached) {
            const Vec3 start = narrow(cast.start.position - def.position);
            if (const auto hit = physics::cast_shape({&def.shape, def.rotation}, probe, start,
                                                     cast.translation, lifts))
                sweep = std::min(sweep, hit->fraction);
        }
        const Hit miss{.fraction = 2};
        CHECK_THAT(
            world.cast_ray({cast.start.position, cast.translation}, filter).value_or(miss).fraction,
            WithinAbs(ray, 1e-4));
        CHECK_THAT(world.cast_shape(cast, filter).value_or(miss).fraction, WithinAbs(sweep, 1e-4));
        CHECK(world.overlap(cast.shape, cast.start, filter) == overlapping);
        hits += ray < 2 ? 1 : 0;
    }
    CHECK(hits > 5);
}

TEST_CASE("every two balls that overlap have a contact", "[broad phase]") {
    Dice dice(5);
    Rig world(weightless);
    std::vector<BodyId> balls(100);
    const auto spawn = [&] {
        return world.add({.position = widen(dice.within(3)), .velocity = dice.within(2)});
    };
    for (BodyId& ball : balls) ball = spawn();
    int overlaps = 0;
    for (int round = 0; round < 60; ++round) {
        world.teleport(balls[dice.below(100)], {widen(dice.within(3))}).value();
        BodyId& replaced = balls[dice.below(100)];
        world.destroy_body(replaced).value();
        replaced = spawn();
        std::vector<DVec3> before;
        for (const BodyId ball : balls) before.push_back(world[ball].position);
        world.step();
        for (std::size_t i = 0; i < balls.size(); ++i) {
            for (std::size_t k = 0; k < i; ++k) {
                if (distance(before[i], before[k]) >= 1) continue;
                std::vector<ContactPoint> points;
                world.contacts(balls[i], points);
                REQUIRE(std::count_if(points.begin(), points.end(),
                                      [&](const auto& p) { return p.b == balls[k]; }) == 1);
                ++overlaps;
            }
        }
    }
    CHECK(overlaps > 200);
}

TEST_CASE("random scenes stay finite and gain no energy", "[energy]") {
    const int seed = GENERATE(range(0, 1000));
    CAPTURE(seed);
    Dice dice(seed);
    Rig world;
    world.add_ground();
    world.add_static({.shape = dice.shape(6 + seed % 2, 1.5f)});
    const std::array<JointKind, 6> kinds{BallJoint{.swing = {.limits = {0, 1}}},
                                         HingeJoint{{.limits = {-1, 1}}},
                                         FixedJoint{},
                                         SliderJoint{{.limits = {-0.3f, 0.3f}}},
                                         BallJoint{},
                                         DistanceJoint{{.limits = {0, 1}}}};
    std::vector<BodyId> bodies;
    for (int i = 0; i < 16; ++i) {
        const int layer = i / 2;
        const DVec3 place{2.0 * (i % 2) - 1, 2 + 2.0 * layer, 0};
        bodies.push_back(
            world.add({.shape = dice.shape(dice.below(solid_kinds), dice.between(0.3f, 1)),
                       .position = place,
                       .rotation = dice.rotation(),
                       .velocity = dice.within(2),
                       .angular_velocity = dice.within(10),
                       .mass = dice.between(0.5f, 20),
                       .friction = seed % 4 == 0 ? 0 : dice.between(0, 1),
                       .restitution = seed % 3 == 0 ? dice.between(0, 1) : 0,
                       .ccd = i % 3 == 0}));
        if (i % 2 == 1 && dice.below(2) == 0) {
            world.join({.kind = kinds[dice.below(6)], .a = bodies[i - 1], .b = bodies[i]},
                       {0, place.y, 0}, dice.direction());
        }
    }
    const auto energy = [&] {
        double sum = 0;
        for (const BodyId id : bodies) sum += world.energy(id);
        return sum;
    };
    const double start = energy();
    double least = start, gain = 0;
    for (int i = 0; i < 60; ++i) {
        world.run(5);
        const double now = energy();
        REQUIRE(std::isfinite(now));
        least = std::min(least, now), gain = std::max(gain, now - least);
    }
    // Pushing overlaps apart lifts bodies a little.
    CHECK(gain < 0.005 * start);
    for (const BodyId id : bodies) CHECK(world.centre(id).y > 0);
}

TEST_CASE("two arms that whip straight gain no energy", "[energy][joint]") {
    Dice dice(GENERATE(range(0, 60)));
    Rig world(weightless);
    const auto add_ball = [&](double x) {
        const Sphere ball{dice.between(0.1f, 0.3f)};
        return world.add({.shape = ball,
                          .position = {x, 0, 0},
                          .velocity = dice.within(8),
                          .mass = dice.between(1, 5)});
    };
    const BodyId a = add_ball(-1), b = add_ball(1);
    world.join({.kind = BallJoint{}, .a = a, .b = b}, {});
    const double start = world.energy(a) + world.energy(b);
    world.run(300);
    CHECK(world.energy(a) + world.energy(b) < 1.05 * start);
}

TEST_CASE("a chain mends after one link is teleported or struck", "[joint]") {
    const int seed = GENERATE(range(0, 30));
    const bool teleports = GENERATE(true, false);
    CAPTURE(seed, teleports);
    Dice dice(seed);
    const JointAxis play{.limits = {-0.1f, 0.1f}};
    const std::array<JointKind, 5> kinds{
        BallJoint{.swing = {.limits = {0, 1}}}, HingeJoint{}, FixedJoint{}, SliderJoint{play},
        SixAxisJoint{{play, locked_axis, locked_axis}, {locked_axis, play, play}}};
    Rig world;
    std::vector<BodyId> links;
    for (int i = 0; i < 8; ++i) {
        const BodyId last = links.empty() ? BodyId{} : links.back();
        links.push_back(world.add({.shape = dice.shape(dice.below(solid_kinds), 0.25f),
                                   .position = {0, -0.7 * i, 0},
                                   .linear_damping = 1,
                                   .angular_damping = 1}));
        world.join({.kind = kinds[dice.below(5)], .a = last, .b = links.back()},
                   {0, 0.35 - 0.7 * i, 0}, dice.direction());
    }
    const BodyId link = links[dice.below(8)];
    const Vec3 far = dice.direction() * 100.0f;
    (teleports ? world.teleport(link, {widen(far)})
               : world.add_force(link, far, ForceMode::velocity_change))
        .value();
    world.run(900);
    for (const JointId joint : world.joints()) CHECK(length(world[joint].travel) < 0.12f);
    for (const BodyId id : links) CHECK(length(world[id].velocity) < 2);
}

TEST_CASE("a thousand bodies on one spot take bounded work, and stay on the ground", "[crowd]") {
    Rig world;
    world.add_ground();
    std::vector<BodyId> balls(1000);
    for (BodyId& ball : balls) ball = world.add({.position = {0, 0.5, 0}});
    World helped = world;
    ThreadPool pool(2);
    for (int i = 0; i < 5; ++i) {
        world.step(), helped.step({&pool});
        CAPTURE(i);
        CHECK(world.stats().contacts < 32'768 + 65 * 1000);
    }
    CHECK(helped.hash() == world.hash());
    for (const BodyId ball : balls) CHECK(world.centre(ball).y > 0);
}

TEST_CASE("forces that have overflowed are forgotten", "[joint]") {
    Rig world;
    world.add_ground();
    const BodyId a = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    const BodyId b = world.add({.shape = Box{}, .position = {2, 0.5, 0}});
    const JointId joint = world.join({.kind = HingeJoint{}, .a = a, .b = b}, {1, 0.5, 0});
    world.run(5);
    physics::Access::state(world).joint_rows[joint.index].axes[0].force = NAN;
    world.run(2);
    world.set_velocity(a, {0, 3, 0}).value();
    world.step();
    CHECK(world[a].velocity.y > 1);
    CHECK_NOTHROW(restore_world(save_world(world)).value());
}

TEST_CASE("a rotation stays one, however unlike the moments of inertia", "[energy]") {
    const float moment = GENERATE(1e-18f, 1e10f, 1e11f, 1e13f, 1e15f, 1e17f, 1e24f);
    const int axis = GENERATE(0, 1, 2);
    const int substeps = GENERATE(0, 1, 2);
    CAPTURE(moment, axis, substeps);
    Inertia inertia{{1, 2, 2}};
    inertia.moments[axis] = moment;
    Rig world;
    world.add_static({.shape = Box{}, .position = {0, -1, 0}});
    const BodyId body = world.add({.shape = Box{},
                                   .rotation = {0.3f, 0.3f, 0.3f, 1},
                                   .angular_velocity = {1, 2, 3},
                                   .inertia = inertia,
                                   .min_substeps = static_cast<std::uint8_t>(substeps)});
    world.run(10);
    CHECK_THAT(dot(world[body].rotation, world[body].rotation), WithinAbs(1, 1e-5));
    CHECK(is_finite(world[body].position));
}

TEST_CASE("a tray carries more bodies than the graph has colours", "[crowd]") {
    Rig world;
    world.add_ground();
    const BodyId tray = world.add(
        {.shape = Box{{5, 0.1f, 5}}, .position = {0, 0.1, 0}, .mass = 50, .can_sleep = false});
    std::vector<BodyId> load;
    for (int x = -4; x <= 4; ++x) {
        for (int z = -4; z <= 4; ++z) {
            load.push_back(
                world.add({.shape = Box{{0.2f, 0.2f, 0.2f}}, .position = {1.0 * x, 0.4, 1.0 * z}}));
            if (x < 0)
                world.join({.kind = BallJoint{}, .a = tray, .b = load.back()},
                           {1.0 * x, 0.4, 1.0 * z});
        }
    }
    Rig scalar = world;
    world.run(90, [&] { scalar.step({.max_lanes = 1}); });
    CHECK(world.hash() == scalar.hash());
    for (const BodyId id : load) CHECK_THAT(world[id].position.y, WithinAbs(0.4, 0.01));
    std::vector<ContactPoint> points;
    world.contacts(tray, points);
    float support = 0;
    for (const ContactPoint& point : points) support += point.normal.y < 0 ? point.force : 0;
    CHECK_THAT(support, WithinRel(131 * gravity, 0.02f));
}

TEST_CASE("300 bodies on one spot push apart at a bounded speed", "[crowd]") {
    Rig world(weightless);
    for (int i = 0; i < 300; ++i) world.add({.shape = i % 4 == 0 ? Shape{Box{}} : Sphere{}});
    world.run(10);
    double farthest = 0;
    for (const BodyId id : world.bodies()) {
        REQUIRE(length(world[id].velocity) < 50);
        farthest = std::max(farthest, length(world[id].position));
    }
    CHECK((farthest > 0.1 && farthest < 10));
}

TEST_CASE("a steady step and a restore allocate nothing", "[memory]") {
    const bool tiers = GENERATE(false, true);
    Rig world({.contact_events = true, .tiers = {.enabled = tiers}});
    world.add_ground();
    world.add_static({.shape = Box{{4, 4, 4}}, .sensor = true});
    Dice dice(2);
    for (int i = 0; i < 300; ++i) {
        const int row = i / 20;
        const DVec3 place{2.0 * (i % 20), 1, 2.0 * row};
        const BodyId id = world.add(
            {.shape = dice.shape(i % solid_kinds), .position = place, .can_sleep = false});
        if (i % 5 == 0) world.join({.kind = HingeJoint{{.motor = {2, 9}}}, .b = id}, place);
    }
    world.run(90);
    const World saved = world;
    world.run(30);
    const std::size_t before = allocations();
    static_cast<World&>(world) = saved;
    world.run(30);
    const std::size_t after = allocations();
    CHECK(after == before);
}

TEST_CASE("a bad argument is refused by name, and changes nothing", "[errors]") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    Rig world;
    const BodyId ground = world.add_ground(), gone = world.add({});
    world.destroy_body(gone).value();
    const BodyId body = world.add({.position = {0, 2, 0}});
    const JointId joint = world.join({.kind = BallJoint{}, .b = body}, {});
    const std::uint64_t hash = world.hash();
    const auto refused = [&](const auto& result, const std::string& field) {
        CAPTURE(field);
        REQUIRE(!result);
        CHECK(result.error().field == field);
        CHECK(world.hash() == hash);
    };
    refused(World::create({.tick_rate = 0}), "tick_rate");
    refused(World::create({.tiers = {.middle_period = 0}}), "tiers.middle_period");
    refused(world.set_gravity({nan, 0, 0}), "gravity");
    refused(world.create_body({.shape = Sphere{-1}}), "shape.radius");
    refused(world.create_body({.shape = Plane{}}), "shape");
    refused(world.create_body({.position = {0, nan, 0}}), "position");
    refused(world.create_body({.rotation = {0, 0, 0, 0}}), "rotation");
    refused(world.create_body({.type = BodyType::static_, .velocity = along_x}), "velocity");
    refused(world.create_body({.mass = 0}), "mass");
    refused(world.create_body({.friction = nan}), "friction");
    refused(world.create_body({.restitution = 2}), "restitution");
    refused(world.create_body({.min_substeps = 65}), "min_substeps");
    refused(world.redefine_body(body, {.linear_damping = -1}), "linear_damping");
    refused(world.set_inertia(body, {{1, 0, 1}}), "inertia");
    refused(Inertia::from_matrix({{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}), "inertia");
    refused(world.destroy_body(gone), "body");
    refused(world.wake({}), "body");
    refused(world.add_force(gone, along_x), "body");
    refused(world.add_force(ground, along_x), "body");
    refused(world.add_force(body, {unlimited, 0, 0}), "force");
    refused(world.add_torque(body, {0, nan, 0}), "torque");
    refused(world.add_force_at(body, along_x, {nan, 0, 0}), "point");
    refused(world.set_velocity(body, {nan, 0, 0}), "velocity");
    refused(world.teleport(body, {{1e300, 0, 0}}), "position");
    refused(world.move_kinematic(body, {}), "body");
    refused(world.add_radial_impulse({.radius = 0}), "radius");
    refused(world.create_joint({.a = body, .b = body}), "b");
    refused(world.create_joint({.a = gone, .b = body}), "a");
    refused(world.create_joint({.kind = HingeJoint{{.limits = {1, -1}}}, .b = body}),
            "angle.limits");
    refused(world.create_joint({.b = body, .break_force = nan}), "break_force");
    refused(world.redefine_joint(joint, {.b = ground}), "b");
    refused(world.destroy_joint({}), "joint");
    CHECK(!world.state(gone));
    CHECK(!world.cast_ray({{0, 9, 0}, {0, nan, 0}}));
    CHECK(world.overlap(Sphere{-1}, {}).empty());
}

TEST_CASE("the most that is accepted leaves every number finite", "[errors]") {
    Rig world;
    world.add_ground();
    const BodyId speck =
        world.add({.shape = Box{{1e-3f, 1e-3f, 1e-3f}}, .position = {0, 1e-3, 0}, .mass = 1e-9f});
    const BodyId giant =
        world.add({.shape = Box{{50, 50, 50}}, .position = {0, 50, 0}, .mass = 1e12f});
    const BodyId other = world.add({.position = {0, 100.5, 0}});
    world.join({.kind = FixedJoint{}, .a = speck, .b = other}, {0, 30, 0});
    world.run(60, [&] {
        for (const BodyId id : {speck, giant, other}) {
            const BodyState state = world[id];
            REQUIRE((is_finite(state.position) && is_finite(state.rotation)));
            REQUIRE((is_finite(state.velocity) && is_finite(state.angular_velocity)));
            world
                .add_force_at(id, {1e12f, -1e12f, 0}, {9, 9, 9},
                              static_cast<ForceMode>(world.tick() % 4))
                .value();
        }
    });
}

}  // namespace
}  // namespace fulcrum::test
