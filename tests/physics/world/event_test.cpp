// Sleep, contact events, sensors and update tiers.
#include <set>

#include "rig.hpp"
#include "sampler.hpp"

namespace fulcrum::test {
namespace {

/// Follows the events, and fails on any that does not pair up.
struct Ledger {
    std::set<std::pair<BodyId, BodyId>> touching, inside;
    int begins = 0, enters = 0;

    void read(const World& world) {
        for (const ContactEvent& e : world.events().contacts) {
            const std::pair<BodyId, BodyId> key = std::minmax(e.a, e.b);
            REQUIRE((e.began ? touching.insert(key).second : touching.erase(key) == 1));
            begins += e.began ? 1 : 0;
        }
        for (const SensorEvent& e : world.events().sensors) {
            const std::pair key(e.sensor, e.visitor);
            REQUIRE((e.entered ? inside.insert(key).second : inside.erase(key) == 1));
            enters += e.entered ? 1 : 0;
        }
    }
    void follow(Rig& world, int ticks) {
        world.run(ticks, [&] { read(world); });
    }
};

TEST_CASE("a sleeper wakes when its support moves or goes", "[sleep]") {
    const BodyType type = GENERATE(BodyType::static_, BodyType::kinematic, BodyType::dynamic);
    const bool hanging = GENERATE(false, true);
    CAPTURE(type, hanging);
    Rig world;
    world.add_ground();
    const BodyId support =
        world.add(type, {.shape = Box{{1, 1, 1}}, .position = {0, 1, 0}, .mass = 50});
    const BodyId lower = world.add({.shape = Box{}, .position = {hanging ? 1.6 : 0, 2.5, 0}});
    const BodyId upper = world.add({.shape = Box{}, .position = {hanging ? 1.6 : 0, 3.5, 0}});
    const BodyId bystander = world.add({.shape = Box{}, .position = {-9, 0.5, 0}});
    if (hanging) world.join({.kind = FixedJoint{}, .a = support, .b = lower}, {1, 2, 0});
    world.run(90);
    REQUIRE((world[lower].asleep && world[upper].asleep));
    CHECK(world.changed_bodies().empty());

    const DVec3 before = world[upper].position;
    SECTION("removed") {
        world.destroy_body(support).value();
    }
    SECTION("teleported") {
        world.teleport(support, {{0, 1, 4}}).value();
    }
    SECTION("set moving") {
        world.edit(support, [&](BodyDef& def) {
            def.type = type == BodyType::static_ ? BodyType::kinematic : type;
        });
        world.set_velocity(support, {0, 0, 6}).value();
    }
    world.step();
    CHECK(!world[upper].asleep);
    world.run(40);
    CHECK(distance(world[upper].position, before) > 0.1);
    CHECK(world[bystander].asleep);
}

TEST_CASE("a sleeper is woken by what hits it, and by a change of gravity", "[sleep]") {
    Rig world;
    world.add_ground(0);
    const BodyId sleeper = world.add({.position = {0, 0.5, 0}, .asleep = true});
    world.run(5);
    REQUIRE(world[sleeper].asleep);
    SECTION("a dynamic body") {
        world.add({.position = {-2, 0.5, 0}, .velocity = {4, 0, 0}});
    }
    SECTION("a kinematic body") {
        world.add_kinematic({.position = {-2, 0.5, 0}, .velocity = {2, 0, 0}});
    }
    SECTION("a static body put into it") {
        world.add_static({.shape = Box{}, .position = {-0.4, 0.5, 0}});
    }
    SECTION("gravity") {
        world.set_gravity({3, -9, 0}).value();
    }
    world.run(60);
    CHECK(world[sleeper].position.x > 0.5);
}

TEST_CASE("a slowly driven body does not fall asleep", "[sleep]") {
    constexpr float speed = 0.002f;
    Rig world;
    const BodyId ground = world.add_ground(0);
    const BodyId body = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    const auto crawl = [&](const auto& drive) {
        world.run(600, drive);
        CHECK_THAT(world[body].position.x, WithinRel(10.0 * speed, 0.1));
    };
    SECTION("by a force") {
        crawl([&] { world.add_force(body, {speed / 5, 0, 0}).value(); });
    }
    SECTION("by its velocity") {
        crawl([&] { world.set_velocity(body, {speed, 0, 0}).value(); });
    }
    SECTION("by a motor") {
        world.join({.kind = SliderJoint{{.motor = {speed, 100}}}, .b = body}, {0, 0.5, 0});
        crawl([] {});
    }
    SECTION("by a kinematic body") {
        world.edit(ground, [](BodyDef& def) { def.friction = 0.2f; });
        world.add_kinematic({.shape = Box{}, .position = {-1, 0.5, 0}, .velocity = {speed, 0, 0}});
        crawl([] {});
    }
}

TEST_CASE("sleep events alternate, and match the state", "[sleep]") {
    Rig world;
    world.add_ground();
    const BodyId body = world.add({.shape = Box{}, .position = {0, 0.5, 0}});
    const BodyId restless =
        world.add({.shape = Box{}, .position = {3, 0.5, 0}, .can_sleep = false});
    bool asleep = false;
    int events = 0;
    world.run(300, [&] {
        for (const SleepEvent& event : world.events().sleeps) {
            CHECK((event.body == body && event.asleep != asleep));
            asleep = event.asleep, ++events;
        }
        REQUIRE(world[body].asleep == asleep);
        if (world.tick() == 100) world.wake(body).value();
        if (world.tick() % 100 == 10)
            world.edit(body, [](BodyDef& def) { def.filter.layers += 1; });
    });
    CHECK(events == 5);
    CHECK(!world[restless].asleep);
}

TEST_CASE("a contact reports its point, normal and impulse, once", "[events]") {
    const float speed = GENERATE(3.0f, 200.0f), restitution = GENERATE(0.0f, 1.0f);
    CAPTURE(speed, restitution);
    Rig world(weightless);
    world.add_ground();
    world.add({.position = {9, 0.5, 0}, .velocity = {0, -1, 0}});  // It does not ask.
    const BodyId ball = world.add({.position = {1, 1.23, 2},
                                   .velocity = {0, -speed, 0},
                                   .mass = 2,
                                   .restitution = restitution,
                                   .contact_events = true});
    Ledger ledger;
    world.run(90, [&] {
        ledger.read(world);
        for (const ContactEvent& event : world.events().contacts) {
            CHECK(distance(event.point, {1, 0, 2}) < 0.03);
            CHECK(distance(event.normal, event.a == ball ? -along_y : along_y) < 1e-4f);
            CHECK_THAT(event.impulse,
                       WithinRel(event.began ? 2 * speed * (1 + restitution) : 0, 0.02f));
        }
    });
    CHECK(ledger.begins == 1);
    CHECK(ledger.touching.size() == (restitution > 0 ? 0U : 1U));
}

TEST_CASE("a touch that began while the world reported all still ends", "[events]") {
    Rig world;
    world.add_ground();
    const BodyId ball = world.add({.position = {0, 0.5, 0}});
    Ledger ledger;
    const auto run = [&] { world.run(5, [&] { ledger.read(world); }); };
    run();
    CHECK(ledger.begins == 0);
    world.set_contact_events(true);
    run();
    CHECK(ledger.touching.size() == 1);
    world.set_contact_events(false);
    world.set_velocity(ball, {0, 5, 0}).value();
    run();
    CHECK(ledger.touching.empty());
}

TEST_CASE("a touch and an overlap outlast sleep, and end with either body", "[events]") {
    Rig world({.contact_events = true});
    const BodyId ground = world.add_ground();
    const BodyId zone = world.add_static({.shape = Box{{2, 2, 2}}, .sensor = true});
    const BodyId crate = world.add({.shape = Box{}, .position = {0, 0.6, 0}});
    Ledger ledger;
    ledger.follow(world, 90);
    REQUIRE(world[crate].asleep);
    CHECK((ledger.touching.size() == 1 && ledger.inside.size() == 1));
    SECTION("the visitor goes") {
        world.destroy_body(crate).value();
    }
    SECTION("the visitor is teleported") {
        world.teleport(crate, {{50, 50, 0}}).value();
    }
    SECTION("the visitor changes layer") {
        world.edit(crate, [](BodyDef& def) { def.filter.layers = 0; });
    }
    SECTION("the others go") {
        for (const BodyId id : {ground, zone}) world.destroy_body(id).value();
    }
    SECTION("the others are teleported") {
        for (const BodyId id : {ground, zone}) world.teleport(id, {{0, -9, 0}}).value();
    }
    ledger.follow(world, 1);
    CHECK((ledger.touching.empty() && ledger.inside.empty()));
    CHECK((ledger.begins == 1 && ledger.enters == 1));
}

TEST_CASE("a sensor finds a sleeper without waking it", "[events]") {
    Rig world;
    world.add_ground();
    const BodyId crate = world.add({.shape = Box{}, .position = {0, 0.5, 0}, .asleep = true});
    Ledger ledger;
    ledger.follow(world, 3);
    world.add_static({.sensor = true});
    world.add_kinematic(
        {.position = {-3, 0.5, 0}, .velocity = {GENERATE(6.0f, 600.0f), 0, 0}, .sensor = true});
    ledger.follow(world, 60);
    CHECK((ledger.enters == 2 && ledger.inside.size() == 1));
    CHECK(world[crate].asleep);
}

TEST_CASE("a thin sensor sees all that crosses it, and nothing that passes by", "[events]") {
    const float speed = GENERATE(5.0f, 100.0f, 900.0f);
    const bool bouncing = GENERATE(false, true);
    CAPTURE(speed, bouncing);
    Rig world(weightless);
    world.add_static({.shape = Box{{0.01f, 10, 1}}, .sensor = true});
    if (bouncing) world.add_static({.shape = Plane{-along_x, -0.5f}});
    for (int i = 0; i < 16; ++i) {
        world.add({.shape = Sphere{0.05f},
                   .position = {-1 - speed * tick * i / 16.0, i - 8.0, i % 2 == 0 ? 0 : 1.1},
                   .velocity = {speed, 0, 0},
                   .restitution = 1});
    }
    Ledger ledger;
    std::set<BodyId> visitors;
    world.run(60, [&] {
        ledger.read(world);
        for (const SensorEvent& event : world.events().sensors) visitors.insert(event.visitor);
    });
    CHECK(visitors.size() == 8);
    if (!bouncing) CHECK(ledger.enters == 8);
    CHECK(ledger.inside.empty());
}

TEST_CASE("events pair up, and changed bodies are all listed, in a busy world", "[events]") {
    World world = sampler_world(2);
    Ledger ledger;
    for (int i = 0; i < 300; ++i) {
        const World before = world;
        stir(world);
        world.step();
        ledger.read(world);
        const std::set<BodyId> changed(world.changed_bodies().begin(),
                                       world.changed_bodies().end());
        bool complete = changed.size() == world.changed_bodies().size();
        for (const BodyId id : world.bodies()) {
            const auto was = before.state(id), is = world.state(id);
            complete &= changed.contains(id) ||
                        (was && was->position == is->position && was->asleep == is->asleep);
        }
        REQUIRE(complete);
    }
    for (const BodyId id : world.bodies()) world.destroy_body(id).value();
    world.step();
    ledger.read(world);
    CHECK((ledger.begins > 200 && ledger.enters > 50));
    CHECK((ledger.touching.empty() && ledger.inside.empty()));
    const WorldStats stats = world.stats();
    CHECK(stats.bodies + stats.awake_bodies + stats.joints + stats.pairs + stats.contacts == 0);
}

constexpr WorldDef tiered{.gravity = {}, .tiers = {.enabled = true}};

TEST_CASE("distance sets a body's tier, and no time is lost in changing it", "[tiers]") {
    Rig world({.tiers = {.enabled = true, .far_period = 6}});
    const BodyId player = world.add_kinematic({.position = {0, 0, 5}, .important = true});
    const auto throw_from = [&](double x, Tiering tiering) {
        return world.add({.position = {x, 0, 0}, .velocity = {1, 5, 0}, .tiering = tiering});
    };
    const std::array bodies{throw_from(10, Tiering::world), throw_from(70, Tiering::world),
                            throw_from(200, Tiering::world), throw_from(300, Tiering::off)};
    world.run(10);
    const std::array tiers{Tier::near, Tier::middle, Tier::far, Tier::near};
    for (std::size_t i = 0; i < 4; ++i) CHECK(world[bodies[i]].tier == tiers[i]);

    int far_steps = 0;
    world.run(150, [&] {
        for (const BodyId id : bodies) {
            const float time = static_cast<float>(world.tick() - world[id].ticks_behind) * tick;
            REQUIRE_THAT(world[id].position.y,
                         WithinAbs(5 * time - gravity * time * time / 2, 1e-3));
        }
        far_steps += world.tick() <= 70 && world[bodies[2]].ticks_behind == 0 ? 1 : 0;
        if (world.tick() < 70) return;
        if (world.tick() % 13 == 0)
            world.teleport(player, {{50.0 * (world.tick() % 5), 0, 5}}).value();
        if (world.tick() % 11 == 0)
            world.edit(bodies[2], [](BodyDef& def) { def.filter.layers += 1; });
    });
    CHECK(far_steps == 10);
}

TEST_CASE("a force or impulse on a waiting body acts when it is given", "[tiers]") {
    const int wait = GENERATE(range(10, 16));
    const ForceMode mode = GENERATE(ForceMode::force, ForceMode::impulse);
    CAPTURE(wait, mode);
    Rig world(tiered);
    const BodyId body = world.add({.velocity = along_y});
    world.run(wait);
    world.add_force(body, {mode == ForceMode::force ? 60.0f : 1.0f, 0, 0}, mode).value();
    world.step();
    CHECK(world[body].ticks_behind == 0);
    CHECK_THAT(world[body].velocity.x, WithinAbs(1, 1e-4));
    CHECK(world[body].position.x < 1.01 * tick);
    CHECK_THAT(world[body].position.y, WithinAbs((wait + 1) * tick, 1e-4));
}

TEST_CASE("a far body is promoted before a faster one hits it", "[tiers]") {
    const float speed = GENERATE(8.0f, 150.0f);
    const int phase = GENERATE(range(0, 6));
    CAPTURE(speed, phase);
    const auto outcome = [&](const WorldDef& def) {
        Rig world(def);
        const BodyId target = world.add({.velocity = {-2, 0, 0}, .restitution = 1});
        world.run(12 + phase);
        const BodyId ball =
            world.add({.position = {-6, 0, 0}, .velocity = {speed, 0, 0}, .tiering = Tiering::off});
        world.run(60);
        const BodyState state = world[target];
        CHECK_THAT(world[ball].velocity.x, WithinAbs(-2, 0.01));
        return state.position.x + state.velocity.x * tick * state.ticks_behind;
    };
    CHECK_THAT(outcome(tiered), WithinAbs(outcome(weightless), 0.01 * speed));
}

TEST_CASE("far bodies land on a thin floor, stack and sleep", "[tiers]") {
    Rig world({.tiers = {.enabled = true}});
    world.add_static({.shape = Box{{30, 0.01f, 30}}, .position = {0, -0.01, 0}});
    std::vector<BodyId> dropped;
    BodyId top;
    for (int i = 0; i < 4; ++i) top = world.add({.shape = Box{}, .position = {-5, 0.5 + i, 0}});
    for (int i = 0; i < 20; ++i) {
        dropped.push_back(world.add({.shape = Box{{0.1f, 0.2f, 0.15f}},
                                     .position = {1.0 * i, 1 + 1.7 * i, 0},
                                     .angular_velocity = heading(40.0f * static_cast<float>(i))}));
    }
    world.run(600);
    CHECK_THAT(world[top].position.y, WithinAbs(3.5, 0.1));
    // They lie 0.1 to 0.2 m high, less the 5 cm that a far contact may give.
    for (const BodyId id : dropped)
        CHECK((world[id].position.y > 0.05 && world[id].position.y < 0.2));
    CHECK(world.stats().awake_bodies == 0);
}

}  // namespace
}  // namespace fulcrum::test
